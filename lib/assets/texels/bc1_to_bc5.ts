// The formats in which a block is two endpoints and a few steps between them.

import { type BlockDecoder, type BlockEncoder, readBits, unormCode, writeBits } from "./codec.ts";

const colors = new Float32Array(16);
const steps = new Float64Array(8);

/** What BC1's three-colour mode makes of its fourth code. BC2 and BC3 have no such mode. */
type FourthCode = "transparent" | "black" | "none";

/** Colours are rounded to bytes, which is the precision that hardware gives them. */
function decodeColors(
  bytes: Uint8Array,
  at: number,
  texels: Float32Array,
  fourth: FourthCode,
): void {
  const first = bytes[at] | bytes[at + 1] << 8, second = bytes[at + 2] | bytes[at + 3] << 8;
  const hasFour = first > second || fourth === "none";
  for (let k = 0; k < 3; k++) {
    const shift = k === 0 ? 11 : k === 1 ? 5 : 0, top = k === 1 ? 63 : 31;
    const a = (first >> shift & top) * 255 / top, b = (second >> shift & top) * 255 / top;
    colors[k] = (a + 0.5 | 0) / 255;
    colors[4 + k] = (b + 0.5 | 0) / 255;
    colors[8 + k] = ((hasFour ? (2 * a + b) / 3 : (a + b) / 2) + 0.5 | 0) / 255;
    colors[12 + k] = hasFour ? ((a + 2 * b) / 3 + 0.5 | 0) / 255 : 0;
  }
  const clearCode = !hasFour && fourth === "transparent" ? 3 : -1;
  for (let i = 0; i < 16; i++) {
    const code = bytes[at + 4 + (i >> 2)] >> 2 * (i & 3) & 3;
    texels[4 * i] = colors[4 * code];
    texels[4 * i + 1] = colors[4 * code + 1];
    texels[4 * i + 2] = colors[4 * code + 2];
    texels[4 * i + 3] = code === clearCode ? 0 : 1;
  }
}

/** Fills `steps` with a one-channel block's eight values, in units of its endpoints. */
function fillSteps(first: number, second: number, lowest: number, highest: number): void {
  const spans = first > second ? 7 : 5;
  // A signed −128 reads as −127, but only after the endpoints' order has chosen the mode.
  const a = steps[0] = Math.max(first, lowest), b = steps[1] = Math.max(second, lowest);
  steps[6] = lowest;
  steps[7] = highest;
  for (let i = 1; i < spans; i++) steps[i + 1] = a + (b - a) * i / spans;
}

function decodeChannel(
  bytes: Uint8Array,
  at: number,
  texels: Float32Array,
  channel: number,
  kind: "unorm" | "snorm" | "byte",
): void {
  const highest = kind === "snorm" ? 127 : 255;
  if (kind === "snorm") fillSteps(bytes[at] << 24 >> 24, bytes[at + 1] << 24 >> 24, -127, highest);
  else fillSteps(bytes[at], bytes[at + 1], 0, highest);
  for (let i = 0; i < 8; i++) {
    steps[i] = (kind === "byte" ? steps[i] + 0.5 | 0 : steps[i]) / highest;
  }
  for (let i = 0; i < 16; i++) {
    texels[4 * i + channel] = steps[readBits(bytes, 8 * at + 16 + 3 * i, 3)];
  }
}

export function bc1Decoder(fourth: FourthCode): BlockDecoder {
  return (bytes, at, texels) => decodeColors(bytes, at, texels, fourth);
}

export function decodeBc2(bytes: Uint8Array, at: number, texels: Float32Array): void {
  decodeColors(bytes, at + 8, texels, "none");
  for (let i = 0; i < 16; i++) texels[4 * i + 3] = readBits(bytes, 8 * at + 4 * i, 4) / 15;
}

export function decodeBc3(bytes: Uint8Array, at: number, texels: Float32Array): void {
  decodeColors(bytes, at + 8, texels, "none");
  decodeChannel(bytes, at, texels, 3, "byte");
}

/** BC4 has one channel, and BC5 two. */
export function channelsDecoder(channels: number, kind: "unorm" | "snorm"): BlockDecoder {
  return (bytes, at, texels) => {
    for (let k = 0; k < channels; k++) decodeChannel(bytes, at + 8 * k, texels, k, kind);
  };
}

/** Unsigned BC4 or BC5, with a block's extremes as its endpoints. */
export function channelsEncoder(channels: number): BlockEncoder {
  return (texels, bytes, start) => {
    for (let k = 0, at = start; k < channels; k++, at += 8) {
      let low = 255, high = 0;
      for (let i = 0; i < 16; i++) {
        const byte = unormCode(texels[4 * i + k], 255);
        low = Math.min(low, byte);
        high = Math.max(high, byte);
      }
      bytes[at] = high;
      bytes[at + 1] = low;
      if (low === high) continue;
      // Eight codes at a time fill three bytes.
      for (let i = 0, codes = 0; i < 16; i++) {
        const step = Math.floor(7 * (high - 255 * texels[4 * i + k]) / (high - low) + 0.5);
        codes |= (step >= 7 ? 1 : step > 0 ? step + 1 : 0) << 3 * (i & 7);
        if ((i & 7) < 7) continue;
        writeBits(bytes, 8 * at + 16 + 3 * (i - 7), 24, codes);
        codes = 0;
      }
    }
  };
}

/** Whether any texel of some BC1 blocks has the code that may mean transparent. */
export function usesBc1FourthCode(bytes: Uint8Array): boolean {
  for (let at = 0; at < bytes.length; at += 8) {
    if ((bytes[at] | bytes[at + 1] << 8) > (bytes[at + 2] | bytes[at + 3] << 8)) continue;
    for (let row = at + 4; row < at + 8; row++) {
      if (bytes[row] & bytes[row] >> 1 & 0x55) return true;
    }
  }
  return false;
}
