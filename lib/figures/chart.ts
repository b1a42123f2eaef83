import type { Source } from "../study/source.ts";
import { aq, Plot } from "../support/libraries.ts";
import { unknownName } from "../support/names.ts";
import type { ColorDomain, Figure } from "./figure.ts";
import { formatNumber, svg, theDocument } from "./markup.ts";
import { FAINT_INK, FONT_FAMILY, page, wrap } from "./page.ts";
import { MORE_SERIES, SERIES } from "./palette.ts";
import { plotFigure } from "./plot_figure.ts";

/** Plot's own options. */
export interface ChartOptions extends Omit<Plot.PlotOptions, "title" | "caption" | "subtitle"> {
  readonly title: string;
  /** What it shows, and in which colour domain. It is written beneath. */
  readonly caption: string;
  /** The frames that it was measured on, for the manifest. */
  readonly sources?: Readonly<Record<string, Source>>;
  /** For the manifest too. By default, that of measurements on the sources. */
  readonly domain?: ColorDomain;
}

/** The attributes that hold coordinates. */
export const PLACES: readonly string[] = "x y cx cy x1 y1 x2 y2 width height d transform".split(
  " ",
);
const UNSEEN_DIGITS = /(?<=\.\d{3})\d+/g;
const MARGIN = 16;

/** What a mark holds, which Plot's types leave out. */
interface MarkParts {
  readonly data?: unknown;
  readonly channels?: Record<string, { readonly value?: unknown }>;
}

type Drawn = ReturnType<typeof Plot.plot>;

/** A plot as an SVG element to nest in a page. */
export function nestedPlot(options: Plot.PlotOptions): Drawn {
  const plot = Plot.plot({ ...options, document: theDocument() });
  // Plot's style sheet is meant for a web page, and would resize a nested plot.
  plot.querySelector("style")?.remove();
  plot.setAttribute("font-family", FONT_FAMILY);
  plot.setAttribute("font-size", "11");
  for (const element of plot.querySelectorAll("*")) {
    for (const name of PLACES.filter((name) => element.hasAttribute(name))) {
      element.setAttribute(name, element.getAttribute(name)!.replace(UNSEEN_DIGITS, ""));
    }
  }
  return plot;
}

/** Unless colours are given, all stay distinct under colour blindness, which Plot's defaults do not. */
function drawPlot(options: Plot.PlotOptions): Drawn {
  const axis = { labelAnchor: "center", labelArrow: false } as const;
  const drawWith = (colors: Plot.ScaleOptions): Drawn =>
    nestedPlot({
      width: 680,
      height: 300,
      ...options.margin === undefined && { marginLeft: 56, marginBottom: 38 },
      ...options,
      x: { ...axis, ...options.x },
      y: { ...axis, ...options.y },
      color: { ...options.color, ...colors, legend: false },
      figure: undefined,
    });
  const { type, scheme, range, interpolate } = options.color ?? {};
  if (scheme ?? range ?? interpolate) return drawWith({});
  const hasRepeats = (plot: Drawn): boolean => {
    const { type, domain = [], range = [] } = plot.scale("color") ?? {};
    return type === "ordinal" && [...domain].length > [...range].length;
  };
  const few = type ? undefined : drawWith({ range: SERIES });
  if (few && !hasRepeats(few)) return few;
  const plain = drawWith({});
  const scale = plain.scale("color");
  // Plot's schemes for these run from red to blue, which is safe.
  if (!scale || /^(identity|threshold|diverging)/.test(scale.type!)) return plain;
  if (scale.type !== "ordinal") return drawWith({ scheme: "viridis" });
  const plot = drawWith({
    range: [...scale.domain!].length > SERIES.length ? MORE_SERIES : SERIES,
  });
  if (!hasRepeats(plot)) return plot;
  throw new RangeError(
    `Cannot tell ${[...plot.scale("color")!.domain!].length} series apart: give color.range.`,
  );
}

/** Plot's ids count every earlier plot's, which would make a figure's bytes depend on them. */
function renumberIds(plot: Drawn): void {
  const ids = new Map<string, string>();
  const renumbered = (id: string): string => {
    if (!ids.has(id)) ids.set(id, `plot-${ids.size}`);
    return ids.get(id)!;
  };
  for (const element of [plot, ...plot.querySelectorAll("*")]) {
    for (const { name, value } of [...element.attributes]) {
      element.setAttribute(name, value.replace(/(?<=^|#)plot-(clip|marker)-\d+/, renumbered));
    }
  }
}

/** What a colour scale's key shows: each label with its colour. A ramp is shown in five steps. */
function keyOf(scale?: Plot.Scale): (readonly [label: string, color: string])[] {
  if (!scale || scale.type === "identity") return [];
  const domain = [...scale.domain!];
  const label = (value: unknown): string =>
    value instanceof Date
      ? value.toISOString()
      : typeof value === "number"
      ? formatNumber(value)
      : String(value);
  if (scale.type === "threshold") {
    return [...scale.range!].slice(0, domain.length + 1).map((color, i) => [
      i > 0 ? `from ${label(domain[i - 1])}` : `under ${label(domain[0])}`,
      color,
    ]);
  }
  const [low, high] = [domain[0], domain.at(-1)];
  const values = scale.type === "ordinal" ? domain : [0, 0.25, 0.5, 0.75, 1].map((share) => {
    const value = scale.type === "log" ? low * (high / low) ** share : +low + (high - low) * share;
    return low instanceof Date ? new Date(value) : value;
  });
  return values.map((value) => [label(value), scale.apply(value)]);
}

/** Plot draws nothing, and says nothing, for a column that its data lacks. */
function checkValues(marks: Plot.Markish[], plot: Drawn): void {
  for (const mark of (marks as unknown[]).flat(Infinity) as (MarkParts | null)[]) {
    const { data, channels = {} } = mark ?? {};
    const rows = data instanceof aq.ColumnTable ? data.objects({ limit: 1 }) : data;
    if (!Array.isArray(rows) || rows.length === 0) continue;
    for (const { value } of Object.values(channels)) {
      if (typeof value !== "string" || rows.some((row) => value in Object(row))) continue;
      throw unknownName("column", value, Object.keys(Object(rows[0])));
    }
  }
  // A transform, such as a stack or a bin, hides its columns' names.
  for (const axis of ["x", "y"] as const) {
    const domain = [...plot.scale(axis)?.domain ?? [0]];
    if (domain.some((end) => end !== undefined && !Number.isNaN(end))) continue;
    throw new RangeError(
      `Cannot make a chart: no mark has a value for ${axis}. Check its column's name.`,
    );
  }
}

/** A plot under its title and the key of its series, as SVG and PNG. */
export async function chartFigure(given: ChartOptions): Promise<Figure> {
  const { title, caption, sources = {}, domain, ...options } = { ...given };
  if (typeof title !== "string" || typeof caption !== "string" || !options.marks?.length) {
    throw new TypeError("Cannot make a chart: give it a title, a caption and marks.");
  }
  for (const [role, source] of Object.entries(sources)) {
    if (source && ("scene" in source || "citation" in source)) continue;
    throw new TypeError(`Cannot make a chart: "${role}" is not a frame. Is an await missing?`);
  }
  const plot = drawPlot(options);
  checkValues(options.marks, plot);
  if (plot.tagName.toLowerCase() !== "svg") {
    throw new TypeError(
      "Cannot make a chart with a legend or a subtitle of Plot's own: the colours' key is drawn for you.",
    );
  }
  renumberIds(plot);
  const [width, height] = ["width", "height"].map((side) => Number(plot.getAttribute(side)));

  const elements: Element[] = [];
  let top = MARGIN - 6;
  const write = (text: string, size: number, attributes: Record<string, string | number>): void => {
    for (const line of text.split("\n").flatMap((part) => wrap(part, width, size))) {
      elements.push(
        svg("text", { x: MARGIN, y: top += size + 5, "font-size": size, ...attributes }, line),
      );
    }
  };
  write(title, 15, { "font-weight": 600 });
  let left = Infinity;
  for (const [name, fill] of keyOf(plot.scale("color"))) {
    const room = 32 + 6.6 * name.length;
    if (left + room > width) [left, top] = [MARGIN, top + 20];
    elements.push(svg("rect", { x: left, y: top - 10, width: 11, height: 11, fill }));
    wrap(name, width - 16, 12).forEach((line, i) => {
      if (i > 0) top += 16;
      elements.push(svg("text", { x: left + 16, y: top, "font-size": 12 }, line));
    });
    left += room;
  }
  elements.push(svg("g", { transform: `translate(${MARGIN} ${top + 6})` }, plot));
  top += height + 6;
  write(caption, 12, { fill: FAINT_INK });
  const source = page(width + 2 * MARGIN, top + MARGIN, ...elements);
  return await plotFigure(`${title}. ${caption}`, sources, source, domain);
}
