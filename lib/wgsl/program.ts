import * as wesl from "wesl/core";
import { memoByIdentity } from "../support/memo.ts";
import { suggestion } from "../support/names.ts";
import type { MappedText } from "./mapped_text.ts";
import { generatedModule, type Modules } from "./modules.ts";
import { ShaderError } from "./shader_error.ts";

/** A stretch of a module's text. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

const ROOT = "package::program_root";
const syntaxTrees = new WeakMap<MappedText, wesl.WeslAST>();

/** Parses a module, once, and throws its first syntax error. */
export function parseModule(modulePath: string, source: MappedText): wesl.WeslAST {
  let tree = syntaxTrees.get(source);
  if (!tree) {
    tree = wesl.parseSrcModule({ modulePath, debugFilePath: modulePath, src: source.text });
    const error = wesl.firstError(tree.diagnostics);
    if (error) {
      // An error at the end of the input lies past the author's last character.
      const place = source.locate(error.start, error.end) ?? source.locate(0, error.start);
      throw new ShaderError(`Cannot parse the shader: ${error.message}`, place);
    }
    delayLocals(tree.rootScope);
    syntaxTrees.set(source, tree);
  }
  return tree;
}

/** WGSL brings a local into scope after its initialiser, as in `let x = x + 1`. wesl does so before. */
function delayLocals(scope: wesl.Scope): void {
  const { contents } = scope;
  for (let i = contents.length - 1; i >= 0; i--) {
    const item = contents[i];
    if (wesl.childScope(item)) delayLocals(item);
    if (item.kind !== "decl" || item.isGlobal || !item.declElem) continue;
    const { end } = item.declElem;
    for (let at = i; at + 1 < contents.length && startOf(contents[at + 1]) < end; at++) {
      [contents[at], contents[at + 1]] = [contents[at + 1], item];
    }
  }
}

function startOf(item: wesl.ScopeItem): number {
  if (wesl.childScope(item)) return item.contents.length > 0 ? startOf(item.contents[0]) : 0;
  return item.kind === "ref" ? item.refIdentElem.start : item.declElem?.start ?? Infinity;
}

/** Trees never change, and most are searched for several kinds by several programs. */
const nodesByKind = memoByIdentity((root: wesl.AbstractElem) => {
  const nodes: wesl.AbstractElem[] = [];
  wesl.visitAst(root, (elem) => nodes.push(elem));
  return Map.groupBy(nodes, ({ kind }) => kind);
});

/** Every node of one kind below `root`, parents first. */
export function findAll<K extends wesl.AbstractElem["kind"]>(
  root: wesl.AbstractElem,
  kind: K,
): readonly Extract<wesl.AbstractElem, { kind: K }>[] {
  return (nodesByKind(root).get(kind) ?? []) as Extract<wesl.AbstractElem, { kind: K }>[];
}

/** The identifier that a call starts with. */
export function calleeIdent(call: wesl.FunctionCallExpression): wesl.RefIdent {
  return call.function.kind === "type" ? call.function.name : call.function.ident;
}

/** A function's name as it was written. */
export function nameOf(fn: wesl.FnElem): string {
  return fn.name.ident.originalName;
}

/** Some functions and all that they reach, with each identifier bound to its declaration. */
export class Program implements wesl.TypeContext {
  readonly bindings: wesl.LinkBindings;
  /** The functions that were asked for, in order. */
  readonly entries: readonly wesl.FnElem[];
  /** The module-level declarations that the entries reach. */
  readonly globals: readonly wesl.DeclIdent[];

  /** `entryPaths` are qualified, such as `package::color::luma`. */
  constructor(readonly modules: Modules, entryPaths: readonly string[]) {
    const uses = entryPaths.map((path) => `_ = ${path};`);
    const rootAst = parseModule(ROOT, generatedModule("fn programRoot() {", ...uses, "}"));
    const resolver = {
      resolveModule: (path: string) => modules[path] && parseModule(path, modules[path]),
    };
    const bound = wesl.bindIdents({ rootAst, resolver, accumulateUnbound: true });
    this.bindings = bound.bindings;
    this.globals = bound.decls;
    this.entries = findAll(rootAst.moduleElem, "ref").map(({ ident }) => {
      const entry = this.declarationOf(ident)?.declElem;
      if (entry?.kind === "fn") return entry;
      throw new ShaderError(`No function "${ident.originalName}".`);
    });
    for (const global of this.globals) this.#refuseUnbound(global);
  }

  declarationOf(ident: wesl.RefIdent): wesl.DeclIdent | undefined {
    return wesl.refDecl(ident, this.bindings);
  }

  /** The function that a call runs, unless it is a built-in or a constructor. */
  calleeOf(call: wesl.FunctionCallExpression): wesl.FnElem | undefined {
    const target = this.declarationOf(calleeIdent(call))?.declElem;
    return target?.kind === "fn" ? target : undefined;
  }

  /** The text of the module that holds a declaration. */
  sourceOf(declaration: wesl.DeclIdent): MappedText {
    return this.modules[declaration.srcModule.modulePath];
  }

  /** An error about a span inside the declaration of `owner`. */
  errorAt(owner: wesl.DeclIdent, span: Span, problem: string): ShaderError {
    return new ShaderError(problem, this.sourceOf(owner).locate(span.start, span.end));
  }

  #refuseUnbound(owner: wesl.DeclIdent): void {
    const references = findAll(owner.declElem!, "ref");
    const unbound = references.find(({ ident }) =>
      !ident.attrParam && wesl.refTarget(ident, this.bindings) === "unbound"
    );
    if (!unbound) return;
    const name = unbound.ident.originalName;
    const inReach = [
      ...findAll(owner.declElem!, "decl").filter(({ start }) => start < unbound.start),
      ...references,
    ].map(({ ident }) => ident.originalName).filter((other) => other !== name);
    const hint = suggestion(name, [...inReach, ...wesl.stdFns]);
    throw this.errorAt(owner, unbound, `Nothing is named "${name}" here. ${hint}`);
  }
}
