import { BYTE_VALUES } from "../srgb.ts";
import { readBits } from "./codec.ts";
import { interpolate, PARTITIONS, readWeights } from "./partitions.ts";

/** Each number after `subsets` is a count of bits. */
const MODES = [
  [3, 4, 0, 0, 4, 0, 6, 3, 0],
  [2, 6, 0, 0, 6, 0, 2, 3, 0],
  [3, 6, 0, 0, 5, 0, 0, 2, 0],
  [2, 6, 0, 0, 7, 0, 4, 2, 0],
  [1, 0, 2, 1, 5, 6, 0, 2, 3],
  [1, 0, 2, 0, 7, 8, 0, 2, 2],
  [1, 0, 0, 0, 7, 7, 2, 4, 0],
  [2, 6, 0, 0, 5, 5, 4, 2, 0],
].map(([subsets, shape, rotation, swap, color, alpha, parity, index, secondIndex]) => (
  { subsets, shape, rotation, swap, color, alpha, parity, index, secondIndex }
));

/** RGBA of each subset's two endpoints. */
const endpoints = new Int32Array(24);
const [firstWeights, secondWeights] = [new Uint8Array(16), new Uint8Array(16)];

export function decodeBc7(bytes: Uint8Array, at: number, texels: Float32Array): void {
  // The reserved mode is transparent black.
  if (bytes[at] === 0) return void texels.fill(0);
  const number = 31 - Math.clz32(bytes[at] & -bytes[at]);
  const mode = MODES[number];
  let position = 8 * at + number + 1;
  const partition = PARTITIONS[mode.subsets - 1][readBits(bytes, position, mode.shape)];
  const rotation = readBits(bytes, position += mode.shape, mode.rotation);
  const isSwapped = readBits(bytes, position += mode.rotation, mode.swap) === 1;
  position += mode.swap;

  const count = 2 * mode.subsets;
  const parities = readBits(bytes, position + count * (3 * mode.color + mode.alpha), mode.parity);
  // With fewer parity bits than endpoints, a subset's two share one.
  const sharing = mode.parity < count ? 1 : 0, extra = mode.parity > 0 ? 1 : 0;
  for (let k = 0; k < 4; k++) {
    const bits = k < 3 ? mode.color : mode.alpha;
    for (let e = 0; e < count; e++, position += bits) {
      const code = readBits(bytes, position, bits) << extra | parities >> (e >> sharing) & 1;
      const high = code << 8 - bits - extra;
      endpoints[4 * e + k] = bits === 0 ? 255 : high | high >> bits + extra;
    }
  }
  position = readWeights(bytes, position + mode.parity, mode.index, partition, firstWeights);
  if (mode.secondIndex > 0) {
    readWeights(bytes, position, mode.secondIndex, partition, secondWeights);
  }
  const colorWeights = isSwapped ? secondWeights : firstWeights;
  const alphaWeights = mode.secondIndex > 0 && !isSwapped ? secondWeights : firstWeights;

  for (let k = 0; k < 4; k++) {
    // A rotation exchanges alpha with one of the colours.
    const channel = rotation === 0 ? k : k === 3 ? rotation - 1 : k === rotation - 1 ? 3 : k;
    const weights = k < 3 ? colorWeights : alphaWeights;
    for (let i = 0; i < 16; i++) {
      const e = 8 * partition.subsets[i] + k;
      texels[4 * i + channel] =
        BYTE_VALUES.linear[interpolate(endpoints[e], endpoints[e + 4], weights[i])];
    }
  }
}
