import * as wesl from "wesl/core";
import { sha256 } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import { MappedText, type Splice } from "./mapped_text.ts";
import { findAll, type Program } from "./program.ts";
import { explicitZeroSplices, signedRemainderSplices } from "./portability.ts";

/** A buffer, texture or sampler that a program needs. It is supplied by name. */
export interface Resource {
  readonly name: string;
  readonly type: wesl.Type;
  readonly space: "uniform" | "storage" | "handle";
  readonly declaration: wesl.DeclIdent;
}

/** Values for a program's resources, by their names in the WGSL. */
export type Bindings = Readonly<Record<string, unknown>>;

/** A program as one WGSL text. */
export interface Linked {
  readonly source: MappedText;
  readonly hash: string;
  readonly entryPoints: readonly string[];
  /** Its resources by bind group. A resource's place in its group is its binding. */
  readonly groups: readonly (readonly Resource[])[];
}

/** The resources that a program reaches. */
export const resourcesOf: (program: Program) => readonly Resource[] = memoByIdentity((program) =>
  program.globals.flatMap((declaration) => {
    if (declaration.declElem?.kind !== "gvar") return [];
    const space = declaration.declElem.template?.[0].name ?? "handle";
    if (space !== "uniform" && space !== "storage" && space !== "handle") return [];
    const type = wesl.typeOfDecl(declaration, program);
    return { name: declaration.originalName, type, space, declaration };
  })
);

/** What a material brings stays from frame to frame, so it is bound apart from what each frame makes. */
function outlastsFrame({ space, declaration }: Resource): boolean {
  return space === "uniform" || declaration.srcModule.modulePath === "package::inputs";
}

/** Joins the declarations that a program reaches, and numbers its bindings. */
export const link: (program: Program) => Linked = memoByIdentity((program) => {
  const groups = [...Map.groupBy(resourcesOf(program), outlastsFrame).values()];
  const places = new Map(
    groups.flatMap((members, group) =>
      members.map(({ declaration }, binding) =>
        [declaration, `@group(${group}) @binding(${binding}) `] as const
      )
    ),
  );
  // Every global is renamed, so that no local and no other module can capture it.
  const names = new Map(
    program.globals.map((global, i) => [global, `${global.originalName}_g${i}`]),
  );

  const helpers = new Set<string>();
  const parts = program.globals.flatMap((global) => {
    const elem = global.declElem!;
    const splices: Splice[] = [];
    for (const { ident, start, end } of [...findAll(elem, "decl"), ...findAll(elem, "ref")]) {
      const text = names.get(ident.kind === "decl" ? ident : program.declarationOf(ident)!);
      if (text) splices.push({ start, end, text });
    }
    if (elem.kind === "fn") {
      splices.push(
        ...explicitZeroSplices(program, elem, splices),
        ...signedRemainderSplices(program, elem, splices, helpers),
      );
    }
    const place = places.get(global);
    for (const { attribute, start, end } of place ? elem.attributes ?? [] : []) {
      if (attribute.kind === "@attribute") splices.push({ start, end, text: "" });
    }
    const text = program.sourceOf(global).slice(startOf(elem), elem.end, splices);
    return [place ?? "", text, "\n"];
  });

  const source = MappedText.join([...parts, ...helpers]);
  const entryPoints = program.entries.map((entry) => names.get(entry.name.ident)!);
  return { source, hash: sha256(source.text), entryPoints, groups };
});

function startOf(elem: wesl.DeclarationElem): number {
  return Math.min(elem.start, ...(elem.attributes ?? []).map(({ start }) => start));
}

/** The members of a struct-typed resource that a program can read. */
export function membersRead(program: Program, resource: Resource): string[] {
  if (resource.type.kind !== "struct") return [];
  const isResource = (elem: wesl.AbstractElem): boolean =>
    elem.kind === "ref" && program.declarationOf(elem.ident) === resource.declaration;
  const bodies = program.globals.map((global) => global.declElem!);
  const accesses = bodies.flatMap((body) => findAll(body, "component-member-expression"))
    .filter(({ base }) => isResource(base));
  const uses = bodies.flatMap((body) => findAll(body, "ref")).filter(isResource);
  const all = resource.type.members.map(({ name }) => name);
  if (uses.length > accesses.length) return all;
  return all.filter((name) => accesses.some(({ access }) => access.name === name));
}
