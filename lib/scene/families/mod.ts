import type { ModelMaterial } from "../../assets/model.ts";
import { frozen } from "../../support/hash.ts";
import type { Material, Parameter } from "../material.ts";
import { CLOTH } from "./cloth.ts";
import { ONES } from "./defaults.ts";
import { OUTLINE, SHADOW_CARD } from "./edges.ts";
import { MATCAP_EYE, SIMPLE_EYE } from "./eyes.ts";
import { HAIR } from "./hair.ts";
import { FACE, SKIN } from "./skin.ts";

/** Each family of materials, with the default for every slot, parameter and state. */
export const FAMILIES = frozen({
  cloth: CLOTH,
  face: FACE,
  skin: SKIN,
  hair: HAIR,
  simpleEye: SIMPLE_EYE,
  matcapEye: MATCAP_EYE,
  outline: OUTLINE,
  shadowCard: SHADOW_CARD,
});

/** A family's material with as much of a glTF material as it has a use for. */
export function withGltfMaterial(family: Material, source: ModelMaterial): Material {
  // An outline and a shadow card are not surfaces that glTF can describe.
  if (family === OUTLINE || family === SHADOW_CARD) return family;
  const { maps, alpha, cutoff, doubleSided, normalScale, occlusionStrength } = source;
  const packed = {
    ...maps.metallicRoughness ?? ONES,
    channels: [
      { from: "b", scale: source.metallic, offset: 0 },
      1,
      1,
      { from: "g", scale: -source.roughness, offset: 1 },
    ] as const,
  };
  const slots = { ...maps, packed: family === CLOTH ? packed : undefined };
  const tint = source.baseColor.slice(0, 3);
  const parameters = { tint, opacity: source.baseColor[3], normalScale, occlusionStrength };
  const overlaid = <T>(defaults: Record<string, T>, given: Record<string, T | undefined>) =>
    Object.fromEntries(
      Object.entries(defaults).map(([name, value]) => [name, given[name] ?? value]),
    );
  return {
    ...family,
    slots: overlaid(family.slots, slots),
    parameters: overlaid<Parameter>(family.parameters, parameters),
    state: { ...family.state, alpha, cutoff, cull: doubleSided ? "none" : "back" },
  };
}
