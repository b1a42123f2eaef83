import * as wesl from "wesl/core";
import { scalarsOf } from "../wgsl/types.ts";
import { type Atom, type Code, isConstant } from "./code.ts";

/** A WGSL value in generated code, taken apart into scalars. */
export interface Value {
  readonly type: wesl.Type;
  readonly atoms: readonly Atom[];
}

/** Thrown for WGSL that the twin does not run. The compiler adds the line. */
export class Unsupported extends Error {}

/** The largest integers that float32 holds exactly, which is where a conversion saturates. */
const SATURATION = { i32: [-(2 ** 31), 2 ** 31 - 128], u32: [0, 2 ** 32 - 256] };

/** Scalar operations in one type, each wrapped or rounded as that type requires. */
export class Arithmetic {
  readonly kind: wesl.ScalarKind;
  readonly isInteger: boolean;

  constructor(readonly code: Code, readonly type: wesl.ScalarType) {
    if (type.scalar === "f16") throw new Unsupported("f16");
    this.kind = type.scalar;
    this.isInteger = wesl.isIntegerScalar(type);
  }

  /** An atom for a JavaScript expression, brought into this type. */
  of(expression: string): Atom {
    if (this.kind === "i32") return this.code.define(`(${expression}) | 0`);
    if (this.kind === "u32") return this.code.define(`(${expression}) >>> 0`);
    const rounds = this.kind === "f32" && this.code.precision === "float32";
    const rounder = isConstant(expression) ? "Math.fround" : this.code.rounder;
    return this.code.define(rounds ? `${rounder}(${expression})` : expression);
  }

  add(a: Atom, b: Atom): Atom {
    return this.of(`${a} + ${b}`);
  }

  sub(a: Atom, b: Atom): Atom {
    return this.of(`${a} - ${b}`);
  }

  mul(a: Atom, b: Atom): Atom {
    return this.of(
      this.kind === "i32" || this.kind === "u32" ? `Math.imul(${a}, ${b})` : `${a} * ${b}`,
    );
  }

  /** Integer division by zero gives the dividend. */
  div(a: Atom, b: Atom): Atom {
    return this.of(this.isInteger ? `${b} === 0 ? ${a} : Math.trunc(${a} / ${b})` : `${a} / ${b}`);
  }

  /** The remainder takes the dividend's sign, and is zero for an integer divisor of zero. */
  rem(a: Atom, b: Atom): Atom {
    if (this.isInteger) return this.of(`${b} === 0 ? 0 : ${a} % ${b}`);
    return this.sub(a, this.mul(b, this.of(`Math.trunc(${this.div(a, b)})`)));
  }

  /**
   * Like WGSL's, and unlike Math.min, it prefers a number to NaN. That test is first because V8
   * discards optimised code on reaching a comparison that had never run.
   */
  min(a: Atom, b: Atom): Atom {
    return this.code.define(`${a} !== ${a} || ${b} < ${a} ? ${b} : ${a}`);
  }

  max(a: Atom, b: Atom): Atom {
    return this.code.define(`${a} !== ${a} || ${b} > ${a} ? ${b} : ${a}`);
  }

  clamp(x: Atom, low: Atom, high: Atom): Atom {
    return this.min(this.max(x, low), high);
  }

  dot(a: readonly Atom[], b: readonly Atom[]): Atom {
    return a.map((x, i) => this.mul(x, b[i])).reduce((sum, term) => this.add(sum, term));
  }

  /** What `f32(x)`, `i32(x)` and their kin make of a scalar of type `from`. */
  cast(atom: Atom, from: wesl.ScalarType): Atom {
    if (from.scalar === this.kind) return atom;
    if (this.kind === "bool") return this.code.define(`${atom} !== 0`);
    if (from.scalar === "bool") return this.code.define(`${atom} ? 1 : 0`);
    if (wesl.isFloatScalar(from) && (this.kind === "i32" || this.kind === "u32")) {
      const [low, high] = SATURATION[this.kind];
      return this.of(`Math.min(Math.max(${atom}, ${low}), ${high})`);
    }
    return this.of(atom);
  }
}

/** A value with each scalar cast to the matching scalar of `type`. */
export function cast(code: Code, value: Value, type: wesl.Type): Value {
  if (value.type === type) return value;
  const [from, to] = [scalarsOf(value.type), scalarsOf(type)];
  if (from.length !== to.length) throw mismatch(value.type, type);
  const atoms = to.map((scalar, i) =>
    new Arithmetic(code, scalar.type).cast(value.atoms[i], from[i].type)
  );
  return { type, atoms };
}

/** The automatic conversion, which only turns abstract numbers into concrete ones. */
export function convert(code: Code, value: Value, type: wesl.Type): Value {
  if (wesl.sameType(value.type, type)) return value;
  if (!wesl.convertible(value.type, type)) throw mismatch(value.type, type);
  return cast(code, value, type);
}

function mismatch(given: wesl.Type, expected: wesl.Type): Unsupported {
  return new Unsupported(
    `${wesl.typeToString(given)} where ${wesl.typeToString(expected)} belongs`,
  );
}

/** A scalar, vector or matrix type with another element type. */
export function withElement(shape: wesl.Type, elem: wesl.ScalarType): wesl.Type {
  return shape.kind === "vector" || shape.kind === "matrix" ? { ...shape, elem } : elem;
}

/** The values, all in the one element type that they can share. */
export function unify(
  code: Code,
  values: readonly Value[],
  atLeast?: wesl.ScalarType,
): { math: Arithmetic; values: Value[] } {
  const elements = values.map(({ type }) => wesl.elemScalar(type));
  const element = elements.reduce(
    (a, b) => a && b && wesl.commonType(a, b) as wesl.ScalarType | undefined,
    atLeast ?? elements[0],
  );
  if (!element) {
    throw new Unsupported(`${values.map(({ type }) => wesl.typeToString(type)).join(" with ")}`);
  }
  return {
    math: new Arithmetic(code, element),
    values: values.map((value) => convert(code, value, withElement(value.type, element))),
  };
}

/** Applies a scalar operation to each component. Scalars are repeated to fit. */
export function componentwise(
  values: readonly Value[],
  element: wesl.ScalarType,
  operation: (...atoms: Atom[]) => Atom,
): Value {
  const widest = values.find(({ type }) => type.kind !== "scalar") ?? values[0];
  const misfit = values.find(({ atoms }) =>
    atoms.length !== 1 && atoms.length !== widest.atoms.length
  );
  if (misfit) throw mismatch(misfit.type, widest.type);
  return {
    type: withElement(widest.type, element),
    atoms: widest.atoms.map((_, i) =>
      operation(...values.map(({ atoms }) => atoms[i] ?? atoms[0]))
    ),
  };
}

export function zeroOf(type: wesl.Type): Value {
  return {
    type,
    atoms: scalarsOf(type).map((scalar) => scalar.type.scalar === "bool" ? "false" : "0"),
  };
}
