import type { TextureBinding } from "../../assets/binding.ts";
import type { ModelMaterial } from "../../assets/model.ts";
import type { Material, Parameter } from "../material.ts";
import { isBlended, type RenderState } from "../render_state.ts";
import { ONES } from "./defaults.ts";
import { mtoonReading } from "./from_mtoon.ts";
import { FAMILIES } from "./mod.ts";

/** What a family takes from a glTF material in a way of its own. */
interface Reading {
  readonly slots: Record<string, TextureBinding | undefined>;
  readonly parameters?: Record<string, Parameter>;
  readonly state?: Partial<RenderState>;
}

/** By the family's `shade`, which its variants share. */
const READINGS = new Map<string, (source: ModelMaterial) => Reading>([
  [FAMILIES.cloth.shade, ({ maps, metallic, roughness }) => ({
    slots: {
      packed: {
        ...maps.metallicRoughness ?? ONES,
        channels: [{ from: "b", scale: metallic, offset: 0 }, 1, 1, {
          from: "g",
          scale: -roughness,
          offset: 1,
        }],
      },
    },
  })],
  // N1 is the model's normal map, and N2 stays the mesh's own.
  [FAMILIES.hair.shade, ({ maps: { normal }, normalScale }) => ({
    slots: { normals: normal && { ...normal, channels: ["r", "g", 0.5, 0.5] } },
    parameters: normal && { normalScales: [normalScale, 1] },
  })],
  [FAMILIES.toon.shade, ({ maps: { base, normal }, alpha }) => ({
    // Its base alpha is painted shadow, its normal alpha is roughness, and opacity is the type map's red.
    slots: {
      base: base && { ...base, channels: ["r", "g", "b", 1] },
      normal: normal && { ...normal, channels: ["r", "g", "b", 1] },
      types: base && alpha !== "opaque" ? { ...base, channels: ["a", 0, 0.5, 0] } : undefined,
    },
    // Where glTF's alpha is 0 there is no surface to shine, and its mask has a hard edge.
    parameters: alpha === "opaque"
      ? undefined
      : { clipHighlight: 0, ditherStrength: Number(alpha === "blend") },
    // The G-buffer has one layer, so it dithers in place of blending.
    state: alpha === "blend" ? { alpha: "mask", cutoff: FAMILIES.toon.state.cutoff } : {},
  })],
]);

/** A family's material with as much of a glTF material as it has a use for. */
export function withGltfMaterial(family: Material, source: ModelMaterial): Material {
  // Shells and cards are not surfaces that glTF can describe.
  if (family.displace !== undefined || isBlended(family.state)) return family;
  const { maps, alpha, cutoff, doubleSided, normalScale, occlusionStrength } = source;
  const own = READINGS.get(family.shade)?.(source);
  const repacked = Object.entries(own?.slots ?? {}).map((
    [name, slot],
  ) => [name, slot && { ...slot, isModelPacked: true }]);
  // Other families have slots of MToon's names that mean other things.
  const named = { base: maps.base, normal: maps.normal, occlusion: maps.occlusion };
  const toon = mtoonReading(family, source);
  const tint = source.baseColor.slice(0, 3);
  const parameters = { tint, opacity: source.baseColor[3], normalScale, occlusionStrength };
  const filled = <T>(defaults: Record<string, T>, given: Record<string, T | undefined>) =>
    Object.fromEntries(
      Object.entries(defaults).map(([name, value]) => [name, given[name] ?? value]),
    );
  return {
    ...family,
    slots: filled(family.slots, { ...named, ...Object.fromEntries(repacked), ...toon.slots }),
    parameters: filled<Parameter>(family.parameters, {
      ...parameters,
      ...own?.parameters,
      ...toon.parameters,
    }),
    state: { ...family.state, alpha, cutoff, cull: doubleSided ? "none" : "back", ...own?.state },
  };
}
