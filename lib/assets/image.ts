import {
  convertIndexedToRgb,
  decode as decodePng,
  type DecodedPng,
  encode,
  hasPngSignature,
} from "fast-png";
import { messageOf } from "../support/checked.ts";

/** Eight-bit RGBA, rows from the top. Alpha is data: colour is never multiplied by it. */
export interface Image {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

/** An image as read from a file. */
export interface DecodedImage extends Image {
  /** True when the file had 16 bits a channel, and they were rounded to 8. */
  readonly isRounded: boolean;
}

/** Decodes a PNG or JPEG as stored, with no colour conversion. `label` names it in errors. */
export async function decodeImage(bytes: Uint8Array, label: string): Promise<DecodedImage> {
  try {
    if (hasPngSignature(bytes)) return expandPng(decodePng(bytes, { checkCrc: true }));
    if (bytes[0] !== 0xff || bytes[1] !== 0xd8) throw new Error("it is neither PNG nor JPEG");
    const { default: decodeJpeg } = await import("@jsquash/jpeg/decode.js");
    const { width, height, data } = await decodeJpeg(bytes.slice().buffer);
    return { width, height, data: new Uint8Array(data.buffer), isRounded: false };
  } catch (cause) {
    throw new Error(`Cannot read the image ${label}: ${messageOf(cause)}`, { cause });
  }
}

export function encodePng({ width, height, data }: Image): Uint8Array {
  return encode({ width, height, data, channels: 4, depth: 8 });
}

function expandPng(png: DecodedPng): DecodedImage {
  const { width, height } = png;
  const isIndexed = png.palette !== undefined && png.channels === 1;
  const samples = isIndexed ? convertIndexedToRgb(png) : png.depth < 8 ? unpackBits(png) : png.data;
  const channels = samples.length / (width * height);
  const scale = isIndexed ? 1 : 255 / (2 ** png.depth - 1);
  const step = channels < 3 ? 0 : 1;
  const key = isIndexed ? undefined : png.transparency;

  const data = new Uint8Array(width * height * 4);
  for (let from = 0, to = 0; to < data.length; from += channels, to += 4) {
    const r = samples[from], g = samples[from + step], b = samples[from + 2 * step];
    data[to] = r * scale + 0.5;
    data[to + 1] = g * scale + 0.5;
    data[to + 2] = b * scale + 0.5;
    if (channels % 2 === 0) data[to + 3] = samples[from + channels - 1] * scale + 0.5;
    else data[to + 3] = key && r === key[0] && g === key[step] && b === key[2 * step] ? 0 : 255;
  }
  return { width, height, data, isRounded: png.depth === 16 };
}

/** One byte for each grey sample of under 8 bits. Rows start on a whole byte. */
function unpackBits({ width, height, depth, data }: DecodedPng): Uint8Array {
  const rowBytes = Math.ceil(width * depth / 8);
  return Uint8Array.from({ length: width * height }, (_, i) => {
    const bit = i % width * depth;
    return data[Math.floor(i / width) * rowBytes + (bit >> 3)] >> 8 - depth - bit % 8 &
      2 ** depth - 1;
  });
}
