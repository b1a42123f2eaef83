import type { TextureBinding } from "../../assets/binding.ts";
import type { ModelMaterial } from "../../assets/model.ts";
import type { Material, Parameter } from "../material.ts";
import { isBlended } from "../render_state.ts";
import { ONES } from "./defaults.ts";
import { FAMILIES } from "./mod.ts";

type Slots = Record<string, TextureBinding | undefined>;

/** The slots of the families whose channels mean something else than glTF's. */
const ROUTED_SLOTS = new Map<Material, (source: ModelMaterial) => Slots>([
  [FAMILIES.cloth, ({ maps, metallic, roughness }) => ({
    packed: {
      ...maps.metallicRoughness ?? ONES,
      channels: [{ from: "b", scale: metallic, offset: 0 }, 1, 1, {
        from: "g",
        scale: -roughness,
        offset: 1,
      }],
    },
  })],
  // Its base alpha is painted shadow, its normal alpha is roughness, and opacity is the type map's red.
  [FAMILIES.toon, ({ maps: { base, normal }, alpha }) => ({
    base: base && { ...base, channels: ["r", "g", "b", 1] },
    normal: normal && { ...normal, channels: ["r", "g", "b", 1] },
    types: base && alpha !== "opaque" ? { ...base, channels: ["a", 0, 0, 0] } : undefined,
  })],
]);

/** A family's material with as much of a glTF material as it has a use for. */
export function withGltfMaterial(family: Material, source: ModelMaterial): Material {
  // Shells and cards are not surfaces that glTF can describe.
  if (family.displace !== undefined || isBlended(family.state)) return family;
  const { maps, cutoff, doubleSided, normalScale, occlusionStrength } = source;
  const slots = { ...maps, ...ROUTED_SLOTS.get(family)?.(source) };
  const tint = source.baseColor.slice(0, 3);
  const parameters = { tint, opacity: source.baseColor[3], normalScale, occlusionStrength };
  const overlaid = <T>(defaults: Record<string, T>, given: Record<string, T | undefined>) =>
    Object.fromEntries(
      Object.entries(defaults).map(([name, value]) => [name, given[name] ?? value]),
    );
  // A deferred material has one layer, and dithers in place of blending.
  const alpha = source.alpha === "blend" && family.targets !== undefined ? "mask" : source.alpha;
  return {
    ...family,
    slots: overlaid(family.slots, slots),
    parameters: overlaid<Parameter>(family.parameters, parameters),
    state: { ...family.state, alpha, cutoff, cull: doubleSided ? "none" : "back" },
  };
}
