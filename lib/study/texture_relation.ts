// The search for a simple way to get one texture's texels from another's.

import { FACE_NAMES } from "../assets/cube.ts";
import type { FloatImage } from "../assets/image.ts";
import { decodeSrgb, encodeSrgb } from "../assets/srgb.ts";

/** Where a texel of the second image lies in the first. `w` and `h` are the last column and row. */
interface Orientation {
  readonly name: string;
  readonly needsSquare?: boolean;
  source(x: number, y: number, w: number, h: number): number;
}

const ORIENTATIONS: readonly Orientation[] = [
  { name: "", source: (x, y, w) => y * (w + 1) + x },
  { name: "flipped top to bottom", source: (x, y, w, h) => (h - y) * (w + 1) + x },
  { name: "flipped left to right", source: (x, y, w) => y * (w + 1) + w - x },
  { name: "turned half round", source: (x, y, w, h) => (h - y) * (w + 1) + w - x },
  { name: "turned clockwise", needsSquare: true, source: (x, y, w) => (w - x) * (w + 1) + y },
  { name: "turned anticlockwise", needsSquare: true, source: (x, y, w) => x * (w + 1) + w - y },
  { name: "transposed", needsSquare: true, source: (x, y, w) => x * (w + 1) + y },
  {
    name: "transposed and turned half round",
    needsSquare: true,
    source: (x, y, w) => (w - x) * (w + 1) + w - y,
  },
];

/** How one channel of the second texture comes from one of the first. */
interface ChannelRule {
  readonly from: number;
  /** Empty if the value is copied. */
  readonly effect: string;
  apply(value: number): number;
}

/** For each layer of the second texture and for each of its channels, where it comes from. */
export interface Relation {
  readonly layers: readonly { readonly from: number; readonly orientation: Orientation }[];
  readonly channels: readonly ChannelRule[];
}

/** Two textures' layers at one size. */
export type Pair = readonly [first: readonly FloatImage[], second: readonly FloatImage[]];

const CHANNEL_NAMES = ["red", "green", "blue", "alpha"];
const copied = (from: number): ChannelRule => ({ from, effect: "", apply: (x) => x });

export function sameness(layers: number): Relation {
  return {
    layers: Array.from({ length: layers }, (_, from) => ({ from, orientation: ORIENTATIONS[0] })),
    channels: [0, 1, 2, 3].map(copied),
  };
}

/** Simplest first. */
function rulesFor(from: number, isSigned: boolean): ChannelRule[] {
  return [
    copied(from),
    { from, effect: "lost (all 0)", apply: () => 0 },
    { from, effect: "lost (all 1)", apply: () => 1 },
    { from, effect: "inverted", apply: (x) => isSigned ? -x : 1 - x },
    { from, effect: "decoded from sRGB once more", apply: decodeSrgb },
    { from, effect: "encoded as sRGB once more", apply: encodeSrgb },
    { from, effect: "stretched from 0..1 to −1..1", apply: (x) => 2 * x - 1 },
    { from, effect: "squeezed from −1..1 to 0..1", apply: (x) => 0.5 + 0.5 * x },
    ...[0, 1, 2, 3].filter((other) => other !== from).map(copied),
  ];
}

/** A difference as a share of the larger value, or of 1. Equal infinities and NaNs have none. */
function gapBetween(a: number, b: number): number {
  return a === b || Object.is(a, b)
    ? 0
    : Math.abs(a - b) / Math.max(1, Math.abs(a), Math.abs(b)) || 1;
}

/** What a relation leaves unexplained in one channel of one layer, at some texels or at all. */
function misfit(
  [first, second]: Pair,
  layer: number,
  k: number,
  place: Relation["layers"][0],
  rule: ChannelRule,
  texels?: Int32Array,
): { squares: number; largest: number } {
  const { width, height, data } = second[layer], source = first[place.from].data;
  const count = texels?.length ?? width * height;
  let [sum, largest] = [0, 0];
  for (let i = 0; i < count; i++) {
    const texel = texels ? texels[i] : i;
    const from = place.orientation.source(texel % width, texel / width | 0, width - 1, height - 1);
    const gap = gapBetween(rule.apply(source[4 * from + rule.from]), data[4 * texel + k]);
    sum += gap * gap;
    if (gap > largest) largest = gap;
  }
  return { squares: sum / count, largest };
}

/** What a relation leaves unexplained over every texel: each channel's root mean square, and the most. */
export function residualOf(
  pair: Pair,
  { layers, channels }: Relation,
): { rms: number[]; largest: number } {
  const all = channels.map((rule, k) =>
    layers.map((place, layer) => misfit(pair, layer, k, place, rule))
  );
  return {
    rms: all.map((parts) =>
      Math.sqrt(parts.reduce((sum, { squares }) => sum + squares, 0) / parts.length)
    ),
    largest: all.flat().reduce((most, { largest }) => Math.max(most, largest), 0),
  };
}

const SAMPLES = 2048;

/** Texels spread over a layer, and as many of those that differ, which may be few. */
function samplesOf(a: FloatImage, b: FloatImage): Int32Array {
  const count = a.width * a.height;
  if (count <= 2 * SAMPLES) return new Int32Array(count).map((_, i) => i);
  const differs = (texel: number): boolean => {
    for (let at = 4 * texel; at < 4 * texel + 4; at++) if (a.data[at] !== b.data[at]) return true;
    return false;
  };
  const differing = new Int32Array(count);
  let found = 0;
  for (let texel = 0; texel < count; texel++) if (differs(texel)) differing[found++] = texel;
  // Multiples of the golden ratio fall into step with no image's rows.
  const spread = (i: number, among: number): number =>
    Math.floor(i * 0.6180339887498949 % 1 * among);
  return new Int32Array(2 * SAMPLES).map((_, i) =>
    i % 2 ? differing[spread(i, found)] : spread(i, count)
  );
}

/** A less simple candidate must leave this many times less unexplained, in mean square, to be taken. */
const MARGIN = 9;
/** And what it explains must be more than the rounding of a byte. */
const NEGLIGIBLE = (1 / 255) ** 2;

/** The best fit, unless one that comes earlier is nearly as good. */
function simplestFit<T>(candidates: readonly T[], cost: (candidate: T) => number): T {
  const costs = candidates.map(cost);
  const least = Math.min(...costs);
  return candidates[costs.findIndex((value) => value <= MARGIN * least + NEGLIGIBLE)];
}

/** The relation that fits best. Whether it fits well is for the caller to measure. */
export function findRelation(pair: Pair, isCube: boolean, isSigned: boolean): Relation {
  const [first, second] = pair;
  const samples = second.map((image, layer) => samplesOf(first[layer], image));
  const same = sameness(second.length);
  const orientations = ORIENTATIONS.filter(({ needsSquare }) =>
    !needsSquare || first[0].width === first[0].height
  );
  const costOf = (layers: Relation["layers"], rule: ChannelRule, k: number): number =>
    layers.reduce(
      (sum, place, layer) => sum + misfit(pair, layer, k, place, rule, samples[layer]).squares,
      0,
    );

  const layouts = orientations.map((orientation) =>
    same.layers.map(({ from }) => ({ from, orientation }))
  );
  if (isCube && second.length === 6) {
    layouts.push(same.layers.map((_, face) => {
      const places = orientations.flatMap((orientation) =>
        [0, 1, 2, 3, 4, 5].map((step) => ({ from: (face + step) % 6, orientation }))
      );
      return simplestFit(
        places,
        (place) =>
          same.channels.reduce(
            (sum, rule, k) => sum + misfit(pair, face, k, place, rule, samples[face]).squares,
            0,
          ),
      );
    }));
  }
  const relations = layouts.map((layers) => ({
    layers,
    channels: [0, 1, 2, 3].map((k) =>
      simplestFit(rulesFor(k, isSigned), (rule) => costOf(layers, rule, k))
    ),
  }));
  return simplestFit(
    relations,
    ({ layers, channels }) => channels.reduce((sum, rule, k) => sum + costOf(layers, rule, k), 0),
  );
}

/** Such as `flipped top to bottom` and `green inverted`. Empty for sameness. */
export function describeRelation({ layers, channels }: Relation): string[] {
  const phrases: string[] = [];
  if (
    layers.every(({ from, orientation }, layer) =>
      from === layer && orientation === layers[0].orientation
    )
  ) {
    phrases.push(layers[0].orientation.name);
  } else {
    const moves = layers.flatMap(({ from, orientation: { name } }, face) =>
      from === face && !name ? [] : `${FACE_NAMES[face]} is ${FACE_NAMES[from]} ${name}`.trim()
    );
    phrases.push(
      `cube faces ${layers.every(({ from }, face) => from === face) ? "turned" : "permuted"} (${
        moves.join(", ")
      })`,
    );
  }
  channels.forEach(({ from }, k) => {
    if (from === k) return;
    if (channels[from].from !== k) {
      phrases.push(`${CHANNEL_NAMES[k]} taken from ${CHANNEL_NAMES[from]}`);
    } else if (k < from) phrases.push(`${CHANNEL_NAMES[k]} and ${CHANNEL_NAMES[from]} swapped`);
  });
  for (const [effect, ks] of Map.groupBy([0, 1, 2, 3], (k) => channels[k].effect)) {
    const names = ks.length === 4
      ? "every channel"
      : ks.join() === "0,1,2"
      ? "colour"
      : ks.map((k) => CHANNEL_NAMES[k]).join(" and ");
    phrases.push(effect && `${names} ${effect}`);
  }
  return phrases.filter(Boolean);
}
