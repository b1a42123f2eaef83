import type { FramePlan, Run } from "../scene/frame_plan.ts";
import { isBlended } from "../scene/render_state.ts";
import type { Bindings } from "../wgsl/link.ts";
import type { Batch } from "./batch.ts";
import { listedOf } from "./pixel_lists.ts";
import { clipTo, type Region } from "./regions.ts";

/** The `run` uniform of the shaders. */
export function runUniform(run: Run, span = 0, origin = [0, 0]): object {
  return {
    origin,
    span,
    firstFace: 2 * run.firstTriangle,
    faceCount: 2 * run.triangleCount,
    isBlended: Number(isBlended(run.state)),
    firstPart: run.parts[0],
  };
}

/** What the passes of a region's runs share. */
export type RunInputs = Bindings & { readonly region: Region; readonly lists: GPUBuffer };

/** Runs a pass of one run's material over what it shows, or over every pixel that it may cover. */
export function dispatchRun(
  batch: Batch,
  plan: FramePlan,
  entry: string,
  run: Run,
  shared: RunInputs,
  over: "shown" | "bounds" | "nothing",
): void {
  const box = clipTo(shared.region, run.bounds);
  if (!box) return;
  const listed = listedOf(shared.lists, plan, shared.region, run);
  const program = run.shader.pass(entry);
  const all = [shared, run.bindings, { run: runUniform(run, listed.span, [box.x, box.y]) }];
  if (over === "nothing") batch.skip(program, all);
  else if (over === "shown") batch.dispatchCounted(program, all, listed);
  else batch.dispatch(program, all, Math.ceil(box.width / 8), Math.ceil(box.height / 8));
}
