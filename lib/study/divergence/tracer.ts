import type { Texture } from "../../assets/texture.ts";
import type { Run } from "../../scene/frame_plan.ts";
import type { Precision } from "../../twin/code.ts";
import type { FrameTwin } from "../../twin/frame_twin.ts";
import { idleWatcher } from "../../twin/lookup.ts";
import { TappedMaterial } from "../../twin/tapped_material.ts";
import type { Samples } from "../../wgsl/readout.ts";
import { type Steps, type Trace, tracedShader } from "./steps.ts";

/** How one run of a material is interfered with. */
export interface Replay {
  readonly precision?: Precision;
  /** Once a step is recorded, the shader goes on with this trace's value for it. */
  readonly lead?: Trace;
  /** Only so many steps are led. */
  readonly ledSteps?: number;
  /** With float32: a seed by which each operation, and each led value, rounds up or down. */
  readonly seed?: number;
  /** It may overwrite what each lookup gives, and each load, which has no caveats. */
  readonly onTexel?: (texel: Float64Array, texture: Texture, caveats?: number) => void;
}

/** Traces one run's material on the twin. Terms that `steps` lacks are passed over. */
export class Tracer {
  readonly #indices: readonly (number | undefined)[];
  readonly #materials: Partial<Record<Precision, TappedMaterial>> = {};
  readonly #watcher = idleWatcher();

  constructor(readonly twin: FrameTwin, readonly run: Run, private readonly steps: Steps) {
    this.#indices = steps.match(tracedShader(run.shader).terms);
  }

  trace(
    fragment: Samples,
    { precision = "float64", lead, ledSteps = Infinity, seed, onTexel }: Replay = {},
  ): Trace {
    const material = this.#materials[precision] ??= new TappedMaterial(
      tracedShader(this.run.shader),
      this.twin.inputsOf(this.run),
      { ...this.twin.options, precision },
      this.#watcher,
    );
    const { tap } = material, { values, iterations } = tap;
    tap.round = seed ? roundingEitherWay(seed) : Math.fround;
    this.#watcher.onTexel = onTexel;
    this.#watcher.onLoad = onTexel && ((texel, texture) => onTexel(texel, texture));
    const trace: Trace = new Map();
    material.run(fragment, (own) => {
      const index = this.#indices[own];
      if (index === undefined) return;
      const step = this.steps.at(index, iterations), { isReal } = step;
      const given = trace.size < ledSteps ? lead?.get(step) : undefined;
      const computed = new Array<number>(isReal.length);
      for (let k = 0; k < isReal.length; k++) {
        computed[k] = values[k];
        if (!given) continue;
        // A compiler may fuse operations across a `let`. A whole number was not rounded, though.
        const mayBeOff = seed && !Number.isInteger(given[k]);
        values[k] = mayBeOff ? tap.round(given[k] * (1 + 2 ** -40)) : given[k];
      }
      trace.set(step, computed);
    });
    return trace;
  }
}

/** Moves what float32 cannot hold by up to one last place. One run to the nearest may be lucky; several of these are not. */
function roundingEitherWay(seed: number): (value: number) => number {
  let state = Math.imul(seed, 0x9e3779b9);
  return (value) => {
    if (Math.fround(value) === value) return value;
    state = Math.imul(state, 1664525) + 1013904223 | 0;
    return Math.fround(value * (1 + state * 2 ** -54));
  };
}
