import { cropFigure, type CropOptions } from "../figures/crops.ts";
import { errorPlot } from "../figures/error_plot.ts";
import type { Figure } from "../figures/figure.ts";
import { percent } from "../figures/markup.ts";
import { framesOf, withCaveats } from "../figures/sources.ts";
import { type Table, tableOf } from "../figures/tables.ts";
import { withRoles } from "./display/column_roles.ts";
import { unknownName } from "../support/names.ts";
import { bootstrapMean, type BootstrapOptions } from "../support/statistics.ts";
import {
  BASELINE,
  type ExperimentData,
  type PointRow,
  type SummaryRow,
} from "../study/experiment.ts";
import type { Readings } from "../study/readings.ts";

/** What an experiment found. */
export class Result {
  /** A row for each point in the baseline and in each variant. */
  readonly table: Table;
  /** A row for the baseline and for each variant. */
  readonly summary: Table;
  readonly #readings: Readings;
  readonly #data: ExperimentData;

  constructor(readings: Readings, data: ExperimentData) {
    this.#readings = readings;
    this.#data = data;
    const sources = framesOf(data);
    this.table = tableOf(data.rows, {
      caption: withCaveats(
        "Scene-linear luminance at each point, and its ratio to the reference's.",
        data.summary,
      ),
      sources,
    });
    this.summary = tableOf(data.summary, {
      caption: "Mean absolute error of the scene-linear luminance ratio.",
      sources,
    });
    withRoles(this.table, { shares: ["error"] });
    withRoles(this.summary, { shares: ["meanError", "baselineError"] });
  }

  /** For each variant, 95% bootstrap intervals of its mean error, and of what it takes off the baseline's. */
  intervals(options?: BootstrapOptions): Table {
    const { rows, summary } = this.#data;
    const byVariant = Map.groupBy(rows, ({ variant }) => variant);
    const table = tableOf(
      summary.map(({ variant }) => {
        const counted = byVariant.get(variant)!.filter(({ outcome }) => outcome !== "excluded");
        const error = bootstrapMean(counted.map(({ error }) => error), options);
        const gains = variant === BASELINE
          ? []
          : counted.map(({ point, error }) => rows[point - 1].error! - error!);
        const gain = bootstrapMean(gains, options);
        return {
          variant,
          points: error.count,
          meanError: error.mean,
          low: error.low,
          high: error.high,
          gain: gain.mean,
          gainLow: gain.low,
          gainHigh: gain.high,
        };
      }),
      {
        caption: `Mean absolute error of the scene-linear luminance ratio, with ${
          percent(options?.level ?? 0.95)
        } bootstrap intervals over the points.`,
        sources: framesOf(this.#data),
      },
    );
    return withRoles(table, {
      shares: ["meanError", "low", "high", "gain", "gainLow", "gainHigh"],
    });
  }

  /** One variant's summary and points as plain objects. The baseline is `"baseline"`. */
  of(variant: string): SummaryRow & { readonly rows: readonly PointRow[] } {
    const { summary, rows } = this.#data;
    const found = summary.find((row) => row.variant === variant);
    if (!found) throw unknownName("variant", variant, summary.map((row) => row.variant));
    return { ...found, rows: rows.filter((row) => row.variant === variant) };
  }

  /** Each point's error in the baseline and in each variant. */
  plot(): Promise<Figure> {
    return errorPlot(this.#data);
  }

  /** The same pixels of every frame side by side, with a location picture. */
  crops(options?: CropOptions): Promise<Figure> {
    return cropFigure(this.#readings, this.#data, options);
  }
}
