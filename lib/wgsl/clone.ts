import * as wesl from "wesl/core";
import { memoByIdentity } from "../support/memo.ts";
import { MappedText, type Splice } from "./mapped_text.ts";
import type { Modules } from "./modules.ts";
import { nameOf, parseModule, Program, type Span } from "./program.ts";

/** A set of modules, and the qualified names of the functions at which it is entered. */
export interface Shader {
  readonly modules: Modules;
  readonly entries: readonly string[];
}

/** A shader's entries and all that they reach, bound once. */
export const programOf: (shader: Shader) => Program = memoByIdentity(({ modules, entries }) =>
  new Program(modules, entries)
);

/** The name by which any module can call a function. */
export function qualifiedName(fn: wesl.FnElem): string {
  return `${fn.name.srcModule.modulePath}::${nameOf(fn)}`;
}

const CLONE_MARK = "_edited_copy";

/** The module in which a function, or the one that it is a copy of, was written. */
export function homeOf(fn: wesl.FnElem): string {
  return fn.name.srcModule.modulePath.split(CLONE_MARK)[0];
}

/** A function's span, with the comments above it, which hold its provenance. */
export function spanWithComments(fn: wesl.FnElem): Span {
  return { start: fn.commentsBefore?.[0]?.start ?? fn.start, end: fn.end };
}

/**
 * Adds an edited copy of a function to `modules`, and returns its qualified name. The copy sits in
 * a sibling module that sees all that the original saw. It keeps its name, so addresses hold.
 */
export function addClone(
  modules: Record<string, MappedText>,
  fn: wesl.FnElem,
  splices: readonly Splice[],
): string {
  const home = fn.name.srcModule.modulePath;
  const source = modules[home];
  const tree = parseModule(home, source);
  const imports = wesl.declsOfKind(tree.moduleElem, "import")
    .flatMap(({ start, end }) => [source.slice(start, end), "\n"]);
  const neighbours = wesl.findAllRootDecls(tree.rootScope)
    .filter((declaration) => declaration !== fn.name.ident)
    .map(({ originalName }) => `import ${home}::${originalName};\n`);

  const { start, end } = spanWithComments(fn);
  const path = `${homeOf(fn)}${CLONE_MARK}${Object.keys(modules).length}`;
  modules[path] = MappedText.join([...imports, ...neighbours, source.slice(start, end, splices)]);
  return `${path}::${nameOf(fn)}`;
}
