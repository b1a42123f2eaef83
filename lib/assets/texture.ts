import { z } from "zod";
import { frozen } from "../support/hash.ts";
import type { Image } from "./image.ts";
import { type ColorSpace, mipChain } from "./mips.ts";

/** One mip. Rows run from the top. */
export interface Level {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array | Float32Array;
}

/** A texture's contents, and the view through which a shader reads them. */
export interface Texture {
  readonly format: "rgba8unorm" | "depth32float";
  /** With `srgb`, the sampler decodes red, green and blue before it filters. */
  readonly view: ColorSpace;
  readonly levels: readonly Level[];
}

export interface TextureOptions {
  /** How the bytes encode colour. It sets the view, and the space in which mips are averaged. */
  readonly colorSpace: ColorSpace;
  /** False keeps the one level, as a lookup table needs. */
  readonly mips?: boolean;
}

/** WebGPU's default limit on a texture's side. */
const MAX_TEXTURE_SIZE = 8192;

/** A texture of an image's pixels, which are copied. */
export function textureOf(
  { width, height, data }: Image,
  { colorSpace, mips = true }: TextureOptions,
): Texture {
  if (
    ![width, height].every((side) =>
      Number.isInteger(side) && side >= 1 && side <= MAX_TEXTURE_SIZE
    )
  ) {
    throw new RangeError(
      `Cannot make a ${width}×${height} texture: each side must be 1 to ${MAX_TEXTURE_SIZE}.`,
    );
  }
  if (!(data instanceof Uint8Array || (data as unknown) instanceof Uint8ClampedArray)) {
    throw new TypeError(
      "Cannot make a texture of this data: give a Uint8Array, with bytes from 0 to 255.",
    );
  }
  if (data.length !== width * height * 4) {
    throw new RangeError(`Cannot make a ${width}×${height} RGBA texture of ${data.length} bytes.`);
  }
  if (colorSpace !== "srgb" && colorSpace !== "linear") {
    throw new TypeError(
      `Cannot make a texture in ${colorSpace}: colorSpace is "srgb" or "linear".`,
    );
  }
  const base = { width, height, data: new Uint8Array(data) };
  return frozen({
    format: "rgba8unorm",
    view: colorSpace,
    levels: mips ? mipChain(base, colorSpace) : [base],
  });
}

const WRAP = z.enum(["repeat", "mirror-repeat", "clamp-to-edge"]);
const FILTER = z.enum(["nearest", "linear"]);

export const SAMPLER_SCHEMA = z.strictObject({
  wrapU: WRAP,
  wrapV: WRAP,
  magFilter: FILTER,
  minFilter: FILTER,
  /** `none` reads the first level only. */
  mipFilter: z.enum(["none", "nearest", "linear"]),
  /** Added to the level of detail by the shader, since a WebGPU sampler has no bias. */
  bias: z.number(),
}).readonly();

/** How a texture is addressed and filtered. */
export type Sampler = z.infer<typeof SAMPLER_SCHEMA>;

export const SAMPLER_DEFAULTS: Sampler = frozen({
  wrapU: "repeat",
  wrapV: "repeat",
  magFilter: "linear",
  minFilter: "linear",
  mipFilter: "linear",
  bias: 0,
});
