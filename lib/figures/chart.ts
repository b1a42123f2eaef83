import * as Plot from "@observablehq/plot";
import type { Drawing } from "../study/drawing.ts";
import { Figure } from "./figure.ts";
import { document, svg } from "./markup.ts";
import { FAINT_INK, FONT_FAMILY, page, pageToPng, wrap } from "./page.ts";
import { SERIES } from "./palette.ts";

/** Plot's own options. */
export interface ChartOptions extends Omit<Plot.PlotOptions, "title" | "caption" | "subtitle"> {
  readonly title: string;
  /** What it shows, and in which colour domain. It is written beneath. */
  readonly caption: string;
  /** The frames that it was measured on, for the manifest. */
  readonly sources?: Readonly<Record<string, Drawing>>;
}

const MARGIN = 16;

/** A plot as an SVG element to nest in a page. */
export function nestedPlot(options: Plot.PlotOptions): ReturnType<typeof Plot.plot> {
  const plot = Plot.plot({ ...options, document });
  // Plot's style sheet is meant for a web page, and would resize a nested plot.
  plot.querySelector("style")?.remove();
  plot.setAttribute("font-family", FONT_FAMILY);
  plot.setAttribute("font-size", "11");
  return plot;
}

/** A plot under its title and the key of its series, as SVG and PNG. */
export async function chartFigure(
  { title, caption, sources = {}, ...options }: ChartOptions,
): Promise<Figure> {
  if (typeof title !== "string" || typeof caption !== "string") {
    throw new TypeError("Cannot make a chart: give it a title and a caption.");
  }
  const axis = { labelAnchor: "center", labelArrow: false } as const;
  const hasOwnColors = ["type", "scheme", "range"].some((name) => name in (options.color ?? {}));
  const plot = nestedPlot({
    width: 680,
    height: 300,
    marginLeft: 56,
    marginBottom: 38,
    ...options,
    x: { ...axis, ...options.x },
    y: { ...axis, ...options.y },
    color: { ...!hasOwnColors && { range: SERIES }, ...options.color, legend: false },
  });
  if (plot.tagName.toLowerCase() !== "svg") {
    throw new TypeError(
      "Cannot make a chart with a legend of Plot's own: the colours' key is drawn for you.",
    );
  }
  const [width, height] = ["width", "height"].map((side) => Number(plot.getAttribute(side)));

  const elements: Element[] = [];
  let top = MARGIN - 6;
  const write = (text: string, size: number, attributes: Record<string, string | number>): void => {
    for (const line of wrap(text, width, size)) {
      elements.push(
        svg("text", { x: MARGIN, y: top += size + 5, "font-size": size, ...attributes }, line),
      );
    }
  };
  write(title, 15, { "font-weight": 600 });
  const colors = plot.scale("color");
  let left = Infinity;
  for (const name of colors?.type === "ordinal" ? colors.domain! : []) {
    const room = 32 + 6.6 * String(name).length;
    if (left + room > width) [left, top] = [MARGIN, top + 20];
    elements.push(
      svg("rect", { x: left, y: top - 10, width: 11, height: 11, fill: colors!.apply(name) }),
      svg("text", { x: left + 16, y: top, "font-size": 12 }, String(name)),
    );
    left += room;
  }
  elements.push(svg("g", { transform: `translate(${MARGIN} ${top + 6})` }, plot));
  top += height + 6;
  write(caption, 12, { fill: FAINT_INK });
  const source = page(width + 2 * MARGIN, top + MARGIN, ...elements);
  return new Figure(`${title}. ${caption}`, sources, await pageToPng(source, 1.5), source);
}
