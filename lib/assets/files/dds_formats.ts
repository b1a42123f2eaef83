// What a DDS header without the DX10 extension can say of a format.

import { FORMAT_NAMES, FORMATS, type TextureFormat } from "../texels/formats.ts";

/** Four characters, or the number of a `D3DFORMAT`. */
const FOUR_CC: Readonly<Record<string, TextureFormat>> = {
  DXT1: "bc1-rgba-unorm",
  DXT2: "bc2-rgba-unorm",
  DXT3: "bc2-rgba-unorm",
  DXT4: "bc3-rgba-unorm",
  DXT5: "bc3-rgba-unorm",
  ATI1: "bc4-r-unorm",
  BC4U: "bc4-r-unorm",
  BC4S: "bc4-r-snorm",
  ATI2: "bc5-rg-unorm",
  BC5U: "bc5-rg-unorm",
  BC5S: "bc5-rg-snorm",
  BC6H: "bc6h-rgb-ufloat",
  BC7L: "bc7-rgba-unorm",
  36: "rgba16unorm",
  110: "rgba16snorm",
  111: "r16float",
  112: "rg16float",
  113: "rgba16float",
  114: "r32float",
  115: "rg32float",
  116: "rgba32float",
};

const [HAS_ALPHA, ALPHA_ONLY, LUMINANCE, SIGNED] = [0x1, 0x2, 0x20000, 0x80000];
export const HAS_FOUR_CC = 0x4;

/** The format of a `DDS_PIXELFORMAT`, given from its flags on. It throws the reason if there is none. */
export function legacyFormat([flags, code, bitCount, r, g, b, a]: Uint32Array): TextureFormat {
  if (flags & HAS_FOUR_CC || bitCount === 0) {
    const name = code < 256
      ? String(code)
      : String.fromCharCode(...new Uint8Array(Uint32Array.of(code).buffer));
    if (Object.hasOwn(FOUR_CC, name)) return FOUR_CC[name];
    throw new RangeError(`its format, ${JSON.stringify(name)}, is not one that can be read`);
  }
  // Some writers put a grey texel's mask in the wrong byte.
  if (flags & LUMINANCE && bitCount === 8 && !(flags & HAS_ALPHA)) return "l8unorm";
  const alpha = flags & (HAS_ALPHA | ALPHA_ONLY | SIGNED) ? a : 0;
  const masks: Readonly<Record<string, number>> = flags & ALPHA_ONLY
    ? { a }
    : flags & LUMINANCE
    ? { l: r, a: alpha }
    : { r, g, b, a: alpha };
  const format = FORMAT_NAMES.find((name) => {
    const { fields, numeric, codec } = FORMATS[name];
    const maskOf = (channel: string): number => {
      const field = fields.find((field) => field.name === channel);
      return field ? (2 ** field.bits - 1) * 2 ** field.offset : 0;
    };
    return fields.length > 0 && 8 * codec.blockBytes === bitCount &&
      numeric === (flags & SIGNED ? "snorm" : "unorm") &&
      [..."rgbal"].every((channel) => maskOf(channel) === (masks[channel] ?? 0));
  });
  if (format) return format;
  const spelt = [r, g, b, a].map((mask) => mask.toString(16)).join(", ");
  throw new RangeError(
    `its ${bitCount}-bit format, with the masks ${spelt}, is not one that can be read`,
  );
}
