import * as wesl from "wesl/core";
import { addClone, programOf, qualifiedName, type Shader, spanWithComments } from "./clone.ts";
import { MappedText } from "./mapped_text.ts";
import { holdsOldValue, OLD_VALUE_PREFIX } from "./outline.ts";
import { findAll, nameOf, parseModule, Program, type Span } from "./program.ts";
import { ShaderError } from "./shader_error.ts";
import { type Term, termsOf } from "./terms.ts";
import { signatureText } from "./types.ts";
import { refuseOtherSignature, refuseUntyped } from "./validate.ts";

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
  const oldName = OLD_VALUE_PREFIX + Object.keys(shader.modules).length;
  const substitutes = new Map([[decl.ident.originalName, oldName], ...aliases]);
  const { text, used } = parseExpression(
    `the expression for ${term.address}`,
    expression,
    substitutes,
  );

  const source = shader.modules[owner.name.srcModule.modulePath];
  const copy = ({ start, end }: Span): MappedText => source.slice(start, end);
  // The old type keeps a bare `1` a float. No other kind of value can be so mistaken.
  const annotation = typeRef
    ? [": ", copy(typeRef)]
    : wesl.elemScalar(term.type)
    ? [`: ${wesl.typeToString(term.type)}`]
    : [];
  const declaration = ["let ", copy(decl), ...annotation, " = ", text, ";"];
  // The old value is computed once, in a `var`, which is not a term and leaves addresses as they are.
  const splices = [
    used.has(oldName)
      ? {
        start: statement.start,
        end: statement.end,
        text: MappedText.join([
          `var ${oldName}`,
          ...annotation,
          " = ",
          copy(statement.init!),
          "; ",
          ...declaration,
        ]),
      }
      : {
        start: startWithOldValues(owner, statement),
        end: statement.end,
        text: MappedText.join(declaration),
      },
  ];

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
  checkReplacement(programOf(edited), term);
  return edited;
}

/** Where a term starts, with what earlier edits kept of its old values. */
function startWithOldValues(owner: wesl.FnElem, statement: wesl.LetElem): number {
  const { body } = findAll(owner, "block").find((block) => block.body.includes(statement))!;
  let first = body.indexOf(statement);
  while (first > 0 && holdsOldValue(body[first - 1])) first--;
  return body[first].start;
}

/** An expression with some of its names replaced, and which of the replacements it has. */
export function parseExpression(
  name: string,
  expression: string,
  substitutes: ReadonlyMap<string, string>,
): { text: MappedText; used: Set<string> } {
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
  return {
    text: wrapped.slice(first.init.start, first.init.end, splices),
    used: new Set(splices.map(({ text }) => text)),
  };
}

function checkReplacement(program: Program, { address, type }: Term): void {
  const { owner, statement } = termsOf(program).find((term) => term.address === address)!;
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

/** The functions that a program reaches. An edited one may be there more than once. */
export function functionsOf(program: Program): wesl.FnElem[] {
  return program.globals.flatMap(({ declElem }) => declElem?.kind === "fn" ? declElem : []);
}

/** Replaces a function in the modules that declare it. Its signature must stay as it is. */
export function replaceFunction(shader: Shader, text: string, homes: readonly string[]): Shader {
  const { name, source } = parseFunction(text);
  const paths = homes.map((home) => `${home}::${name}`);
  const before = new Program(shader.modules, paths);
  const modules = { ...shader.modules };
  homes.forEach((home, i) => {
    const replacement = {
      ...spanWithComments(before.entries[i]),
      text: MappedText.join([source, "\n"]),
    };
    modules[home] = modules[home].slice(0, modules[home].text.length, [replacement]);
  });

  const after = new Program(modules, paths);
  after.entries.forEach((fn, i) => {
    refuseOtherSignature(after, fn, signatureText(before.entries[i], before));
    refuseUntyped(after, fn.name.ident, fn.body);
  });
  return { modules, entries: shader.entries };
}
