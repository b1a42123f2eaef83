import { mat3 } from "gl-matrix";
import { routingOf } from "../assets/binding.ts";
import { axesRows, WORLD_AXES } from "../assets/cube.ts";
import { FORMATS } from "../assets/texels/formats.ts";
import { frozen, hashOf } from "../support/hash.ts";
import { memoByIdentity, RecentResults } from "../support/memo.ts";
import { programOf, type Shader } from "../wgsl/clone.ts";
import { instrument } from "../wgsl/instrument.ts";
import { membersRead, resourcesOf } from "../wgsl/link.ts";
import type { MappedText } from "../wgsl/mapped_text.ts";
import { generatedModule, type Modules, modulesOf, type ShaderFiles } from "../wgsl/modules.ts";
import { Program } from "../wgsl/program.ts";
import { replaceFunction, replaceTerm } from "../wgsl/rewrite.ts";
import { matchTerm, type Term, termsOf } from "../wgsl/terms.ts";
import { refuseFragmentOnly, refuseOtherSignature } from "../wgsl/validate.ts";
import { isTargetMap } from "./drawn_textures.ts";
import {
  type Material,
  parameterType,
  parameterValue,
  type ShaderEdit,
  textureTypeOf,
} from "./material.ts";
import { INPUTS, ownModules, refuseUndeclaredMembers } from "./own_module.ts";

const SURFACE = "package::surface::Surface";
const TARGETS = "package::targets::Targets";
/** The modules whose resources the renderer binds for a material. */
const BOUND_MODULES = [
  "inputs",
  "view",
  "geometry",
  "draw",
  "object",
  "mesh",
  "eye::axes",
  "light",
  "local_lights",
  "probe::irradiance",
  "targets",
]
  .map((name) => `package::${name}`);

/** The functions that a material can have, and the type that each returns. */
const ROLES = { targets: "Targets", shade: "vec3<f32>", coverage: "f32", displace: "vec3<f32>" };
type Role = keyof typeof ROLES;

/** What one of a material's functions depends on. */
export interface Dependence {
  /** A hash of its code, and of what it reads of its own material. */
  readonly key: string;
  /** The names of all the resources that it reads. */
  readonly reads: readonly string[];
}

/** A material's WGSL with its edits applied. Materials that differ only in values share one. */
export class MaterialShader {
  /** The material's own functions, in the order of `roles`. */
  readonly program: Program;
  /** The names of the resources that any of those reads. */
  readonly reads: readonly string[];
  readonly #passes = new Map<string, Program>();
  #plainModules?: Modules;
  #probeModules?: Modules;

  constructor(readonly shader: Shader, readonly roles: readonly Role[]) {
    this.program = programOf(shader);
    refuseFragmentOnly(this.program);
    this.program.entries.forEach((fn, i) =>
      refuseOtherSignature(this.program, fn, `(Surface) -> ${ROLES[roles[i]]}`)
    );
    this.reads = resourcesOf(this.program).map(({ name }) => name);
    this.#refuseEarlyTargetReads();
    for (const { name, declaration } of resourcesOf(this.program)) {
      if (BOUND_MODULES.includes(declaration.srcModule.modulePath)) continue;
      const problem =
        `Nothing binds ${name}. Make it a slot or a parameter, and import it from ${INPUTS}.`;
      throw this.program.errorAt(declaration, declaration.declElem!, problem);
    }
  }

  #refuseEarlyTargetReads(): void {
    if (!this.reads.some(isTargetMap)) return;
    this.roles.forEach((role, i) => {
      const { modules, entries } = this.shader;
      if (role === "shade") return;
      if (!resourcesOf(new Program(modules, [entries[i]])).some(({ name }) => isTargetMap(name))) {
        return;
      }
      throw new TypeError(
        `Cannot read the G-buffer in ${
          entries[i]
        }: it is not yet drawn when a ${role} function runs. Read it in shade.`,
      );
    });
  }

  get terms(): readonly Term[] {
    return termsOf(this.program);
  }

  /** A pass that calls this material. `entries` are named from `package::passes` down. */
  pass(...entries: string[]): Program {
    const key = entries.join();
    if (!this.#passes.has(key)) {
      const paths = entries.map((entry) => `package::passes::${entry}`);
      const modules = key.startsWith("probe::")
        ? this.#instrumented()
        : this.#plainModules ??= withEntryModule(this.shader, this.roles);
      this.#passes.set(key, new Program(modules, paths));
    }
    return this.#passes.get(key)!;
  }

  #instrumented(): Modules {
    if (!this.#probeModules) {
      const instrumented = instrument(this.shader);
      this.#probeModules = withEntryModule(instrumented, this.roles, instrumented.sites);
    }
    return this.#probeModules;
  }

  /** What a pass's entry depends on, so that visibility is redrawn only when that changes. */
  dependenceOf(entry: string, material: Material): Dependence {
    const program = this.pass(entry);
    const bindings = materialBindings(material);
    const values = resourcesOf(program).filter(({ name }) => name in bindings).map((resource) =>
      resource.type.kind === "struct"
        ? membersRead(program, resource).map((member) =>
          (bindings[resource.name] as Record<string, unknown>)[member]
        )
        : bindings[resource.name]
    );
    const reads = resourcesOf(program).map(({ name }) => name);
    return { key: hashOf([codeOf(program), values]), reads };
  }
}

/** The text of each declaration that a program reaches, but for those of its slots and parameters. */
export function codeOf(program: Program): string[] {
  return program.globals.filter(({ srcModule }) => srcModule.modulePath !== INPUTS)
    .map(({ srcModule, declElem }) => srcModule.src.slice(declElem!.start, declElem!.end));
}

const shaders = new RecentResults<MaterialShader>(48);

export function materialShader(files: ShaderFiles, material: Material): MaterialShader {
  return shaders.get(shaderKey(files, material), () => {
    const edited = afterLastEdit(files, material) ?? afterAllEdits(files, material);
    const shader = new MaterialShader(edited, rolesOf(material));
    if (material.source) refuseUndeclaredMembers(shader.program, material);
    return shader;
  });
}

function rolesOf(material: Material): Role[] {
  return (Object.keys(ROLES) as Role[]).filter((role) => material[role] !== undefined);
}

function mayBeAnisotropic({ slots }: Material): boolean {
  return Object.values(slots).some(({ sampler }) => sampler.anisotropy > 1);
}

function shaderKey(files: ShaderFiles, material: Material): string {
  return hashOf(files) + codeKey(material);
}

const codeKey = memoByIdentity((material: Material): string => {
  const { edits, source } = material;
  const entries = rolesOf(material).map((role) => [role, material[role]]);
  return hashOf([entries, inputDeclarations(material), mayBeAnisotropic(material), edits, source]);
});

function afterAllEdits(files: ShaderFiles, material: Material): Shader {
  const { edits, source } = material;
  const library = {
    ...modulesOf(files),
    [INPUTS]: generatedModule(inputDeclarations(material)),
    "package::filtering": generatedModule(
      `const MAY_BE_ANISOTROPIC = ${mayBeAnisotropic(material)};`,
    ),
  };
  const modules = source ? { ...library, ...ownModules(source, library) } : library;
  // Functions go first, so that replacing one never undoes an edit to a term below it.
  const ordered = edits.toSorted((a, b) => Number(a.kind === "term") - Number(b.kind === "term"));
  return ordered.reduce(applyEdit, {
    modules,
    entries: rolesOf(material).map((role) => material[role]!),
  });
}

/** The same, if the last edit is to a term and the shader from before it is still held. */
function afterLastEdit(files: ShaderFiles, material: Material): Shader | undefined {
  const last = material.edits.at(-1);
  if (last?.kind !== "term") return undefined;
  const parameters = Object.fromEntries(
    Object.entries(material.parameters).filter(([name]) => !last.promoted.includes(name)),
  );
  const edits = material.edits.slice(0, -1);
  const before = shaders.peek(shaderKey(files, { ...material, parameters, edits }))?.shader;
  if (!before || last.promoted.length === 0) return before && applyEdit(before, last);
  const modules = { ...before.modules, [INPUTS]: generatedModule(inputDeclarations(material)) };
  return applyEdit({ ...before, modules }, last);
}

/** The values for a material's part of `package::inputs`, by their names there. */
export function materialBindings({ slots, parameters }: Material): Record<string, unknown> {
  const values = Object.entries(parameters).map(([name, value]) => [name, parameterValue(value)]);
  return { ...slotBindings(slots), parameters: frozen(Object.fromEntries(values)) };
}

const slotBindings = memoByIdentity((slots: Material["slots"]): Record<string, unknown> => {
  const bindings: Record<string, unknown> = {};
  const mappings: Record<string, unknown> = {};
  for (const [name, binding] of Object.entries(slots)) {
    const { texture, sampler, uvSet, transform, channels, flipGreen } = binding;
    bindings[`${name}Map`] = texture;
    bindings[`${name}Sampler`] = sampler;
    mappings[name] = {
      transform,
      uvSet,
      bias: sampler.bias,
      isAnisotropic: Number(sampler.anisotropy > 1),
      isSigned: Number(FORMATS[texture.format].numeric === "snorm"),
      greenSign: flipGreen ? -1 : 1,
      ...routingOf(channels),
      axes: mat3.transpose([], axesRows(texture.axes ?? WORLD_AXES).flat()),
    };
  }
  return { ...bindings, mappings: frozen(mappings) };
});

function inputDeclarations({ slots, parameters }: Material): string {
  const uniform = (name: string, type: string, members: string[]): string[] =>
    members.length === 0
      ? []
      : [`struct ${type} { ${members.join(", ")} }`, `var<uniform> ${name}: ${type};`];
  const slotNames = Object.keys(slots);
  return [
    ...uniform(
      "parameters",
      "Parameters",
      Object.entries(parameters).map(([name, value]) => `${name}: ${parameterType(value)}`),
    ),
    ...uniform("mappings", "Mappings", slotNames.map((name) => `${name}: package::maps::Mapping`)),
    ...slotNames.map((name) =>
      `var ${name}Map: ${textureTypeOf(slots[name].texture)};\nvar ${name}Sampler: sampler;`
    ),
  ].join("\n");
}

function applyEdit(shader: Shader, edit: ShaderEdit): Shader {
  if (edit.kind === "function") return replaceFunction(shader, edit.text, edit.homes);
  const term = matchTerm(termsOf(programOf(shader)), edit.target);
  if (!term) {
    throw new RangeError(
      `Cannot replace the function or its file: that would remove ${edit.target}, which another change edits.`,
    );
  }
  const aliases = new Map([
    ["parameters", `${INPUTS}::parameters`],
    ...edit.promoted.map((name) => [name, `${INPUTS}::parameters.${name}`] as const),
  ]);
  return replaceTerm(shader, term, edit.expression, aliases);
}

/** Adds `package::material`, through which every pass calls a material. */
function withEntryModule(
  { modules, entries }: Shader,
  roles: readonly Role[],
  sites: readonly string[] = [],
): Record<string, MappedText> {
  const { shade, coverage = "1.0", displace, targets = `${TARGETS}()` }: Partial<
    Record<Role, string>
  > = Object.fromEntries(
    roles.map((role, i) => [role, `${entries[i]}(${sites[i] ? `${sites[i]}, ` : ""}surface)`]),
  );
  // A probe reads the terms of a displacement at a vertex, since that is where they are computed.
  const atCorner = displace ? "_ = package::passes::displace::displaceNearest(face, pixel);" : "";
  return {
    ...modules,
    "package::material": generatedModule(
      `fn shade(surface: ${SURFACE}) -> vec3f { return ${shade}; }`,
      `fn coverage(surface: ${SURFACE}) -> f32 { return ${coverage}; }`,
      `fn displace(surface: ${SURFACE}) -> vec3f { return ${displace ?? "surface.position"}; }`,
      `fn targets(surface: ${SURFACE}) -> ${TARGETS} { return ${targets}; }`,
      `fn displaceCorner(face: u32, pixel: vec2f) { ${atCorner} }`,
    ),
  };
}
