import type { MaterialShader } from "../scene/material_shader.ts";
import type { Readout, ReadoutValues, Samples } from "../wgsl/readout.ts";
import type { Bindings } from "../wgsl/link.ts";
import type { Term } from "../wgsl/terms.ts";
import { leavesOf, scalarsOf } from "../wgsl/types.ts";
import type { Watcher } from "./lookup.ts";
import type { Tap } from "./term_tapper.ts";
import { type Twin, twinOf, type TwinOptions } from "./twin.ts";

/** A material on the twin, which shows all its terms in one run, and lets each be overwritten. */
export class TappedMaterial {
  readonly tap: Tap;
  readonly #terms: readonly Term[];
  readonly #twin: Twin;
  readonly #color = new Float64Array(3);

  constructor(
    shader: MaterialShader,
    bindings: Bindings,
    { precision, sampling }: TwinOptions,
    watcher: Watcher,
  ) {
    const terms = this.#terms = shader.terms;
    this.tap = {
      wanted: new Uint8Array(terms.length).fill(1),
      values: new Float64Array(Math.max(0, ...terms.map(({ type }) => scalarsOf(type).length))),
      iterations: new Uint32Array(Math.max(0, ...terms.map(({ loopDepth }) => loopDepth))),
      onTerm: () => {},
      round: Math.fround,
    };
    const bind = twinOf(shader.pass("whole_material::runMaterial"), precision, terms);
    this.#twin = bind(bindings, sampling, watcher, this.tap);
  }

  /** Runs every function of the material at one sample. */
  run(sample: Samples, onTerm: Tap["onTerm"]): void {
    this.tap.onTerm = onTerm;
    this.#twin.batch(sample, this.#color);
  }

  /** Reads terms, as `readTermsOnGpu` does. */
  readTerms(readouts: readonly Readout[], samples: Samples): ReadoutValues[] {
    const count = samples.length / 3;
    const readers = readouts.map(({ request: { slot, iterations }, size }) => {
      const index = this.#terms.findLastIndex((term) => term.slot <= slot);
      const term = this.#terms[index];
      const before = leavesOf(term.type).slice(0, slot - term.slot);
      return {
        index,
        iterations: iterations.slice(0, term.loopDepth),
        start: before.flatMap(({ type }) => scalarsOf(type)).length,
        size,
        found: { values: new Float64Array(count * 4), executed: new Uint8Array(count) },
      };
    });
    const byTerm = this.#terms.map((_, i) => readers.filter(({ index }) => index === i));
    const { tap } = this;
    tap.wanted.set(byTerm.map(({ length }) => Math.sign(length)));
    let sample = 0;
    const read = (index: number): void => {
      for (const { iterations, start, size, found } of byTerm[index]) {
        if (iterations.some((iteration, depth) => iteration !== tap.iterations[depth])) continue;
        for (let k = 0; k < size; k++) found.values[4 * sample + k] = tap.values[start + k];
        found.executed[sample] = 1;
      }
    };
    for (; sample < count; sample++) this.run(samples.subarray(3 * sample, 3 * sample + 3), read);
    tap.wanted.fill(1);
    return readers.map(({ found }) => found);
  }
}
