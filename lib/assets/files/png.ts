import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";
import type { Image } from "../image.ts";
import type { Picture } from "./pictures.ts";

const SIGNATURE = Uint8Array.fromHex("89504e470d0a1a0a");
const [FIRST_CHUNK_AT, DEPTH_AT] = [8, 24];
const RGBA_TYPE = 6;

/** Reads a PNG as stored, with no gamma or profile applied. Sixteen bits stay sixteen. */
export async function decodePng(bytes: Uint8Array): Promise<Picture> {
  // fast-png cannot read interlaced files of under 8 bits.
  const { decode } = await import("@jsquash/png/decode.js");
  const file = new Uint8Array(Buffer.concat(essentialChunks(bytes))).buffer;
  const isDeep = bytes[DEPTH_AT] === 16;
  const { width, height, data } = await (isDeep ? decode(file, { bitDepth: 16 }) : decode(file))
    .catch((cause) => {
      throw new RangeError("its header or its pixels are not valid", { cause });
    });
  // Sixteen-bit samples come as a view of the decoder's memory, which the next file would overwrite.
  const level = { width, height, data: new Uint8Array((isDeep ? data.slice() : data).buffer) };
  return { format: isDeep ? "rgba16unorm" : "rgba8unorm", levels: [level] };
}

/** The signature and the chunks that decide texels. The decoder would ignore their checksums. */
function essentialChunks(bytes: Uint8Array): Uint8Array[] {
  const kept = [bytes.subarray(0, FIRST_CHUNK_AT)];
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = FIRST_CHUNK_AT, type = ""; type !== "IEND";) {
    const end = at + 8 + (at + 4 <= bytes.length ? view.getUint32(at) : 0);
    if (end + 4 > bytes.length) throw new RangeError("it is cut short");
    type = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    if (/^([A-Z]|tRNS)/.test(type)) {
      if (crc32(bytes.subarray(at + 4, end)) !== view.getUint32(end)) {
        throw new RangeError(`its ${type} chunk is damaged`);
      }
      kept.push(bytes.subarray(at, end + 4));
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
  const header = Buffer.from([...Array(8), depth, RGBA_TYPE, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  // Each row opens with a zero, for no filter.
  const size = data.length / height;
  const rows = Buffer.alloc(data.length + height);
  for (let y = 0; y < height; y++) {
    const row = rows.subarray(y * (size + 1) + 1, (y + 1) * (size + 1));
    row.set(data.subarray(y * size, (y + 1) * size));
    if (depth === 16) row.swap16();
  }
  // Deno's zlib is native, and several times as fast as those of the PNG libraries.
  const chunks = { IHDR: header, IDAT: deflateSync(rows, { level: 3 }), IEND: Buffer.alloc(0) };
  return new Uint8Array(Buffer.concat([SIGNATURE, ...Object.entries(chunks).map(chunkOf)]));
}

function chunkOf([type, content]: [string, Uint8Array]): Uint8Array {
  const chunk = Buffer.alloc(content.length + 12);
  chunk.writeUInt32BE(content.length);
  chunk.write(type, 4);
  chunk.set(content, 8);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}
