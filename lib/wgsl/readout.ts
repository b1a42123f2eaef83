import * as wesl from "wesl/core";
import { iterationsIn, type Term, withIterations } from "./terms.ts";
import { leavesOf } from "./types.ts";

/** One scalar or vector of a term, in one iteration of the loops around it. */
export interface Readout {
  /** The term's address with its iterations filled in, then the member or column if any. */
  readonly label: string;
  /** The `Request` of the readout shader. */
  readonly request: { readonly slot: number; readonly iterations: readonly number[] };
  readonly scalar: wesl.ScalarType;
  readonly size: number;
}

/** Faces, and the pixel positions at which to shade them, as face, x and y in turn. */
export type Samples = Float64Array;

/** What one readout found: four numbers for each sample, and whether the term executed there. */
export interface ReadoutValues {
  readonly values: Float64Array;
  readonly executed: Uint8Array;
}

/** Room for what some readouts find. They share their memory, since there may be hundreds. */
export function emptyValues(readouts: readonly Readout[], samples: Samples): ReadoutValues[] {
  const count = samples.length / 3;
  const values = new Float64Array(4 * count * readouts.length);
  const executed = new Uint8Array(count * readouts.length);
  return readouts.map((_, i) => ({
    values: values.subarray(4 * count * i, 4 * count * (i + 1)),
    executed: executed.subarray(count * i, count * (i + 1)),
  }));
}

export const MAX_LOOP_DEPTH = 4;

/** The readouts that read a term. `name` is how it was asked for, and gives the iterations. */
export function readoutsOf(term: Term, name: string, label?: string): Readout[] {
  const iterations = iterationsIn(name);
  if (term.loopDepth > MAX_LOOP_DEPTH) {
    throw new RangeError(
      `Cannot read ${term.address}: it lies in more than ${MAX_LOOP_DEPTH} loops.`,
    );
  }
  if (iterations.length !== term.loopDepth) {
    const mend = term.loopDepth === 0
      ? "it is not in a loop"
      : `put an iteration for each [i] in ${term.address}`;
    throw new RangeError(`Cannot read "${name}": ${mend}.`);
  }
  const address = withIterations(term.address, iterations);
  const padded = Array.from({ length: MAX_LOOP_DEPTH }, (_, depth) => iterations[depth] ?? 0);
  return leavesOf(term.type).map(({ type, access }, i) => ({
    label: (label ?? address) + access,
    request: { slot: term.slot + i, iterations: padded },
    scalar: wesl.elemScalar(type)!,
    size: type.kind === "vector" ? type.size : 1,
  }));
}
