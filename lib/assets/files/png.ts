import { Buffer } from "node:buffer";
import { crc32 } from "node:zlib";
import { encode } from "fast-png";
import type { Image } from "../image.ts";
import type { Picture } from "./pictures.ts";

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

/** A PNG, with no alpha if it is all opaque. At a depth of 16, `data` is the bytes of little-endian samples. */
export function encodePng({ width, height, data }: Image, depth: 8 | 16 = 8): Uint8Array {
  if (depth === 16) {
    return encode({ width, height, depth, data: new Uint16Array(data.slice().buffer) });
  }
  const rgb = new Uint8Array(3 * width * height);
  for (let at = 0, to = 0; at < data.length; at += 4, to += 3) {
    if (data[at + 3] !== 255) return encode({ width, height, data });
    rgb[to] = data[at];
    rgb[to + 1] = data[at + 1];
    rgb[to + 2] = data[at + 2];
  }
  return encode({ width, height, data: rgb, channels: 3 });
}
