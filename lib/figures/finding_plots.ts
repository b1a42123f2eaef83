// Charts of factorials, fits and diagnoses.

import type { DiagnosisData } from "../study/diagnosis.ts";
import type { FactorialData } from "../study/factorial.ts";
import type { FitData } from "../study/fit.ts";
import { Plot } from "../support/libraries.ts";
import { quantile } from "../support/statistics.ts";
import { chartFigure, type ChartOptions } from "./chart.ts";
import type { Figure } from "./figure.ts";
import { percent } from "./markup.ts";
import { INK } from "./page.ts";
import { BLUE, GREY, VERMILION } from "./palette.ts";

type Sources = ChartOptions["sources"];

const LONGEST_LABEL = 56;

/** The layout of a chart with a labelled row for each thing. Rows go by index, since labels may be cut. */
function rowsNamed(
  labels: readonly string[],
): Pick<ChartOptions, "height" | "marginLeft" | "marginRight" | "y"> {
  const cut = labels.map((label) =>
    label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label
  );
  return {
    height: 56 + 28 * labels.length,
    marginLeft: 20 + 6 * Math.max(...cut.map(({ length }) => length)),
    marginRight: 30,
    y: {
      type: "band",
      domain: [...labels.keys()],
      label: null,
      tickSize: 0,
      tickFormat: (row: number) => cut[row],
    },
  };
}

export function attributionFigure(
  { shares, runs, notes }: FactorialData,
  sources: Sources,
): Promise<Figure> {
  const y = (_: unknown, row: number): number => row;
  const x =
    (field: "attributed" | "alone" | "last" | "low" | "high") =>
    (share: typeof shares[number]): number | null =>
      share[field] === null ? null : 100 * share[field];
  const [bar, alone, last] = ["share, over every order", "applied alone", "applied last"];
  return chartFigure({
    title: `Together the changes take the mean error from ${percent(runs[0].meanError)} to ${
      percent(runs.at(-1)!.meanError)
    }`,
    caption: [
      `Scene-linear luminance at ${
        runs[0].points
      } points, in all ${runs.length} combinations. Lines are 95% bootstrap intervals of the shares. Where alone and last differ, the change interacts with others.`,
      ...notes,
    ].join(" "),
    sources,
    ...rowsNamed(shares.map(({ change }) => change)),
    x: { label: "Error removed (percentage points)", grid: true, nice: 5, ticks: 5, inset: 8 },
    color: { domain: [bar, alone, last], range: ["#9ecae8", VERMILION, BLUE] },
    marks: [
      Plot.barX(shares, { x: x("attributed"), y, fill: () => bar, insetTop: 3, insetBottom: 3 }),
      Plot.ruleY(shares, { x1: x("low"), x2: x("high"), y, stroke: INK }),
      Plot.ruleX([0], { stroke: INK }),
      Plot.dot(shares, { x: x("alone"), y, fill: () => alone, r: 4, dy: -5 }),
      Plot.dot(shares, { x: x("last"), y, fill: () => last, r: 4, dy: 5, symbol: "square" }),
    ],
  });
}

/** Errors are drawn no smaller than this, so that a logarithmic axis holds them. */
const SMALLEST_PERCENT = 1e-3;

export function residualFigure(
  { residuals, warnings }: FitData,
  sources: Sources,
): Promise<Figure> {
  const measured = residuals.filter(({ reason }) => !reason);
  const parts = [...new Set(measured.map(({ part }) => part))];
  const excluded = residuals.length - measured.length;
  const least = 100 * quantile(measured.flatMap((row) => [row.errorBefore!, row.errorAfter!]), 0);
  const dots = (field: "errorBefore" | "errorAfter", label: string, dy: number): Plot.Markish =>
    Plot.dot(measured, {
      x: (row) => Math.max(100 * row[field], SMALLEST_PERCENT),
      y: ({ part }) => parts.indexOf(part),
      fill: () => label,
      fillOpacity: 0.6,
      r: 2.5,
      dy,
    });
  return chartFigure({
    title: "Each point's error, before and after the fit",
    caption: [
      `The mean scene-linear channel difference over the reference's luminance, at ${measured.length} points.`,
      excluded > 0 && `${excluded} more are excluded.`,
      least < SMALLEST_PERCENT && `Errors under ${SMALLEST_PERCENT}% are drawn there.`,
      ...warnings,
    ].filter(Boolean).join(" "),
    sources,
    ...rowsNamed(parts),
    x: { type: "log", label: "Error (%)", grid: true, ticks: 5, tickFormat: "~g" },
    color: { domain: ["before", "after"], range: [VERMILION, BLUE] },
    marks: [dots("errorBefore", "before", -4), dots("errorAfter", "after", 4)],
  });
}

export function rankingFigure(
  { rows, changes, best, tried, errorBefore, notes }: DiagnosisData,
  count: number,
  sources: Sources,
): Promise<Figure> {
  const first = rows.slice(0, count);
  if (first.length === 0) throw new RangeError("Cannot plot the suspects: none alters any point.");
  const place = {
    x: ({ removed }: typeof rows[number]) => 100 * (removed ?? 0),
    y: (_: unknown, row: number) => row,
  };
  return chartFigure({
    title: `The ${first.length} best of ${tried} suspects`,
    caption: [
      `The baseline's mean error is ${
        percent(errorBefore)
      }: scene-linear channel differences over the reference's luminance.`,
      ...notes,
    ].join(" "),
    sources,
    ...rowsNamed(changes.slice(0, count).map(({ name }) => name)),
    marginRight: 50,
    x: {
      label: "Error removed (%)",
      grid: true,
      domain: [Math.min(0, ...first.map(place.x)), 100],
    },
    color: { type: "identity" },
    marks: [
      Plot.barX(first, {
        ...place,
        fill: ({ rank }) => best && rank === 1 ? BLUE : GREY,
        insetTop: 3,
        insetBottom: 3,
      }),
      Plot.text(first, {
        ...place,
        x: (row) => Math.max(place.x(row), 0),
        text: ({ removed }) => percent(removed),
        textAnchor: "start",
        dx: 4,
      }),
      Plot.ruleX([0], { stroke: INK }),
    ],
  });
}
