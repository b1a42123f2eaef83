// A sweep as a contact sheet, and as a plot.

import { z } from "zod";
import type { Renderer } from "../render/renderer.ts";
import type { Source } from "../study/source.ts";
import { type AxisValue, type Grid, stepAt, stepCount, valuesAt } from "../study/sweep_axes.ts";
import { listSteps, type SweepData } from "../study/sweep_file.ts";
import type { SweepPlan } from "../study/sweep_plan.ts";
import { checked } from "../support/checked.ts";
import { Plot } from "../support/libraries.ts";
import { unknownName } from "../support/names.ts";
import { spread } from "../support/ranges.ts";
import { chartFigure } from "./chart.ts";
import { Figure, FIGURE_SUPERSAMPLE } from "./figure.ts";
import { displayNote } from "./frame_figure.ts";
import { formatNumber } from "./markup.ts";
import { DISPLAY_SCOPE, METRIC_NAMES } from "./metric_text.ts";
import { BLUE, EMPTY, paint, SERIES } from "./palette.ts";
import { fitted } from "./reduce.ts";
import { type Panel, sheet } from "./sheet.ts";

const SHEET_SCHEMA = z.strictObject({
  /** By default, a spread of each axis's values. */
  steps: z.array(z.int()).min(1).optional(),
  /** The column that is written over each picture. By default the table's last metric, or the luminance. */
  metric: z.string().optional(),
  columns: z.int().min(1).optional(),
  /** Each picture's greatest width. */
  width: z.int().min(16).max(4096).default(240),
});

const PLOT_SCHEMA = z.strictObject({
  /** By default the axis with the most values. The others make the series. */
  x: z.string().optional(),
  metric: z.string().optional(),
});

/** How a sweep's sheet lays out its frames. */
export type SweepSheetOptions = z.input<typeof SHEET_SCHEMA>;
/** What a sweep's plot shows. */
export type SweepPlotOptions = z.input<typeof PLOT_SCHEMA>;

const [MOST_PICTURES, MOST_ACROSS] = [24, 6];

type Sources = Readonly<Record<string, Source>>;

const COLUMN_NAMES: Readonly<Record<string, string>> = {
  ...METRIC_NAMES,
  luminance: "Mean luminance",
  maxLuminance: "Greatest luminance",
  red: "Mean red",
  green: "Mean green",
  blue: "Mean blue",
  coverage: "Coverage",
  pixels: "Pixels",
};

/** The columns that are amounts of light. The others name their unit, or have none. */
const IS_LIGHT = /(luminance|red|green|blue|RMSE)$/;

function columnOf({ header: { columns } }: SweepData, name?: string): { name: string; at: number } {
  name ??= columns.includes("luminance") ? "luminance" : columns.at(-2)!;
  if (columns.includes(name)) return { name: COLUMN_NAMES[name], at: columns.indexOf(name) };
  throw unknownName("column", name, columns);
}

/** Names a setting of some axes, with as many digits as keep each one's values apart. */
function labeller(grid: Grid): (at: Readonly<Record<string, AxisValue>>) => string {
  const text = (value: AxisValue, digits: number): string =>
    [value].flat().map((one) => typeof one === "number" ? formatNumber(one, digits) : one).join(
      " ",
    );
  const precisions = grid.map(([, values]) => {
    const distinct = (digits: number): number =>
      new Set(values.map((value) => text(value, digits))).size;
    return [4, 6, 8, 12].find((digits) => distinct(digits) === distinct(15)) ?? 15;
  });
  return (at) => grid.map(([name], i) => `${name} ${text(at[name], precisions[i])}`).join(", ");
}

/** The steps of a coarser grid, and how many lie along its last axis. */
function coarseSteps(grid: Grid): { steps: number[]; across: number } {
  const long = grid.map(([, { length }]) => length).filter((length) => length > 1);
  const across = Math.min(long.at(-1) ?? 1, MOST_ACROSS);
  const down = Math.max(2, Math.floor((MOST_PICTURES / across) ** (1 / (long.length - 1))));
  const most = (i: number): number => long.length === 1 ? 12 : i < long.length - 1 ? down : across;
  const steps = long.reduce(
    (outer, length, i) =>
      outer.flatMap((step) =>
        spread([...Array(length).keys()], most(i)).map((k) => step * length + k)
      ),
    [0],
  );
  if (long.length === 1) return { steps, across: steps.length > MOST_ACROSS ? 4 : across };
  // Many short rows would make a strip that fits no page, so they go side by side.
  return {
    steps,
    across: steps.length > 4 * across ? across * Math.floor(MOST_ACROSS / across) : across,
  };
}

/** The pictures of some steps, each under its values and one of its numbers. */
export async function sweepSheet(
  renderer: Renderer,
  { scene, axes }: SweepPlan,
  data: SweepData,
  sources: Sources,
  options: SweepSheetOptions = {},
): Promise<Figure> {
  const chosen = checked(SHEET_SCHEMA, options, "make a contact sheet");
  const { grid, caption } = data.header;
  const rows = new Map(data.rows.map((row) => [row.step, row]));
  const coarse = coarseSteps(grid);
  const steps = chosen.steps ??
    (coarse.steps.every((step) => rows.has(step)) ? coarse.steps : spread([...rows.keys()], 12));
  const absent = steps.filter((step) => !rows.has(step));
  if (absent.length > 0 || steps.length === 0) {
    throw new RangeError(
      `Cannot make a contact sheet: the sweep has no rows ${listSteps(absent)}`.trim() + ".",
    );
  }
  const column = columnOf(data, chosen.metric);
  const label = labeller(grid);
  const displays = new Set<string>();
  const panels: Panel[] = [];
  for (const index of steps) {
    const { values, reason } = rows.get(index)!;
    const title = label(valuesAt(grid, index));
    if (reason !== null) {
      panels.push({
        title,
        note: `Invalid. ${reason}`,
        image: fitted(paint(...scene.size, () => EMPTY), chosen.width),
      });
      continue;
    }
    const step = stepAt(scene, axes, index).scene;
    displays.add(displayNote(step.display));
    // Reducing a large frame's own pixels smooths edges enough.
    const picture = await renderer.readPicture(
      step,
      step.size[0] < 3 * chosen.width ? FIGURE_SUPERSAMPLE : 1,
    );
    const value = values[column.at];
    panels.push({
      title,
      note: `${column.name}: ${value === null ? "no value" : formatNumber(value)}`,
      image: fitted(picture, chosen.width),
    });
  }
  const footnote = `${steps.length} of ${rows.size} steps, in ${
    displays.size === 1 ? [...displays][0] : "sRGB, each with its own display settings"
  }. ${caption}`;
  return new Figure(
    `A sweep over ${grid.map(([name]) => name).join(" and ")}: ${footnote}`,
    sources,
    await sheet(panels, chosen.columns ?? coarse.across, { footnote, narrowest: 160 }),
    { domain: "display" },
  );
}

/** One column against one axis, with a series for each setting of the others. */
export async function sweepPlot(
  data: SweepData,
  sources: Sources,
  options: SweepPlotOptions = {},
): Promise<Figure> {
  const { grid, caption } = data.header;
  const { x = grid.reduce((a, b) => b[1].length > a[1].length ? b : a)[0], metric } = checked(
    PLOT_SCHEMA,
    options,
    "plot a sweep",
  );
  const along = grid.find(([name]) => name === x)?.[1];
  if (!along) throw unknownName("axis", x, grid.map(([name]) => name));
  const column = columnOf(data, metric);
  const isNumeric = (values: readonly AxisValue[]): boolean =>
    values.every((value) => typeof value === "number");
  const isScale = isNumeric(along);
  const others = grid.filter(([name, values]) => name !== x && values.length > 1);
  const isMany = stepCount(others) > SERIES.length;
  if (isMany && !(others.length === 1 && isNumeric(others[0][1]))) {
    throw new RangeError(
      "Cannot plot this many series: filter the sweep's table, and give it to lab.chart(…).",
    );
  }
  const label = labeller(others);
  const points = data.rows.map(({ step, values }) => {
    const at = valuesAt(grid, step);
    const series = isMany ? at[others[0][0]] : label(at);
    const y = values[column.at];
    return { x: isScale ? at[x] : String(at[x]), y: Number.isFinite(y) ? y : NaN, series };
  });
  const lacking = points.filter(({ y }) => Number.isNaN(y)).length;
  if (lacking === points.length) {
    throw new RangeError(`Cannot plot "${column.name}": no step has a finite value.`);
  }
  const isDisplay = caption.includes(DISPLAY_SCOPE);
  const color = others.length > 0 ? "series" : BLUE;
  return await chartFigure({
    title: `${column.name}, by ${x}${isMany ? ` and, in colour, ${others[0][0]}` : ""}`,
    caption: caption +
      (lacking > 0 ? ` Left out: ${lacking} of ${points.length} steps, with no finite value.` : ""),
    sources,
    domain: isDisplay ? "display" : "scene-linear",
    x: { label: x, ...!isScale && { type: "point", domain: along.map(String) } },
    y: {
      label: column.name +
        (IS_LIGHT.test(column.name)
          ? ` (${isDisplay ? "share of display white" : "scene-linear"})`
          : ""),
      grid: true,
      nice: true,
    },
    color: isMany
      ? { type: "linear", scheme: "viridis" }
      : { domain: [...new Set(others.length > 0 ? points.map(({ series }) => series) : [])] },
    marks: [
      isScale ? Plot.line(points, { x: "x", y: "y", z: "series", stroke: color, sort: "x" }) : null,
      along.length <= 64 || !isScale
        ? Plot.dot(points, { x: "x", y: "y", fill: color, r: 2.5 })
        : null,
    ],
  });
}
