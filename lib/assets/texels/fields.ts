// Formats that are not compressed: a texel is a row of bit fields.

import { type Codec, readBits, writeBits } from "./codec.ts";
import { HALF_VALUES, halfBits } from "./half.ts";

/** What a format's numbers span: 0 to 1, −1 to 1, or floats. */
export type Numeric = "unorm" | "snorm" | "float";

export interface Field {
  /** `l` is grey, which fills red, green and blue. `x` is unused. */
  readonly name: string;
  readonly offset: number;
  readonly bits: number;
}

const CHANNELS: Readonly<Record<string, readonly number[]>> = {
  r: [0],
  g: [1],
  b: [2],
  a: [3],
  l: [0, 1, 2],
  x: [],
};

/** The fields of a layout such as `b5 g6 r5`, which runs from the least significant bit. */
export function fieldsOf(layout: string): Field[] {
  let end = 0;
  return layout.split(" ").map((text) => {
    const bits = Number(text.slice(1));
    return { name: text[0], offset: (end += bits) - bits, bits };
  });
}

export function fieldCodec(fields: readonly Field[], numeric: Numeric): Codec {
  const stride = fields.reduce((sum, { bits }) => sum + bits, 0);
  const used = fields.filter(({ name }) => name !== "x");
  const sources = [0, 1, 2, 3].map((k) => used.find(({ name }) => CHANNELS[name].includes(k)));
  return {
    block: 1,
    blockBytes: stride / 8,
    decode(band, width, _rows, texels): void {
      const view = new DataView(band.buffer, band.byteOffset, band.byteLength);
      sources.forEach((field, k) => {
        const end = 4 * width;
        if (!field) {
          for (let to = k; to < end; to += 4) texels[to] = k === 3 ? 1 : 0;
          return;
        }
        const { offset, bits } = field;
        const values = bits <= 16 ? valuesOf(numeric, bits) : undefined;
        for (let to = k, at = offset; to < end; to += 4, at += stride) {
          texels[to] = values
            ? values[readBits(band, at, bits)]
            : numeric === "float"
            ? view.getFloat32(at >>> 3, true)
            : (view.getUint32(at >>> 3, true) & 0xffffff) / 0xffffff;
        }
      });
    },
    encode(texels, width, _rows, band): void {
      const view = new DataView(band.buffer, band.byteOffset, band.byteLength);
      for (const { name, offset, bits } of used) {
        for (let from = CHANNELS[name][0], at = offset; from < 4 * width; from += 4, at += stride) {
          if (bits === 32) view.setFloat32(at >>> 3, texels[from], true);
          else writeBits(band, at, bits, nearestCode(numeric, bits, texels[from]));
        }
      }
    },
  };
}

const tables = new Map<string, Float32Array>();

/** The value of each code of a field. */
function valuesOf(numeric: Numeric, bits: number): Float32Array {
  const key = numeric + bits;
  const valueOf = (_: number, code: number): number => {
    if (numeric === "unorm") return code / (2 ** bits - 1);
    // The unsigned floats of 10 and 11 bits are halves without the sign and the last digits.
    if (numeric === "float") return HALF_VALUES[code << Math.max(15 - bits, 0)];
    return Math.max((code << 32 - bits >> 32 - bits) / (2 ** (bits - 1) - 1), -1);
  };
  if (!tables.has(key)) tables.set(key, new Float32Array(2 ** bits).map(valueOf));
  return tables.get(key)!;
}

function nearestCode(numeric: Numeric, bits: number, value: number): number {
  if (numeric === "unorm") return Math.round(Math.min(Math.max(value, 0), 1) * ((1 << bits) - 1));
  if (numeric === "snorm") {
    return Math.round(Math.min(Math.max(value, -1), 1) * ((1 << bits - 1) - 1));
  }
  if (bits === 16) return halfBits(value);

  const digits = bits - 5, infinity = 31 << digits;
  if (value <= 0) return 0;
  if (!Number.isFinite(value)) return Number.isNaN(value) ? infinity + 1 : infinity;
  const exponent = Math.max(Math.floor(Math.log2(value)), -14);
  const code = (exponent + 14) * (1 << digits) + Math.round(value * 2 ** (digits - exponent));
  return Math.min(code, infinity - 1);
}

/** Three 9-bit mantissas and the exponent that they share. */
export const SHARED_EXPONENT_CODEC: Codec = {
  block: 1,
  blockBytes: 4,
  decode(band, width, _rows, texels): void {
    for (let x = 0; x < width; x++) {
      const scale = 2 ** (readBits(band, 32 * x + 27, 5) - 24);
      for (let k = 0; k < 3; k++) texels[4 * x + k] = readBits(band, 32 * x + 9 * k, 9) * scale;
      texels[4 * x + 3] = 1;
    }
  },
};
