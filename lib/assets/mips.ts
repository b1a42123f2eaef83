// Box filters, which average in linear light.

import type { FloatImage, Image } from "./image.ts";
import { BYTE_VALUES, type ColorSpace, srgbByte } from "./srgb.ts";

/** A smaller image, each pixel the mean of the area that it covers. */
export function shrinkFloats(source: FloatImage, width: number, height: number): FloatImage {
  const data = new Float32Array(width * height * 4);
  const [columns, rows] = [footprints(source.width, width), footprints(source.height, height)];
  const values = source.data;
  for (let y = 0, out = 0; y < height; y++) {
    for (let x = 0; x < width; x++, out += 4) {
      let r = 0, g = 0, b = 0, a = 0;
      for (let j = rows.starts[y]; j < rows.starts[y + 1]; j++) {
        const row = rows.texels[j] * source.width;
        for (let i = columns.starts[x]; i < columns.starts[x + 1]; i++) {
          const weight = rows.weights[j] * columns.weights[i];
          const at = (row + columns.texels[i]) * 4;
          r += weight * values[at];
          g += weight * values[at + 1];
          b += weight * values[at + 2];
          a += weight * values[at + 3];
        }
      }
      data[out] = r;
      data[out + 1] = g;
      data[out + 2] = b;
      data[out + 3] = a;
    }
  }
  return { width, height, data };
}

/** `shrinkFloats` for bytes. */
export function shrink(
  source: Image,
  width: number,
  height: number,
  colorSpace: ColorSpace,
): Image {
  const isEncoded = (i: number): boolean => colorSpace === "srgb" && i % 4 < 3;
  const linear = new Float32Array(source.data.length);
  for (let i = 0; i < linear.length; i++) {
    linear[i] = (isEncoded(i) ? BYTE_VALUES.srgb : BYTE_VALUES.linear)[source.data[i]];
  }
  const means = shrinkFloats({ ...source, data: linear }, width, height).data;
  const data = new Uint8Array(means.length);
  for (let i = 0; i < data.length; i++) {
    data[i] = isEncoded(i) ? srgbByte(means[i]) : means[i] * 255 + 0.5;
  }
  return { width, height, data };
}

/** The same box filter as `shrink`, made fast for even sides, which nearly every mip has. */
export function halve(source: Image, colorSpace: ColorSpace): Image {
  const [width, height, row] = [source.width / 2, source.height / 2, source.width * 4];
  const data = new Uint8Array(width * height * 4);
  const [bytes, values] = [source.data, BYTE_VALUES.srgb];
  for (let channel = 0; channel < 4; channel++) {
    const isEncoded = colorSpace === "srgb" && channel < 3;
    for (let y = 0, out = channel; y < height; y++) {
      for (let at = 2 * y * row + channel, end = at + row; at < end; at += 8, out += 4) {
        const a = bytes[at], b = bytes[at + 4], c = bytes[at + row], d = bytes[at + row + 4];
        data[out] = isEncoded
          ? srgbByte((values[a] + values[b] + values[c] + values[d]) / 4)
          : a + b + c + d + 2 >> 2;
      }
    }
  }
  return { width, height, data };
}

/** Along one axis: entries `starts[i]` to `starts[i + 1]` are the texels under new texel `i`. */
function footprints(
  from: number,
  to: number,
): { starts: Int32Array; texels: Int32Array; weights: Float64Array } {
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
