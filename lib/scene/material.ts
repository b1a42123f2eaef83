import { z } from "zod";
import { IDENTITY_UV_TRANSFORM, type TextureBinding } from "../assets/model.ts";
import { type Sampler, SAMPLER_DEFAULTS, SAMPLER_SCHEMA } from "../assets/sampler.ts";
import { checkTexture, type Texture, TEXTURE_SCHEMA } from "../assets/texture.ts";
import { textureOf } from "../assets/texture_tools.ts";
import { isIdentifier } from "../wgsl/modules.ts";

/** A number, a vector of 2 to 4, or a column-major 3×3 or 4×4 matrix. */
export type Parameter = number | readonly number[];

const PARAMETER_TYPES: Readonly<Record<number, string>> = {
  2: "vec2f",
  3: "vec3f",
  4: "vec4f",
  9: "mat3x3f",
  16: "mat4x4f",
};

/** The WGSL type that holds a parameter, if any does. */
export function parameterType(value: Parameter): string | undefined {
  return typeof value === "number" ? "f32" : PARAMETER_TYPES[value.length];
}

export const PARAMETER_SCHEMA = z.union([z.number(), z.array(z.number())])
  .refine(parameterType, "a parameter is a number, or a list of 2, 3, 4, 9 or 16");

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

export const STATE_SCHEMA = z.strictObject({
  /** `mask` tests coverage against `cutoff`. `blend` uses it as opacity, and tests it for shadows. */
  alpha: z.enum(["opaque", "mask", "blend"]),
  cutoff: z.number(),
  doubleSided: z.boolean(),
  castsShadow: z.boolean(),
  visible: z.boolean(),
}).readonly();

/** How a part is rasterised. */
export type RenderState = z.infer<typeof STATE_SCHEMA>;

export const STATE_DEFAULTS: RenderState = {
  alpha: "opaque",
  cutoff: 0.5,
  doubleSided: false,
  castsShadow: true,
  visible: true,
};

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

/**
 * All that shades a part. Its WGSL imports from `package::inputs`: `parameters`, `mappings`, and for
 * a slot named `base`, `baseMap` and `baseSampler`.
 */
export interface Material {
  /** The qualified name of a `fn (Surface) -> vec3f` that gives scene-linear colour. */
  readonly shade: string;
  /** The qualified name of a `fn (Surface) -> f32` that gives opacity. Without one it is 1. */
  readonly coverage?: string;
  readonly slots: Readonly<Record<string, TextureBinding>>;
  readonly parameters: Readonly<Record<string, Parameter>>;
  readonly state: RenderState;
  readonly edits: readonly ShaderEdit[];
}

const WHOLE_TEXTURE = TEXTURE_SCHEMA.transform((texture) =>
  checkTexture(texture, "bind a texture")
);

export const MATERIAL_SCHEMA: z.ZodType<Material> = z.strictObject({
  shade: z.string(),
  coverage: z.string().optional(),
  slots: byIdentifier(
    z.strictObject({
      texture: WHOLE_TEXTURE,
      sampler: SAMPLER_SCHEMA,
      uvSet: z.literal([0, 1]),
      transform: z.array(z.number()).length(6),
    }),
  )
    .refine(
      (slots) => !("shadow" in slots),
      "a slot named shadow would hide the light's shadowMap",
    ),
  parameters: byIdentifier(PARAMETER_SCHEMA),
  state: STATE_SCHEMA,
  edits: z.array(z.custom<ShaderEdit>()),
});

/** A texture on UV set 0. */
export function bindTexture(texture: Texture, sampler: Partial<Sampler> = {}): TextureBinding {
  return {
    texture,
    sampler: { ...SAMPLER_DEFAULTS, ...sampler },
    uvSet: 0,
    transform: IDENTITY_UV_TRANSFORM,
  };
}

/** A 1×1 linear texture of four bytes. */
export function constantTexture(rgba: readonly number[]): Texture {
  return textureOf({ width: 1, height: 1, data: new Uint8Array(rgba) }, { colorSpace: "linear" });
}
