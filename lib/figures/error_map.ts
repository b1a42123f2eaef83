import type * as Plot from "@observablehq/plot";
import { z } from "zod";
import { sizeOf } from "../render/metrics/sides.ts";
import { mapOf } from "../render/metrics/tally.ts";
import type { Renderer } from "../render/renderer.ts";
import type { Measured, Metric } from "../study/comparison.ts";
import type { Source } from "../study/source.ts";
import { checked } from "../support/checked.ts";
import { RANGE_SCHEMA } from "../support/ranges.ts";
import { quantile } from "../support/statistics.ts";
import { Figure } from "./figure.ts";
import { formatNumber } from "./markup.ts";
import { METRIC_NAMES } from "./metric_text.ts";
import { type Bytes, paint, scheme, stripOf } from "./palette.ts";
import { fitted } from "./reduce.ts";
import { type Panel, sheet } from "./sheet.ts";

const MAP_SCHEMA = z.strictObject({
  /** The values at the two ends of the legend. Give one range to maps that will be set side by side. */
  range: RANGE_SCHEMA.optional(),
  /** The greatest width. A wider map is reduced to it. */
  width: z.int().min(1).max(8192).default(2048),
});

/** The range and size of a comparison's map. */
export type ErrorMapOptions = z.input<typeof MAP_SCHEMA>;

interface Style {
  readonly title: string;
  /** By default, from zero to nearly the greatest value. */
  readonly range?: readonly number[];
  readonly colors?: Plot.ColorScheme;
  /** True if the legend's colours run backwards. */
  readonly isReversed?: boolean;
}

const RMS: Style = { title: "RMS difference of R, G and B" };
const STYLES: Readonly<Record<Metric, Style>> = {
  luminanceRatio: { title: "Luminance over the reference's, in stops", colors: "burd" },
  angle: { title: "Angle between RGB vectors, in degrees" },
  deltaE: { title: "CIEDE2000 colour difference" },
  rmse: RMS,
  psnr: RMS,
  ssim: { title: "SSIM", range: [0, 1], isReversed: true },
  flip: { title: "FLIP error", range: [0, 1] },
};

/** Of the pixels that differ. The few worst would otherwise leave the rest too dark to read. */
const SHARE_IN_RANGE = 0.995;
/** Pixels near black would otherwise set the range of a ratio map. */
const MOST_STOPS = 2;
/** A small map is enlarged by a whole number, up to this side. */
const ENLARGED_SIDE = 512;
/** A neutral grey, which is in neither colour scheme. */
const NO_VALUE: Bytes = [150, 150, 150];

/** One metric at each pixel, with a legend. `scope` says what was compared, and in which colour domain. */
export async function errorMapFigure(
  renderer: Renderer,
  { pairing, values: means }: Measured,
  metric: Metric,
  { scope, sources }: { scope: string; sources: Readonly<Record<string, Source>> },
  options: ErrorMapOptions = {},
): Promise<Figure> {
  const chosen = checked(MAP_SCHEMA, options, "draw an error map");
  const { title, colors = "magma", isReversed, ...style } = STYLES[metric];
  const isRatio = metric === "luminanceRatio";
  const whole = await mapOf(renderer, pairing, metric);
  const [{ x, y, width, height }, [stride]] = [pairing.region, sizeOf(pairing.test)];
  const values = new Float32Array(width * height);
  for (let row = 0; row < height; row++) {
    const start = (y + row) * stride + x;
    values.set(whole.subarray(start, start + width), row * width);
  }
  if (isRatio) values.forEach((ratio, i) => values[i] = Math.log2(Math.max(ratio, 0)));
  const [low, high] = chosen.range ?? style.range ?? rangeOf(values, isRatio);

  const ramp = scheme(colors);
  const colorOf = isReversed ? (t: number) => ramp(1 - t) : ramp;
  const slack = 1e-4 * (high - low);
  const seen = { below: false, above: false, noValue: false };
  const image = paint(width, height, (i) => {
    if (Number.isNaN(values[i])) return seen.noValue = true, NO_VALUE;
    seen.below ||= values[i] < low - slack;
    seen.above ||= values[i] > high + slack;
    return colorOf((values[i] - low) / (high - low));
  });
  const mean = means[metric];
  const note = [
    mean !== null && `${METRIC_NAMES[metric]}: ${formatNumber(mean)}.`,
    seen.below && `Clipped below ${formatNumber(low)}.`,
    seen.above && `Clipped above ${formatNumber(high)}.`,
    seen.noValue && "Grey: no value.",
    width > chosen.width && `Reduced from ${width}×${height}.`,
  ].filter(Boolean).join(" ");
  const panel = {
    title,
    note,
    image: fitted(image, chosen.width),
    zoom: Math.max(1, Math.floor(Math.min(ENLARGED_SIDE, chosen.width) / Math.max(width, height))),
    legend: {
      strip: stripOf(colorOf),
      labels: [low, (low + high) / 2, high].map((one) => formatNumber(one, 3)),
    },
  };
  return new Figure(
    `${title}, at each pixel. ${scope}`,
    sources,
    await sheet([panel], 1, { footnote: scope, narrowest: 320 }),
    { domain: pairing.domain },
  );
}

/** Errors from 0 to 1 as a panel with its legend. NaN is no value. */
export function errorPanel(
  title: string,
  [width, height]: readonly number[],
  errors: Float32Array,
): Panel {
  const colorOf = scheme("magma");
  return {
    title,
    note: errors.some(Number.isNaN) ? "Grey: no value" : "",
    image: paint(width, height, (i) => Number.isNaN(errors[i]) ? NO_VALUE : colorOf(errors[i])),
    legend: { strip: stripOf(colorOf), labels: ["0", "0.5", "1"] },
  };
}

/** From zero to nearly the greatest value, or as far each way for a ratio in stops. */
function rangeOf(values: Float32Array, isRatio: boolean): number[] {
  const errors = new Float32Array(values.length);
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] !== 0 && Number.isFinite(values[i])) errors[count++] = Math.abs(values[i]);
  }
  const peak = count > 0 ? quantile(errors.subarray(0, count), SHARE_IN_RANGE) : 0;
  const end = roundedUp(isRatio ? Math.min(peak, MOST_STOPS) : peak);
  return [isRatio ? -end : 0, end];
}

/** The next round number whose half is round too. */
function roundedUp(value: number): number {
  if (value === 0) return 1;
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 3, 4, 5, 6, 8, 10].find((step) => step * power >= value * (1 - 1e-6))!;
}
