import type { Run } from "../scene/frame_plan.ts";
import { isBlended } from "../scene/render_state.ts";
import type { Bindings } from "../wgsl/link.ts";
import type { Batch } from "./batch.ts";
import { clipTo, type Region } from "./regions.ts";

/** Runs a pass of one run's material over the pixels that it may cover, or else over every blended fragment. */
export function dispatchRun(
  batch: Batch,
  entry: string,
  { shader, bindings, state, bounds, parts, firstTriangle, triangleCount }: Run,
  shared: Bindings & { readonly region: Region },
  over: "pixels" | "fragments",
  isNeeded = true,
): void {
  const box = clipTo(shared.region, bounds);
  if (!box) return;
  const run = {
    origin: [box.x, box.y],
    firstFace: 2 * firstTriangle,
    faceCount: 2 * triangleCount,
    isBlended: Number(isBlended(state)),
    firstPart: parts[0],
  };
  const [x, y] = over === "fragments"
    ? [shared.region.capacity / 64, 1]
    : [Math.ceil(box.width / 8), Math.ceil(box.height / 8)];
  const all = [shared, bindings, { run }];
  if (isNeeded) batch.dispatch(shader.pass(entry), all, x, y);
  else batch.skip(shader.pass(entry), all);
}
