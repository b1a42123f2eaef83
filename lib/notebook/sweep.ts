import type { Figure } from "../figures/figure.ts";
import { describeScope } from "../figures/metric_text.ts";
import {
  sweepPlot,
  type SweepPlotOptions,
  sweepSheet,
  type SweepSheetOptions,
} from "../figures/sweep_figures.ts";
import { type Table, tableOf } from "../figures/tables.ts";
import type { Renderer } from "../render/renderer.ts";
import type { Drawing } from "../study/drawing.ts";
import type { Readings } from "../study/readings.ts";
import type { Source } from "../study/source.ts";
import { runSweep } from "../study/sweep.ts";
import { stepCount, valuesAt } from "../study/sweep_axes.ts";
import {
  listSteps,
  mergeFiles,
  type MergeOptions,
  missingSteps,
  type SweepData,
} from "../study/sweep_file.ts";
import { planSweep, type SweepOptions, type SweepPlan } from "../study/sweep_plan.ts";
import { shaderLibrarySoon } from "../wgsl/modules.ts";
import { withProgress } from "./progress.ts";

/** What a sweep that was run here has, and one that was merged from files does not. */
interface Origin {
  readonly renderer: Renderer;
  readonly plan: SweepPlan;
  readonly sources: Readonly<Record<string, Source>>;
}

/** The rows of a sweep, or of one shard of it. */
export class Sweep {
  /** A row for each finished step: its index, its axes' values, its numbers, and why it is invalid if it is. */
  readonly table: Table;
  /** The steps of the sweep, or of this shard, that have no row. */
  readonly missing: readonly number[];
  /** What a reader should know: that it is a shard, is unfinished, has invalid steps or ran on several adapters. */
  readonly notes: readonly string[];
  readonly #data: SweepData;
  readonly #origin?: Origin;

  private constructor(data: SweepData, origin?: Origin) {
    const { header, header: { grid, columns, shard }, rows } = data;
    this.missing = missingSteps(data);
    const invalid = rows.flatMap(({ step, reason }) => reason === null ? [] : step);
    const adapters = new Set(rows.map(({ adapter }) => adapter));
    this.notes = [
      shard[1] > 1 &&
      `This is shard ${shard.join(" of ")}, of a sweep of ${stepCount(grid)} steps.`,
      !this.complete && `Unfinished: steps ${listSteps(this.missing)} have not been run.`,
      invalid.length > 0 && `Invalid steps: ${listSteps(invalid)}.`,
      adapters.size > 1 && `Its rows come from several adapters: ${[...adapters].join("; ")}.`,
    ].filter((note) => note !== false);
    const caption = [header.caption, ...this.notes].join(" ");
    this.#data = { rows, header: { ...header, caption } };
    this.#origin = origin;
    this.table = tableOf(
      rows.map(({ step, values, reason }) => ({
        step,
        ...valuesAt(grid, step),
        ...Object.fromEntries(columns.map((name, i) => [name, values[i]])),
        valid: reason === null,
        reason,
      })),
      {
        caption: `A sweep over ${grid.map(([name]) => name).join(" and ")}. ${caption}`,
        sources: origin?.sources ?? {},
      },
    );
  }

  /** Users call `Lab.sweep`. */
  static async run(readings: Readings, frame: Drawing, options: SweepOptions): Promise<Sweep> {
    if (!frame?.scene) throw new TypeError("Cannot sweep this: give a frame. Is an await missing?");
    return await withProgress("Sweep", async (progress) => {
      // An edit to a metric's WGSL takes effect here.
      await shaderLibrarySoon();
      const plan = await planSweep(frame.scene, options);
      const { settings, firstPairing } = plan;
      const caption = describeScope(settings, firstPairing, settings.exposures);
      const reference = options.reference as Source | undefined;
      const isCited = reference && ("faults" in reference || "citation" in reference);
      const sources = { frame, ...isCited && { reference } };
      return new Sweep(await runSweep(readings, plan, caption, progress), {
        renderer: readings.renderer,
        plan,
        sources,
      });
    }, options);
  }

  /** Users call `Lab.mergeSweeps`. */
  static async merge(paths: readonly string[], options?: MergeOptions): Promise<Sweep> {
    return new Sweep(await mergeFiles(paths, options));
  }

  /** False if it was stopped before every step, or every step of this shard, had a row. */
  get complete(): boolean {
    return this.missing.length === 0;
  }

  /** The pictures of a spread of its steps. */
  async sheet(options?: SweepSheetOptions): Promise<Figure> {
    if (!this.#origin) {
      throw new TypeError(
        "Cannot draw a merged sweep: its files hold no scene. Merge with { out }, and give that file to lab.sweep(…).",
      );
    }
    const { renderer, plan, sources } = this.#origin;
    return await sweepSheet(renderer, plan, this.#data, sources, options);
  }

  /** One column against one axis. */
  plot(options?: SweepPlotOptions): Promise<Figure> {
    return sweepPlot(this.#data, this.#origin?.sources ?? {}, options);
  }

  [Symbol.for("Deno.customInspect")](): string {
    return [`Sweep of ${this.table.numRows()} rows.`, ...this.notes].join(" ");
  }
}
