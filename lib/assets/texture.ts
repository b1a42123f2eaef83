import { createHash } from "node:crypto";
import { z } from "zod";
import { checked } from "../support/checked.ts";
import { frozen } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import { checkAxes, WORLD_AXES } from "./cube.ts";
import type { ColorSpace } from "./srgb.ts";
import { FORMAT_NAMES, FORMATS, imageBytes, type TextureFormat } from "./texels/formats.ts";

/** One mip, as stored: each layer in turn, rows from the top, with no padding. */
export interface Level {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

const KINDS = ["2d", "2d-array", "cube", "cube-array"] as const;

/** How a texture's layers are looked up. */
export type TextureKind = typeof KINDS[number];

/** A texture's contents, and how a shader reads them. It is a value: never write to its bytes. */
export interface Texture {
  readonly format: TextureFormat;
  readonly kind: TextureKind;
  /** A cube counts as six, in the order +X, −X, +Y, −Y, +Z, −Z. */
  readonly layers: number;
  readonly levels: readonly Level[];
  /** With `srgb`, the sampler decodes red, green and blue before it filters. */
  readonly view: ColorSpace;
  /** Cubes only: the world's axes that make up a lookup direction, such as `-x +z +y`. */
  readonly axes?: string;
  /** How it was got from its file, if that took more than copying. */
  readonly note?: string;
}

/** A texture's layout, as a header states it. */
export interface Shape {
  readonly format: TextureFormat;
  readonly kind: TextureKind;
  readonly width: number;
  readonly height: number;
  readonly layers: number;
  readonly mips: number;
}

/** Direct3D's limits. A panorama may be this large, though a texture that is bound may not. */
const [MAX_SIDE, MAX_LAYERS] = [16384, 2048];

export const COLOR_SPACE_SCHEMA = z.enum(["linear", "srgb"]);
export const FORMAT_SCHEMA = z.enum(FORMAT_NAMES);

export const TEXTURE_SCHEMA: z.ZodType<Texture> = z.custom<Texture>(
  (value) => Array.isArray((value as Texture)?.levels),
  "expected a texture (is an await missing?)",
);

/** A texture that a user passed, checked to be whole. */
export function checkTexture(texture: Texture, action: string): Texture {
  checked(TEXTURE_SCHEMA, texture, action);
  try {
    return makeTexture(texture);
  } catch (cause) {
    throw new RangeError(`Cannot ${action}: ${(cause as Error).message}.`, { cause });
  }
}

/** Freezes a texture, or throws the reason why its fields do not fit together. */
export function makeTexture(texture: Texture): Texture {
  const { format, view, levels, layers } = texture;
  const sizes = levelSizes(shapeOf(texture));
  levels.forEach(({ width, height, data }, mip) => {
    const size = sizes[mip];
    const isWhole = data instanceof Uint8Array && data.length === layers * size.bytes;
    if (width !== size.width || height !== size.height || !isWhole) {
      throw new RangeError(
        `mip ${mip} must be ${size.width}×${size.height}, in ${
          layers * size.bytes
        } bytes, and is ${width}×${height}, in ${data?.byteLength}`,
      );
    }
  });
  if (!COLOR_SPACE_SCHEMA.options.includes(view)) {
    throw new RangeError(`the colour space must be "srgb" or "linear", and is ${view}`);
  }
  if (view === "srgb" && FORMATS[format].numeric !== "unorm") {
    throw new RangeError(`${format} is not a 0 to 1 format, and so has no sRGB view`);
  }
  if (!isCube(texture) && texture.axes !== undefined) {
    throw new RangeError("only a cube has axes");
  }
  const axes = isCube(texture) ? checkAxes(texture.axes ?? WORLD_AXES) : undefined;
  return frozen(axes === texture.axes ? texture : { ...texture, axes });
}

export function shapeOf({ format, kind, layers, levels }: Texture): Shape {
  return {
    format,
    kind,
    layers,
    width: levels[0]?.width,
    height: levels[0]?.height,
    mips: levels.length,
  };
}

export function isCube({ kind }: { readonly kind: TextureKind }): boolean {
  return kind === "cube" || kind === "cube-array";
}

/** The kind of a texture with this many layers. */
export function kindOf(layers: number, areFaces: boolean): TextureKind {
  return areFaces ? (layers === 6 ? "cube" : "cube-array") : layers === 1 ? "2d" : "2d-array";
}

/** The number of mips from this size down to 1×1. */
export function fullMipCount(width: number, height: number): number {
  return 32 - Math.clz32(Math.max(width, height));
}

/** Each mip's size, and its bytes for one layer. It throws the reason if no texture has this shape. */
export function levelSizes(shape: Shape): { width: number; height: number; bytes: number }[] {
  const { format, kind, width, height, layers, mips } = shape;
  const isWithin = (n: number, most: number): boolean => Number.isInteger(n) && n >= 1 && n <= most;
  const faces = isCube(shape) ? 6 : 1;
  const problem = !Object.hasOwn(FORMATS, format) || !KINDS.includes(kind)
    ? `there is no ${kind} texture of ${format}`
    : !isWithin(width, MAX_SIDE) || !isWithin(height, MAX_SIDE)
    ? `it is ${width}×${height}, and each side must be 1 to ${MAX_SIDE}`
    : !isWithin(layers / faces, kind.endsWith("array") ? MAX_LAYERS / faces : 1)
    ? `a ${kind} texture cannot have ${layers} layers`
    : faces === 6 && width !== height
    ? `a cube's faces must be square, and are ${width}×${height}`
    : !isWithin(mips, fullMipCount(width, height)) && `${width}×${height} cannot have ${mips} mips`;
  if (problem) throw new RangeError(problem);
  return Array.from({ length: mips }, (_, mip) => {
    const size = { width: Math.max(width >> mip, 1), height: Math.max(height >> mip, 1) };
    return { ...size, bytes: imageBytes(format, size.width, size.height) };
  });
}

/** The bytes of one mip of one layer. */
export function layerBytes({ levels, layers }: Texture, mip: number, layer: number): Uint8Array {
  const { data } = levels[mip];
  return data.subarray(layer * data.length / layers, (layer + 1) * data.length / layers);
}

/** Every image's bytes in a DDS file's order: all mips of one layer, then those of the next. */
export function bytesByLayer(texture: Texture): Uint8Array[] {
  return Array.from(
    { length: texture.layers },
    (_, layer) => texture.levels.map((_, mip) => layerBytes(texture, mip, layer)),
  ).flat();
}

/** The SHA-256 of a texture's bytes, which is that of its DDS file after the header. */
export const contentHash: (texture: Texture) => string = memoByIdentity((texture) =>
  bytesByLayer(texture).reduce((hash, bytes) => hash.update(bytes), createHash("sha256")).digest(
    "hex",
  )
);

/** Such as `128×128 cube, 8 mips, bc6h-rgb-ufloat`. */
export function describeTexture(texture: Texture): string {
  const { format, kind, width, height, layers, mips } = shapeOf(texture);
  const what = kind === "2d" ? "" : kind === "cube" ? " cube" : ` ${kind} of ${layers} layers`;
  const view = texture.view === "srgb" ? " as sRGB" : "";
  return `${width}×${height}${what}, ${mips} ${mips === 1 ? "mip" : "mips"}, ${format}${view}`;
}

/** The same with the start of its hash, which tells two of one shape apart. */
export function identifyTexture(texture: Texture): string {
  return `${describeTexture(texture)}, ${contentHash(texture).slice(0, 12)}`;
}

/** The single level that an image file holds. */
export function singleImage(format: TextureFormat, level: Level): Texture {
  return makeTexture({ format, kind: "2d", layers: 1, levels: [level], view: "linear" });
}
