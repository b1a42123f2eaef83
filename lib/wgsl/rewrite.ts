import * as wesl from "wesl/core";
import { addClone, qualifiedName, type Shader, spanWithComments } from "./clone.ts";
import { MappedText, type Splice } from "./mapped_text.ts";
import { findAll, nameOf, parseModule, Program } from "./program.ts";
import { ShaderError } from "./shader_error.ts";
import { type Term, termsOf } from "./terms.ts";
import { signatureOf, typeText } from "./types.ts";
import { refuseUntyped } from "./validate.ts";

/**
 * Gives one term another expression, cloning the calls on its path so that other callers keep the
 * original. In the expression, the term's own name stands for its old value, and each key of
 * `aliases` for that key's text.
 */
export function replaceTerm(
  shader: Shader,
  term: Term,
  expression: string,
  aliases: ReadonlyMap<string, string> = new Map(),
): Shader {
  const { statement, owner } = term;
  const { decl, typeRef } = statement.name;
  const source = shader.modules[owner.name.srcModule.modulePath];
  const oldValue = MappedText.join([
    "(",
    source.slice(statement.init!.start, statement.init!.end),
    ")",
  ]);
  const text = parseExpression(
    `the expression for ${term.address}`,
    expression,
    new Map<string, string | MappedText>([[decl.ident.originalName, oldValue], ...aliases]),
  );

  const splices: Splice[] = [{ start: statement.init!.start, end: statement.init!.end, text }];
  // The old type keeps a bare `1` a float. The results of modf and frexp have no type name.
  const isNameable = term.type.kind !== "struct" || term.type.structElem;
  if (!typeRef && isNameable) {
    splices.push({ start: decl.end, end: decl.end, text: `: ${typeText(term.type)}` });
  }

  const modules = { ...shader.modules };
  let clone = addClone(modules, owner, splices);
  for (const { caller, call } of term.path.toReversed()) {
    clone = addClone(modules, caller, [{
      start: call.function.start,
      end: call.function.end,
      text: clone,
    }]);
  }
  const entry = qualifiedName(term.path[0]?.caller ?? owner);
  const edited = { modules, entries: shader.entries.map((path) => path === entry ? clone : path) };
  checkReplacement(new Program(modules, edited.entries), term.address);
  return edited;
}

function parseExpression(
  name: string,
  expression: string,
  substitutes: ReadonlyMap<string, string | MappedText>,
): MappedText {
  const typed = MappedText.of({ name, text: expression, isEdit: true });
  const wrapped = MappedText.join(["const wrapper = ", typed, "\n;"]);
  const [first, extra] = parseModule("package::expression", wrapped).moduleElem.decls;
  if (extra || first.kind !== "const" || !first.init) {
    throw new ShaderError(
      "A term takes exactly one expression.",
      typed.locate(0, expression.length),
    );
  }
  const called = new Set<unknown>(
    findAll(first.init, "call-expression").map((call) => call.function),
  );
  const splices = findAll(first.init, "ref").flatMap((reference) => {
    const text = substitutes.get(reference.ident.originalName);
    return text && !called.has(reference)
      ? { start: reference.start, end: reference.end, text }
      : [];
  });
  return wrapped.slice(first.init.start, first.init.end, splices);
}

function checkReplacement(program: Program, address: string): void {
  const { owner, statement, type } = termsOf(program).find((term) => term.address === address)!;
  const value = statement.init!;
  refuseUntyped(program, owner.name.ident, value);
  const given = wesl.typeOfExpr(value, program);
  if (wesl.convertible(given, type)) return;
  const problem = `The term is ${wesl.typeToString(type)}, but the expression is ${
    wesl.typeToString(given)
  }.`;
  throw program.errorAt(owner.name.ident, value, problem);
}

/** Parses the text of one function, and gives the name that it declares. */
export function parseFunction(text: string): { name: string; source: MappedText } {
  const source = MappedText.of({ name: "the replacement function", text, isEdit: true });
  const [fn, extra] = parseModule("package::replacement", source).moduleElem.decls;
  if (fn?.kind === "fn" && !extra) return { name: nameOf(fn), source };
  throw new ShaderError(
    "A replacement must be exactly one function.",
    source.locate(0, text.length),
  );
}

/** The functions of a program that have a name. An edited function exists once for each edit. */
export function functionsOf(program: Program): wesl.FnElem[] {
  return program.globals.flatMap(({ declElem }) => declElem?.kind === "fn" ? declElem : []);
}

/** Replaces a function for all its callers. The signature must stay as it is. */
export function replaceFunction(shader: Shader, text: string): Shader {
  const { name, source } = parseFunction(text);
  const named = (program: Program): wesl.FnElem[] =>
    functionsOf(program).filter((fn) => nameOf(fn) === name);
  const signature = (fn: wesl.FnElem, program: Program): string => {
    const { parameters, result } = signatureOf(fn, program);
    return `(${parameters.map(wesl.typeToString).join(", ")}) -> ${wesl.typeToString(result)}`;
  };

  const before = new Program(shader.modules, shader.entries);
  const modules = { ...shader.modules };
  for (const fn of named(before)) {
    const home = fn.name.srcModule.modulePath;
    const replacement = { ...spanWithComments(fn), text: MappedText.join([source, "\n"]) };
    modules[home] = modules[home].slice(0, modules[home].text.length, [replacement]);
  }

  const after = new Program(modules, shader.entries);
  const expected = signature(named(before)[0], before);
  for (const fn of named(after)) {
    if (signature(fn, after) !== expected) {
      throw after.errorAt(fn.name.ident, fn.name, `${name} must keep its signature: ${expected}.`);
    }
    refuseUntyped(after, fn.name.ident, fn.body);
  }
  return { modules, entries: shader.entries };
}
