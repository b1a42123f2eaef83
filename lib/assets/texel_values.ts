// Between a texture's bytes and float RGBA.

import type { FloatImage } from "./image.ts";
import { BYTE_VALUES, type ColorSpace, decodeSrgb, encodeSrgb } from "./srgb.ts";
import { bandBytes, FORMATS, imageBytes, type TextureFormat } from "./texels/formats.ts";
import { layerBytes, type Level, type Texture } from "./texture.ts";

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

/** One mip, from an image for each layer, such that reading it through `view` gives them back. */
export function encodeLevel(
  images: readonly FloatImage[],
  format: TextureFormat,
  view: ColorSpace = "linear",
): Level {
  const { encode, block } = FORMATS[format].codec;
  if (!encode) {
    throw new RangeError(
      `Cannot encode ${format}: it is only read. Of the compressed formats, unsigned BC4, BC5 and BC6H are written.`,
    );
  }
  const { width, height } = images[0];
  const size = bandBytes(format, width);
  const data = new Uint8Array(images.length * imageBytes(format, width, height));
  let at = 0;
  for (const image of images) {
    for (let y = 0; y < height; y += block, at += size) {
      const rows = Math.min(block, height - y);
      const linear = image.data.subarray(4 * width * y, 4 * width * (y + rows));
      const stored = view === "srgb" ? linear.map((x, i) => i % 4 < 3 ? encodeSrgb(x) : x) : linear;
      encode(stored, width, rows, data.subarray(at, at + size));
    }
  }
  return { width, height, data };
}

/** Every layer of one mip, as a shader would read it. */
export function decodeLevel(texture: Texture, mip: number): FloatImage[] {
  return Array.from({ length: texture.layers }, (_, layer) => decodeImage(texture, mip, layer));
}
