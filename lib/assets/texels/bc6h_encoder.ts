// A simple encoder of unsigned BC6H: one line through each block, at the finest precision that fits.

import { stretch } from "./bc6h.ts";
import { BC6H_MODES, type Bc6hMode } from "./bc6h_modes.ts";
import { writeBits } from "./codec.ts";
import { halfBits, LARGEST_HALF } from "./half.ts";
import { WEIGHTS } from "./partitions.ts";

const ONE_SUBSET_MODES = BC6H_MODES.filter((mode): mode is Bc6hMode => mode?.subsets === 1)
  .sort((a, b) => b.bits - a.bits);

/** The index whose weight is nearest to each share of 64. */
const NEAREST_INDEX = new Uint8Array(65).map((_, share) => {
  const gaps = WEIGHTS[4].map((weight) => Math.abs(weight - share));
  return gaps.indexOf(Math.min(...gaps));
});

/** RGB of 16 texels on the 16-bit scale that the decoder interpolates, which is nearly logarithmic. */
const points = new Float64Array(48);

/** The ends of the block's longest axis, as RGB and RGB. */
function fitLine(): number[] {
  const mean = [0, 0, 0];
  let axis = [0, 0, 0], farthest = 0;
  for (let i = 0; i < 48; i++) mean[i % 3] += points[i] / 16;
  const along = (i: number, [r, g, b]: number[]): number =>
    (points[i] - mean[0]) * r + (points[i + 1] - mean[1]) * g + (points[i + 2] - mean[2]) * b;
  for (let i = 0; i < 48; i += 3) {
    const offset = [points[i] - mean[0], points[i + 1] - mean[1], points[i + 2] - mean[2]];
    if (along(i, offset) > farthest) [axis, farthest] = [offset, along(i, offset)];
  }
  // Power iteration, from the farthest texel.
  for (let round = 0; round < 3; round++) {
    const next = [0, 0, 0];
    for (let i = 0; i < 48; i += 3) {
      const reach = along(i, axis);
      for (let k = 0; k < 3; k++) next[k] += reach * (points[i + k] - mean[k]);
    }
    const length = Math.hypot(...next) || 1;
    axis = next.map((x) => x / length);
  }
  let [low, high] = [0, 0];
  for (let i = 0; i < 48; i += 3) {
    low = Math.min(low, along(i, axis));
    high = Math.max(high, along(i, axis));
  }
  return [0, 1, 2, 3, 4, 5].map((i) => mean[i % 3] + (i < 3 ? low : high) * axis[i % 3]);
}

export function encodeBc6h(texels: Float32Array, bytes: Uint8Array, at: number): void {
  for (let i = 0; i < 48; i++) {
    const value = Math.min(texels[i + Math.floor(i / 3)], LARGEST_HALF);
    points[i] = value > 0 ? (halfBits(value) + 0.5) * 64 / 31 : 0;
  }
  const line = fitLine();
  const codesAt = (bits: number): number[] =>
    line.map((x) => Math.min(Math.max(x, 0), 65535) >> 16 - bits);
  const mode = ONE_SUBSET_MODES.find(({ bits, laterBits: [later] }) =>
    later === bits ||
    codesAt(bits).every((code, i, codes) => Math.abs(code - codes[i % 3]) < 1 << later - 1)
  )!;
  let codes = codesAt(mode.bits);

  const ends = codes.map((code) => stretch(code, mode.bits, 16));
  const span = [0, 1, 2].map((k) => ends[k + 3] - ends[k]);
  const squared = Math.hypot(...span) ** 2 || 1;
  let indices = new Uint8Array(16).map((_, i) => {
    let share = 0;
    for (let k = 0; k < 3; k++) share += (points[3 * i + k] - ends[k]) * span[k] / squared;
    return NEAREST_INDEX[Math.round(64 * Math.min(Math.max(share, 0), 1))];
  });
  // The first index is stored without its top bit, so it must lie in the first half.
  if (indices[0] >= 8) {
    codes = [...codes.slice(3), ...codes.slice(0, 3)];
    indices = indices.map((index) => 15 - index);
  }
  if (mode.laterBits[0] < mode.bits) { for (let k = 0; k < 3; k++) codes[k + 3] -= codes[k]; }

  let position = 8 * at;
  const write = (count: number, value: number): void => {
    writeBits(bytes, position, count, value);
    position += count;
  };
  write(mode.codeBits, mode.code);
  for (const { field, shift, count } of mode.runs) write(count, codes[field] >> shift);
  indices.forEach((index, i) => write(i === 0 ? 3 : 4, index));
}
