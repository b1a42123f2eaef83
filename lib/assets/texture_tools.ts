// Textures made from images and from one another.

import { Buffer } from "node:buffer";
import { z } from "zod";
import { checked } from "../support/checked.ts";
import { bytesOf } from "../support/hash.ts";
import type { FloatImage, Image } from "./image.ts";
import { evenHalvings, shrinkFloats } from "./mips.ts";
import type { ColorSpace } from "./srgb.ts";
import { convertLevel, decodeImage, decodeShrunk, encodeLevel } from "./texel_values.ts";
import { FORMATS, type TextureFormat } from "./texels/formats.ts";
import {
  checkTexture,
  describeTexture,
  FORMAT_SCHEMA,
  isCube,
  layerBytes,
  type Level,
  makeTexture,
  type Texture,
  TEXTURE_SCHEMA,
} from "./texture.ts";

/** How `textureOf` takes an image's texels. */
export interface TextureOptions {
  /** How bytes encode colour. It sets the view, and the space in which mips are averaged. Floats are linear. */
  readonly colorSpace?: ColorSpace;
  /** False keeps the one level, as a lookup table needs. */
  readonly mips?: boolean;
}

/** A texture of an image's bytes or floats, which are copied. */
export function textureOf(
  { width, height, data }: Image | FloatImage,
  { colorSpace, mips = true }: TextureOptions = {},
): Texture {
  const isFloat = data instanceof Float32Array;
  if (!(isFloat || data instanceof Uint8Array || (data as unknown) instanceof Uint8ClampedArray)) {
    throw new TypeError("Cannot make a texture of this data: give a Uint8Array or a Float32Array.");
  }
  const texture = checkTexture({
    format: isFloat ? "rgba32float" : "rgba8unorm",
    kind: "2d",
    layers: 1,
    levels: [{ width, height, data: bytesOf(data).slice() }],
    view: isFloat ? colorSpace ?? "linear" : colorSpace!,
  }, "make an RGBA texture");
  return mips ? generateMips(texture) : texture;
}

/** The first level as it is, then its halvings down to 1×1, averaged in linear light. */
export function generateMips(given: Texture): Texture {
  const texture = checkTexture(given, "generate mips");
  const { format } = texture;
  const { codec, expandsTo } = FORMATS[format];
  if (!codec.encode) {
    const expanded = generateMips(convertTexture(sliceTexture(texture, { mips: 1 }), expandsTo));
    return makeTexture({ ...expanded, note: `expanded from ${format} to make its mips` });
  }
  return completeMips({ ...texture, levels: [texture.levels[0]] });
}

/** Goes on halving from a texture's last level. */
export function completeMips(texture: Texture): Texture {
  const { format, view, layers } = texture;
  const levels = [...texture.levels];
  if (format === "rgba8unorm" && layers === 1) levels.push(...evenHalvings(levels.pop()!, view));
  let images: FloatImage[] | undefined;
  for (let last = levels.at(-1)!; last.width > 1 || last.height > 1; levels.push(last)) {
    const [width, height] = [Math.max(last.width >> 1, 1), Math.max(last.height >> 1, 1)];
    images = images?.map((image) => shrinkFloats(image, width, height)) ??
      Array.from(
        { length: layers },
        (_, layer) => decodeShrunk({ ...texture, levels }, levels.length - 1, layer, width, height),
      );
    last = encodeLevel(images, format, view);
  }
  return makeTexture({ ...texture, levels });
}

/** Every mip and layer in another format. Values are rounded to the nearest, and clamped to its range. */
export function convertTexture(given: Texture, format: TextureFormat): Texture {
  const texture = checkTexture(given, "convert a texture");
  if (checked(FORMAT_SCHEMA, format, "convert a texture") === texture.format) return texture;
  // Only a 0 to 1 format can keep the sRGB encoding; any other gets the decoded values.
  const keepsView = FORMATS[format].numeric === "unorm";
  const source: Texture = keepsView ? { ...texture, view: "linear" } : texture;
  return makeTexture({
    ...texture,
    format,
    view: keepsView ? texture.view : "linear",
    levels: texture.levels.map((_, mip) => convertLevel(source, mip, format)),
    note: undefined,
  });
}

const SLICE_SCHEMA = z.strictObject({
  /** One layer or face, as a 2D texture. By default all are kept. */
  layer: z.int().min(0).optional(),
  /** The mip that becomes the first. */
  mip: z.int().min(0).default(0),
  /** How many mips to keep at most. */
  mips: z.int().min(1).optional(),
});

/** The piece of a texture that `sliceTexture` keeps. */
export type SliceOptions = z.input<typeof SLICE_SCHEMA>;

/** Some of a texture's layers and mips, with their bytes as they are. */
export function sliceTexture(given: Texture, options: SliceOptions = {}): Texture {
  const texture = checkTexture(given, "slice a texture");
  const { layer, mip, mips = Infinity } = checked(SLICE_SCHEMA, options, "slice a texture");
  if (mip >= texture.levels.length || (layer ?? 0) >= texture.layers) {
    throw new RangeError(`No mip ${mip} of layer ${layer ?? 0} in ${describeTexture(texture)}.`);
  }
  const levels = texture.levels.map((level, i): Level =>
    layer === undefined ? level : { ...level, data: layerBytes(texture, i, layer) }
  ).slice(mip, mip + mips);
  const flat = layer !== undefined && { kind: "2d" as const, layers: 1, axes: undefined };
  return makeTexture({ ...texture, levels, ...flat });
}

/** One mip of one layer as float RGBA, as a shader would read it. */
export function texelsOf(
  texture: Texture,
  { layer = 0, mip }: Omit<SliceOptions, "mips"> = {},
): FloatImage {
  return decodeImage(sliceTexture(texture, { layer, mip }), 0, 0);
}

/** 2D textures of one shape as the layers of an array, or the faces of a cube: +X, −X, +Y, −Y, +Z, −Z. */
export function stackTextures(
  textures: readonly Texture[],
  kind: Texture["kind"] = "2d-array",
): Texture {
  const [first] = checked(z.array(TEXTURE_SCHEMA).min(1), textures, "stack textures");
  const other = textures.find((texture) => describeTexture(texture) !== describeTexture(first));
  if (other) {
    throw new RangeError(`Cannot stack ${describeTexture(other)} on ${describeTexture(first)}.`);
  }
  const levels = first.levels.map((level, mip) => ({
    ...level,
    data: bytesOf(Buffer.concat(textures.map(({ levels }) => levels[mip].data))).slice(),
  }));
  const axes = isCube({ kind }) ? first.axes : undefined;
  return checkTexture(
    { ...first, kind, layers: first.layers * textures.length, levels, axes },
    "stack textures",
  );
}
