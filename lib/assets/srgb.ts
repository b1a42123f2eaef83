/** How stored values encode red, green and blue. Alpha is always linear, and never weights them. */
export type ColorSpace = "linear" | "srgb";

/** The linear value of an sRGB-encoded one. */
export function decodeSrgb(encoded: number): number {
  return encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
}

/** The sRGB encoding of a linear value. */
export function encodeSrgb(linear: number): number {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055;
}

/** The linear value of each byte, read as it is and read through an sRGB view. */
export const BYTE_VALUES = {
  linear: Float64Array.from({ length: 256 }, (_, byte) => byte / 255),
  srgb: Float64Array.from({ length: 256 }, (_, byte) => decodeSrgb(byte / 255)),
};

/** Finer than the narrowest byte, 1/3294 near black, so a step holds at most one boundary. */
const STEPS = 4096;
const UPPER_BOUNDS = Float64Array.from(
  { length: 256 },
  (_, byte) => decodeSrgb((byte + 0.5) / 255),
);
const FIRST_BYTES = new Uint8Array(STEPS + 1);
UPPER_BOUNDS.forEach((bound, byte) => FIRST_BYTES.fill(byte + 1, Math.ceil(bound * STEPS)));

/** The sRGB byte nearest to a linear value from 0 to 1. */
export function srgbByte(linear: number): number {
  const byte = FIRST_BYTES[linear * STEPS | 0];
  return byte + +(linear >= UPPER_BOUNDS[byte]);
}
