import { targetOrder } from "../scene/draw_order.ts";
import type { FramePlan, Run } from "../scene/frame_plan.ts";
import type { Layers } from "../scene/layers.ts";
import type { Twin } from "./twin.ts";

/** For each pixel that something writes, its words: two of rt0, then one of each other target. */
export type TargetWords = Map<number, number[]>;

/** The G-buffer of some layers. `twinFor` gives a run's functions. */
export function fillTargets(
  { runs }: FramePlan,
  { width, starts, faces }: Layers,
  twinFor: (run: Run, entry: string) => Twin,
): TargetWords {
  const { surfaces, stamps } = targetOrder(runs);
  const words: TargetWords = new Map();
  const [fragment, texel] = [new Float64Array(3), new Float64Array(6)];
  for (const run of [...surfaces, ...stamps]) {
    const isStamp = stamps.includes(run);
    const texelOf = twinFor(run, "targets::texelOf");
    for (let pixel = 0; pixel < starts.length - 1; pixel++) {
      const centre = [pixel % width + 0.5, Math.floor(pixel / width) + 0.5];
      let last = -1;
      for (let layer = starts[pixel]; layer < starts[pixel + 1]; layer++) {
        const face = faces[layer];
        const triangle = (face >>> 1) - run.firstTriangle;
        if (triangle < 0 || triangle >= run.triangleCount || face < last) continue;
        if (!isStamp || twinFor(run, "raster::passesAlphaTest")(face, centre)) last = face;
      }
      if (last < 0) continue;
      fragment.set([last, ...centre]);
      const own = [...texelOf.batch(fragment, texel).subarray(0, 5)];
      const [low, high, ...bytes] = words.get(pixel) ?? [0, 0, 0, 0, 0];
      words.set(
        pixel,
        isStamp
          ? [low, high, ...twinFor(run, "targets::stamped")(bytes, own.slice(2)) as number[]]
          : own,
      );
    }
  }
  return words;
}
