import * as wesl from "wesl/core";
import { calleeIdent, type Program } from "../wgsl/program.ts";
import { childrenOf, elementType, scalarsOf } from "../wgsl/types.ts";
import {
  cast,
  convert,
  unify,
  Unsupported,
  type Value,
  withElement,
  zeroOf,
} from "./arithmetic.ts";
import { type Code, isConstant, literal } from "./code.ts";
import { numericBuiltin } from "./numeric_builtins.ts";
import { binary, unary } from "./operators.ts";
import { bitcast, packingBuiltin } from "./packing_builtins.ts";
import { BufferPlace, LocalPlace, type Place } from "./places.ts";
import { textureBuiltin } from "./texture_builtins.ts";

/** What an expression needs of the function around it. */
export interface Scope {
  readonly code: Code;
  readonly program: Program;
  placeOf(declaration: wesl.DeclIdent): Place;
  /** Inlines a call. Each argument is already converted to its parameter's type. */
  inline(fn: wesl.FnElem, args: readonly Place[], call: wesl.FunctionCallExpression): Value;
  /** Runs `compile`, and reports what it refuses at `elem`. */
  at<T>(elem: { start: number; end: number }, compile: () => T): T;
}

const SWIZZLE_LETTERS = "xyzwrgba";

/** Compiles an expression to its value. */
export function evaluate(scope: Scope, expression: wesl.ExpressionElem): Value {
  return locate(scope, expression).load();
}

/** Compiles what initialises a `let` or a parameter of a given type. */
export function bindingFor(scope: Scope, expression: wesl.ExpressionElem, type: wesl.Type): Place {
  if (type.kind === "ptr") return locate(scope, expression);
  return LocalPlace.constant(scope.code, convert(scope.code, evaluate(scope, expression), type));
}

/** Compiles an expression to a place, so that selecting from a buffer reads only what it needs. */
export function locate(scope: Scope, expression: wesl.ExpressionElem): Place {
  const { code, program } = scope;
  const constant = (value: Value): Place => LocalPlace.constant(code, value);
  return scope.at(expression, () => {
    switch (expression.kind) {
      case "literal":
        return constant(literalValue(scope, expression));
      case "ref": {
        const declaration = program.declarationOf(expression.ident);
        if (declaration) return scope.placeOf(declaration);
        throw new Unsupported(`${expression.ident.originalName} as a value`);
      }
      case "parenthesized-expression":
        return locate(scope, expression.expression);
      case "component-member-expression":
        return member(code, locate(scope, expression.base), expression.access.name);
      case "component-expression": {
        const base = locate(scope, expression.base);
        if (!elementType(base.type)) {
          throw new Unsupported(`an index into ${wesl.typeToString(base.type)}`);
        }
        const [index] = evaluate(scope, expression.access).atoms;
        const mustBeConcrete = wesl.isAbstract(base.type) && !isConstant(index);
        return (mustBeConcrete
          ? constant(convert(code, base.load(), wesl.concretize(base.type)))
          : base).element(index);
      }
      case "unary-expression": {
        const operator = expression.operator.value;
        const operand = locate(scope, expression.expression);
        return operator === "&" || operator === "*"
          ? operand
          : constant(unary(code, operator, operand.load()));
      }
      case "binary-expression":
        return constant(binaryValue(scope, expression));
      case "call-expression":
        return constant(callValue(scope, expression));
      case "type":
        throw new Unsupported("a type as a value");
    }
  });
}

function literalValue({ code, program }: Scope, elem: wesl.Literal): Value {
  const type = wesl.typeOfExpr(elem, program);
  if (type === wesl.boolType) return { type, atoms: [elem.value] };
  const number = readNumber(wesl.isAbstract(type) ? elem.value : elem.value.slice(0, -1));
  return cast(code, { type: wesl.abstractInt, atoms: [literal(number)] }, type);
}

/** JavaScript reads every WGSL number but the hexadecimal floats, such as `0x1.8p-2`. */
function readNumber(digits: string): number {
  if (!Number.isNaN(Number(digits))) return Number(digits);
  const [mantissa, exponent = 0] = digits.toLowerCase().slice(2).split("p");
  const [whole, fraction = ""] = mantissa.split(".");
  return parseInt(whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
}

function member(code: Code, base: Place, name: string): Place {
  if (base.type.kind === "struct") {
    const index = base.type.members.findIndex((member) => member.name === name);
    if (index >= 0) return base.child(index);
  } else if (base.type.kind === "vector") {
    const { size, elem } = base.type;
    const indices = [...name].map((letter) => SWIZZLE_LETTERS.indexOf(letter) % 4);
    if (indices.length <= 4 && indices.every((index) => index >= 0 && index < size)) {
      if (indices.length === 1) return base.child(indices[0]);
      const { atoms } = base.load();
      const type = wesl.vecType(indices.length as 2 | 3 | 4, elem);
      return LocalPlace.constant(code, { type, atoms: indices.map((index) => atoms[index]) });
    }
  }
  throw new Unsupported(`.${name} of ${wesl.typeToString(base.type)}`);
}

function binaryValue(scope: Scope, { operator, left, right }: wesl.BinaryExpression): Value {
  const { code } = scope;
  const first = evaluate(scope, left);
  if (operator.value !== "&&" && operator.value !== "||") {
    return binary(code, operator.value, first, evaluate(scope, right));
  }
  const decidedBy = operator.value === "&&" ? "false" : "true";
  if (isConstant(first.atoms[0])) {
    return first.atoms[0] === decidedBy ? first : evaluate(scope, right);
  }
  const result = LocalPlace.variable(code, first);
  code.emit(`if (${first.atoms[0]} !== ${decidedBy}) {`);
  result.store(evaluate(scope, right));
  code.emit("}");
  return result.load();
}

function callValue(scope: Scope, call: wesl.FunctionCallExpression): Value {
  const { code, program } = scope;
  const callee = program.calleeOf(call);
  if (callee) {
    if (callee.params.length !== call.arguments.length) {
      throw new Unsupported(
        `${call.arguments.length} arguments where ${callee.params.length} belong`,
      );
    }
    const args = callee.params.map(({ name }, i) =>
      bindingFor(scope, call.arguments[i], wesl.typeOfDecl(name.decl.ident, program))
    );
    return scope.inline(callee, args, call);
  }

  const ident = calleeIdent(call);
  const name = ident.originalName;
  const isDeclared = program.declarationOf(ident) !== undefined;
  if (name === "arrayLength" && !isDeclared) {
    return {
      type: wesl.u32Type,
      atoms: [(locate(scope, call.arguments[0]) as BufferPlace).length()],
    };
  }
  const args = call.arguments.map((argument) => evaluate(scope, argument));
  if (isDeclared || wesl.stdType(name)) {
    return construct(code, wesl.typeOfExpr(call, program), args, name);
  }
  if (name === "bitcast") return bitcast(code, args[0], wesl.typeOfExpr(call, program));
  if (name.startsWith("texture")) return textureBuiltin(code, name, args);
  if (args.length === 0) throw new Unsupported(name);
  return packingBuiltin(code, name, args[0]) ?? numericBuiltin(code, name, args);
}

function construct(code: Code, type: wesl.Type, args: readonly Value[], name: string): Value {
  if (type.kind === "unknown") throw new Unsupported(`these arguments to ${name}`);
  if (args.length === 0) return zeroOf(type);
  // An argument that the syntax tree takes for abstract may have become concrete at run time.
  if (wesl.isAbstract(type) && !args.every(({ type }) => wesl.isAbstract(type))) {
    type = wesl.concretize(type);
  }

  let atoms: string[];
  if (type.kind === "struct" || type.kind === "array") {
    const children = childrenOf(type);
    atoms = args.flatMap((arg, i) =>
      children[i] ? convert(code, arg, children[i].type).atoms : arg.atoms
    );
  } else if (args.length === 1 && args[0].type.kind === type.kind) {
    return cast(code, args[0], type);
  } else {
    const element = wesl.elemScalar(type)!;
    atoms = unify(code, args, element).values
      .flatMap((arg) => convert(code, arg, withElement(arg.type, element)).atoms);
    if (atoms.length === 1 && type.kind === "vector") atoms = Array(type.size).fill(atoms[0]);
  }
  if (atoms.length === scalarsOf(type).length) return { type, atoms };
  throw new Unsupported(`${atoms.length} numbers for ${wesl.typeToString(type)}`);
}
