import { hashOf } from "../support/hash.ts";
import { type FramePlan, sharedPass } from "../scene/frame_plan.ts";
import type { Batch } from "./batch.ts";
import { isBlended } from "../scene/render_state.ts";
import type { Scene } from "../scene/scene.ts";
import { narrowTarget } from "../scene/target.ts";
import { clipTo, type Region } from "./regions.ts";
import { displacedVertices, shadingInputs } from "./shared_inputs.ts";
import type { Visibility } from "./visibility_pass.ts";

/** The scene-linear colours of one region. */
export interface Shading {
  readonly key: string;
  /** It starts with each pixel's float32 RGBA, multiplied by coverage. */
  readonly colors: GPUBuffer;
  /** How many fragments, and displaced vertices, came out infinite or NaN. */
  readonly nonFinite: GPUBuffer;
}

export const COLOR_BYTES = 16;

/** Shades a region. Parts that an earlier shading of the same visibility got right are copied. */
export function shade(batch: Batch, plan: FramePlan, visibility: Visibility): Shading {
  const { region, fragments, heads, lastShading } = visibility;
  const key = `shading ${visibility.id} ${hashOf(plan.keys.shading)}`;
  return batch.cache.get(key, (allocator) => {
    const colors = allocator.buffer(
      COLOR_BYTES * (region.size[0] * region.size[1] + 2 * region.capacity),
    );
    const nonFinite = allocator.buffer(4);
    const earlier = lastShading && batch.cache.peek<Shading>(lastShading.key);
    const stale = plan.runs.filter(({ parts }) =>
      !earlier || parts.some((part) => lastShading.partKeys[part] !== plan.keys.shading[part])
    );
    const isCopied = earlier && stale.length < plan.runs.length;
    if (isCopied) batch.encoder.copyBufferToBuffer(earlier.colors, 0, colors, 0, colors.size);
    else batch.encoder.clearBuffer(colors);
    const badVertices = displacedVertices(batch, plan).nonFinite;
    if (badVertices) batch.encoder.copyBufferToBuffer(badVertices, 0, nonFinite, 0, 4);
    else batch.encoder.clearBuffer(nonFinite);

    const shared = {
      ...shadingInputs(batch, plan),
      region,
      faces: visibility.faces.view,
      fragments,
      heads,
      colors,
      nonFinite,
    };
    for (const { shader, bindings, state, bounds, firstTriangle, triangleCount } of stale) {
      const box = clipTo(region, bounds);
      if (!box) continue;

      const run = {
        origin: [box.x, box.y],
        firstFace: 2 * firstTriangle,
        faceCount: 2 * triangleCount,
        isBlended: Number(isBlended(state)),
      };
      const [x, y] = isBlended(state)
        ? [region.capacity / 64, 1]
        : [Math.ceil(box.width / 8), Math.ceil(box.height / 8)];
      batch.dispatch(shader.pass("shade::shadeRun"), [shared, bindings, { run }], x, y);
    }
    if (region.capacity > 0) {
      batch.dispatch(
        sharedPass(plan.scene, "passes::composite::composite"),
        [shared],
        region.capacity / 64,
      );
    }
    return { key, colors, nonFinite };
  });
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
