// The WGSL that differs between two materials, as it is written.

import { hashOf } from "../support/hash.ts";
import type { ShaderFiles } from "../wgsl/modules.ts";
import { nameOf } from "../wgsl/program.ts";
import { functionsOf, parseExpression } from "../wgsl/rewrite.ts";
import { functionPassage, type Passage, passageOf } from "../wgsl/written.ts";
import { differingFiles } from "./edited_files.ts";
import type { Material, ShaderEdit } from "./material.ts";
import { materialShader } from "./material_shader.ts";
import { filesOf } from "./shader_source.ts";

/** A file or a function in two versions. */
export interface ShaderDifference {
  /** Such as `term cloth.color`, `function luma` or `file`. */
  readonly subject: string;
  readonly file: string;
  /** Where `before` starts in that file, counted from 1. */
  readonly line: number;
  readonly before: string;
  readonly after: string;
}

/** A material, and the files that it is built from. */
export type Shaded = Readonly<{ shaders: ShaderFiles; material: Material }>;

/** The files whose texts differ. One that a side lacks is empty there. */
export function fileDifferences(a: ShaderFiles, b: ShaderFiles): ShaderDifference[] {
  return differingFiles(a, b).map((file) => (
    { subject: "file", file, line: 1, before: a[file] ?? "", after: b[file] ?? "" }
  ));
}

/** What differs in two materials' own files, and by their edits. */
export function shaderDifferences(a: Shaded, b: Shaded): ShaderDifference[] {
  const [own, other] = [a, b].map(({ material: { source } }) => source ? filesOf(source) : {});
  const edits = [...a.material.edits, ...b.material.edits]
    .filter((edit) => hashOf(editsLike(edit, a)) !== hashOf(editsLike(edit, b)));
  const subjects = new Map(edits.map((edit) => [`${edit.kind} ${edit.target}`, edit]));
  return [
    ...fileDifferences(own, other),
    ...[...subjects].flatMap(([subject, edit]) => {
      const [before, after] = [a, b].map((side) => versionOf(edit, side));
      // The edit belongs to a material that the other side replaced as a whole.
      if (!before || !after) return [];
      const { file, line } = before;
      return { subject, file, line, before: before.text, after: after.text };
    }),
  ];
}

function editsLike({ kind, target }: ShaderEdit, { material }: Shaded): ShaderEdit[] {
  return material.edits.filter((edit) => edit.kind === kind && edit.target === target);
}

/** The function that an edit concerns, after one side's edits to the same target. */
function versionOf(edit: ShaderEdit, side: Shaded): Passage | undefined {
  const isTerm = edit.kind === "term";
  // A term may lie in a replaced function. A function's place is that of its original.
  const edits = side.material.edits.filter(({ kind }) => isTerm && kind === "function");
  const { program, terms } = materialShader(side.shaders, { ...side.material, edits });
  const own = editsLike(edit, side);
  if (!isTerm) {
    const fn = functionsOf(program).find((fn) => nameOf(fn) === edit.target);
    const last = own.findLast((one) => one.kind === "function");
    return fn && { ...functionPassage(program, fn), ...last && { text: last.text.trim() } };
  }
  const term = terms.find(({ address }) => address === edit.target);
  if (!term) return undefined;
  const { owner, statement: { name, init } } = term;
  const value = own.filter((one) => one.kind === "term").reduce((old, { expression, promoted }) => {
    const substitutes = new Map([
      [name.decl.ident.originalName, /^[\w.]+$/.test(old) ? old : `(${old})`],
      ...promoted.map((parameter) => [parameter, `parameters.${parameter}`] as const),
    ]);
    return parseExpression(edit.target, expression, substitutes).text.text;
  }, passageOf(program, owner, init!).text);
  const head = passageOf(program, owner, { start: owner.start, end: init!.start });
  const tail = passageOf(program, owner, { start: init!.end, end: owner.end });
  return { ...head, text: head.text + value + tail.text };
}
