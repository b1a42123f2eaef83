import { encode } from "fast-png";
import { crc32 } from "node:zlib";
import { bytesOf } from "../../support/hash.ts";
import type { Image } from "../image.ts";
import { singleImage, type Texture } from "../texture.ts";

const [FIRST_CHUNK_AT, DEPTH_AT] = [8, 24];

/** Reads a PNG as stored, with no gamma or profile applied. Sixteen bits stay sixteen. */
export async function decodePng(bytes: Uint8Array): Promise<Texture> {
  // fast-png cannot read interlaced files of under 8 bits.
  const { decode } = await import("@jsquash/png/decode.js");
  const file = await new Blob(essentialChunks(bytes)).arrayBuffer();
  const isDeep = bytes[DEPTH_AT] === 16;
  const { width, height, data } = await (isDeep ? decode(file, { bitDepth: 16 }) : decode(file))
    .catch((cause) => {
      throw new RangeError("its header or its pixels are not valid", { cause });
    });
  return singleImage(isDeep ? "rgba16unorm" : "rgba8unorm", { width, height, data: bytesOf(data) });
}

/** The signature and the chunks that decide texels. The decoder would ignore their checksums. */
function essentialChunks(bytes: Uint8Array): Uint8Array<ArrayBuffer>[] {
  const kept = [bytesOf(bytes.subarray(0, FIRST_CHUNK_AT))];
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = FIRST_CHUNK_AT, type = ""; type !== "IEND";) {
    const end = at + 8 + (at + 4 <= bytes.length ? view.getUint32(at) : 0);
    if (end + 4 > bytes.length) throw new RangeError("it is cut short");
    type = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    if (/^([A-Z]|tRNS)/.test(type)) {
      if (crc32(bytes.subarray(at + 4, end)) !== view.getUint32(end)) {
        throw new RangeError(`its ${type} chunk is damaged`);
      }
      kept.push(bytesOf(bytes.subarray(at, end + 4)));
    }
    at = end + 4;
  }
  return kept;
}

/** A picture as a PNG that keeps every pixel, in the fewest channels that do, for figures that get stored. */
export async function encodeCompactPng({ width, height, data }: Image): Promise<Uint8Array> {
  const { optimise } = await import("@jsquash/oxipng");
  const pixels = new ImageData(new Uint8ClampedArray(data), width, height);
  // Higher levels save under a tenth more, and take three times as long.
  return new Uint8Array(await optimise(pixels, { level: 0 }));
}

/** The same pixels in about a twelfth fewer bytes, for a file that is kept. */
export async function recompressPng(png: Uint8Array): Promise<Uint8Array> {
  const { optimise } = await import("@jsquash/oxipng");
  return new Uint8Array(await optimise(new Uint8Array(png).buffer, { level: 1 }));
}

/** An RGBA PNG. At a depth of 16, `data` is the bytes of little-endian samples. */
export function encodePng({ width, height, data }: Image, depth: 8 | 16 = 8): Uint8Array {
  const samples = depth === 16 ? new Uint16Array(data.slice().buffer) : data;
  return encode({ width, height, data: samples, channels: 4, depth });
}
