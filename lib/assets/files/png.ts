import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";
import type { Image } from "../image.ts";
import type { Picture } from "./pictures.ts";

const SIGNATURE = Uint8Array.fromHex("89504e470d0a1a0a");
const [FIRST_CHUNK_AT, DEPTH_AT] = [8, 24];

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

/** How hard `recompressPng` tries: for a tenth fewer bytes, or a sixth in three times as long. */
const EFFORTS = { light: 0, full: 1 };

/** The same pixels in fewer bytes, for a PNG that is kept. */
export async function recompressPng(
  png: Uint8Array,
  effort: keyof typeof EFFORTS = "full",
): Promise<Uint8Array> {
  const { optimise } = await import("@jsquash/oxipng");
  return new Uint8Array(await optimise(new Uint8Array(png).buffer, { level: EFFORTS[effort] }));
}

const [RGB, RGBA, LESS_ROW_ABOVE] = [2, 6, 2];

/**
 * A PNG, with no alpha if it is all opaque. At a depth of 16, `data` is the bytes of little-endian
 * samples. Deno's own zlib makes this several times as fast as any package of a like result.
 */
export function encodePng({ width, height, data }: Image, depth: 8 | 16 = 8): Uint8Array {
  const bytes = depth === 16 ? Buffer.from(data).swap16() : data;
  const stride = depth / 2;
  const kept = depth === 8 && isOpaque(data) ? 3 : stride;
  const row = width * stride;
  const filtered = new Uint8Array(height * (1 + width * kept));
  for (let y = 0, out = 0; y < height; y++) {
    filtered[out++] = LESS_ROW_ABOVE;
    for (let pixel = y * row; pixel < (y + 1) * row; pixel += stride) {
      for (let at = pixel; at < pixel + kept; at++) {
        filtered[out++] = bytes[at] - (y > 0 ? bytes[at - row] : 0);
      }
    }
  }
  const layout = Uint8Array.of(depth, kept === 3 ? RGB : RGBA, 0, 0, 0);
  return new Uint8Array(Buffer.concat([
    SIGNATURE,
    ...chunk("IHDR", Buffer.concat([bigEndian(width), bigEndian(height), layout])),
    ...chunk("IDAT", deflateSync(filtered, { level: 4 })),
    ...chunk("IEND", new Uint8Array()),
  ]));
}

function isOpaque(data: Uint8Array): boolean {
  for (let at = 3; at < data.length; at += 4) if (data[at] !== 255) return false;
  return true;
}

function chunk(type: string, body: Uint8Array): Uint8Array[] {
  return [bigEndian(body.length), Buffer.from(type), body, bigEndian(crc32(body, crc32(type)))];
}

function bigEndian(word: number): Uint8Array {
  return Uint8Array.of(word >>> 24, word >>> 16, word >>> 8, word);
}
