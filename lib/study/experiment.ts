import { differencesBetween } from "../scene/differences.ts";
import { mean } from "../support/statistics.ts";

import { countChangedPixels } from "./changed_pixels.ts";
import { type Drawing, haveIdenticalInputs } from "./drawing.ts";

import { checkPoints, checkSameMeshes, type Point } from "./points.ts";
import type { Readings } from "./readings.ts";
import {
  faultsOf,
  type Observation,
  observeDrawing,
  observeReference,
  pointsFor,
  type Reference,
  snapNote,
} from "./reference.ts";
import { isForeign } from "./source.ts";
import { farthest, type StepCounter, stepCounter } from "./steps.ts";

/** The `variant` of the baseline's own rows. */
export const BASELINE = "baseline";

export interface ExperimentPlan<F = Drawing, R = Reference> {
  /** What is taken as right. A frame must be of the same meshes, so that points correspond by triangle. */
  readonly reference: R;
  /** What each variant is judged against. */
  readonly baseline: F;
  readonly variants: Readonly<Record<string, F>>;
  /** By default, those of a reference that is a table. */
  readonly points?: readonly Point[];
}

export type Outcome = "improved" | "worsened" | "unchanged" | "excluded";

/** One point in one variant. Luminances are scene-linear, at pixel centres. */
export interface PointRow {
  readonly variant: string;
  /** Counted from 1, in the order given. */
  readonly point: number;
  readonly part: string;
  readonly triangle: number;
  readonly x: number | null;
  readonly y: number | null;
  readonly referenceLuminance: number | null;
  readonly luminance: number | null;
  /** `luminance / referenceLuminance`. */
  readonly ratio: number | null;
  /** `|ratio − 1|`. */
  readonly error: number | null;
  /** The channel farthest from the reference's, in its last places. Null if its target is float32. */
  readonly steps: number | null;
  /** Against the baseline. Null in the baseline's own rows, unless excluded. */
  readonly outcome: Outcome | null;
  /** Why it is excluded. */
  readonly reason: string | null;
}

/** One variant of an experiment, over all its points. An invalid frame's numbers are null. */
export interface SummaryRow {
  readonly variant: string;
  /** The points that count. The rest are excluded. */
  readonly points: number;
  /** The mean absolute luminance-ratio error over them. */
  readonly meanError: number | null;
  /** The baseline's, over the same points. */
  readonly baselineError: number | null;
  readonly improved: number | null;
  readonly worsened: number | null;
  readonly unchanged: number | null;
  readonly excluded: number;
  /** Over the whole frame, against the baseline. */
  readonly changedPixels: number | null;
  /** Whether it shades exactly the baseline's surface points. */
  readonly identicalInputs: boolean;
  readonly valid: boolean;
  readonly note: string | null;
}

export interface ExperimentData extends Required<ExperimentPlan> {
  readonly rows: readonly PointRow[];
  readonly summary: readonly SummaryRow[];
}

/** A difference in error this small is float32 rounding, and counts as none. */
const ROUNDING = 1e-5;

export async function runExperiment(
  readings: Readings,
  plan: ExperimentPlan,
): Promise<ExperimentData> {
  const { reference, baseline, variants } = plan;
  const points = checkPoints(pointsFor(reference, plan.points) ?? []);
  if (Object.keys(variants).length === 0 || Object.hasOwn(variants, BASELINE)) {
    throw new RangeError(
      `Cannot run the experiment: give at least one variant, and name none "${BASELINE}".`,
    );
  }
  for (const [variant, { scene }] of Object.entries(variants)) {
    checkSameMeshes(baseline.scene, scene, `compare "${variant}" with the baseline`);
  }
  const truth = await observeReference(readings, reference, baseline.scene, points);
  const countSteps = isForeign(reference) ? undefined : stepCounter(reference.scene);
  const rows: PointRow[] = [];
  const summary: SummaryRow[] = [];

  for (const [variant, drawing] of [[BASELINE, baseline] as const, ...Object.entries(variants)]) {
    const isBaseline = variant === BASELINE;
    const measures = await observeDrawing(
      readings,
      drawing,
      points,
      isBaseline ? "the baseline" : "the variant",
    );
    const own = points.map((point, i) =>
      pointRow(variant, i, point, truth[i], measures[i], countSteps, rows[i])
    );
    for (const row of own) rows.push(row);

    const counted = own.filter(({ outcome }) => outcome !== "excluded");

    const tally = (wanted: Outcome): number | null =>
      isBaseline ? null : own.filter(({ outcome }) => outcome === wanted).length;
    const changedPixels = isBaseline
      ? null
      : await countChangedPixels(readings, baseline.scene, drawing.scene);
    const identicalInputs = haveIdenticalInputs(baseline.scene, drawing.scene);
    const faults = [...new Set([reference, baseline, drawing].flatMap(faultsOf))];
    const differences = differencesBetween(baseline.scene, drawing.scene);
    const notes = [
      ...faults.map((fault) => `Invalid: ${fault}.`),
      isBaseline && snapNote(truth),
      changedPixels === 0 && "It alters no pixel.",
      !identicalInputs &&
      "Visibility differs, so these are nearby samples and not identical inputs.",
      differences.length > 1 &&
      `${differences.length} things differ at once, so none can be credited alone: ${
        differences.join(", ")
      }.`,
    ];
    summary.push({
      variant,
      points: counted.length,
      meanError: mean(counted.map(({ error }) => error!)),
      baselineError: mean(counted.map(({ point }) => rows[point - 1].error!)),
      improved: tally("improved"),
      worsened: tally("worsened"),
      unchanged: tally("unchanged"),
      excluded: own.length - counted.length,
      changedPixels,
      identicalInputs,
      valid: faults.length === 0,
      note: notes.filter(Boolean).join(" ") || null,
    });
  }
  return { reference, baseline, variants, points, rows, summary };
}

function pointRow(
  variant: string,
  index: number,
  point: Point,
  truth: Observation,
  own: Observation,
  countSteps?: StepCounter,
  baseline?: PointRow,
): PointRow {
  const unmeasured = truth.reason ?? own.reason;
  const ratio = unmeasured ? null : own.luminance! / truth.luminance!;
  const error = ratio === null ? null : Math.abs(ratio - 1);
  const reason = unmeasured ?? baseline?.reason ?? null;
  let outcome: Outcome | null = reason ? "excluded" : null;
  if (baseline && !reason) {
    const gain = baseline.error! - error!;
    outcome = Math.abs(gain) <= ROUNDING ? "unchanged" : gain > 0 ? "improved" : "worsened";
  }
  return {
    variant,
    point: index + 1,
    part: point.part,
    triangle: point.triangle,
    x: own.x ?? null,
    y: own.y ?? null,
    referenceLuminance: truth.luminance ?? null,
    luminance: own.luminance ?? null,
    ratio,
    error,
    steps: countSteps && own.color && truth.color
      ? farthest(countSteps(own.color, truth.color))
      : null,
    outcome,
    reason,
  };
}
