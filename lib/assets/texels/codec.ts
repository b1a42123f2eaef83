/** How a format's bytes become RGBA values and back. A missing colour is 0, and missing alpha 1. */
export interface Codec {
  /** The side of a block in texels: 1 for a format that is not compressed. */
  readonly block: 1 | 4;
  readonly blockBytes: number;
  /** Decodes one row of blocks into `rows` rows of `width` texels. */
  decode(band: Uint8Array, width: number, rows: number, texels: Float32Array): void;
  /** The reverse, into bytes that start as zeros. Values out of the format's range are clamped. */
  encode?(texels: Float32Array, width: number, rows: number, band: Uint8Array): void;
}

/** Fills the 16 RGBA texels of the block at `at`. Channels that it leaves alone are (0, 0, 0, 1). */
export type BlockDecoder = (bytes: Uint8Array, at: number, texels: Float32Array) => void;
export type BlockEncoder = (texels: Float32Array, bytes: Uint8Array, at: number) => void;

/** The codec of a format of 4×4 blocks. */
export function blockCodec(
  blockBytes: number,
  decodeBlock: BlockDecoder,
  encodeBlock?: BlockEncoder,
): Codec {
  const decoded = new Float32Array(64).map((_, i) => Number(i % 4 === 3));
  const gathered = new Float32Array(64);
  return {
    block: 4,
    blockBytes,
    decode(band, width, rows, texels): void {
      for (let x = 0, at = 0; x < width; x += 4, at += blockBytes) {
        decodeBlock(band, at, decoded);
        const count = 4 * Math.min(4, width - x);
        for (let y = 0; y < rows; y++) {
          const to = 4 * (y * width + x);
          for (let k = 0; k < count; k++) texels[to + k] = decoded[16 * y + k];
        }
      }
    },
    encode: encodeBlock && ((texels, width, rows, band): void => {
      for (let x = 0, at = 0; x < width; x += 4, at += blockBytes) {
        // A block that hangs over the edge repeats its last texels, which cost no precision.
        for (let i = 0; i < 16; i++) {
          const from = 4 * (Math.min(i >> 2, rows - 1) * width + Math.min(x + i % 4, width - 1));
          for (let k = 0; k < 4; k++) gathered[4 * i + k] = texels[from + k];
        }
        encodeBlock(gathered, band, at);
      }
    }),
  };
}

/** The nearest of the codes from 0 to `highest` that span 0 to 1. NaN gets 0. */
export function unormCode(value: number, highest: number): number {
  return value >= 1 ? highest : value > 0 ? value * highest + 0.5 | 0 : 0;
}

/** Reads up to 16 bits from a bit position, least significant first. */
export function readBits(bytes: Uint8Array, position: number, count: number): number {
  const at = position >>> 3, end = (position & 7) + count;
  let word = bytes[at];
  if (end > 8) word |= bytes[at + 1] << 8;
  if (end > 16) word |= bytes[at + 2] << 16;
  return word >> (position & 7) & (1 << count) - 1;
}

/** Sets up to 24 bits at a bit position, where there were zeros. */
export function writeBits(bytes: Uint8Array, position: number, count: number, value: number): void {
  let word = (value & (1 << count) - 1) << (position & 7);
  for (let at = position >>> 3; word !== 0; at++, word >>>= 8) bytes[at] |= word;
}
