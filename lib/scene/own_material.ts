// A material from a user's WGSL.

import { z } from "zod";
import { bindTexture, type TextureBinding } from "../assets/binding.ts";
import { type Texture, TEXTURE_SCHEMA } from "../assets/texture.ts";
import { checked } from "../support/checked.ts";
import { frozen, hashOf } from "../support/hash.ts";
import { membersRead, resourcesOf } from "../wgsl/link.ts";
import { readShaderLibrary } from "../wgsl/modules.ts";
import { BASE_COVERAGE, BASE_PARAMETERS, FLAT_NORMALS, WHITE_COLOR } from "./families/defaults.ts";
import {
  byIdentifier,
  type Material,
  MATERIAL_SCHEMA,
  overlaid,
  type Parameter,
  PARAMETER_SCHEMA,
  type ShaderSource,
} from "./material.ts";
import { materialShader } from "./material_shader.ts";
import { entriesIn } from "./own_module.ts";
import { type RenderState, STATE_DEFAULTS, STATE_SCHEMA } from "./render_state.ts";
import { filesOf, readSource, rereadSource } from "./shader_source.ts";

/** What `lab.material` cannot read from the WGSL: its defaults, maps and state. */
export interface MaterialOptions {
  /** What the WGSL reads as `parameters.NAME`, with starting values. */
  readonly parameters?: Readonly<Record<string, Parameter>>;
  /** What it reads as `NAMEMap`, `NAMESampler` and `mappings.NAME`. */
  readonly slots?: Readonly<Record<string, Texture | TextureBinding>>;
  readonly state?: Partial<RenderState>;
  readonly bone?: string;
  /** False takes nothing from the parts that it is put on. */
  readonly keep?: boolean;
}

const OPTIONS_SCHEMA = z.strictObject({
  parameters: byIdentifier(PARAMETER_SCHEMA).default({}),
  slots: byIdentifier(z.union([
    TEXTURE_SCHEMA.transform((texture) => bindTexture(texture)),
    z.custom<TextureBinding>((value) => (value as TextureBinding)?.texture !== undefined),
  ], "give a texture, or bindTexture(texture, sampler, mapping). Is an await missing?")).default(
    {},
  ),
  state: STATE_SCHEMA.unwrap().partial().default({}),
  bone: z.string().optional(),
  keep: z.boolean().default(true),
});

/** What every such material has without saying so. */
export const OWN_DEFAULTS: Omit<Material, "shade"> = frozen({
  coverage: BASE_COVERAGE,
  slots: { base: WHITE_COLOR, normal: FLAT_NORMALS },
  parameters: { ...BASE_PARAMETERS, normalScale: 1 },
  state: STATE_DEFAULTS,
  edits: [],
});

/** It takes all of those from a part, unless it is given them. */
export const OWN_KEEPS: Material["keeps"] = frozen({
  slots: Object.keys(OWN_DEFAULTS.slots),
  parameters: Object.keys(OWN_DEFAULTS.parameters),
  state: Object.keys(OWN_DEFAULTS.state),
});

/** A material from WGSL text, or from the path of a `.wgsl` file. */
export function readOwnMaterial(given: string, options?: MaterialOptions): Material {
  checked(z.string(), given, "make a material: give WGSL, or the path of a .wgsl file");
  const isPath = /^.+\.w[ge]sl$|^[^{\n]+$/i.test(given);
  const source = isPath ? readSource(given) : { name: "your material", text: given };
  return ownMaterial(source, options);
}

/** A material with its file as it is now. It is the same object if that was not edited, or is gone. */
export function withCurrentSource(material: Material, reread = rereadSource): Material {
  const source = material.source && reread(material.source);
  if (!source || hashOf(source) === hashOf(material.source)) return material;
  const [before, after] = [material.source!, source].map(entriesIn);
  // Only the roles whose functions the edit added, renamed or removed.
  const roles = (Object.keys({ ...before, ...after }) as (keyof typeof after)[])
    .filter((role) => before[role] !== after[role])
    .map((role) => [role, { ...OWN_DEFAULTS, ...after }[role]]);
  return frozen({ ...material, ...Object.fromEntries(roles), source });
}

/** It is built once here, so that a fault in the text is reported where it is given. */
export function ownMaterial(
  source: ShaderSource,
  options: MaterialOptions = {},
): Material {
  const { keep, ...given } = checked(OPTIONS_SCHEMA, options, "make a material");
  const bare = { ...OWN_DEFAULTS, ...entriesIn(source), source, ...keep && { keeps: OWN_KEEPS } };
  const material = frozen(checked(MATERIAL_SCHEMA, overlaid(bare, given), "make a material"));
  materialShader(readShaderLibrary(), material);
  return material;
}

/** The parameters and slots that it was given and has no use for, in its own text or in what that imports. */
export function unreadInputs(material: Material): Record<"parameters" | "slots", string[]> {
  const { program } = materialShader(readShaderLibrary(), material);
  const linked = resourcesOf(program).flatMap((resource) => [
    resource.name,
    ...membersRead(program, resource).map((member) => `${resource.name}.${member}`),
  ]);
  // A line that is commented out for a while still counts.
  const written = Object.values(filesOf(material.source!)).join("\n").match(
    /(?:parameters\.|mappings\.)?\p{XID_Continue}+/gu,
  );
  const read = new Set([...linked, ...written!]);
  const unread = (kind: "parameters" | "slots", spellings: (name: string) => string[]): string[] =>
    Object.keys(material[kind]).filter((name) =>
      !Object.hasOwn(OWN_DEFAULTS[kind], name) && !spellings(name).some((one) => read.has(one))
    );
  return {
    parameters: unread("parameters", (name) => [`parameters.${name}`]),
    slots: unread("slots", (name) => [`${name}Map`, `${name}Sampler`, `mappings.${name}`]),
  };
}
