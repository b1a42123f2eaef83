import type { Run } from "../../scene/frame_plan.ts";
import type { Scene } from "../../scene/scene.ts";
import { MAX_LOOP_DEPTH, readoutsOf, type Samples } from "../../wgsl/readout.ts";
import { withIterations } from "../../wgsl/terms.ts";
import type { Readings } from "../readings.ts";
import { type Step, type Steps, type Trace, tracedShader } from "./steps.ts";

/** What one side computed at some fragments of one run. */
export interface Observed {
  readonly traces: readonly Trace[];
  /** Whether a step that a trace lacks is known not to have executed. */
  covers(step: Step): boolean;
}

/** It keeps a dispatch within WebGPU's limits, and its results small. */
const STEPS_AT_ONCE = 1024;

/** Reads every step that the twin `expected` from the GPU, and one more iteration of each loop. */
export async function observeGpu(
  readings: Readings,
  scene: Scene,
  run: Run,
  steps: Steps,
  fragments: readonly Samples[],
  expected: readonly Trace[],
): Promise<Observed> {
  const shader = tracedShader(run.shader);
  const ownTerms = new Map(
    steps.match(shader.terms).flatMap((index, own) =>
      index === undefined || steps.terms[index].loopDepth > MAX_LOOP_DEPTH
        ? []
        : [[steps.terms[index], { index, own: shader.terms[own] }] as const]
    ),
  );
  const executed = new Set<Step>();
  for (const trace of expected) for (const step of trace.keys()) executed.add(step);
  const asked = new Set(
    [...ownTerms.values()].map(({ index }) => steps.at(index, Array(MAX_LOOP_DEPTH).fill(0))),
  );
  for (const step of executed) {
    const { index } = ownTerms.get(step.term) ?? {}, { iterations } = step;
    if (index === undefined) continue;
    asked.add(step);
    iterations.forEach((i, depth) => asked.add(steps.at(index, iterations.with(depth, i + 1))));
  }

  const samples = new Float64Array(fragments.flatMap((fragment) => [...fragment]));
  const traces = fragments.map((): Trace => new Map());
  for (let first = 0; first < asked.size; first += STEPS_AT_ONCE) {
    const some = [...asked].slice(first, first + STEPS_AT_ONCE);
    const readouts = some.map(({ term, iterations }) =>
      readoutsOf(ownTerms.get(term)!.own, withIterations(term.address, iterations))
    );
    const found = await readings.readTerms(scene, { ...run, shader }, readouts.flat(), samples);
    some.forEach((step, s) => {
      const leaves = found.splice(0, readouts[s].length);
      traces.forEach((trace, i) => {
        if (!leaves[0].executed[i]) return;
        const scalars: number[] = [];
        leaves.forEach(({ values }, leaf) => {
          for (let k = 0; k < readouts[s][leaf].size; k++) scalars.push(values[4 * i + k]);
        });
        trace.set(step, scalars);
      });
    });
  }
  return { traces, covers: (step) => asked.has(step) };
}
