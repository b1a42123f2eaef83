import { frozen } from "../../support/hash.ts";
import type { Material } from "../material.ts";
import { CLOTH } from "./cloth.ts";
import { OUTLINE, SHADOW_CARD } from "./edges.ts";
import { MATCAP_EYE, SIMPLE_EYE } from "./eyes.ts";
import { HAIR } from "./hair.ts";
import { MTOON } from "./mtoon.ts";
import { LIGHTMAPPED, PROBE_HAIR, PROBE_LIT } from "./probe_lit.ts";
import { LAYERED_EYE, REFRACTING_EYE, WETNESS_SHELL } from "./refracting_eye.ts";
import { FACE, SKIN } from "./skin.ts";
import { FRINGE_SHADOW, TOON } from "./toon.ts";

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
  refractingEye: REFRACTING_EYE,
  layeredEye: LAYERED_EYE,
  wetnessShell: WETNESS_SHELL,
  toon: TOON,
  fringeShadow: FRINGE_SHADOW,
  probeLit: PROBE_LIT,
  probeHair: PROBE_HAIR,
  lightmapped: LIGHTMAPPED,
  mtoon: MTOON,
});

export type FamilyName = keyof typeof FAMILIES;

/** The family whose functions a material has, if there is one. */
export function familyNameOf(material: Material): FamilyName | undefined {
  const roles = ["shade", "coverage", "displace", "targets"] as const;
  return (Object.keys(FAMILIES) as FamilyName[]).find((name) =>
    roles.every((role) => FAMILIES[name][role] === material[role])
  );
}

/** What tables and errors call a material's kind. */
export function familyLabel(material: Material): string {
  return material.source?.name ?? familyNameOf(material) ?? material.shade;
}
