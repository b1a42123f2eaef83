// A simple way to get one texture's texels from another's, and how well it does.

import { FACE_NAMES } from "../assets/cube.ts";
import type { FloatImage } from "../assets/image.ts";

/** Where a texel of the second image lies in the first. `w` and `h` are the last column and row. */
interface Orientation {
  readonly name: string;
  readonly needsSquare?: boolean;
  source(x: number, y: number, w: number, h: number): number;
}

export const ORIENTATIONS: readonly Orientation[] = [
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
export interface ChannelRule {
  readonly from: number;
  /** Empty if the value is copied. */
  readonly effect: string;
  apply(value: number): number;
}

/** A layer of the first texture, and how it is turned. */
export interface Place {
  readonly from: number;
  readonly orientation: Orientation;
}

/** For each layer of the second texture and for each of its channels, where it comes from. */
export interface Relation {
  readonly layers: readonly Place[];
  readonly channels: readonly ChannelRule[];
}

/** Two textures' layers at one size. */
export type Pair = readonly [first: readonly FloatImage[], second: readonly FloatImage[]];

const CHANNEL_NAMES = ["red", "green", "blue", "alpha"];
export const copied = (from: number): ChannelRule => ({ from, effect: "", apply: (x) => x });

export function sameness(layers: number): Relation {
  return {
    layers: Array.from({ length: layers }, (_, from) => ({ from, orientation: ORIENTATIONS[0] })),
    channels: [0, 1, 2, 3].map(copied),
  };
}

/** A difference as a share of the larger value, or of 1. Equal infinities and NaNs have none. */
function gapBetween(a: number, b: number): number {
  return a === b || Object.is(a, b)
    ? 0
    : Math.abs(a - b) / Math.max(1, Math.abs(a), Math.abs(b)) || 1;
}

/** What a relation leaves unexplained. */
export interface Misfit {
  /** The mean square of the gaps. */
  readonly squares: number;
  readonly largest: number;
  /** Where the gap is largest: what the relation gives, and what the second texture has. */
  readonly worst: readonly [number, number];
  /** The sums of the two sides' magnitudes, and the mean square of the second's, clipped at 1. */
  readonly sums: readonly [number, number];
  readonly signal: number;
}

/** The misfit in one channel of one layer, at some texels or at all. */
export function misfit(
  [first, second]: Pair,
  layer: number,
  k: number,
  place: Place,
  rule: ChannelRule,
  texels?: Int32Array,
): Misfit {
  const { width, height, data } = second[layer], source = first[place.from].data;
  const count = texels?.length ?? width * height;
  // Every orientation is affine, so three texels settle it.
  const [origin, right, below] = [[0, 0], [1, 0], [0, 1]]
    .map(([x, y]) => place.orientation.source(x, y, width - 1, height - 1));
  const across = right - origin, down = below - origin, isCopied = rule.effect === "";
  let squares = 0,
    largest = 0,
    signal = 0,
    givenSum = 0,
    foundSum = 0,
    worstGiven = 0,
    worstFound = 0;
  for (let i = 0; i < count; i++) {
    const texel = texels ? texels[i] : i, y = texel / width | 0;
    const stored = source[4 * (origin + (texel - y * width) * across + y * down) + rule.from];
    const given = isCopied ? stored : rule.apply(stored), found = data[4 * texel + k];
    const gap = gapBetween(given, found);
    squares += gap * gap;
    if (gap > largest) {
      largest = gap;
      worstGiven = given;
      worstFound = found;
    }
    if (!Number.isFinite(given + found)) continue;
    givenSum += Math.abs(given);
    foundSum += Math.abs(found);
    signal += Math.min(found * found, 1);
  }
  return {
    squares: squares / count,
    largest,
    worst: [worstGiven, worstFound],
    sums: [givenSum, foundSum],
    signal: signal / count,
  };
}

/** Several layers' or channels' misfits as one. */
export function combined(parts: readonly Misfit[]): Misfit {
  const sum = (of: (part: Misfit) => number): number =>
    parts.reduce((total, part) => total + of(part), 0);
  return {
    ...parts.reduce((a, b) => b.largest > a.largest ? b : a),
    squares: sum(({ squares }) => squares) / parts.length,
    sums: [sum(({ sums }) => sums[0]), sum(({ sums }) => sums[1])],
    signal: sum(({ signal }) => signal) / parts.length,
  };
}

/** Each channel's misfit, over every texel of every layer. */
export function residualOf(pair: Pair, { layers, channels }: Relation): Misfit[] {
  return channels.map((rule, k) =>
    combined(layers.map((place, layer) => misfit(pair, layer, k, place, rule)))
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
