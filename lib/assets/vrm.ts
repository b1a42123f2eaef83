// What VRM adds to glTF. Version 0.x is restated in 1.0's terms here, and nowhere else.

import type { GLTF } from "@gltf-transform/core";
import { z } from "zod";
import { checked } from "../support/checked.ts";
import type { WrittenMaterial } from "./gltf_material_json.ts";
import { decodeSrgb } from "./srgb.ts";

const byName = <T extends z.ZodType>(value: T) => z.record(z.string(), value).default({});

const UNITY_MATERIAL = z.object({
  shader: z.string().default(""),
  floatProperties: byName(z.number().nullable()),
  vectorProperties: byName(z.array(z.number())),
  textureProperties: byName(z.int()),
});

const VRM_SCHEMA = z.object({
  VRM: z.object({
    humanoid: z.object({
      humanBones: z.array(z.object({ bone: z.string(), node: z.int() }).partial()).default([]),
    }).prefault({}),
    materialProperties: z.array(UNITY_MATERIAL).default([]),
  }).optional(),
  VRMC_vrm: z.object({
    humanoid: z.object({ humanBones: byName(z.object({ node: z.int() })) }).prefault({}),
  }).optional(),
});

/** A file's VRM data. A plain glTF has no head, and its materials are as written. */
export interface VrmData {
  /** VRM 0.x looks along −Z, and 1.0 along +Z as glTF does. */
  readonly facesBack: boolean;
  /** The index in the file of the humanoid's head. */
  readonly head?: number;
  readonly materials: readonly WrittenMaterial[];
}

export function readVrm(json: GLTF.IGLTF): VrmData {
  const { VRM, VRMC_vrm } = checked(VRM_SCHEMA, json.extensions ?? {}, "read its VRM data");
  const materials = (json.materials ?? []) as WrittenMaterial[];
  if (VRMC_vrm || !VRM) {
    return { facesBack: false, head: VRMC_vrm?.humanoid.humanBones.head?.node, materials };
  }
  return {
    facesBack: true,
    head: VRM.humanoid.humanBones.find(({ bone }) => bone === "head")?.node,
    materials: materials.map((material, i) => {
      const unity = VRM.materialProperties[i];
      return unity?.shader === "VRM/MToon" ? fromUnity(material, unity) : material;
    }),
  };
}

/** Unity's properties are what VRM 0.x draws. The glTF material beside them is only a fallback. */
function fromUnity(
  fallback: WrittenMaterial,
  { floatProperties: floats, vectorProperties: vectors, textureProperties }: z.output<
    typeof UNITY_MATERIAL
  >,
): WrittenMaterial {
  // Unity's colours are sRGB-encoded, but for emission, which is HDR.
  const color = (name: string, usual: number[]): number[] =>
    (vectors[name] ?? usual).slice(0, 3).map(decodeSrgb);
  // Every map but the matcap takes the main one's offset and scale, in which V runs up.
  const [u, v, across, up] = vectors._MainTex ?? [0, 0, 1, 1];
  const transform = { KHR_texture_transform: { offset: [u, 1 - up - v], scale: [across, up] } };
  const map = (name: string, extensions: object = transform) =>
    textureProperties[name] >= 0 ? { index: textureProperties[name], extensions } : undefined;
  const normal = map("_BumpMap");

  // The tones blend over n·l from `darkest` to `lightest`; 1.0 states that span's middle and width.
  const darkest = floats._ShadeShift ?? 0;
  const lightest = 1 + (darkest - 1) * (floats._ShadeToony ?? 0.9);
  const mode = (["none", "worldCoordinates", "screenCoordinates"] as const)[
    floats._OutlineWidthMode ?? 0
  ];
  return {
    ...fallback,
    pbrMetallicRoughness: {
      baseColorFactor: [...color("_Color", [1, 1, 1]), vectors._Color?.[3] ?? 1],
      baseColorTexture: map("_MainTex"),
    },
    normalTexture: normal && { ...normal, scale: floats._BumpScale ?? 1 },
    emissiveFactor: vectors._EmissionColor?.slice(0, 3),
    emissiveTexture: map("_EmissionMap"),
    alphaMode: (["OPAQUE", "MASK", "BLEND", "BLEND"] as const)[floats._BlendMode!] ??
      fallback.alphaMode,
    alphaCutoff: floats._Cutoff ?? fallback.alphaCutoff,
    doubleSided: typeof floats._CullMode === "number"
      ? floats._CullMode === 0
      : fallback.doubleSided,
    extensions: {
      VRMC_materials_mtoon: {
        shadeColorFactor: color("_ShadeColor", [0.97, 0.81, 0.86]),
        shadeMultiplyTexture: map("_ShadeTexture"),
        shadingShiftFactor: -(darkest + lightest) / 2,
        shadingToonyFactor: 1 - (lightest - darkest) / 2,
        matcapTexture: map("_SphereAdd", {}),
        parametricRimColorFactor: color("_RimColor", [0, 0, 0]),
        parametricRimFresnelPowerFactor: floats._RimFresnelPower ?? 1,
        parametricRimLiftFactor: floats._RimLift ?? 0,
        rimMultiplyTexture: map("_RimTexture"),
        rimLightingMixFactor: floats._RimLightingMix ?? 0,
        outlineWidthMode: mode,
        // Centimetres, or hundredths of half the screen's height.
        outlineWidthFactor: (floats._OutlineWidth ?? 0) /
          (mode === "screenCoordinates" ? 200 : 100),
        outlineWidthMultiplyTexture: map("_OutlineWidthTexture"),
        outlineColorFactor: color("_OutlineColor", [0, 0, 0]),
        outlineLightingMixFactor: floats._OutlineColorMode === 1
          ? floats._OutlineLightingMix ?? 1
          : 0,
        uvAnimationScrollXSpeedFactor: floats._UvAnimScrollX ?? 0,
        uvAnimationScrollYSpeedFactor: -(floats._UvAnimScrollY ?? 0),
        uvAnimationRotationSpeedFactor: 2 * Math.PI * (floats._UvAnimRotation ?? 0),
        legacy: { outlineChannel: "r", outlineReach: floats._OutlineScaledMaxDistance ?? 1 },
      },
    },
  };
}
