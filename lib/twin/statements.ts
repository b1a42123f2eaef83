import * as wesl from "wesl/core";
import { convert, Unsupported, type Value, zeroOf } from "./arithmetic.ts";
import { bindingFor, evaluate, locate, type Scope } from "./expressions.ts";
import { binary } from "./operators.ts";
import { LocalPlace, type Place } from "./places.ts";
import type { TermTapper } from "./term_tapper.ts";

/** The variable that counts down the loop iterations left to one call of a twin. */
export const FUEL = "$fuel";

/** What a statement needs beyond an expression's scope: declarations, and where jumps go. */
export interface Context extends Scope {
  declare(declaration: wesl.DeclIdent, place: Place): void;
  returnWith(value?: Value): void;
  /** The statement that ends a call when a loop has run out of fuel. */
  stopRunaway(loop: { start: number; end: number }): string;
  readonly tapper?: TermTapper;
  readonly breakLabel?: string;
  readonly continueLabel?: string;
}

/** What a `var` or `const` starts as. */
export function initialValue(
  scope: Scope,
  elem: wesl.VarElem | wesl.GlobalVarElem | wesl.ConstElem | wesl.OverrideElem,
): Value {
  const type = wesl.typeOfDecl(elem.name.decl.ident, scope.program);
  if (!elem.init) return zeroOf(type);
  return convert(scope.code, evaluate(scope, elem.init), type);
}

export function compileStatements(context: Context, statements: readonly wesl.Statement[]): void {
  for (const statement of statements) {
    context.at(statement, () => compileStatement(context, statement));
  }
}

function compileStatement(context: Context, statement: wesl.Statement): void {
  const { code, program } = context;
  switch (statement.kind) {
    case "let": {
      const { ident } = statement.name.decl;
      const place = bindingFor(context, statement.init!, wesl.typeOfDecl(ident, program));
      return context.declare(ident, context.tapper?.tap(statement, place) ?? place);
    }
    case "const":
      return context.declare(
        statement.name.decl.ident,
        LocalPlace.constant(code, initialValue(context, statement)),
      );
    case "var":
      return context.declare(
        statement.name.decl.ident,
        LocalPlace.variable(code, initialValue(context, statement)),
      );
    case "assign": {
      if (statement.lhs.kind === "phony") return void locate(context, statement.rhs);
      return assign(
        context,
        statement.lhs,
        statement.op.value.slice(0, -1),
        () => evaluate(context, statement.rhs),
      );
    }
    case "increment":
    case "decrement": {
      const one = { type: wesl.abstractInt, atoms: ["1"] };
      return assign(
        context,
        statement.target,
        statement.kind === "increment" ? "+" : "-",
        () => one,
      );
    }
    case "call":
      return void locate(context, statement.call);
    case "block":
      return compileStatements(context, statement.body);
    case "if":
      code.emit(`if (${condition(context, statement.condition)}) {`);
      compileStatements(context, statement.body.body);
      if (statement.else) {
        code.emit("} else {");
        compileStatement(context, statement.else);
      }
      return code.emit("}");
    case "switch":
      return compileSwitch(context, statement);
    case "for":
    case "while":
    case "loop":
      return compileLoop(context, statement);
    case "continuing":
      compileStatements(context, statement.body.body);
      return;
    case "break": {
      const guard = statement.condition ? `if (${condition(context, statement.condition)}) ` : "";
      return code.emit(`${guard}break ${context.breakLabel};`);
    }
    case "continue":
      return code.emit(`break ${context.continueLabel};`);
    case "return":
      return context.returnWith(statement.value && evaluate(context, statement.value));
    case "discard":
      throw new Unsupported("discard");
    case "assert":
    case "empty":
      return;
  }
}

function condition(scope: Scope, expression: wesl.ExpressionElem): string {
  return convert(scope.code, evaluate(scope, expression), wesl.boolType).atoms[0];
}

function assign(
  scope: Scope,
  target: wesl.ExpressionElem,
  operator: string,
  right: () => Value,
): void {
  const place = locate(scope, target);
  const value = operator ? binary(scope.code, operator, place.load(), right()) : right();
  place.store(convert(scope.code, value, place.type));
}

function compileSwitch(outer: Context, { selector, clauses }: wesl.SwitchElem): void {
  const { code } = outer;
  const context = { ...outer, breakLabel: code.freshName() };
  code.emit(`${context.breakLabel}: switch (${evaluate(outer, selector).atoms[0]}) {`);
  for (const { selectors, body } of clauses) {
    for (const value of selectors) {
      code.emit(value === "default" ? "default:" : `case ${evaluate(outer, value).atoms[0]}:`);
    }
    compileStatements(context, body.body);
    code.emit("break;");
  }
  code.emit("}");
}

function compileLoop(outer: Context, loop: wesl.ForElem | wesl.WhileElem | wesl.LoopElem): void {
  const { code } = outer;
  const context = { ...outer, breakLabel: code.freshName(), continueLabel: code.freshName() };
  const ending = loop.kind === "for"
    ? loop.update
    : loop.kind === "loop"
    ? loop.continuing
    : undefined;
  if (loop.kind === "for" && loop.init) compileStatement(outer, loop.init);

  const counter = outer.tapper?.newCounter();
  code.emit(`${context.breakLabel}: for (;;) {`);
  code.emit(`if (--${FUEL} < 0) ${outer.stopRunaway(loop)}`);
  if (loop.kind !== "loop" && loop.condition) {
    code.emit(`if (!${condition(outer, loop.condition)}) break;`);
  }
  outer.tapper?.enterIteration(counter!);
  code.emit(`${context.continueLabel}: {`);
  compileStatements(context, loop.body.body.filter((statement) => statement !== ending));
  code.emit("}");
  // A `continuing` block lies in the loop's body, and a `for` loop's update does not.
  if (ending?.kind === "continuing") compileStatement(context, ending);
  outer.tapper?.leaveIteration();
  if (ending && ending.kind !== "continuing") compileStatement(context, ending);
  code.emit("}");
}
