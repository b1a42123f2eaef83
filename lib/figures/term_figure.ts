import { z } from "zod";
import { srgbByte } from "../assets/srgb.ts";
import { supersampled } from "../scene/scene.ts";
import { checked } from "../support/checked.ts";
import { RANGE_SCHEMA } from "../support/ranges.ts";
import type { Drawing } from "../study/drawing.ts";
import type { Readings } from "../study/readings.ts";
import { readTermFields, type TermField } from "../study/term_field.ts";
import { Figure, FIGURE_SUPERSAMPLE } from "./figure.ts";
import { formatNumber } from "./markup.ts";
import { type Bytes, EMPTY, NOT_FINITE, paint, scheme, stripOf } from "./palette.ts";
import { reduced } from "./reduce.ts";
import { type Panel, sheet } from "./sheet.ts";

const TERM_FIGURE_SCHEMA = z.strictObject({
  /** The values at the two ends of the legend. By default 0 to 1, or what the term needs. */
  range: RANGE_SCHEMA.optional(),
  /** Shows a three-component term as three scalars, and not as a colour or direction. */
  channels: z.boolean().default(false),
  columns: z.int().min(1).default(3),
  /** Each panel's width, up to the frame's. By default several terms are reduced to fit a page. */
  width: z.int().min(1).max(4096).optional(),
});

/** How `frame.term` colours and lays out its terms. */
export type TermFigureOptions = z.input<typeof TERM_FIGURE_SCHEMA>;

const WIDTH_IN_A_ROW = 400;
/** Float32 rounding may leave a saturated value or a unit vector this far outside its range. */
const SLACK = 1e-4;
const NOT_EXECUTED: Bytes = [140, 110, 90];

/** Terms as pictures with legends: one panel for each colour, direction or scalar in them. */
export async function termFigure(
  readings: Readings,
  drawing: Drawing,
  names: readonly string[],
  options: TermFigureOptions = {},
): Promise<Figure> {
  const { range, channels, columns, width: wanted } = checked(
    TERM_FIGURE_SCHEMA,
    options,
    "picture a term",
  );
  if (names.length === 0) throw new RangeError("Cannot picture an empty list of terms.");
  const [frameWidth, frameHeight] = drawing.scene.size;
  const width = Math.min(frameWidth, wanted ?? (names.length > 1 ? WIDTH_IN_A_ROW : frameWidth));
  const height = Math.max(1, Math.round(frameHeight * width / frameWidth));
  // Reducing the frame's own pixels smooths edges enough.
  const scene = supersampled(drawing.scene, width > frameWidth / 1.5 ? FIGURE_SUPERSAMPLE : 1);

  const panels: Panel[] = [];
  for (const name of names) {
    for (const field of await readTermFields(readings, scene, name)) {
      for (const panel of panelsOf(field, channels, range)) {
        panels.push({ ...panel, image: reduced(panel.image, width, height) });
      }
    }
  }
  const caption = `The terms ${
    panels.map(({ title }) => title).join(", ")
  }, as the shader holds them, with no exposure or display transform.`;
  return new Figure(caption, { frame: drawing }, await sheet(panels, columns), { domain: "raw" });
}

/** One panel for a colour or a direction, and otherwise one for each component. */
export function panelsOf(field: TermField, channels = false, range?: readonly number[]): Panel[] {
  const groups = field.size === 3 && !channels
    ? [[0, 1, 2]]
    : Array.from({ length: field.size }, (_, k) => [k]);
  return groups.map((components) => termPanel(field, components, range));
}

/** Some components of a field as a picture, with its legend. */
export function termPanel(
  field: TermField,
  components: readonly number[],
  range?: readonly number[],
): Panel {
  const { width, height, size, values, executed, covered } = field;
  const isVector = components.length > 1;
  const [low, high] = range ?? termRange(field, components);
  const viridis = scheme("viridis");
  const share = (value: number): number => Math.min(Math.max((value - low) / (high - low), 0), 1);
  // A vector shown from zero up is taken for light, and so is encoded; any other is a direction.
  const byteOf = low < 0 ? (t: number) => Math.round(255 * t) : srgbByte;

  const seen = { idle: false, notFinite: false, below: false, above: false };
  const bytes = [0, 0, 0];
  const image = paint(width, height, (pixel) => {
    if (!covered[pixel]) return EMPTY;
    if (!executed[pixel]) return seen.idle = true, NOT_EXECUTED;
    let [least, most] = [Infinity, -Infinity];
    for (let i = 0; i < components.length; i++) {
      const value = values[pixel * size + components[i]];
      if (!Number.isFinite(value)) return seen.notFinite = true, NOT_FINITE;
      least = Math.min(least, value);
      most = Math.max(most, value);
      if (isVector) bytes[i] = byteOf(share(value));
    }
    seen.below ||= least < low - SLACK;
    seen.above ||= most > high + SLACK;
    return isVector ? bytes : viridis(share(least));
  });
  const remarks = [
    seen.idle && "Brown: did not execute.",
    seen.above && `Clipped above ${formatNumber(high)}.`,
    seen.below && `Clipped below ${formatNumber(low)}.`,
    seen.notFinite && "Magenta: not finite.",
  ];

  const label = field.label + (isVector || size === 1 ? "" : `.${"xyzw"[components[0]]}`);
  const reading = !isVector
    ? "Scalar."
    : low < 0
    ? "x, y and z as red, green and blue."
    : "Linear RGB, encoded as sRGB.";
  return {
    title: label.slice(label.lastIndexOf("/") + 1),
    note: [reading, ...remarks].filter(Boolean).join(" "),
    image,
    legend: {
      strip: stripOf(isVector ? (t) => Array(3).fill(byteOf(t)) : viridis),
      labels: [low, (low + high) / 2, high].map((value) => formatNumber(value, 3)),
    },
  };
}

/** 0 to 1, or −1 to 1, if that holds the values; otherwise their extent, rounded outwards. */
export function termRange(
  { size, values, executed }: TermField,
  components: readonly number[],
): number[] {
  let [low, high] = [Infinity, -Infinity];
  for (let pixel = 0; pixel < executed.length; pixel++) {
    if (!executed[pixel]) continue;
    for (const k of components) {
      const value = values[pixel * size + k];
      if (!Number.isFinite(value)) continue;
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  // Widening chroma takes a colour a little below zero, which does not make it a direction.
  if (components.length > 1 && low > -0.2 * high) low = 0;
  if (low >= -1 - SLACK && high <= 1 + SLACK) return [low < -SLACK ? -1 : 0, 1];
  if (components.length > 1) {
    [low, high] = low < -SLACK ? [Math.min(low, -high), Math.max(high, -low)] : [0, high];
  }
  if (low === high) return [Math.min(low, 0), Math.max(high, 0)];
  const step = 10 ** Math.floor(Math.log10(high - low) - 0.5);
  return [Math.floor(low / step) * step, Math.ceil(high / step) * step];
}
