import * as wesl from "wesl/core";
import { Arithmetic, componentwise, convert, unify, type Value } from "./arithmetic.ts";
import { type Atom, type Code, isConstant } from "./code.ts";

const ARITHMETIC = { "+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem" } as const;
const COMPARISONS = { "==": "===", "!=": "!==", "<": "<", "<=": "<=", ">": ">", ">=": ">=" };

/** A binary operator that evaluates both sides, which is all but `&&` and `||`. */
export function binary(code: Code, operator: string, left: Value, right: Value): Value {
  if (operator === "<<" || operator === ">>") return shift(code, operator, left, right);
  const { math, values } = unify(code, [left, right]);
  const [a, b] = values;
  const kinds = [a.type.kind, b.type.kind];
  if (operator === "*" && kinds.includes("matrix") && !kinds.includes("scalar")) {
    return matrixProduct(math, a, b);
  }
  if (operator in COMPARISONS) {
    const comparison = COMPARISONS[operator as keyof typeof COMPARISONS];
    return componentwise(values, wesl.boolType, (x, y) => code.define(`${x} ${comparison} ${y}`));
  }
  if (operator in ARITHMETIC) {
    const method = ARITHMETIC[operator as keyof typeof ARITHMETIC];
    return componentwise(values, math.type, (x, y) => math[method](x, y));
  }
  return componentwise(values, math.type, (x, y) => bitwise(math, operator, x, y));
}

function bitwise(math: Arithmetic, operator: string, x: Atom, y: Atom): Atom {
  if (math.kind === "bool") return math.of(`${x} ${operator}${operator} ${y}`);
  // Abstract integers are wider than JavaScript's bit operators.
  if (math.kind === "abstract-int") return math.of(`Number(BigInt(${x}) ${operator} BigInt(${y}))`);
  return math.of(`${x} ${math.kind === "u32" && operator === ">>" ? ">>>" : operator} ${y}`);
}

function shift(code: Code, operator: string, left: Value, amount: Value): Value {
  const shifted = amount.atoms.every(isConstant)
    ? left
    : convert(code, left, wesl.concretize(left.type));
  const math = new Arithmetic(code, wesl.elemScalar(shifted.type)!);
  return componentwise([shifted, amount], math.type, (x, y) => bitwise(math, operator, x, y));
}

/** A vector counts as a row on the left and as a column on the right. */
function matrixProduct(math: Arithmetic, a: Value, b: Value): Value {
  const rows = a.type.kind === "matrix" ? a.type.rows : 1;
  const columns = b.type.kind === "matrix" ? b.type.cols : 1;
  const inner = a.atoms.length / rows;
  const atoms = Array.from({ length: rows * columns }, (_, i) => {
    const column = Math.floor(i / rows);
    const row = a.atoms.filter((_, k) => k % rows === i % rows);
    return math.dot(row, b.atoms.slice(column * inner, (column + 1) * inner));
  });
  const isMatrix = rows !== 1 && columns !== 1;
  const size = atoms.length as 2 | 3 | 4;
  return {
    type: isMatrix ? wesl.matType(columns, rows, math.type) : wesl.vecType(size, math.type),
    atoms,
  };
}

/** `-`, `!` or `~`. */
export function unary(code: Code, operator: string, operand: Value): Value {
  const { math } = unify(code, [operand]);
  return componentwise(
    [operand],
    math.type,
    (x) => math.of(operator === "~" ? `-1 - ${x}` : operator + x),
  );
}
