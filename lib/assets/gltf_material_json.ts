// A material as glTF and VRM 1.0 write it, with their defaults.

import { z } from "zod";

const numbers = (...defaults: number[]) =>
  z.array(z.number()).length(defaults.length).default(defaults);

const TEXTURE = z.object({
  index: z.int().min(0),
  texCoord: z.int().min(0).default(0),
  scale: z.number().default(1),
  strength: z.number().default(1),
  extensions: z.object({
    KHR_texture_transform: z.object({
      offset: numbers(0, 0),
      rotation: z.number().default(0),
      scale: numbers(1, 1),
      texCoord: z.int().min(0).optional(),
    }).optional(),
  }).prefault({}),
}).optional();

const MTOON = z.object({
  shadeColorFactor: numbers(0, 0, 0),
  shadeMultiplyTexture: TEXTURE,
  shadingShiftFactor: z.number().default(0),
  shadingShiftTexture: TEXTURE,
  shadingToonyFactor: z.number().default(0.9),
  matcapFactor: numbers(1, 1, 1),
  matcapTexture: TEXTURE,
  parametricRimColorFactor: numbers(0, 0, 0),
  parametricRimFresnelPowerFactor: z.number().default(5),
  parametricRimLiftFactor: z.number().default(0),
  rimMultiplyTexture: TEXTURE,
  rimLightingMixFactor: z.number().default(1),
  outlineWidthMode: z.enum(["none", "worldCoordinates", "screenCoordinates"]).default("none"),
  outlineWidthFactor: z.number().default(0),
  outlineWidthMultiplyTexture: TEXTURE,
  outlineColorFactor: numbers(0, 0, 0),
  outlineLightingMixFactor: z.number().default(1),
  uvAnimationScrollXSpeedFactor: z.number().default(0),
  uvAnimationScrollYSpeedFactor: z.number().default(0),
  uvAnimationRotationSpeedFactor: z.number().default(0),
  /** What VRM 0.x says and 1.0 cannot. */
  legacy: z.object({ outlineChannel: z.literal("r"), outlineReach: z.number() }).optional(),
});

export const MATERIAL_JSON_SCHEMA = z.object({
  name: z.string().optional(),
  pbrMetallicRoughness: z.object({
    baseColorFactor: numbers(1, 1, 1, 1),
    baseColorTexture: TEXTURE,
    metallicFactor: z.number().default(1),
    roughnessFactor: z.number().default(1),
    metallicRoughnessTexture: TEXTURE,
  }).prefault({}),
  normalTexture: TEXTURE,
  occlusionTexture: TEXTURE,
  emissiveTexture: TEXTURE,
  emissiveFactor: numbers(0, 0, 0),
  alphaMode: z.enum(["OPAQUE", "MASK", "BLEND"]).default("OPAQUE"),
  alphaCutoff: z.number().default(0.5),
  doubleSided: z.boolean().default(false),
  extensions: z.object({
    KHR_materials_emissive_strength: z.object({ emissiveStrength: z.number().default(1) })
      .prefault({}),
    KHR_materials_unlit: z.unknown().optional(),
    VRMC_materials_mtoon: MTOON.optional(),
  }).prefault({}),
});

export type WrittenMaterial = z.input<typeof MATERIAL_JSON_SCHEMA>;
export type MaterialJson = z.output<typeof MATERIAL_JSON_SCHEMA>;
export type TextureJson = NonNullable<z.output<typeof TEXTURE>>;
