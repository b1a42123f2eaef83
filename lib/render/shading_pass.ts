import { displayUniform } from "../scene/display.ts";
import { type FramePlan, type Run, sharedPass } from "../scene/frame_plan.ts";
import type { Scene } from "../scene/scene.ts";
import { narrowTarget } from "../scene/target.ts";
import { digest } from "../support/hash.ts";
import type { Batch } from "./batch.ts";
import { listedFragments, listPixels } from "./pixel_lists.ts";
import type { Region } from "./regions.ts";
import { dispatchRun } from "./run_dispatch.ts";
import { displacedVertices, shadingInputs } from "./shared_inputs.ts";
import { drawTargets, type Targets } from "./targets_pass.ts";
import type { Visibility } from "./visibility_pass.ts";

/** The scene-linear colours of one region. Read them in the same batch: a later one may overwrite them. */
export interface Shading {
  /** What its colours depend on. */
  readonly keys: readonly string[];
  /** It starts with each pixel's float32 RGBA, multiplied by coverage. */
  readonly colors: GPUBuffer;
  /** Counts of the fragments and displaced vertices that came out infinite or NaN. */
  readonly nonFinite: readonly GPUBuffer[];
}

/** A buffer that is redone in place, so that a change needs no new bind group. */
export class Canvas {
  #keys: readonly string[] = [];
  #outcome?: Batch["outcome"];

  constructor(readonly buffer: GPUBuffer) {}

  /** Notes the keys of what a batch leaves in it, and gives those that it held. A failed batch leaves none. */
  exchange({ outcome }: Batch, keys: readonly string[]): ReadonlySet<string> {
    const held = new Set(this.#outcome?.hasFailed ? [] : this.#keys);
    [this.#keys, this.#outcome] = [keys, outcome];
    return held;
  }
}

export const COLOR_BYTES = 16;

/** What each run's colours depend on. A run has one count, so its key also says which parts it has. */
export function runKeysOf({ runs, keys }: FramePlan): string[] {
  return runs.map(({ parts }) => `${parts} ${keys.shading[parts[0]]}`);
}

/** Shades a region. Runs that the last shading of the same visibility got right are left as they are. */
export function shade(batch: Batch, plan: FramePlan, visibility: Visibility): Shading {
  const { id, region: { size: [width, height], capacity } } = visibility;
  const { canvas, counts } = batch.cache.get(`canvas ${id}`, (allocator) => ({
    canvas: new Canvas(allocator.buffer(COLOR_BYTES * (width * height + 2 * capacity))),
    counts: allocator.buffer(4 * plan.scene.parts.length),
  }));
  const colors = canvas.buffer;
  const keys = runKeysOf(plan);
  const held = canvas.exchange(batch, keys);
  const stale = new Set(plan.runs.filter((_, i) => !held.has(keys[i])));
  const targets = plan.hasTargets ? drawTargets(batch, plan, visibility) : undefined;

  if (held.size === 0) batch.encoder.clearBuffer(colors);
  if (stale.size === plan.runs.length) {
    batch.encoder.clearBuffer(counts);
  } else {
    for (const { parts } of stale) {
      batch.encoder.clearBuffer(counts, 4 * parts[0], 4 * parts.length);
    }
  }
  if (stale.size > 0) shadeRuns(batch, plan, visibility, stale, { colors, counts, targets });
  return {
    keys: [`${id}`, ...keys],
    colors,
    nonFinite: [counts, targets?.nonFinite, displacedVertices(batch, plan).nonFinite]
      .filter((buffer) => buffer !== undefined),
  };
}

function shadeRuns(
  batch: Batch,
  plan: FramePlan,
  visibility: Visibility,
  stale: ReadonlySet<Run>,
  { colors, counts, targets }: { colors: GPUBuffer; counts: GPUBuffer; targets?: Targets },
): void {
  const { region, faces, fragments, heads } = visibility;
  const maps = Object.entries(targets?.textures ?? {})
    .map(([name, { view }]) => [`${name}Map`, view]);
  const shared = {
    ...shadingInputs(batch, plan),
    ...Object.fromEntries(maps),
    lists: listPixels(batch, plan, visibility),
    targetsOrigin: region.origin,
    region,
    faces: faces.view,
    fragments,
    heads,
    colors,
    nonFinite: counts,
  };
  batch.binder.startSection("shading");
  for (const run of plan.runs) {
    dispatchRun(batch, plan, "shade::shadeRun", run, shared, stale.has(run) ? "shown" : "nothing");
  }
  if (region.capacity > 0) {
    const composite = sharedPass(plan.scene, "passes::composite::composite");
    batch.dispatchCounted(composite, [shared], listedFragments(shared.lists, region));
  }
}

/** A shading as the scene's target keeps it. The float32 one stays, for other frames to start from. */
export function store(batch: Batch, scene: Scene, region: Region, shading: Shading): Shading {
  const stored = narrowTarget(scene.target);
  if (!stored) return shading;
  const key = `${digest(shading.keys.join())} ${scene.target}`;
  const [width, height] = region.size;
  const canvas = batch.cache.get(
    `stored ${region.origin} ${region.size}`,
    (allocator) => new Canvas(allocator.buffer(COLOR_BYTES * width * height)),
  );
  if (!canvas.exchange(batch, [key]).has(key)) {
    batch.binder.startSection("store");
    batch.dispatch(
      sharedPass(scene, "passes::store::store"),
      [{ region, stored, storedColors: canvas.buffer, colors: shading.colors }],
      Math.ceil(width / 8),
      Math.ceil(height / 8),
    );
  }
  return { ...shading, keys: [key], colors: canvas.buffer };
}

/** A region's sRGB bytes, in scratch memory. A supersampled scene's picture has its original size. */
export function present(batch: Batch, scene: Scene, region: Region, colors: GPUBuffer): GPUBuffer {
  const { supersample = 1 } = scene;
  const [columns, rows] = region.size.map((side) => side / supersample);
  const picture = batch.scratch(columns * rows * 4);
  batch.dispatch(
    sharedPass(scene, "passes::display::present"),
    [{ region, colors, display: displayUniform(scene.display, supersample), picture }],
    Math.ceil(columns / 8),
    Math.ceil(rows / 8),
  );
  return picture;
}
