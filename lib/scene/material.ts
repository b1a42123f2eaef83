import { z } from "zod";
import { MAPPING_SCHEMA, type TextureBinding } from "../assets/binding.ts";
import { SAMPLER_SCHEMA } from "../assets/sampler.ts";
import { checkTexture, describeTexture, type Texture, TEXTURE_SCHEMA } from "../assets/texture.ts";
import { isIdentifier, type ShaderFiles } from "../wgsl/modules.ts";
import { DRAWN_SLOTS } from "./drawn_textures.ts";
import { type RenderState, STATE_SCHEMA } from "./render_state.ts";

/** A number, a vector of 2 to 4, a list of 5 to 8, or a column-major 3×3 or 4×4 matrix. */
export type Parameter = number | readonly number[];

const PARAMETER_TYPES: Readonly<Record<number, string>> = {
  2: "vec2f",
  3: "vec3f",
  4: "vec4f",
  5: "mat2x4f",
  6: "mat2x4f",
  7: "mat2x4f",
  8: "mat2x4f",
  9: "mat3x3f",
  16: "mat4x4f",
};

/** The WGSL type that holds a parameter, if any does. */
export function parameterType(value: Parameter): string | undefined {
  return typeof value === "number" ? "f32" : PARAMETER_TYPES[value.length];
}

/** A parameter as its type holds it: zeros fill out a list of 5 to 7. */
export function parameterValue(value: Parameter): Parameter {
  if (typeof value === "number" || parameterType(value) !== "mat2x4f") return value;
  return Array.from({ length: 8 }, (_, i) => value[i] ?? 0);
}

export const PARAMETER_SCHEMA = z.union([z.number(), z.array(z.number())])
  .refine(parameterType, "a parameter is a number, or a list of 2 to 9, or of 16");

/** An object whose keys become names in WGSL. */
export function byIdentifier<T>(value: z.ZodType<T>): z.ZodType<Record<string, T>> {
  return z.record(z.string(), value).superRefine((entries, context) => {
    for (const name of Object.keys(entries).filter((name) => !isIdentifier(name))) {
      context.addIssue(`"${name}" is not a name that WGSL allows`);
    }
  });
}

/** The WGSL type that holds a texture. */
export function textureTypeOf({ kind }: Texture): string {
  return `texture_${kind.replace("-", "_")}<f32>`;
}

/** A rewrite of a material's shader. */
export type ShaderEdit =
  | {
    readonly kind: "term";
    readonly target: string;
    readonly expression: string;
    readonly promoted: readonly string[];
  }
  | {
    readonly kind: "function";
    readonly target: string;
    readonly text: string;
    readonly homes: readonly string[];
  };

/** A user's WGSL. */
export interface ShaderSource {
  /** What errors call it. */
  readonly name: string;
  readonly text: string;
  /** The files that it imports from its folder, by their paths there. */
  readonly imports?: ShaderFiles;
}

/**
 * All that shades a part. Its WGSL imports from `package::inputs`: `parameters`, `mappings`, and for
 * a slot named `base`, `baseMap` and `baseSampler`.
 */
export interface Material {
  /** The qualified name of a `fn (Surface) -> vec3f` that gives scene-linear colour. */
  readonly shade: string;
  /** The qualified name of a `fn (Surface) -> f32` that gives opacity. Without one it is 1. */
  readonly coverage?: string;
  /** The qualified name of a `fn (Surface) -> vec3f` that gives each vertex a new world position. */
  readonly displace?: string;
  /** The qualified name of a `fn (Surface) -> Targets` that fills the G-buffer, for `shade` to read. */
  readonly targets?: string;
  /** The node whose frame is the shaders' `object`. By default, the one that most moves the part. */
  readonly bone?: string;
  readonly slots: Readonly<Record<string, TextureBinding>>;
  readonly parameters: Readonly<Record<string, Parameter>>;
  readonly state: RenderState;
  readonly edits: readonly ShaderEdit[];
  /** A user's WGSL, which holds its functions. */
  readonly source?: ShaderSource;
  /** What it takes from a part that it is put on, by name. */
  readonly keeps?: Readonly<Record<"slots" | "parameters" | "state", readonly string[]>>;
}

/** Some of a material's values. */
export interface Overlay extends Partial<Pick<Material, "bone" | "slots" | "parameters">> {
  readonly state?: Partial<RenderState>;
}

/** A material with other values, which it then no longer takes from a part. */
export function overlaid(material: Material, overlay: Overlay): Material {
  const { bone, slots, parameters, state } = overlay;
  const kept = (kind: keyof NonNullable<Material["keeps"]>): string[] =>
    material.keeps![kind].filter((name) => !Object.hasOwn(overlay[kind] ?? {}, name));
  return {
    ...material,
    ...material.keeps &&
      { keeps: { slots: kept("slots"), parameters: kept("parameters"), state: kept("state") } },
    bone: bone ?? material.bone,
    slots: { ...material.slots, ...slots },
    parameters: { ...material.parameters, ...parameters },
    state: { ...material.state, ...state },
  };
}

const WHOLE_TEXTURE = TEXTURE_SCHEMA.transform((texture) =>
  checkTexture(texture, "bind a texture")
);

const SOURCE_SCHEMA = z.strictObject({
  name: z.string(),
  text: z.string(),
  imports: z.record(z.string(), z.string()).optional(),
});

export const MATERIAL_SCHEMA: z.ZodType<Material> = z.strictObject({
  shade: z.string(),
  coverage: z.string().optional(),
  displace: z.string().optional(),
  targets: z.string().optional(),
  bone: z.string().optional(),
  slots: byIdentifier(
    MAPPING_SCHEMA.unwrap().extend({
      texture: WHOLE_TEXTURE,
      sampler: SAMPLER_SCHEMA,
      isModelPacked: z.boolean().optional(),
    }),
  )
    .refine(
      (slots) => !DRAWN_SLOTS.some((name) => name in slots),
      `a slot named ${DRAWN_SLOTS.join(", ")} would hide the map that the frame draws`,
    ),
  parameters: byIdentifier(PARAMETER_SCHEMA),
  state: STATE_SCHEMA,
  edits: z.array(z.custom<ShaderEdit>()),
  // Checked but not copied, since it is by its identity that a source finds its file again.
  source: z.custom<ShaderSource>(
    (given) => SOURCE_SCHEMA.safeParse(given).success,
    "a source is a name and a text",
  ).optional(),
  keeps: z.record(z.enum(["slots", "parameters", "state"]), z.array(z.string())).optional(),
});

/** A value for one of a material's parameters, if it has that one's type. */
export function checkParameter(material: Material, name: string, value: Parameter): Parameter {
  const [expected, given] = [material.parameters[name], value].map((one) =>
    parameterType(one) === "mat2x4f" ? `list of ${(one as number[]).length}` : parameterType(one)
  );
  if (expected === given) return value;
  throw new TypeError(`Cannot set ${name} to a ${given}: it is a ${expected}.`);
}

/** A texture for one of a material's slots, if it is of that slot's kind. */
export function checkSlotTexture(material: Material, slot: string, texture: Texture): Texture {
  const { kind } = material.slots[slot].texture;
  if (texture.kind === kind) return texture;
  const mend = kind === "cube"
    ? "Make one with cubeFromPanorama or stackTextures"
    : "Take layers with sliceTexture, or join them with stackTextures";
  throw new TypeError(
    `Cannot bind ${describeTexture(texture)} to ${slot}, which takes a ${kind} texture. ${mend}.`,
  );
}
