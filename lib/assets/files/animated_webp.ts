// Animated WebP. The library codes single pictures, so the container's chunks are joined here.

import { Buffer } from "node:buffer";
import type { Image } from "../image.ts";
import { decodeWebp } from "./pictures.ts";

const [RIFF_HEADER, CHUNK_HEADER, FRAME_HEADER] = [12, 8, 16];
const [IS_ANIMATED, REPLACES_CANVAS] = [2, 2];

function chunk(type: string, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat(parts);
  const padding = Buffer.alloc(body.length % 2);
  return Buffer.concat([Buffer.from(type), littleEndian(4, body.length), body, padding]);
}

function littleEndian(bytes: number, ...values: number[]): Buffer {
  const packed = Buffer.alloc(bytes * values.length);
  values.forEach((value, i) => packed.writeUIntLE(value, bytes * i, bytes));
  return packed;
}

function riff(...chunks: Uint8Array[]): Uint8Array {
  return new Uint8Array(chunk("RIFF", Buffer.from("WEBP"), ...chunks));
}

/** An opaque picture as a frame that keeps every pixel, and is shown for some milliseconds. */
export async function encodeWebpFrame(
  { width, height, data }: Image,
  milliseconds: number,
): Promise<Uint8Array> {
  const { default: encode } = await import("@jsquash/webp/encode.js");
  const file = await encode(new ImageData(new Uint8ClampedArray(data), width, height), {
    lossless: 1,
    // Without loss this is effort, and more of it saves no bytes.
    quality: 25,
  });
  return chunk(
    "ANMF",
    littleEndian(3, 0, 0, width - 1, height - 1, milliseconds),
    Uint8Array.of(REPLACES_CANVAS),
    new Uint8Array(file, RIFF_HEADER),
  );
}

/** Frames of one size as a file that loops for ever. */
export function joinWebpFrames(
  [width, height]: readonly number[],
  frames: readonly Uint8Array[],
): Uint8Array {
  return riff(
    chunk("VP8X", littleEndian(4, IS_ANIMATED), littleEndian(3, width - 1, height - 1)),
    chunk("ANIM", Buffer.alloc(6)),
    ...frames,
  );
}

/** The pictures of a file that `joinWebpFrames` wrote. */
export async function decodeWebpFrames(bytes: Uint8Array): Promise<Image[]> {
  const file = Buffer.from(bytes);
  const frames: Image[] = [];
  for (let at = RIFF_HEADER; at < file.length;) {
    const length = file.readUInt32LE(at + 4);
    const end = at + CHUNK_HEADER + length + length % 2;
    if (file.toString("latin1", at, at + 4) === "ANMF") {
      const still = riff(file.subarray(at + CHUNK_HEADER + FRAME_HEADER, end));
      frames.push((await decodeWebp(still)).levels[0]);
    }
    at = end;
  }
  return frames;
}
