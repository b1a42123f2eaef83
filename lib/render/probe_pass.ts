import type { FramePlan, Run } from "../scene/frame_plan.ts";
import { emptyValues, type Readout, type ReadoutValues, type Samples } from "../wgsl/readout.ts";
import { Columns, viewName, wordViews } from "../wgsl/layout.ts";
import type { Bindings } from "../wgsl/link.ts";
import type { Gpu } from "./gpu.ts";
import { posedVertices, shadingInputs } from "./shared_inputs.ts";

const RESULT_WORDS = 5;
/** Invocations in one dispatch, which keeps its results to 40 MiB. */
const MAX_INVOCATIONS = 2 ** 21;

/** Reads terms of one run's material on the GPU. One pipeline serves every term. `targets` is the whole G-buffer. */
export async function readTermsOnGpu(
  gpu: Gpu,
  plan: FramePlan,
  run: Run,
  readouts: readonly Readout[],
  samples: Samples,
  targets: Bindings,
): Promise<ReadoutValues[]> {
  const total = samples.length / 3;
  const found = emptyValues(readouts, samples);
  const requests = readouts.map(({ request }) => request);
  const chunk = Math.floor(MAX_INVOCATIONS / readouts.length);

  for (let first = 0; first < total; first += chunk) {
    const count = Math.min(chunk, total - first);
    const face = new Uint32Array(count).map((_, i) => samples[(first + i) * 3]);
    const pixel = new Float32Array(count * 2).map((_, i) =>
      samples[(first + (i >> 1)) * 3 + 1 + i % 2]
    );
    const { bytes } = await gpu.run((batch) => {
      const size = count * readouts.length * RESULT_WORDS * 4;
      // Few sizes of buffer serve every count, so that they are reused.
      const results = batch.scratch(2 ** Math.ceil(Math.log2(size)));
      const own = {
        samples: new Columns(count, { face, pixel }),
        requests,
        results,
        undisplaced: posedVertices(batch, plan),
      };
      batch.dispatch(
        run.shader.pass("probe::probe"),
        [shadingInputs(batch, plan), targets, run.bindings, own],
        Math.ceil(count / 64),
        readouts.length,
      );
      return batch.readBuffer(results, size);
    });
    const views = wordViews(new Uint32Array(bytes));
    readouts.forEach(({ scalar }, c) => {
      const words = views[viewName(scalar)];
      for (let i = 0, at = c * count * RESULT_WORDS; i < count; i++, at += RESULT_WORDS) {
        for (let k = 0; k < 4; k++) found[c].values[(first + i) * 4 + k] = words[at + k];
        found[c].executed[first + i] = views.u32[at + 4];
      }
    });
  }
  return found;
}
