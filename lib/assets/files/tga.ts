// TGA, after the "Truevision TGA File Format Specification". The one package that reads all its
// pixel types unpacks to 262 MB.

import { Buffer } from "node:buffer";
import type { TextureFormat } from "../texels/formats.ts";
import { levelSizes, singleImage, type Texture } from "../texture.ts";
import { convertTexture } from "../texture_tools.ts";

const HEADER_BYTES = 18;
const [MAPPED, GREY, RUN_LENGTH] = [1, 3, 8];
const [ALPHA_BITS, FROM_RIGHT, FROM_TOP] = [0x0f, 0x10, 0x20];

const COLOR_FORMATS: Readonly<Record<number, TextureFormat>> = {
  15: "bgr5x1unorm",
  16: "bgr5x1unorm",
  24: "bgr8unorm",
  32: "bgra8unorm",
};
const GREY_FORMATS: Readonly<Record<number, TextureFormat>> = { 8: "l8unorm", 16: "la8unorm" };

/** Reads a TGA file as 8-bit RGBA, with its rows from the top. */
export function decodeTga(bytes: Uint8Array): Texture {
  const word = (at: number): number => bytes[at] | bytes[at + 1] << 8;
  const [idLength, hasMap, type] = bytes;
  const [firstColor, colors, colorBits] = [word(3), hasMap * word(5), bytes[7]];
  const [width, height, pixelBits, flags] = [word(12), word(14), bytes[16], bytes[17]];
  const isMapped = type % RUN_LENGTH === MAPPED;
  const bits = isMapped ? colorBits : pixelBits;
  let format = (type % RUN_LENGTH === GREY ? GREY_FORMATS : COLOR_FORMATS)[bits];
  if (!format || (isMapped && pixelBits > 16)) {
    throw new RangeError(`its ${bits}-bit pixels are not valid`);
  }
  levelSizes({ format, kind: "2d", width, height, layers: 1, mips: 1 });

  const [pixelBytes, colorBytes] = [Math.ceil(pixelBits / 8), Math.ceil(bits / 8)];
  const mapAt = HEADER_BYTES + idLength;
  const data = new Uint8Array(width * height * colorBytes);
  let at = mapAt + colors * Math.ceil(colorBits / 8);
  // Most files are rows as they are.
  const areRows = type < RUN_LENGTH && !isMapped && !(flags & FROM_RIGHT);
  const rowOf = (y: number): number => flags & FROM_TOP ? y : height - 1 - y;
  if (areRows && at + data.length > bytes.length) throw new RangeError("it is cut short");
  for (let y = 0, size = width * pixelBytes; areRows && y < height; y++) {
    data.set(bytes.subarray(at + y * size, at + (y + 1) * size), rowOf(y) * size);
  }
  for (let pixel = 0; !areRows && pixel < width * height;) {
    const packet = type > RUN_LENGTH ? bytes[at++] : 0;
    const isRun = packet >= 128;
    for (let left = packet % 128; left >= 0 && pixel < width * height; left--, pixel++) {
      if (at + pixelBytes > bytes.length) throw new RangeError("it is cut short");
      const index = isMapped ? (pixelBytes === 1 ? bytes[at] : word(at)) - firstColor : 0;
      if (isMapped && !(index >= 0 && index < colors)) {
        throw new RangeError("a pixel lies outside its colour map");
      }
      const x = pixel % width, y = (pixel - x) / width;
      const to = rowOf(y) * width +
        (flags & FROM_RIGHT ? width - 1 - x : x);
      const from = isMapped ? mapAt + index * colorBytes : at;
      for (let k = 0; k < colorBytes; k++) data[to * colorBytes + k] = bytes[from + k];
      if (!isRun || left === 0) at += pixelBytes;
    }
    if (at > bytes.length || packet === undefined) throw new RangeError("it is cut short");
  }

  // Many tools store alpha and declare none, or declare one bit and leave it unset. Zeros are then padding.
  const isPadding = (stride: number, mask: number): boolean =>
    data.every((byte, i) => i % stride < stride - 1 || (byte & mask) === 0);
  if (format === "bgra8unorm" && !declaresAlpha(bytes) && isPadding(4, 255)) format = "bgrx8unorm";
  if (format === "bgr5x1unorm" && declaresAlpha(bytes) && !isPadding(2, 128)) {
    format = "bgr5a1unorm";
  }
  return convertTexture(singleImage(format, { width, height, data }), "rgba8unorm");
}

/** The header says so, unless an extension area says that the bits are something else. */
function declaresAlpha(bytes: Uint8Array): boolean {
  const [FOOTER_BYTES, ATTRIBUTES_AT, IS_ALPHA] = [26, 494, 3];
  const footer = Buffer.from(bytes.subarray(-FOOTER_BYTES));
  const extension = footer.includes("TRUEVISION-XFILE") ? footer.readUInt32LE(0) : 0;
  return (bytes[17] & ALPHA_BITS) > 0 &&
    !(extension > 0 && bytes[extension + ATTRIBUTES_AT] < IS_ALPHA);
}
