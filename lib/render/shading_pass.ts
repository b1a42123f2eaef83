import { hashOf } from "../support/hash.ts";
import { type FramePlan, sharedPass } from "../scene/frame_plan.ts";
import type { Batch } from "./batch.ts";
import { isBlended } from "../scene/render_state.ts";
import type { Scene } from "../scene/scene.ts";
import { narrowTarget } from "../scene/target.ts";
import type { Region } from "./regions.ts";
import { dispatchRun } from "./run_dispatch.ts";
import { drawTargets } from "./targets_pass.ts";
import { displacedVertices, shadingInputs } from "./shared_inputs.ts";
import type { Visibility } from "./visibility_pass.ts";

/** The scene-linear colours of one region. They last until its visibility is next shaded. */
export interface Shading {
  readonly key: string;
  /** It starts with each pixel's float32 RGBA, multiplied by coverage. */
  readonly colors: GPUBuffer;
  /** Counts of the fragments and displaced vertices that came out infinite or NaN. */
  readonly nonFinite: readonly GPUBuffer[];
}

/** The buffers that every shading of one visibility writes to, so that a change needs no new bind group. */
interface Canvas {
  readonly colors: GPUBuffer;
  readonly nonFinite: GPUBuffer;
  /** The keys of the runs that it holds, unless the batch that drew them failed. */
  held?: { readonly runs: ReadonlySet<string>; readonly outcome: Batch["outcome"] };
}

export const COLOR_BYTES = 16;

/** Shades a region. Runs that the last shading of the same visibility got right are left as they are. */
export function shade(batch: Batch, plan: FramePlan, visibility: Visibility): Shading {
  const { id, region, fragments, heads } = visibility;
  const canvas = batch.cache.get(`canvas ${id}`, (allocator): Canvas => ({
    colors: allocator.buffer(COLOR_BYTES * (region.size[0] * region.size[1] + 2 * region.capacity)),
    nonFinite: allocator.buffer(4 * plan.scene.parts.length),
  }));
  const { colors, nonFinite, held } = canvas;
  const keys = plan.runs.map(({ parts }) => `${parts} ${plan.keys.shading[parts[0]]}`);
  const stale = plan.runs.filter((_, i) =>
    !held || held.outcome.hasFailed || !held.runs.has(keys[i])
  );
  canvas.held = { runs: new Set(keys), outcome: batch.outcome };
  const targets = plan.hasTargets ? drawTargets(batch, plan, visibility) : undefined;

  if (!held || held.outcome.hasFailed) batch.encoder.clearBuffer(colors);
  if (stale.length === plan.runs.length) batch.encoder.clearBuffer(nonFinite);
  else {for (const { parts } of stale) {
      batch.encoder.clearBuffer(nonFinite, 4 * parts[0], 4 * parts.length);
    }}

  if (stale.length > 0) {
    const maps = Object.entries(targets?.textures ?? {}).map((
      [name, { view }],
    ) => [`${name}Map`, view]);
    const shared = {
      ...shadingInputs(batch, plan),
      ...Object.fromEntries(maps),
      targetsOrigin: region.origin,
      region,
      faces: visibility.faces.view,
      fragments,
      heads,
      colors,
      nonFinite,
    };
    batch.binder.startSection();
    for (const run of stale) {
      dispatchRun(
        batch,
        "shade::shadeRun",
        run,
        shared,
        isBlended(run.state) ? "fragments" : "pixels",
      );
    }
    if (region.capacity > 0) {
      batch.dispatch(
        sharedPass(plan.scene, "passes::composite::composite"),
        [shared],
        region.capacity / 64,
      );
    }
  }
  return {
    key: `shading ${id} ${hashOf(plan.keys.shading)}`,
    colors,
    nonFinite: [nonFinite, targets?.nonFinite, displacedVertices(batch, plan).nonFinite].filter((
      counts,
    ) => !!counts),
  };
}

/** A shading as the scene's target keeps it. The float32 one stays, for other frames to start from. */
export function store(batch: Batch, scene: Scene, region: Region, shading: Shading): Shading {
  const stored = narrowTarget(scene.target);
  if (!stored) return shading;
  const key = `${shading.key} ${scene.target}`;
  const colors = batch.cache.get(key, (allocator) => {
    const [width, height] = region.size;
    const storedColors = allocator.buffer(COLOR_BYTES * width * height);
    const bindings = { region, stored, storedColors, colors: shading.colors };
    batch.dispatch(
      sharedPass(scene, "passes::store::store"),
      [bindings],
      Math.ceil(width / 8),
      Math.ceil(height / 8),
    );
    return storedColors;
  });
  return { ...shading, key, colors };
}
