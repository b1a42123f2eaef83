// Between a texture's bytes and float RGBA.

import type { FloatImage } from "./image.ts";
import { shrinkRows } from "./mips.ts";
import { BYTE_VALUES, type ColorSpace, decodeSrgb, encodeSrgb } from "./srgb.ts";
import { bandBytes, FORMATS, imageBytes, type TextureFormat } from "./texels/formats.ts";
import { layerBytes, type Level, type Shape, type Texture } from "./texture.ts";

const TALLEST_BLOCK = 4;

/** Decodes one row of blocks, through the texture's view, into the start of `texels`. */
export function decodeBand(
  texture: Texture,
  mip: number,
  layer: number,
  band: number,
  texels: Float32Array,
): void {
  const { codec, expandsTo } = FORMATS[texture.format];
  const { width, height } = texture.levels[mip];
  const size = bandBytes(texture.format, width);
  const rows = Math.min(codec.block, height - band * codec.block);
  const bytes = layerBytes(texture, mip, layer).subarray(band * size, (band + 1) * size);
  codec.decode(bytes, width, rows, texels);
  if (texture.view === "linear") return;
  const areBytes = expandsTo === "rgba8unorm";
  for (let i = 0; i < 4 * width * rows; i++) {
    if (i % 4 === 3) continue;
    texels[i] = areBytes ? BYTE_VALUES.srgb[255 * texels[i] + 0.5 | 0] : decodeSrgb(texels[i]);
  }
}

/** One mip of one layer, as a shader would read it. */
export function decodeImage(texture: Texture, mip: number, layer: number): FloatImage {
  const { width, height } = texture.levels[mip];
  const { block } = FORMATS[texture.format].codec;
  const data = new Float32Array(width * height * 4);
  for (let y = 0; y < height; y += block) {
    decodeBand(texture, mip, layer, y / block, data.subarray(4 * width * y));
  }
  return { width, height, data };
}

/** Gives some rows of a layer, from `y`, as linear RGBA. */
type RowSource = (layer: number, y: number, rows: number) => Float32Array;

/** One mip, from an image for each layer, such that reading it through `view` gives them back. */
export function encodeLevel(
  images: readonly FloatImage[],
  format: TextureFormat,
  view: ColorSpace = "linear",
): Level {
  const { width, height } = images[0];
  const rowsOf: RowSource = (layer, y, rows) =>
    images[layer].data.subarray(4 * width * y, 4 * width * (y + rows));
  return encodeRows({ width, height, layers: images.length }, rowsOf, format, view);
}

/** One mip in another format, a few rows at a time, so that it is never held whole as floats. */
export function convertLevel(texture: Texture, mip: number, format: TextureFormat): Level {
  const { width, height } = texture.levels[mip];
  const { block } = FORMATS[texture.format].codec;
  const held = new Float32Array(4 * width * TALLEST_BLOCK);
  const rowsOf: RowSource = (layer, y, rows) => {
    const first = y % TALLEST_BLOCK;
    for (let row = 0; first === 0 && row < TALLEST_BLOCK && y + row < height; row += block) {
      decodeBand(texture, mip, layer, (y + row) / block, held.subarray(4 * width * row));
    }
    return held.subarray(4 * width * first, 4 * width * (first + rows));
  };
  return encodeRows({ width, height, layers: texture.layers }, rowsOf, format, "linear");
}

/** It asks for the rows in order. */
function encodeRows(
  { width, height, layers }: Pick<Shape, "width" | "height" | "layers">,
  rowsOf: RowSource,
  format: TextureFormat,
  view: ColorSpace,
): Level {
  const { encode, block } = FORMATS[format].codec;
  if (!encode) {
    throw new RangeError(
      `Cannot encode ${format}: it is only read. Of the compressed formats, unsigned BC4, BC5 and BC6H are written.`,
    );
  }
  const size = bandBytes(format, width);
  const data = new Uint8Array(layers * imageBytes(format, width, height));
  for (let layer = 0, at = 0; layer < layers; layer++) {
    for (let y = 0; y < height; y += block, at += size) {
      const rows = Math.min(block, height - y);
      const linear = rowsOf(layer, y, rows);
      const stored = view === "srgb" ? encodedColors(linear) : linear;
      encode(stored, width, rows, data.subarray(at, at + size));
    }
  }
  return { width, height, data };
}

function encodedColors(linear: Float32Array): Float32Array {
  const texels = linear.slice();
  for (let i = 0; i < texels.length; i++) if (i % 4 < 3) texels[i] = encodeSrgb(texels[i]);
  return texels;
}

/** One mip of one layer, shrunk. A row of blocks is decoded when it is reached, and then dropped. */
export function decodeShrunk(
  texture: Texture,
  mip: number,
  layer: number,
  width: number,
  height: number,
): FloatImage {
  const level = texture.levels[mip];
  const { block } = FORMATS[texture.format].codec;
  const band = new Float32Array(4 * level.width * block);
  let held = -1;
  return shrinkRows(level, width, height, (y) => {
    if (held !== Math.floor(y / block)) {
      decodeBand(texture, mip, layer, held = Math.floor(y / block), band);
    }
    return band.subarray(4 * level.width * (y % block));
  });
}

/** Every layer of one mip, as a shader would read it. */
export function decodeLevel(texture: Texture, mip: number): FloatImage[] {
  return Array.from({ length: texture.layers }, (_, layer) => decodeImage(texture, mip, layer));
}
