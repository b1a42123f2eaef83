// Compares two sides at one fragment. The twin is led: it works each term out from the other side's
// earlier terms, so a difference shows where it enters and nowhere else.

import type { Samples } from "../../wgsl/readout.ts";
import { distance, errorOf } from "../twin_error.ts";
import { type Excuse, FILTER_ERROR, ROUNDING_TRIALS, type Trial } from "./allowance.ts";
import { byDataflow, type Step, type Trace } from "./steps.ts";
import type { Tracer } from "./tracer.ts";

/** A term is let off if it is within `tolerance × max(least, |value|)`, and what the trials add to that. */
export interface Rules {
  readonly tolerance: number;
  readonly least: number;
  readonly trials: readonly Trial[];
  /** Whether a map displaces the vertices, so that each side's sampler gives it another surface. */
  readonly isSurfaceSampled?: boolean;
}

/** A step that differs by itself, one at which allowed differences grow large, or a lookup within its allowance. */
export interface Finding {
  readonly kind: "cause" | "magnified" | "sampler";
  readonly step: Step;
  /** Why the step that lets the difference in was let off. */
  readonly excuse?: Excuse;
  /** The step on each side. Undefined where it did not execute. */
  readonly values: readonly [Values, Values];
}

type Values = readonly number[] | undefined;

/** A result that is off by more than so many times what was allowed on the way is ill-conditioned. */
const MOST_GAIN = 16;

export class Comparison {
  /** In dataflow order within each of the material's functions. */
  readonly findings: Finding[] = [];
  /** The error that a result may have and not be called ill-conditioned. */
  readonly threshold: number;
  readonly #excuses = new Map<Step, Excuse>();

  /** `seen` is the leading side's trace, and `free` the twin's when nothing leads it. */
  constructor(
    private readonly seen: Trace,
    private readonly isCompared: (step: Step) => boolean,
    private readonly tracer: Tracer,
    private readonly fragment: Samples,
    private readonly rules: Rules,
    private readonly free: Trace,
  ) {
    const led = tracer.trace(fragment, { lead: seen });
    const { moved = [], suspects = [] } = Object.groupBy(
      this.#differing(led),
      ({ kind }) => kind === "surface" && rules.isSurfaceSampled ? "moved" : "suspects",
    );
    const causes = this.#withoutExcuse(suspects, led);
    const lookups = suspects.filter((step) => this.#excuses.get(step) === "sampler");
    const allowed = lookups.map((step) => errorOf(seen.get(step), led.get(step)));
    for (const step of moved) this.#excuses.set(step, "sampler");
    // A term that holds a lookup may itself magnify it, which must not excuse the result.
    const sampled = Math.min(Math.max(0, ...allowed), FILTER_ERROR);
    this.threshold = MOST_GAIN * Math.max(rules.tolerance, sampled);

    for (const step of causes) this.findings.push(this.#finding("cause", step, led));
    if (causes.length > 0) return;
    for (const step of free.keys()) {
      if (step.kind === "result" && this.#isOff(step, free)) this.#findMagnifier(step);
    }
    for (const [first] of Map.groupBy([...moved, ...lookups], ({ role }) => role).values()) {
      this.findings.push(this.#finding("sampler", first, led));
    }
  }

  /** How far float32 moves each scalar of a step from float64, on the twin alone. */
  roundingOf(step: Step, trials = ROUNDING_TRIALS): number[] | undefined {
    const exact = this.free.get(step);
    const rounded = trials.map(({ replay }) => this.tracer.trace(this.fragment, replay).get(step));
    return exact?.map((value, k) =>
      Math.max(...rounded.map((other) => other ? distance(value, other[k]) : Infinity))
    );
  }

  /** The most that float32 moves any result. */
  get resultRounding(): number {
    const results = [...this.free.keys()].filter(({ kind }) => kind === "result");
    return Math.max(...results.flatMap((step) => this.roundingOf(step)!));
  }

  #differing(trace: Trace): Step[] {
    const found: Step[] = [];
    for (const step of trace.keys()) {
      if (this.isCompared(step) && !this.#fits(step, trace)) found.push(step);
    }
    for (const step of this.seen.keys()) {
      if (!trace.has(step) && this.isCompared(step)) found.push(step);
    }
    return found.sort(byDataflow);
  }

  #fits(step: Step, trace: Trace, slack?: readonly number[]): boolean {
    const [a, b] = [this.seen.get(step), trace.get(step)], { tolerance, least } = this.rules;
    if (!a || !b) return a === b;
    for (let k = 0; k < a.length; k++) {
      const isRounded = step.isReal[k] && Number.isFinite(b[k]);
      const allowed = isRounded ? tolerance * Math.max(least, Math.abs(b[k])) : 0;
      if (distance(a[k], b[k]) > allowed + (slack?.[k] ?? 0)) return false;
    }
    return true;
  }

  /** Runs trials until each suspect is let off, and gives those that none lets off. */
  #withoutExcuse(suspects: Step[], led: Trace): Step[] {
    const slacks = new Map(suspects.map((step) => [step, step.isReal.map(() => 0)]));
    for (const { excuse, margin, replay } of this.rules.trials) {
      if (suspects.length === 0) break;
      const tried = this.tracer.trace(this.fragment, { ...replay, lead: this.seen });
      suspects = suspects.filter((step) => {
        const [before, after, slack] = [led.get(step), tried.get(step), slacks.get(step)!];
        if (before && after) {
          before.forEach((value, k) => {
            slack[k] = Math.max(slack[k], margin * distance(value, after[k]));
          });
        }
        const isLetOff = this.#fits(step, led, slack) || this.#fits(step, tried) ||
          (!before && after !== undefined);
        if (isLetOff) this.#excuses.set(step, excuse);
        return !isLetOff;
      });
    }
    return suspects;
  }

  #isOff(step: Step, trace: Trace): boolean {
    return this.isCompared(step) && errorOf(this.seen.get(step), trace.get(step)) > this.threshold;
  }

  /** Leads the twin as far as leaves the result off, so that no harmless jump before that is blamed. */
  #findMagnifier(result: Step): void {
    let [trace, low, high] = [this.free, 0, this.seen.size + 1];
    while (high - low > 1) {
      const ledSteps = low + high >> 1;
      const tried = this.tracer.trace(this.fragment, { lead: this.seen, ledSteps });
      if (this.#isOff(result, tried)) [trace, low] = [tried, ledSteps];
      else high = ledSteps;
    }
    const unled = [...trace.keys()].slice(low).filter(({ role }) => role === result.role);
    const step = unled.find((step) => this.#isOff(step, trace)) ?? result;
    const excuse = this.#excuses.get(unled[0] ?? step);
    this.findings.push({ ...this.#finding("magnified", step, trace), excuse });
  }

  /** It gives the twin's own value, as a probe does, unless only the one in `shown` differs. */
  #finding(kind: Finding["kind"], step: Step, shown: Trace): Finding {
    const alone = this.free;
    const isTelling = !this.#fits(step, alone) && alone.has(step) === shown.has(step);
    return { kind, step, values: [this.seen.get(step), (isTelling ? alone : shown).get(step)] };
  }
}
