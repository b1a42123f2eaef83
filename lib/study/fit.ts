// Recovers parameters from a reference, by least squares on the twin.

import { applyChanges } from "../scene/apply.ts";
import type { Change } from "../scene/change.ts";
import type { Parameter } from "../scene/material.ts";
import { frozen } from "../support/hash.ts";
import { checkpoint, type Supervision } from "../support/supervision.ts";
import type { Drawing } from "./drawing.ts";
import { type FreeParameters, freeParameters } from "./free_parameters.ts";
import { identify, minimise, MOST_ITERATIONS } from "./least_squares.ts";
import type { Readings } from "./readings.ts";
import type { Reference } from "./reference.ts";
import { meanError, type ResidualRow, Trial, type TrialPlan } from "./trial.ts";

/** The parameters that `lab.fit` recovers, and the frames and points that it fits. */
export interface FitPlan<F = Drawing, R = Reference> extends TrialPlan<F, R> {
  /** Names of parameters, or what to free under each label. */
  readonly parameters: FreeParameters;
}

/** One number of one fitted parameter. */
export interface FitRow {
  readonly parameter: string;
  readonly start: number;
  readonly value: number;
  /** From the residuals' scatter. Null where the points do not settle the value. */
  readonly standardError: number | null;
  /** A fit shows that a value matches, not that the source has it. */
  readonly provenance: "compensation";
}

export interface FitData {
  readonly rows: readonly FitRow[];
  readonly values: Readonly<Record<string, Parameter>>;
  readonly residuals: readonly ResidualRow[];
  readonly errorBefore: number;
  readonly errorAfter: number;
  readonly iterations: number;
  readonly warnings: readonly string[];
  readonly change: Change;
}

/** A standard error over this share of a value leaves it open. */
const LOOSEST = 0.1;
/** The twin and a GPU differ by less than this, so more has another cause. */
const MOST_ERROR_LEFT = 0.02;

export async function runFit(
  readings: Readings,
  { parameters, ...plan }: FitPlan,
  supervision: Supervision,
): Promise<FitData> {
  const free = freeParameters(plan.baseline.scene, parameters, "fit");
  if (free.length === 0) throw new RangeError("Cannot fit: name at least one parameter.");
  const unknowns = free.flatMap(({ label, start, range: [low, high] = [-Infinity, Infinity] }) =>
    [start].flat().map((one, k) => ({
      label: Array.isArray(start) ? `${label}[${k}]` : label,
      start: one,
      low,
      high,
    }))
  );
  const trial = await Trial.of(readings, plan, "fit");
  if (trial.count < unknowns.length) {
    throw new RangeError(
      `Cannot fit ${unknowns.length} numbers to ${trial.count} points: give more points.`,
    );
  }
  const grouped = (numbers: readonly number[]): Parameter[] => {
    const rest = [...numbers];
    return free.map(({ start }) =>
      Array.isArray(start) ? rest.splice(0, start.length) : rest.shift()!
    );
  };
  const changesTo = (numbers: readonly number[]): Change[] =>
    grouped(numbers).map((value, i) => free[i].changeTo(value));
  const solution = await minimise(
    unknowns,
    (numbers) => trial.residualsOf(applyChanges(trial.scene, ...changesTo(numbers))),
    (iteration) => checkpoint(supervision, iteration, MOST_ITERATIONS, true),
  );
  const { values, residuals, iterations, hasConverged } = solution;
  // A point's three channels rise and fall together, so each point counts once.
  const { idle, confounded, standardErrors } = identify(solution, trial.count);
  const labelsOf = (some: readonly number[]): string =>
    new Intl.ListFormat("en-GB").format(some.map((i) => unknowns[i].label));
  const pinned = [...values.keys()].filter((i) =>
    [unknowns[i].low, unknowns[i].high].includes(values[i])
  );
  const loose = [...values.keys()].filter((i) =>
    standardErrors[i]! > LOOSEST * Math.max(Math.abs(values[i]), Math.abs(unknowns[i].start))
  );
  const errorAfter = meanError(residuals);
  return {
    rows: unknowns.map(({ label, start }, i) => ({
      parameter: label,
      start,
      value: values[i],
      standardError: standardErrors[i],
      provenance: "compensation",
    })),
    values: Object.fromEntries(grouped(values).map((value, i) => [free[i].label, value])),
    residuals: trial.rows(trial.residuals, residuals),
    errorBefore: meanError(trial.residuals),
    errorAfter,
    iterations,
    warnings: [
      ...new Set(
        confounded.map((group) =>
          `${labelsOf(group)} cannot be told apart at these points: other values fit as well.`
        ),
      ),
      ...loose.length > 0
        ? [`These points barely settle ${labelsOf(loose)}: see the standard errors.`]
        : [],
      ...errorAfter > MOST_ERROR_LEFT
        ? [
          `An error of ${
            (100 * errorAfter).toFixed(1)
          }% is left, so these values may be hiding another fault, or be a local minimum.`,
        ]
        : [],
      ...idle.map((i) => `No point depends on ${labelsOf([i])}, so its value means nothing.`),
      ...pinned.map((i) => `${labelsOf([i])} lies at the end of its range.`),
      ...hasConverged ? [] : [`The fit was still improving after ${iterations} iterations.`],
      ...trial.notes,
    ],
    change: frozen({
      name: `fitted ${free.map(({ label }) => label).join(", ")}`,
      edits: changesTo(values).flatMap(({ edits }) =>
        edits.map((edit) => ({ ...edit, isFitted: true }))
      ),
    }),
  };
}
