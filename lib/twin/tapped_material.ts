import type { MaterialShader } from "../scene/material_shader.ts";
import { emptyValues, type Readout, type ReadoutValues, type Samples } from "../wgsl/readout.ts";
import type { Bindings } from "../wgsl/link.ts";
import type { Term } from "../wgsl/terms.ts";
import { leavesOf, scalarsOf } from "../wgsl/types.ts";
import type { Watcher } from "./lookup.ts";
import type { Tap } from "./term_tapper.ts";
import { type Twin, twinOf, type TwinOptions } from "./twin.ts";

/** Reads some terms at a list of samples. */
export interface TermReader {
  /** For each readout, as `readTermsOnGpu` gives it. */
  readonly found: ReadoutValues[];
  /** Fills in the sample at an index, in place of what was read there before. */
  read(sample: number): void;
}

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

  /** From now on it shows only the terms that these readouts need. */
  readerOf(readouts: readonly Readout[], samples: Samples): TermReader {
    const found = emptyValues(readouts, samples);
    const readers = readouts.map(({ request: { slot, iterations }, size }, i) => {
      const index = this.#terms.findLastIndex((term) => term.slot <= slot);
      const term = this.#terms[index];
      const before = leavesOf(term.type).slice(0, slot - term.slot);
      return {
        index,
        iterations: iterations.slice(0, term.loopDepth),
        start: before.flatMap(({ type }) => scalarsOf(type)).length,
        size,
        found: found[i],
      };
    });
    const byTerm = this.#terms.map((): typeof readers => []);
    for (const reader of readers) byTerm[reader.index].push(reader);
    const { tap } = this;
    tap.wanted.set(byTerm.map(({ length }) => Math.sign(length)));
    let sample = 0;
    const keep = (index: number): void => {
      for (const { iterations, start, size, found } of byTerm[index]) {
        if (
          iterations.length > 0 && iterations.some((one, depth) => one !== tap.iterations[depth])
        ) continue;
        for (let k = 0; k < size; k++) found.values[4 * sample + k] = tap.values[start + k];
        found.executed[sample] = 1;
      }
    };
    return {
      found,
      read: (index) => {
        sample = index;
        for (const { executed } of found) executed[sample] = 0;
        this.run(samples.subarray(3 * sample, 3 * sample + 3), keep);
      },
    };
  }
}
