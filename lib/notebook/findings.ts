// What factorials, fits and diagnoses found, as cells hold it.

import { attributionFigure, rankingFigure, residualFigure } from "../figures/finding_plots.ts";
import type { Figure } from "../figures/figure.ts";
import { formatNumber } from "../figures/markup.ts";
import { type Table, tableOf } from "../figures/tables.ts";
import { withRoles } from "./display/column_roles.ts";
import type { Change } from "../scene/change.ts";
import type { Dynamic } from "../support/types.ts";
import type { DiagnosisData } from "../study/diagnosis.ts";
import type { FactorialData } from "../study/factorial.ts";
import type { FitData } from "../study/fit.ts";
import type { Source } from "../study/source.ts";

type Sources = Readonly<Record<string, Source>>;

const POINT_ERROR = "scene-linear colour difference over the reference's luminance";

const RESIDUAL_ROLES = { shares: ["errorBefore", "errorAfter"] };

function precisePercent(share: number): string {
  return `${formatNumber(100 * share, 3)}%`;
}

/** Every combination of some changes. All its errors are mean absolute luminance-ratio errors. */
export class Factorial {
  /** A row for each change. */
  readonly shares: Table;
  /** A row for each group of two or more. */
  readonly interactions: Table;
  /** A row for each combination. */
  readonly runs: Table;
  /** A row for each point in each combination. */
  readonly table: Table;
  /** Reasons for doubt, such as points that were left out. */
  readonly notes: readonly string[];

  constructor(private readonly data: FactorialData, private readonly sources: Sources) {
    const error = "error of the scene-linear luminance ratio";
    this.shares = tableOf(data.shares, {
      caption: `What each change takes off the mean ${error}.`,
      sources,
    });
    this.interactions = tableOf(data.interactions, {
      caption: `What groups of changes take off the mean ${error}, beyond their members.`,
      sources,
    });
    this.runs = tableOf(data.runs, {
      caption: `The mean ${error} with each combination of changes.`,
      sources,
    });
    this.table = tableOf(data.rows, {
      caption: `Each point's ${error} with each combination of changes.`,
      sources,
    });
    this.notes = data.notes;
    withRoles(this.shares, { shares: ["alone", "last", "attributed", "low", "high", "share"] });
    withRoles(this.interactions, { shares: ["interaction", "low", "high"] });
    withRoles(this.runs, { shares: ["meanError"] });
  }

  /** Each change's share, beside what it removes alone and last. */
  plot(): Promise<Figure> {
    return attributionFigure(this.data, this.sources);
  }
}

/** Parameters fitted to a reference. */
export class Fit {
  /** A row for each fitted number. */
  readonly table: Table;
  /** A row for each point. */
  readonly residuals: Table;
  /** Each free parameter's fitted number, or list of numbers. */
  readonly values: Readonly<Record<string, Dynamic>>;
  /** It sets those values, and is recorded as compensation wherever it is applied. */
  readonly change: Change;
  /** The mean error over the points before the fit, as a share of the reference's luminance. */
  readonly errorBefore: number;
  /** The same error, with the fitted values. */
  readonly errorAfter: number;
  /** Parameters that cannot be told apart, and other reasons for doubt. */
  readonly warnings: readonly string[];

  constructor(private readonly data: FitData, private readonly sources: Sources) {
    const caption = [
      "Values fitted by least squares on the twin, and so graded as compensation.",
      ...data.warnings,
    ].join(" ");
    this.table = tableOf(data.rows, { caption, sources });
    this.residuals = tableOf(data.residuals, {
      caption: `Each point's ${POINT_ERROR}, before and after the fit.`,
      sources,
    });
    withRoles(this.residuals, RESIDUAL_ROLES);
    this.values = data.values;
    this.change = data.change;
    this.errorBefore = data.errorBefore;
    this.errorAfter = data.errorAfter;
    this.warnings = data.warnings;
  }

  /** Each point's error before and after, by part. */
  plot(): Promise<Figure> {
    return residualFigure(this.data, this.sources);
  }
}

/** The usual suspects, ranked. */
export class Diagnosis {
  /** A row for each of the twelve best suspects. */
  readonly table: Table;
  /** A row for each point, under the first suspect. */
  readonly residuals: Table;
  /** For each row of the table, the change that mends it. */
  readonly changes: readonly Change[];
  /** The first of those, or null if it does not explain the error at the points that it alters. */
  readonly best: Change | null;
  /** How many suspects were tried. */
  readonly tried: number;
  /** The baseline's mean error over the points, as a share of the reference's luminance. */
  readonly errorBefore: number;
  /** The finding in words. */
  readonly verdict: string;
  /** Reasons for doubt, such as a wrong exposure or another pose. */
  readonly notes: readonly string[];

  constructor(private readonly data: DiagnosisData, private readonly sources: Sources) {
    const { rows, best, tried, errorBefore } = data;
    this.table = tableOf(rows, {
      caption: `Suspects, by the mean ${POINT_ERROR} that each leaves.`,
      sources,
    });
    this.residuals = tableOf(data.residuals, {
      caption: `Each point's ${POINT_ERROR}, before and after the first suspect.`,
      sources,
    });
    withRoles(this.residuals, RESIDUAL_ROLES);
    withRoles(this.table, { shares: ["error", "removed", "removedThere"] });
    this.changes = data.changes;
    this.best = best;
    this.tried = tried;
    this.notes = data.notes;
    this.errorBefore = errorBefore;
    this.verdict = best
      ? `Of ${tried} suspects, ${best.name} takes the mean error from ${
        precisePercent(errorBefore)
      } to ${precisePercent(rows[0].error)}.`
      : `None of ${tried} suspects explains the mean error of ${precisePercent(errorBefore)}.`;
  }

  /** The share of the error that each of the first suspects removes. */
  plot({ count = 8 }: { count?: number } = {}): Promise<Figure> {
    return rankingFigure(this.data, count, this.sources);
  }
}
