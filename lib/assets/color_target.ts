// A render target that another program drew.

import { basename } from "node:path";
import { z } from "zod";
import { checked } from "../support/checked.ts";
import { sha256 } from "../support/hash.ts";
import { decodeStored } from "./files/texture_file.ts";
import type { FloatImage } from "./image.ts";
import { BYTE_VALUES, decodeSrgb } from "./srgb.ts";
import { unormCode } from "./texels/codec.ts";
import { FORMATS } from "./texels/formats.ts";
import { describeTexture } from "./texture.ts";
import { texelsOf } from "./texture_tools.ts";

export const COLOR_TARGET_SCHEMA = z.strictObject({
  /**
   * What the stored numbers are: light, light under the sRGB curve and nothing else, or a finished
   * sRGB picture. A float file is `scene-linear` by default. Any other has to say.
   */
  domain: z.enum(["scene-linear", "srgb", "display"]).optional(),
  /** The factor by which the engine scaled light before it stored it. It is divided out. */
  preExposure: z.number().positive().default(1),
});

export type ColorTargetOptions = z.input<typeof COLOR_TARGET_SCHEMA>;

/** A file as a manifest cites it. */
export interface CitedFile {
  readonly name: string;
  readonly sha256: string;
}

/** Another program's colours, decoded. */
export interface ColorTarget {
  /** Linear, with pre-exposure removed. Alpha is as stored, and need not be coverage. */
  readonly image: FloatImage;
  /** `display` has been through an unknown transform, and so cannot stand beside scene-linear light. */
  readonly domain: "scene-linear" | "display";
  readonly preExposure: number;
  /** A channel that reaches this was clipped by the file's format. */
  readonly ceiling: number;
  readonly file: CitedFile;
}

export function cite(path: string, bytes: Uint8Array): CitedFile {
  return { name: basename(path), sha256: sha256(bytes) };
}

/** A file's first mip as it is stored, with no view applied. */
export async function readStoredImage(
  path: string,
): Promise<{ image: FloatImage; format: keyof typeof FORMATS; file: CitedFile }> {
  // Read at once, so that images which are asked for together are decoded together.
  const bytes = Deno.readFileSync(path);
  const { texture } = await decodeStored(bytes, path);
  if (texture.layers > 1) {
    throw new RangeError(`Cannot read ${path} as a target: it is ${describeTexture(texture)}.`);
  }
  const image = texelsOf({ ...texture, view: "linear" });
  return { image, format: texture.format, file: cite(path, bytes) };
}

/** Reads an EXR, DDS, PNG or other image file as linear colour in a known domain. */
export async function readColorTarget(
  path: string,
  options: ColorTargetOptions = {},
): Promise<ColorTarget> {
  const { domain, preExposure } = checked(COLOR_TARGET_SCHEMA, options, `read ${path}`);
  const { image, format, file } = await readStoredImage(path);
  const isBounded = FORMATS[format].numeric === "unorm";
  if (isBounded && !domain) {
    throw new TypeError(
      `Cannot read ${path}: it does not say what its numbers are. Give a domain: "display" for a ` +
        'finished picture, "srgb" for encoded light with no tone curve, or "scene-linear".',
    );
  }
  if (domain === "display" && preExposure !== 1) {
    throw new RangeError(`Cannot remove pre-exposure from ${path}: a tone curve has been applied.`);
  }
  const isEncoded = domain === "srgb" || domain === "display";
  const { data } = image;
  const linear = (stored: number): number =>
    (isEncoded ? decodeSrgb(stored) : stored) / preExposure;
  // A power for each channel would take longer than reading the file.
  const ofBytes = FORMATS[format].expandsTo === "rgba8unorm" &&
    new Float32Array(BYTE_VALUES.linear).map(linear);
  for (let at = 0; at < data.length; at += 4) {
    for (let k = at; k < at + 3; k++) {
      data[k] = ofBytes ? ofBytes[unormCode(data[k], 255)] : linear(data[k]);
    }
  }
  return {
    image,
    domain: domain === "display" ? domain : "scene-linear",
    preExposure,
    ceiling: isBounded ? Math.fround(1 / preExposure) : Infinity,
    file,
  };
}
