import { BASELINE, type ExperimentData, type SummaryRow } from "../study/experiment.ts";
import { Plot } from "../support/libraries.ts";
import { nestedPlot } from "./chart.ts";
import type { Figure } from "./figure.ts";
import { percent, svg } from "./markup.ts";
import { FAINT_INK, INK, page, wrap } from "./page.ts";
import { BLUE, GREY, VERMILION } from "./palette.ts";
import { plotFigure } from "./plot_figure.ts";
import { baselineTitle, framesOf, withCaveats } from "./sources.ts";

const WIDTH = 760;
const PLOT_HEIGHT = 200;
const MARGIN = 64;
const OUTCOME_COLORS = { improved: BLUE, worsened: VERMILION, unchanged: GREY };

/** For each variant, how every point's luminance moved from the baseline's. */
export async function errorPlot(data: ExperimentData): Promise<Figure> {
  const offsets = data.rows.flatMap(({ ratio }) => ratio === null ? [] : 100 * (ratio - 1));
  const [low, high] = [
    offsets.reduce((a, b) => Math.min(a, b), 0),
    offsets.reduce((a, b) => Math.max(a, b), 0),
  ];
  const padding = Math.max(0.08 * (high - low), 0.5);

  const elements = [legend(baselineTitle(data))];
  let top = 54;
  for (const summary of data.summary.filter(({ variant }) => variant !== BASELINE)) {
    for (const line of wrap(summary.variant, WIDTH - 2 * MARGIN, 14)) {
      elements.push(
        svg("text", { x: MARGIN, y: top += 18, "font-size": 14, "font-weight": 600 }, line),
      );
    }
    const notes = summary.note ? wrap(summary.note, WIDTH - MARGIN, 12) : [];
    for (const line of [verdict(summary), ...notes]) {
      elements.push(
        svg("text", { x: MARGIN, y: top += 18, "font-size": 12, fill: FAINT_INK }, line),
      );
    }
    elements.push(
      svg(
        "g",
        { transform: `translate(0 ${top})` },
        variantPlot(data, summary.variant, [low - padding, high + padding]),
      ),
    );
    top += PLOT_HEIGHT + 4;
  }
  const source = page(WIDTH, top + 4, ...elements);
  const caption =
    "Scene-linear luminance against the reference at each point, in the baseline (ring) and in each variant (dot).";
  return await plotFigure(withCaveats(caption, data.summary), framesOf(data), source);
}

function verdict(
  { baselineError, meanError, improved, worsened, unchanged, excluded }: SummaryRow,
): string {
  const counts = Object.entries({ improved, worsened, unchanged, ...excluded > 0 && { excluded } })
    .map(([outcome, count]) => `${count} ${outcome}`);
  return `Mean absolute error from ${percent(baselineError)} to ${percent(meanError)}: ${
    counts.join(", ")
  }`;
}

function variantPlot({ rows, points }: ExperimentData, variant: string, domain: number[]): Element {
  const own = rows.filter((row) => row.variant === variant);
  const moves = own.filter(({ outcome }) => outcome !== "excluded").map((
    { point, ratio, outcome },
  ) => ({
    point,
    from: 100 * (rows[point - 1].ratio! - 1),
    to: 100 * (ratio! - 1),
    color: OUTCOME_COLORS[outcome as keyof typeof OUTCOME_COLORS],
  }));
  const radius = points.length > 100 ? 1.5 : 3.2;
  return nestedPlot({
    width: WIDTH,
    height: PLOT_HEIGHT,
    marginLeft: MARGIN,
    marginTop: 10,
    marginBottom: 36,
    x: {
      label: "Point",
      labelAnchor: "center",
      labelArrow: false,
      domain: [0.3, points.length + 0.7],
      ticks: Math.min(points.length, 16),
      tickFormat: "d",
    },
    y: {
      label: "Luminance error (%)",
      labelOffset: MARGIN - 12,
      labelAnchor: "center",
      labelArrow: false,
      domain,
      grid: true,
      ticks: 6,
      tickFormat: (y: number) => y > 0 ? `+${y}` : String(y).replace("-", "−"),
    },
    color: { type: "identity" },
    marks: [
      Plot.ruleY([0], { stroke: INK }),
      Plot.ruleX(moves, { x: "point", y1: "from", y2: "to", stroke: "color", strokeWidth: 1.5 }),
      Plot.dot(moves, {
        x: "point",
        y: "from",
        r: radius + 1,
        stroke: INK,
        strokeWidth: 1,
        fill: "white",
      }),
      Plot.dot(moves, { x: "point", y: "to", r: radius, fill: "color" }),
      Plot.text(own.filter(({ outcome }) => outcome === "excluded"), {
        x: "point",
        y: 0,
        text: () => "×",
        fontSize: 16,
      }),
    ],
  });
}

function legend(baseline: string): Element {
  const key = (x: number, y: number, label: string, fill: string, stroke = fill): Element[] => [
    svg("circle", { cx: x + 4, cy: y - 4, r: 4, fill, stroke }),
    svg("text", { x: x + 14, y }, label),
  ];
  return svg(
    "g",
    { "font-size": 12 },
    ...key(MARGIN, 22, baseline, "white", INK),
    ...Object.entries(OUTCOME_COLORS).flatMap(([label, fill], i) =>
      key(MARGIN + i * 96, 42, label, fill)
    ),
    svg(
      "text",
      { x: WIDTH - 20, y: 42, "text-anchor": "end", fill: FAINT_INK },
      "Scene-linear light; 0 is the reference",
    ),
  );
}
