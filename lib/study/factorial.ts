// Every combination of some changes, and each one's share of the error.

import { applyChanges } from "../scene/apply.ts";
import type { Change } from "../scene/change.ts";
import { bootstrapMean, mean } from "../support/statistics.ts";
import { checkpoint, type Supervision } from "../support/supervision.ts";
import { draw, type Drawing, haveIdenticalInputs } from "./drawing.ts";
import { checkPoints, type Point } from "./points.ts";
import type { Readings } from "./readings.ts";
import {
  observeDrawing,
  observeReference,
  pointsFor,
  type Reference,
  snapNote,
} from "./reference.ts";

/** The changes that `lab.factorial` combines, and what it measures them against. */
export interface FactorialPlan<F = Drawing, R = Reference> {
  readonly reference: R;
  /** It has none of the changes. */
  readonly baseline: F;
  /** Each run applies some of them, in this order. */
  readonly changes: Readonly<Record<string, Change>>;
  readonly points?: readonly Point[];
}

/** What one change takes off the mean luminance-ratio error. A negative number adds to it. */
export interface ShareRow {
  readonly change: string;
  /** With none of the others, and with all of them. */
  readonly alone: number;
  readonly last: number;
  /** The mean over every order of applying them: the Shapley value. These sum to what all remove together. */
  readonly attributed: number;
  /** Its 95% bootstrap interval over the points. */
  readonly low: number | null;
  readonly high: number | null;
  /** `attributed` over the baseline's error. Null if that is zero. */
  readonly share: number | null;
}

/** What a group of changes takes off the mean error, beyond what its members do. */
export interface InteractionRow {
  readonly changes: string;
  /** What they remove together, beyond all that smaller groups of them explain. */
  readonly interaction: number;
  readonly low: number | null;
  readonly high: number | null;
}

/** The mean error under one combination of a factorial's changes. */
export interface RunRow {
  readonly changes: string;
  readonly points: number;
  readonly meanError: number;
  readonly identicalInputs: boolean;
}

export interface FactorialData {
  readonly runs: readonly RunRow[];
  readonly shares: readonly ShareRow[];
  readonly interactions: readonly InteractionRow[];
  /** Every point in every run. One that any run cannot measure counts in none. */
  readonly rows: readonly {
    changes: string;
    point: number;
    part: string;
    error: number | null;
    reason: string | null;
  }[];
  readonly notes: readonly string[];
}

const MOST_CHANGES = 8;

export async function runFactorial(
  readings: Readings,
  plan: FactorialPlan,
  supervision: Supervision,
): Promise<FactorialData> {
  const { reference, baseline } = plan;
  const points = checkPoints(pointsFor(reference, plan.points) ?? []);
  const changes = Object.entries(plan.changes ?? {});
  if (changes.length < 2 || changes.length > MOST_CHANGES) {
    throw new RangeError(
      `Cannot run a factorial of ${changes.length} changes: give 2 to ${MOST_CHANGES}, by name.`,
    );
  }
  // A run's index has a bit for each change.
  const sets = Array.from(
    { length: 2 ** changes.length },
    (_, set) => changes.filter((_, bit) => set >> bit & 1),
  );
  const labels = sets.map((set) => set.map(([name]) => name).join(" + ") || "none");
  const scenes = sets.map((set) =>
    applyChanges(baseline.scene, ...set.map(([, change]) => change))
  );
  const truth = await observeReference(readings, reference, baseline.scene, points);
  const reasons = truth.map(({ reason }) => reason);
  const errors: (number | null)[][] = [];
  for (const [run, scene] of scenes.entries()) {
    await checkpoint(supervision, run, scenes.length);
    const drawing = { scene, faults: await draw(readings.renderer, scene) };
    const seen = await observeDrawing(readings, drawing, points, `the run with ${labels[run]}`);
    errors.push(seen.map(({ luminance, reason }, i) => {
      reasons[i] ??= reason;
      return reason ?? truth[i].reason ? null : Math.abs(luminance! / truth[i].luminance! - 1);
    }));
  }
  const kept = [...points.keys()].filter((i) => !reasons[i]);
  if (kept.length === 0) {
    throw new RangeError(
      `Cannot run the factorial: no point is measured in every run. The first is ${reasons[0]}.`,
    );
  }
  const meanErrors = errors.map((run) => mean(kept.map((i) => run[i]!))!);
  const effects = kept.map((i) => ownEffects(errors.map((run) => errors[0][i]! - run[i]!)));
  const all = sets.length - 1;
  return {
    runs: scenes.map((scene, run) => ({
      changes: labels[run],
      points: kept.length,
      meanError: meanErrors[run],
      identicalInputs: haveIdenticalInputs(baseline.scene, scene),
    })),
    shares: changes.map(([change], bit) => {
      const { mean: attributed, low, high } = bootstrapMean(
        effects.map((effect) =>
          effect.reduce(
            (sum, value, set) => set >> bit & 1 ? sum + value / sets[set].length : sum,
            0,
          )
        ),
      );
      return {
        change,
        alone: meanErrors[0] - meanErrors[1 << bit],
        last: meanErrors[all ^ 1 << bit] - meanErrors[all],
        attributed: attributed!,
        low,
        high,
        share: meanErrors[0] > 0 ? attributed! / meanErrors[0] : null,
      };
    }),
    interactions: sets.flatMap(({ length }, set) => {
      if (length < 2) return [];
      const { mean: interaction, low, high } = bootstrapMean(effects.map((effect) => effect[set]));
      return { changes: labels[set], interaction: interaction!, low, high };
    }),
    rows: errors.flatMap((run, set) =>
      run.map((error, i) => ({
        changes: labels[set],
        point: i + 1,
        part: points[i].part,
        error,
        reason: reasons[i] ?? null,
      }))
    ),
    notes: [snapNote(truth) ?? []].flat(),
  };
}

/** The Möbius transform: each set's gain, less the effects of all its proper subsets. */
function ownEffects(gains: number[]): number[] {
  for (let bit = 1; bit < gains.length; bit *= 2) {
    for (let set = 0; set < gains.length; set++) if (set & bit) gains[set] -= gains[set ^ bit];
  }
  return gains;
}
