// A user's WGSL as a module: its entry points, and the imports that it need not spell.

import * as wesl from "wesl/core";
import { suggestion } from "../support/names.ts";
import { MappedText } from "../wgsl/mapped_text.ts";
import { type Modules, modulesOf } from "../wgsl/modules.ts";
import { calleeIdent, findAll, nameOf, parseModule, type Program } from "../wgsl/program.ts";
import { ShaderError } from "../wgsl/shader_error.ts";
import type { Material, ShaderSource } from "./material.ts";

export const INPUTS = "package::inputs";
export const OWN_MODULE = "package::own_material";

/** The modules whose names are in reach. */
const SHARED = [
  "inputs",
  "surface",
  "painted",
  "light",
  "local_lights",
  "maps",
  "color",
  "vectors",
  "view",
  "object",
  "coverage",
  "targets",
].map((name) => `package::${name}`);

function declaredIn(tree: wesl.WeslAST): string[] {
  return wesl.findAllRootDecls(tree.rootScope).map(({ originalName }) => originalName);
}

function namesIn({ finalSegment: last }: wesl.ImportStatement): string[] {
  return last.kind === "import-item" ? [last.as ?? last.name] : last.subtrees.flatMap(namesIn);
}

/** Its functions by their roles. With none named `shade`, that is the only one that nothing calls. */
export function entriesIn(
  source: ShaderSource,
): Pick<Material, "shade" | "coverage" | "displace" | "targets"> {
  const { moduleElem } = parseModule(OWN_MODULE, MappedText.of(source));
  const functions = findAll(moduleElem, "fn").map(nameOf);
  const roles = ["coverage", "displace", "targets"].filter((role) => functions.includes(role));
  const called = findAll(moduleElem, "call-expression").map((call) =>
    calleeIdent(call).originalName
  );
  const free = functions.filter((name) => !roles.includes(name) && !called.includes(name));
  const candidates = functions.includes("shade") ? ["shade"] : free;
  if (candidates.length !== 1) {
    const cause = free.length > 0 ? `it could be ${free.join(" or ")}` : "there is none";
    throw new ShaderError(
      `Cannot find the function that shades in ${source.name}: ${cause}. ` +
        "Write it as fn shade(surface: Surface) -> vec3f.",
    );
  }
  return {
    shade: `${OWN_MODULE}::${candidates[0]}`,
    ...Object.fromEntries(roles.map((role) => [role, `${OWN_MODULE}::${role}`])),
  };
}

/** The modules of a source and of the files that it imports. */
export function ownModules({ name, text, imports = {} }: ShaderSource, library: Modules): Modules {
  const written = { ...modulesOf(imports), [OWN_MODULE]: MappedText.of({ name, text }) };
  return Object.fromEntries(
    Object.entries(written).map(([path, module]) => [path, withSharedNames(path, module, library)]),
  );
}

/** The text, after an import for each shared name that it neither declares nor imports. Edits may use any. */
function withSharedNames(own: string, written: MappedText, library: Modules): MappedText {
  const tree = parseModule(own, written);
  const imported = wesl.declsOfKind(tree.moduleElem, "import").flatMap(({ imports }) =>
    namesIn(imports)
  );
  const taken = [...declaredIn(tree), ...imported];
  const shared = SHARED.flatMap((path) =>
    declaredIn(parseModule(path, library[path])).map((name) => ({ path, name }))
  ).filter(({ name }) => !taken.includes(name));
  refuseUnknownNames(written, tree, [...shared.map(({ name }) => name), ...taken]);
  return MappedText.join([
    ...shared.map(({ path, name }) => `import ${path}::${name};\n`),
    written,
  ]);
}

/** The linker would find these too, but could not offer a name that the text never uses. */
function refuseUnknownNames(written: MappedText, tree: wesl.WeslAST, inReach: string[]): void {
  const locals = findAll(tree.moduleElem, "decl").map(({ ident }) => ident.originalName);
  const known = [...inReach, ...locals, ...wesl.stdFns, ...wesl.stdTypes];
  const called = findAll(tree.moduleElem, "call-expression").map(calleeIdent);
  for (const { ident, start, end } of findAll(tree.moduleElem, "ref")) {
    const name = ident.originalName;
    const slot = name.match(/^(\w+)(?:Map|Sampler)$/)?.[1];
    if (name.includes("::") || known.includes(name) || !(slot || called.includes(ident))) continue;
    const hint = called.includes(ident)
      ? suggestion(name, known)
      : `Give "${slot}" among the material's slots.`;
    throw new ShaderError(`Nothing is named "${name}" here. ${hint}`, written.locate(start, end));
  }
}

/** The GPU's compiler would find these too, but only at the first frame, and could not say how to mend them. */
export function refuseUndeclaredMembers(program: Program, material: Material): void {
  const options = { parameters: "parameters", mappings: "slots" } as const;
  for (const owner of program.globals) {
    for (const { base, access } of findAll(owner.declElem!, "component-member-expression")) {
      const uniform = base.kind === "ref" ? program.declarationOf(base.ident) : undefined;
      if (uniform?.srcModule.modulePath !== INPUTS) continue;
      const option = options[uniform.originalName as keyof typeof options];
      if (!option || Object.hasOwn(material[option], access.name)) continue;
      const hint = suggestion(access.name, Object.keys(material[option]));
      const problem = `The material's ${option} have no "${access.name}". Give it among them.`;
      throw program.errorAt(owner, access, `${problem} ${hint}`);
    }
  }
}
