import type { Run } from "../scene/frame_plan.ts";
import { isBlended } from "../scene/render_state.ts";
import type { Bindings } from "../wgsl/link.ts";
import type { Batch } from "./batch.ts";
import { countsOf, FRAGMENT_BIN, type PixelLists } from "./pixel_lists.ts";
import { clipTo, type Region } from "./regions.ts";

/** The `run` uniform of the shaders. */
export function runUniform(run: Run, bin = 0, origin = [0, 0]): object {
  return {
    origin,
    bin,
    firstFace: 2 * run.firstTriangle,
    faceCount: 2 * run.triangleCount,
    isBlended: Number(isBlended(run.state)),
    firstPart: run.parts[0],
  };
}

/** Runs a pass of one run's material over what it shows, or over every pixel that it may cover. */
export function dispatchRun(
  batch: Batch,
  entry: string,
  run: Run,
  shared: Bindings & PixelLists & { readonly region: Region },
  over: "shown" | "bounds",
  isNeeded = true,
): void {
  const box = clipTo(shared.region, run.bounds);
  if (!box) return;
  const bin = shared.bins.get(run) ?? FRAGMENT_BIN;
  const program = run.shader.pass(entry);
  const all = [shared, run.bindings, { run: runUniform(run, bin, [box.x, box.y]) }];
  if (!isNeeded) batch.skip(program, all);
  else if (over === "bounds") {
    batch.dispatch(program, all, Math.ceil(box.width / 8), Math.ceil(box.height / 8));
  } else batch.dispatchCounted(program, all, countsOf(shared, bin));
}
