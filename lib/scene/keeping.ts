import type { Model } from "../assets/model.ts";
import { withGltfMaterial } from "./families/from_gltf.ts";
import { FAMILIES } from "./families/mod.ts";
import { type Material, overlaid } from "./material.ts";

/** A material as a part wears it: with what it `keeps` from the one before, or else from the model. */
export function wornBy(
  model: Model,
  part: number,
  material: Material,
  before?: Material,
): Material {
  const { keeps, ...rest } = material;
  if (!keeps) return material;
  const plain = withGltfMaterial(FAMILIES.cloth, model.materials[model.meshes[part].material]);
  // The channels and the alpha state of a material that fills the G-buffer mean other things.
  const host = before && !before.targets ? before : plain;
  const kept = <K extends "slots" | "parameters" | "state">(kind: K): Material[K] => {
    const all: Record<string, unknown> = { ...plain[kind], ...host[kind] };
    return Object.fromEntries(keeps[kind].map((name) => [name, all[name]])) as Material[K];
  };
  const [slots, parameters, state] = [kept("slots"), kept("parameters"), kept("state")];
  return overlaid(rest, {
    slots,
    parameters,
    state: {
      ...state,
      ...before && keeps.state.includes("visible") && { visible: before.state.visible },
    },
    bone: rest.bone ?? before?.bone,
  });
}
