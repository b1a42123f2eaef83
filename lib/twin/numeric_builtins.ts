import * as wesl from "wesl/core";
import {
  type Arithmetic,
  componentwise,
  convert,
  unify,
  Unsupported,
  type Value,
} from "./arithmetic.ts";
import { type Atom, type Code, isConstant } from "./code.ts";

type PerComponent = (math: Arithmetic, ...atoms: Atom[]) => Atom;
type PerVector = (math: Arithmetic, ...vectors: (readonly Atom[])[]) => readonly Atom[];

const SAME_IN_JAVASCRIPT = [
  ...["abs", "sign", "floor", "ceil", "trunc", "sqrt", "exp", "log", "log2"],
  ...["sin", "cos", "tan", "asin", "acos", "atan", "atan2"],
  ...["sinh", "cosh", "tanh", "asinh", "acosh", "atanh"],
];

const PER_COMPONENT: Readonly<Record<string, PerComponent>> = {
  ...Object.fromEntries(
    SAME_IN_JAVASCRIPT.map((name): [string, PerComponent] => [
      name,
      (m, ...atoms) => m.of(`Math.${name}(${atoms.join(", ")})`),
    ]),
  ),
  min: (m, a, b) => m.min(a, b),
  max: (m, a, b) => m.max(a, b),
  clamp: (m, x, low, high) => m.clamp(x, low, high),
  saturate: (m, x) => m.clamp(x, "0", "1"),
  round: (m, x) => m.of(`roundEven(${x})`),
  fract: (m, x) => m.of(`${x} - Math.floor(${x})`),
  exp2: (m, x) => m.of(`2 ** ${x}`),
  // A GPU takes the logarithm of the base, so a negative one has no power.
  pow: (m, x, y) => m.of(`${x} < 0 ? NaN : Math.pow(${x}, ${y})`),
  inverseSqrt: (m, x) => m.of(`1 / Math.sqrt(${x})`),
  degrees: (m, x) => m.mul(x, m.of("180 / Math.PI")),
  radians: (m, x) => m.mul(x, m.of("Math.PI / 180")),
  fma: (m, a, b, c) => m.of(`${a} * ${b} + ${c}`),
  mix: (m, a, b, t) => m.add(m.mul(a, m.sub("1", t)), m.mul(b, t)),
  step: (m, edge, x) => m.of(`${edge} <= ${x} ? 1 : 0`),
  smoothstep: (m, low, high, x) => {
    const t = m.clamp(m.div(m.sub(x, low), m.sub(high, low)), "0", "1");
    return m.mul(m.mul(t, t), m.sub("3", m.mul("2", t)));
  },
  quantizeToF16: (m, x) => m.of(`Math.f16round(${x})`),
  countOneBits: (m, x) => m.of(`countOneBits(${x})`),
  reverseBits: (m, x) => m.of(`reverseBits(${x})`),
  countLeadingZeros: (m, x) => m.of(`Math.clz32(${x})`),
  countTrailingZeros: (m, x) => m.of(`32 - Math.clz32(~${x} & ${x} - 1)`),
  firstTrailingBit: (m, x) => m.of(`31 - Math.clz32(${x} & -${x})`),
  firstLeadingBit: (m, x) => m.of(`31 - Math.clz32(${x} < 0 ? ~${x} : ${x})`),
};

function length(m: Arithmetic, v: readonly Atom[]): Atom {
  return m.of(v.length === 1 ? `Math.abs(${v[0]})` : `Math.sqrt(${m.dot(v, v)})`);
}

function determinant(m: Arithmetic, entries: readonly Atom[]): Atom {
  const size = Math.sqrt(entries.length);
  if (size === 1) return entries[0];
  return entries.slice(0, size)
    .map((x, row) =>
      m.mul(x, determinant(m, entries.slice(size).filter((_, i) => i % size !== row)))
    )
    .reduce((sum, term, row) => row % 2 ? m.sub(sum, term) : m.add(sum, term));
}

const PER_VECTOR: Readonly<Record<string, PerVector>> = {
  all: (m, v) => [m.of(v.join(" && "))],
  any: (m, v) => [m.of(v.join(" || "))],
  dot: (m, a, b) => [m.dot(a, b)],
  length: (m, v) => [length(m, v)],
  distance: (m, a, b) => [length(m, a.map((x, i) => m.sub(x, b[i])))],
  determinant: (m, entries) => [determinant(m, entries)],
  normalize: (m, v) => {
    const scale = m.div("1", length(m, v));
    return v.map((x) => m.mul(x, scale));
  },
  cross: (m, a, b) =>
    [[1, 2], [2, 0], [0, 1]].map(([i, j]) => m.sub(m.mul(a[i], b[j]), m.mul(a[j], b[i]))),
  reflect: (m, incident, normal) => {
    const twice = m.mul("2", m.dot(normal, incident));
    return incident.map((x, i) => m.sub(x, m.mul(twice, normal[i])));
  },
  refract: (m, incident, normal, [eta]) => {
    const cosine = m.dot(normal, incident);
    const k = m.sub("1", m.mul(m.mul(eta, eta), m.sub("1", m.mul(cosine, cosine))));
    const along = m.add(m.mul(eta, cosine), m.of(`Math.sqrt(${k})`));
    return incident.map((x, i) =>
      m.of(`${k} < 0 ? 0 : ${m.sub(m.mul(eta, x), m.mul(along, normal[i]))}`)
    );
  },
  faceForward: (m, normal, incident, reference) => {
    const facing = m.dot(incident, reference);
    return normal.map((x) => m.of(`${facing} < 0 ? ${x} : -${x}`));
  },
};

/** Built-ins whose last arguments have a type of their own, with how many come before those. */
const SHARED_ARGUMENTS: Readonly<Record<string, number>> = {
  select: 2,
  ldexp: 1,
  extractBits: 1,
  insertBits: 2,
};

/** A call to a numeric or logical built-in. */
export function numericBuiltin(code: Code, name: string, args: readonly Value[]): Value {
  let type = wesl.builtinFnType(name, args.map((arg) => arg.type));
  if (type.kind === "unknown") {
    throw new Unsupported(`${name}(${args.map((arg) => wesl.typeToString(arg.type)).join(", ")})`);
  }
  // Only a constant expression may stay abstract: `select(1, -1, c)` is an i32.
  if (!args.every(({ atoms }) => atoms.every(isConstant))) type = wesl.concretize(type);
  const element = wesl.elemScalar(type.kind === "struct" ? type.members[0].type : type);
  const shared = SHARED_ARGUMENTS[name] ?? args.length;
  const { math, values } = unify(code, args.slice(0, shared), element);
  const each = (operation: (...atoms: Atom[]) => Atom): Value =>
    componentwise([...values, ...args.slice(shared)], math.type, operation);

  if (Object.hasOwn(PER_COMPONENT, name)) {
    return each((...atoms) => PER_COMPONENT[name](math, ...atoms));
  }
  if (Object.hasOwn(PER_VECTOR, name)) {
    return { type, atoms: PER_VECTOR[name](math, ...values.map(({ atoms }) => atoms)) };
  }
  const { atoms } = values[0];
  switch (name) {
    case "select":
      return convert(
        code,
        each((no, yes, condition) => code.define(`${condition} ? ${yes} : ${no}`)),
        type,
      );
    case "ldexp":
      return each((x, exponent) => math.of(`${x} * 2 ** ${exponent}`));
    case "extractBits":
      return each((...all) => math.of(`extractBits(${all.join()}, ${math.kind === "i32"})`));
    case "insertBits":
      return each((...all) => math.of(`insertBits(${all.join()})`));
    case "transpose": {
      const { cols, rows } = type as wesl.MatrixType;
      return { type, atoms: atoms.map((_, i) => atoms[i % rows * cols + Math.floor(i / rows)]) };
    }
    case "modf": {
      const wholes = atoms.map((x) => math.of(`Math.trunc(${x})`));
      return { type, atoms: [...atoms.map((x, i) => math.sub(x, wholes[i])), ...wholes] };
    }
    case "frexp": {
      const exponents = atoms.map((x) => code.define(`exponentOf(${x})`));
      return {
        type,
        atoms: [...atoms.map((x, i) => math.of(`${x} / 2 ** ${exponents[i]}`)), ...exponents],
      };
    }
  }
  throw new Unsupported(name);
}
