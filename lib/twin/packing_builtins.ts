import * as wesl from "wesl/core";
import { Arithmetic, componentwise, convert, type Value } from "./arithmetic.ts";
import type { Atom, Code } from "./code.ts";

/** How one float becomes a bit field, and back. */
interface Field {
  readonly width: 8 | 16;
  readonly isSigned: boolean;
  encode(math: Arithmetic, x: Atom): string;
  decode(bits: string): string;
}

function normalised(width: 8 | 16, isSigned: boolean): Field {
  const scale = 2 ** (isSigned ? width - 1 : width) - 1;
  const low = isSigned ? "(-1)" : "0";
  return {
    width,
    isSigned,
    encode: (math, x) => `Math.floor(0.5 + ${math.mul(math.clamp(x, low, "1"), String(scale))})`,
    decode: (bits) => `Math.max(${bits} / ${scale}, -1)`,
  };
}

const FIELDS: Readonly<Record<string, Field>> = {
  "4x8unorm": normalised(8, false),
  "4x8snorm": normalised(8, true),
  "2x16unorm": normalised(16, false),
  "2x16snorm": normalised(16, true),
  "2x16float": {
    width: 16,
    isSigned: false,
    encode: (_, x) => `halfToBits(${x})`,
    decode: (bits) => `bitsToHalf(${bits})`,
  },
};

/** A call to one of the `pack…` and `unpack…` built-ins, or undefined for any other name. */
export function packingBuiltin(code: Code, name: string, value: Value): Value | undefined {
  const [, field] = Object.entries(FIELDS).find(([ending]) => name.endsWith(`pack${ending}`)) ?? [];
  if (!field) return undefined;
  const math = new Arithmetic(code, wesl.f32Type);
  const vector = wesl.vecType(field.width === 8 ? 4 : 2, wesl.f32Type);
  if (name.startsWith("pack")) {
    const word = convert(code, value, vector).atoms
      .map((x, i) => `(${field.encode(math, x)} & ${2 ** field.width - 1}) << ${i * field.width}`);
    return { type: wesl.u32Type, atoms: [code.define(`(${word.join(" | ")}) >>> 0`)] };
  }
  const atoms = Array.from(
    { length: vector.size },
    (_, i) =>
      math.of(
        field.decode(
          `extractBits(${value.atoms[0]}, ${i * field.width}, ${field.width}, ${field.isSigned})`,
        ),
      ),
  );
  return { type: vector, atoms };
}

/** `bitcast<type>(value)`. In float64 a float is rounded to float32 first, to have 32 bits. */
export function bitcast(code: Code, value: Value, type: wesl.Type): Value {
  const target = new Arithmetic(code, wesl.elemScalar(type)!);
  const fromFloat = wesl.isFloatScalar(wesl.elemScalar(value.type)!);
  return componentwise([value], target.type, (x) => {
    const bits = fromFloat ? `floatToBits(${x})` : x;
    return target.of(target.isInteger ? bits : `bitsToFloat(${bits})`);
  });
}
