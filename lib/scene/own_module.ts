// A user's WGSL as a module: its entry points, and the imports that it need not spell.

import * as wesl from "wesl/core";
import { suggestion } from "../support/names.ts";
import { MappedText } from "../wgsl/mapped_text.ts";
import type { Modules } from "../wgsl/modules.ts";
import { calleeIdent, findAll, nameOf, parseModule } from "../wgsl/program.ts";
import { ShaderError } from "../wgsl/shader_error.ts";
import type { Material } from "./material.ts";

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

type Source = NonNullable<Material["source"]>;

function declaredIn(tree: wesl.WeslAST): string[] {
  return wesl.findAllRootDecls(tree.rootScope).map(({ originalName }) => originalName);
}

function namesIn({ finalSegment: last }: wesl.ImportStatement): string[] {
  return last.kind === "import-item" ? [last.as ?? last.name] : last.subtrees.flatMap(namesIn);
}

/** Its functions by their roles. With none named `shade`, that is the only one that nothing calls. */
export function entriesIn(
  source: Source,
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

/** The text, after an import for each shared name that it uses and neither declares nor imports. */
export function ownModule(material: Material, library: Modules): MappedText {
  const written = MappedText.of(material.source!);
  const tree = parseModule(OWN_MODULE, written);
  refuseUndeclaredMembers(material, written, tree);
  const imported = wesl.declsOfKind(tree.moduleElem, "import").flatMap(({ imports }) =>
    namesIn(imports)
  );
  const wanted = new Set(findAll(tree.moduleElem, "ref").map(({ ident }) => ident.originalName))
    .difference(new Set([...declaredIn(tree), ...imported]));
  const homes = new Map(
    SHARED.flatMap((path) =>
      declaredIn(parseModule(path, library[path])).map((name) => [name, path])
    ),
  );
  refuseUnknownCalls(written, tree, [...homes.keys(), ...declaredIn(tree), ...imported]);
  const imports = [...wanted].filter((name) => homes.has(name))
    .map((name) => `import ${homes.get(name)}::${name};\n`);
  return MappedText.join([...imports, written]);
}

/** The GPU's compiler would find these too, but only at the first frame, and could not say how to mend them. */
function refuseUndeclaredMembers(
  material: Material,
  written: MappedText,
  tree: wesl.WeslAST,
): void {
  const locals = findAll(tree.moduleElem, "decl").map(({ ident }) => ident.originalName);
  const uniforms = [["parameters", "parameters"], ["mappings", "slots"]] as const;
  for (const [uniform, option] of uniforms.filter(([name]) => !locals.includes(name))) {
    for (const { base, access } of findAll(tree.moduleElem, "component-member-expression")) {
      if (base.kind !== "ref" || base.ident.originalName !== uniform) continue;
      if (Object.hasOwn(material[option], access.name)) continue;
      throw new ShaderError(
        `The material's ${option} have no "${access.name}". Give it among them. ${
          suggestion(access.name, Object.keys(material[option]))
        }`,
        written.locate(access.start, access.end),
      );
    }
  }
}

/** The linker would find these too, but could not offer a name that was never imported. */
function refuseUnknownCalls(written: MappedText, tree: wesl.WeslAST, inReach: string[]): void {
  const known = [...inReach, ...wesl.stdFns, ...wesl.stdTypes];
  for (const call of findAll(tree.moduleElem, "call-expression")) {
    const name = calleeIdent(call).originalName;
    if (name.includes("::") || known.includes(name)) continue;
    throw new ShaderError(
      `Nothing is named "${name}" here. ${suggestion(name, known)}`,
      written.locate(call.function.start, call.function.end),
    );
  }
}
