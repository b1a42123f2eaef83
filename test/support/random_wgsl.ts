// Random WGSL whose every result is exact. Floats stay on a grid of quarters from −8 to 8, so the
// twin and a GPU must agree to the bit, even through `round`, `%` and comparisons.

import type { PlainValue } from "@twinshade/lab";
import type { Random } from "./random.ts";

type Scalar = "f32" | "i32" | "u32" | "bool";

const PRELUDE = `
struct Pair { first: vec2i, second: array<f32, 3> }
struct State { f: vec4f, i: vec4i, u: vec4u, b: vec4<bool>, matrix: mat3x3f, pair: Pair }
const TABLE = array(3, -7, 11, 0x7fffffff);
var<private> calls = 0u;

fn bump(counter: ptr<function, vec4i>, by: i32) -> bool {
  calls++;
  (*counter).y += by;
  return (*counter).y > 0;
}

fn firstAbove(values: vec4f, limit: f32) -> i32 {
  for (var i = 0; i < 4; i++) {
    if values[i] > limit { return i; }
  }
  return -1;
}`;

const FIELDS = { f32: "s.f", i32: "s.i", u32: "s.u", bool: "s.b" };

function typeName(scalar: Scalar, size: number): string {
  return size === 1 ? scalar : `vec${size}<${scalar}>`;
}

class Writer {
  #loops = 0;

  constructor(private readonly random: Random) {}

  expression(scalar: Scalar, size: number, depth: number): string {
    const { random } = this;
    if (depth === 0) {
      return `${FIELDS[scalar]}.${random.list(size, () => random.of([..."xyzw"])).join("")}`;
    }
    const of = (other: Scalar, width = size) =>
      this.expression(other, width, depth - 1 - random.below(depth > 1 ? 2 : 1));
    const same = () => of(scalar);
    const general = [
      () => `select(${same()}, ${same()}, ${of("bool", random.of([1, size]))})`,
      () =>
        `${typeName(scalar, size)}(${
          of(random.of(["f32", "i32", "u32", "bool"].filter((from) =>
            scalar !== "f32" || from === "bool"
          ) as Scalar[]))
        })`,
      () =>
        size === 1
          ? `(${of(scalar, 4)})[${of("u32")} % 4u]`
          : `vec${size}(${of(scalar, size - 1)}, ${of(scalar, 1)})`,
      () => `(${of(scalar, 4)}).${random.list(size, () => random.of([..."rgba"])).join("")}`,
    ];
    const own = scalar === "f32"
      ? this.#floats(size, of)
      : scalar === "bool"
      ? this.#booleans(size, of)
      : this.#integers(scalar, size, of);
    return `(${random.of([...general, ...own])()})`;
  }

  #floats(size: number, of: (scalar: Scalar, size?: number) => string): (() => string)[] {
    const { random } = this;
    const type = typeName("f32", size);
    const fit = (text: string) => `clamp(floor((${text}) * 4) / 4, ${type}(-8), ${type}(8))`;
    const f = (width = size) => of("f32", width);
    const matrix = (columns: number, rows: number) =>
      `mat${columns}x${rows}f(${random.list(columns, () => f(rows)).join(", ")})`;
    return [
      () => fit(`${f()} ${random.of([..."+-*"])} ${f(random.of([1, size]))}`),
      () => `${f()} % ${random.of(["2.0", "-4.0", "0.5"])}`,
      () =>
        `${
          random.of(["round", "floor", "ceil", "trunc", "fract", "abs", "sign", "saturate", "-"])
        }(${f()})`,
      () => `round(${f()})`,
      () => `${random.of(["min", "max", "step"])}(${f()}, ${f()})`,
      () => fit(`${random.of(["mix", "fma"])}(${f()}, ${f()}, ${f()})`),
      () => `${type}(${of("i32")} % 8)`,
      () => fit(`${f()} * select(1, -0.5, ${of("bool", 1)})`),
      ...size === 1
        ? [
          () => fit(`dot(${f(3)}, ${f(3)})`),
          () => fit("determinant(s.matrix)"),
          () => `s.pair.second[${of("u32")} % 3u]`,
        ]
        : [
          () => fit(`${matrix(2, size)} * ${f(2)}`),
          () => fit(`${f(2)} * ${matrix(size, 2)}`),
          () => `transpose(${matrix(size, 2)})[1]`,
        ],
      ...size === 3
        ? [
          () => fit(`cross(${f()}, ${f()})`),
          () => fit(`(s.matrix * transpose(s.matrix) - s.matrix)[${of("u32", 1)} % 3u]`),
        ]
        : [],
    ];
  }

  #integers(
    scalar: "i32" | "u32",
    size: number,
    of: (scalar: Scalar, size?: number) => string,
  ): (() => string)[] {
    const { random } = this;
    const n = (width = size) => of(scalar, width);
    const bits = [
      "abs",
      "countOneBits",
      "reverseBits",
      "countLeadingZeros",
      "countTrailingZeros",
      "firstLeadingBit",
      "firstTrailingBit",
      "~",
    ];
    return [
      () => `${n()} ${random.of([..."+-*/%"])} ${n(random.of([1, size]))}`,
      () => `${n()} ${random.of([..."+*/%"])} ${random.of(["3", "7", "0x7fffffff", "1664525"])}`,
      () => `${n()} ${random.of([..."&|^"])} ${n()}`,
      () => `${n()} ${random.of(["<<", ">>"])} (${of("u32")} % 32u)`,
      () => `${random.of(scalar === "i32" ? [...bits, "-", "sign"] : bits)}(${n()})`,
      () => `${random.of(["min", "max"])}(${n()}, ${n()})`,
      () => `extractBits(${n()}, ${of("u32", 1)} % 34u, ${of("u32", 1)} % 34u)`,
      () => `insertBits(${n()}, ${n()}, ${of("u32", 1)} % 34u, ${of("u32", 1)} % 34u)`,
      () => `bitcast<${typeName(scalar, size)}>(${of(scalar === "i32" ? "u32" : "i32")})`,
      ...size === 1 ? [() => `dot(${n(2)}, ${n(2)})`] : [],
      ...size === 1 && scalar === "i32"
        ? [
          () => `TABLE[${of("u32")} % 4u] + ${n()}`,
          () => `firstAbove(${of("f32", 4)}, ${of("f32")})`,
        ]
        : [],
    ];
  }

  #booleans(size: number, of: (scalar: Scalar, size?: number) => string): (() => string)[] {
    const { random } = this;
    const compare = () => {
      const scalar = random.of(["f32", "i32", "u32"] as const);
      return `(${of(scalar)}) ${random.of(["<", "<=", ">", ">=", "==", "!="])} (${of(scalar)})`;
    };
    return [
      compare,
      compare,
      () => `!${of("bool")}`,
      () =>
        `${of("bool")} ${random.of(size === 1 ? ["&&", "||", "!="] : ["&", "|"])} ${of("bool")}`,
      ...size === 1 ? [() => `${random.of(["any", "all"])}(${of("bool", 3)})`] : [],
    ];
  }

  statements(count: number, depth: number): string {
    return this.random.list(count, () => this.#statement(depth)).join("\n");
  }

  #statement(depth: number): string {
    const { random } = this;
    const e = (scalar: Scalar, size = 1) => this.expression(scalar, size, 2);
    const scalar = random.of(["f32", "f32", "i32", "u32", "bool"] as const);
    const block = () => `{\n${this.statements(2, depth - 1)}\n}`;
    const i = `i${this.#loops++}`;
    const simple = [
      () => `${FIELDS[scalar]} = ${e(scalar, 4)};`,
      () => `${FIELDS[scalar]}.${random.of([..."xyzw"])} = ${e(scalar)};`,
      () => `${FIELDS[scalar]}[${e("u32")} % 4u] = ${e(scalar)};`,
      () => `s.u ${random.of([..."+-*^"])}= ${e("u32", 4)};`,
      () => `s.i[${e("u32")} % 4u] %= ${e("i32")};`,
      () => `s.matrix[${e("u32")} % 3u] =  ${e("f32", 3)};`,
      () => `s.pair.second[${e("u32")} % 3u] = ${e("f32")}; s.pair.first.x--;`,
      () => `{ let before = s.f; let p = &s.f; (*p).x = ${e("f32")}; s.f.w = before.x; }`,
      () =>
        `{ var copy = s.i; if ${e("bool")} && bump(&copy, ${e("i32")}) { copy.x++; } s.i = copy; }`,
    ];
    const compound = [
      () => `if ${e("bool")} ${block()} else if ${e("bool")} ${block()} else ${block()}`,
      () =>
        `for (var ${i} = 0u; ${i} < s.u.x % 4u && ${i} < 3u; ${i}++) { if ${
          e("bool")
        } { continue; } ${block()} }`,
      () =>
        `var ${i} = 0; while ${i} < 3 { ${i}++; var fresh: Pair; fresh.first.y++; s.pair.first.y += fresh.first.y; ${block()} if ${
          e("bool")
        } { break; } }`,
      () =>
        `var ${i} = 0; loop { let stride = 1 + (s.i.z & 1); if ${
          e("bool")
        } { continue; } ${block()} continuing { ${i} += stride; break if ${i} >= 3; } }`,
      () =>
        `switch ${e("u32")} % 5u { case 0u, 3u ${block()} case 1u { if ${
          e("bool")
        } { break; } ${block()} } default ${block()} }`,
    ];
    return random.of(depth > 0 ? [...simple, ...compound] : simple)();
  }
}

/** A module with `fn run(start: State) -> State`. */
export function randomProgram(random: Random): string {
  const body = new Writer(random).statements(10, 1);
  return `${PRELUDE}\nfn run(start: State) -> State {\nvar s = start;\n${body}\ns.u.w += calls;\nreturn s;\n}`;
}

/** An argument for `run`, rich in the integers at which arithmetic wraps. */
export function randomState(random: Random): PlainValue {
  const floats = (count: number) => random.list(count, () => (random.below(65) - 32) / 4);
  const word = () =>
    random.of([random.word(), random.below(9), -random.below(9), 2 ** 31, 2 ** 31 - 1]);
  return {
    f: floats(4),
    i: random.list(4, () => word() | 0),
    u: random.list(4, () => word() >>> 0),
    b: random.list(4, () => random.below(2) === 1),
    matrix: floats(9),
    pair: { first: random.list(2, () => word() | 0), second: floats(3) },
  };
}
