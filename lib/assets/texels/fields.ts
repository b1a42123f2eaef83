// Formats that are not compressed: a texel is a row of bit fields.

import { type Codec, readBits, unormCode, writeBits } from "./codec.ts";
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
      const row = texels.subarray(0, 4 * width);
      sources.forEach((field, k) => {
        if (field) decodeField(band, field, stride, numeric, row.subarray(k));
        else for (let to = k; to < row.length; to += 4) row[to] = k === 3 ? 1 : 0;
      });
    },
    encode(texels, width, _rows, band): void {
      for (const field of used) {
        encodeField(
          texels.subarray(CHANNELS[field.name][0], 4 * width),
          field,
          stride,
          numeric,
          band,
        );
      }
    },
  };
}

/** Into every fourth of `texels`. Whole bytes and words have loops of their own, for speed. */
function decodeField(
  band: Uint8Array,
  { offset, bits }: Field,
  stride: number,
  numeric: Numeric,
  texels: Float32Array,
): void {
  const view = new DataView(band.buffer, band.byteOffset, band.byteLength);
  const values = bits <= 16 ? valuesOf(numeric, bits) : [];
  const end = texels.length, step = stride >> 3;
  let to = 0, at = offset >> 3;
  if (bits === 8) {
    for (; to < end; to += 4, at += step) texels[to] = values[band[at]];
  } else if (bits === 16) {
    for (; to < end; to += 4, at += step) texels[to] = values[view.getUint16(at, true)];
  } else if (bits === 24) {
    for (; to < end; to += 4, at += step) {
      texels[to] = (view.getUint32(at, true) & 0xffffff) / 0xffffff;
    }
  } else if (bits === 32) {
    for (; to < end; to += 4, at += step) texels[to] = view.getFloat32(at, true);
  } else {
    for (at = offset; to < end; to += 4, at += stride) {
      texels[to] = values[readBits(band, at, bits)];
    }
  }
}

/** The reverse. */
function encodeField(
  texels: Float32Array,
  { offset, bits }: Field,
  stride: number,
  numeric: Numeric,
  band: Uint8Array,
): void {
  const view = new DataView(band.buffer, band.byteOffset, band.byteLength);
  const end = texels.length, step = stride >> 3;
  let from = 0, at = offset >> 3;
  if (bits === 8 && numeric === "unorm") {
    for (; from < end; from += 4, at += step) band[at] = unormCode(texels[from], 255);
  } else if (bits === 16 && numeric === "float") {
    for (; from < end; from += 4, at += step) view.setUint16(at, halfBits(texels[from]), true);
  } else if (bits === 32) {
    for (; from < end; from += 4, at += step) view.setFloat32(at, texels[from], true);
  } else {
    for (at = offset; from < end; from += 4, at += stride) {
      writeBits(band, at, bits, nearestCode(numeric, bits, texels[from]));
    }
  }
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
  if (numeric === "unorm") return unormCode(value, (1 << bits) - 1);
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
