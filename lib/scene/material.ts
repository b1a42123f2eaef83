import { IDENTITY_UV_TRANSFORM, type TextureBinding } from "../assets/model.ts";
import { type Sampler, SAMPLER_DEFAULTS, type Texture, textureOf } from "../assets/texture.ts";
import { z } from "zod";

/** A number, a vector of 2 to 4, or a column-major 3×3 or 4×4 matrix. */
export type Parameter = number | readonly number[];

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
    readonly term: string;
    readonly expression: string;
    readonly promoted: readonly string[];
  }
  | { readonly kind: "function"; readonly text: string };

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
