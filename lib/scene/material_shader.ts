import { mat3 } from "gl-matrix";
import { axesRows, WORLD_AXES } from "../assets/cube.ts";
import { FORMATS } from "../assets/texels/formats.ts";
import { frozen, hashOf } from "../support/hash.ts";
import { RecentResults } from "../support/memo.ts";
import type { Shader } from "../wgsl/clone.ts";
import { instrument } from "../wgsl/instrument.ts";
import { membersRead, resourcesOf } from "../wgsl/link.ts";
import type { MappedText } from "../wgsl/mapped_text.ts";
import { generatedModule, type Modules, modulesOf, type ShaderFiles } from "../wgsl/modules.ts";
import { Program } from "../wgsl/program.ts";
import { replaceFunction, replaceTerm } from "../wgsl/rewrite.ts";
import { matchTerm, type Term, termsOf } from "../wgsl/terms.ts";
import { refuseImplicitDerivatives, refuseOtherSignature } from "../wgsl/validate.ts";
import { type Material, parameterType, type ShaderEdit, textureTypeOf } from "./material.ts";

const INPUTS = "package::inputs";
const SURFACE = "package::surface::Surface";
/** The modules whose resources the renderer binds for a material. */
const BOUND_MODULES = [INPUTS, "package::light", "package::view", "package::geometry"];
const SIGNATURES = ["(Surface) -> vec3<f32>", "(Surface) -> f32"];

/** A material's WGSL with its edits applied. Materials that differ only in values share one. */
export class MaterialShader {
  /** The material's own functions: `shade`, then `coverage` if it has one. */
  readonly program: Program;
  readonly #passes = new Map<string, Program>();
  #plainModules?: Modules;
  #probeModules?: Modules;

  constructor(readonly shader: Shader) {
    this.program = new Program(shader.modules, shader.entries);
    refuseImplicitDerivatives(this.program);
    this.program.entries.forEach((fn, i) => refuseOtherSignature(this.program, fn, SIGNATURES[i]));
    for (const { name, declaration } of resourcesOf(this.program)) {
      if (BOUND_MODULES.includes(declaration.srcModule.modulePath)) continue;
      const problem =
        `Nothing binds ${name}. Make it a slot or a parameter, and import it from ${INPUTS}.`;
      throw this.program.errorAt(declaration, declaration.declElem!, problem);
    }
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
        : this.#plainModules ??= withEntryModule(this.shader);
      this.#passes.set(key, new Program(modules, paths));
    }
    return this.#passes.get(key)!;
  }

  #instrumented(): Modules {
    if (!this.#probeModules) {
      const instrumented = instrument(this.shader);
      this.#probeModules = withEntryModule(instrumented, instrumented.sites);
    }
    return this.#probeModules;
  }

  /** What decides a material's coverage, and so its visibility: that code, and what it reads. */
  coverageInputs(material: Material): { key: string; readsLight: boolean } {
    const program = this.pass("raster::passesAlphaTest");
    const bindings = materialBindings(material);
    const code = program.globals.filter(({ srcModule }) => srcModule.modulePath !== INPUTS)
      .map(({ srcModule, declElem }) => srcModule.src.slice(declElem!.start, declElem!.end));
    const values = resourcesOf(program).filter(({ name }) => name in bindings).map((resource) =>
      resource.type.kind === "struct"
        ? membersRead(program, resource).map((member) =>
          (bindings[resource.name] as Record<string, unknown>)[member]
        )
        : bindings[resource.name]
    );
    return {
      key: hashOf([material.state.cutoff, code, values]),
      readsLight: resourcesOf(program).some(({ name }) => name === "light"),
    };
  }
}

const shaders = new RecentResults<MaterialShader>(256);

export function materialShader(files: ShaderFiles, material: Material): MaterialShader {
  const { shade, coverage, edits } = material;
  const inputs = inputDeclarations(material);
  const isAnisotropic = Object.values(material.slots).some(({ sampler }) => sampler.anisotropy > 1);
  return shaders.get(hashOf([files, shade, coverage, inputs, isAnisotropic, edits]), () => {
    const modules = {
      ...modulesOf(files),
      [INPUTS]: generatedModule(inputs),
      "package::filtering": generatedModule(`const MAY_BE_ANISOTROPIC = ${isAnisotropic};`),
    };
    // Functions go first, so that replacing one never undoes an edit to a term below it.
    const ordered = edits.toSorted((a, b) => Number(a.kind === "term") - Number(b.kind === "term"));
    return new MaterialShader(
      ordered.reduce(applyEdit, { modules, entries: coverage ? [shade, coverage] : [shade] }),
    );
  });
}

/** The values for a material's part of `package::inputs`, by their names there. */
export function materialBindings({ slots, parameters }: Material): Record<string, unknown> {
  const bindings: Record<string, unknown> = { parameters };
  const mappings: Record<string, unknown> = {};
  for (const [name, { texture, sampler, uvSet, transform }] of Object.entries(slots)) {
    bindings[`${name}Map`] = texture;
    bindings[`${name}Sampler`] = sampler;
    mappings[name] = {
      transform,
      uvSet,
      bias: sampler.bias,
      isAnisotropic: Number(sampler.anisotropy > 1),
      isSigned: Number(FORMATS[texture.format].numeric === "snorm"),
      axes: mat3.transpose([], axesRows(texture.axes ?? WORLD_AXES).flat()),
    };
  }
  return { ...bindings, mappings: frozen(mappings) };
}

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
  const term = matchTerm(termsOf(new Program(shader.modules, shader.entries)), edit.target);
  if (!term) {
    throw new RangeError(
      `Cannot replace the function: it would remove ${edit.target}, which another change edits.`,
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
  sites: readonly string[] = [],
): Record<string, MappedText> {
  const [shade, coverage = "1.0"] = entries.map((entry, i) =>
    `${entry}(${sites[i] ? `${sites[i]}, ` : ""}surface)`
  );
  return {
    ...modules,
    "package::material": generatedModule(
      `fn shade(surface: ${SURFACE}) -> vec3f { return ${shade}; }`,
      `fn coverage(surface: ${SURFACE}) -> f32 { return ${coverage}; }`,
    ),
  };
}
