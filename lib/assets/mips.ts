// Box filters, which average in linear light.

import type { FloatImage, Image } from "./image.ts";
import { BYTE_VALUES, type ColorSpace, srgbByte } from "./srgb.ts";

/** A smaller image, each pixel the mean of the area that it covers. */
export function shrinkFloats(source: FloatImage, width: number, height: number): FloatImage {
  return shrinkRows(source, width, height, (y) => source.data.subarray(4 * source.width * y));
}

/** The same, of an image whose rows are asked for from the top down, one at a time. */
export function shrinkRows(
  source: Pick<FloatImage, "width" | "height">,
  width: number,
  height: number,
  rowAt: (y: number) => Float32Array,
): FloatImage {
  const data = new Float32Array(width * height * 4);
  const [columns, rows] = [footprints(source.width, width), footprints(source.height, height)];
  const sums = new Float64Array(4 * width);
  for (let y = 0; y < height; y++) {
    sums.fill(0);
    for (let j = rows.starts[y]; j < rows.starts[y + 1]; j++) {
      addRow(sums, rowAt(rows.texels[j]), rows.weights[j], columns);
    }
    data.set(sums, y * sums.length);
  }
  return { width, height, data };
}

function addRow(
  sums: Float64Array,
  row: Float32Array,
  rowWeight: number,
  { starts, texels, weights }: Footprints,
): void {
  for (let x = 0, out = 0; out < sums.length; x++, out += 4) {
    let r = sums[out], g = sums[out + 1], b = sums[out + 2], a = sums[out + 3];
    for (let i = starts[x]; i < starts[x + 1]; i++) {
      const weight = rowWeight * weights[i], at = 4 * texels[i];
      r += weight * row[at];
      g += weight * row[at + 1];
      b += weight * row[at + 2];
      a += weight * row[at + 3];
    }
    sums[out] = r;
    sums[out + 1] = g;
    sums[out + 2] = b;
    sums[out + 3] = a;
  }
}

/** `shrinkFloats` for bytes. */
export function shrink(
  source: Image,
  width: number,
  height: number,
  colorSpace: ColorSpace,
): Image {
  const [colors, alphas] = [BYTE_VALUES[colorSpace], BYTE_VALUES.linear];
  const row = new Float32Array(4 * source.width);
  const means = shrinkRows(source, width, height, (y) => {
    const bytes = source.data.subarray(y * row.length);
    for (let i = 0; i < row.length; i++) row[i] = (i % 4 < 3 ? colors : alphas)[bytes[i]];
    return row;
  }).data;
  const data = new Uint8Array(means.length);
  const isSrgb = colorSpace === "srgb";
  for (let i = 0; i < data.length; i++) {
    data[i] = isSrgb && i % 4 < 3 ? srgbByte(means[i]) : means[i] * 255 + 0.5;
  }
  return { width, height, data };
}

/** An image, then its halvings for as long as both sides are even, as those of nearly every mip are. */
export function evenHalvings(image: Image, colorSpace: ColorSpace): Image[] {
  const isEven = image.width % 2 === 0 && image.height % 2 === 0;
  return isEven ? [image, ...evenHalvings(halve(image, colorSpace), colorSpace)] : [image];
}

/** The same box filter as `shrink`, a whole texel at a time. */
export function halve(source: Image, colorSpace: ColorSpace): Image {
  const [width, height] = [source.width / 2, source.height / 2];
  const from = new DataView(source.data.buffer, source.data.byteOffset, source.data.length);
  const to = new Int32Array(width * height);
  for (let y = 0; y < height; y++) halveRow(from, to, y, width, colorSpace === "srgb");
  return { width, height, data: new Uint8Array(to.buffer) };
}

/** Two bytes of a word, each with room above it for a sum. */
const LANES = 0x00ff00ff;
const HALF_IN_LANES = 0x00020002;
const DECODED = BYTE_VALUES.srgb;

function halveRow(from: DataView, to: Int32Array, y: number, width: number, isSrgb: boolean): void {
  const row = 8 * width;
  for (let out = y * width, at = 2 * y * row, end = at + row; at < end; at += 8, out++) {
    const a = from.getInt32(at, true), b = from.getInt32(at + 4, true);
    const c = from.getInt32(at + row, true), d = from.getInt32(at + row + 4, true);
    const redBlue = (a & LANES) + (b & LANES) + (c & LANES) + (d & LANES) + HALF_IN_LANES;
    const greenAlpha = (a >> 8 & LANES) + (b >> 8 & LANES) + (c >> 8 & LANES) + (d >> 8 & LANES) +
      HALF_IN_LANES;
    const mean = redBlue >> 2 & LANES | (greenAlpha >> 2 & LANES) << 8;
    if (!isSrgb || (a === b && a === c && a === d)) {
      to[out] = mean;
      continue;
    }
    let texel = mean & ~0xffffff;
    for (let shift = 0; shift < 24; shift += 8) {
      const sum = DECODED[a >> shift & 255] + DECODED[b >> shift & 255] +
        DECODED[c >> shift & 255] + DECODED[d >> shift & 255];
      texel |= srgbByte(sum / 4) << shift;
    }
    to[out] = texel;
  }
}

/** Along one axis: entries `starts[i]` to `starts[i + 1]` are the texels under new texel `i`. */
interface Footprints {
  readonly starts: Int32Array;
  readonly texels: Int32Array;
  readonly weights: Float64Array;
}

function footprints(from: number, to: number): Footprints {
  const [starts, texels, weights]: number[][] = [[0], [], []];
  for (let i = 0; i < to; i++) {
    const [low, high] = [i * from / to, (i + 1) * from / to];
    for (let texel = Math.floor(low); texel < high; texel++) {
      texels.push(texel);
      weights.push((Math.min(texel + 1, high) - Math.max(texel, low)) / (high - low));
    }
    starts.push(texels.length);
  }
  return {
    starts: new Int32Array(starts),
    texels: new Int32Array(texels),
    weights: new Float64Array(weights),
  };
}
