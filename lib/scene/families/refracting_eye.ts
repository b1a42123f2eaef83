import { bindTexture } from "../../assets/binding.ts";
import { bakeGradient } from "../../assets/gradient.ts";
import { decodeSrgb } from "../../assets/srgb.ts";
import { frozen } from "../../support/hash.ts";
import type { Material } from "../material.ts";
import { STATE_DEFAULTS } from "../render_state.ts";
import { CLAMPED, constantMap, FLAT_NORMALS, PLAIN_SKY, WHITE_COLOR } from "./defaults.ts";

/** Our lights give what a white surface shows, and the source's are divided by π on the way there. */
const LIGHT_SCALE = { lightScale: Math.PI };

/** The cube's share in diffuse light, and in reflections. These are ours. */
const LIGHTING = { ...LIGHT_SCALE, environmentScale: [0.3, 1] };

/** The published optics. */
export const OPTICS = {
  refractionIndex: 0.97,
  refractionAmount: 1,
  irisSize: 0.737374,
  eyeRadius: 0.0152,
  parallaxPlane: 0.0134,
  limbus: 0.164983,
  limbusMargin: 0.020202,
  axisAngles: [5, -5],
} as const;

/** An iris behind a cornea. With no mask it is a texture-only eye. */
export const REFRACTING_EYE: Material = frozen({
  shade: "package::eye::refracting::refractingEye",
  slots: {
    base: WHITE_COLOR,
    mask: constantMap([0, 0, 0, 0], "linear"),
    gradient: bindTexture(bakeGradient("brown"), CLAMPED),
    normal: FLAT_NORMALS,
    bubble: FLAT_NORMALS,
    roughness: constantMap([80, 80, 80, 255], "linear"),
    environment: { ...PLAIN_SKY, sampler: { ...PLAIN_SKY.sampler, mipFilter: "linear" } },
  },
  parameters: {
    tint: [1, 1, 1],
    ...OPTICS,
    egg: [1, 1, 0.4, 0.2],
    bubbleTile: 0.631313,
    roughnessScale: 0.493421,
    specularity: 0,
    ambientBoost: 0.1,
    ...LIGHTING,
  },
  state: STATE_DEFAULTS,
  edits: [],
});

/** A baked design on a plain ball. Its map's alpha is roughness. */
export const LAYERED_EYE: Material = frozen({
  shade: "package::eye::layered::layeredEye",
  slots: {
    design: constantMap([255, 255, 255, 51], "srgb"),
    environment: REFRACTING_EYE.slots.environment,
  },
  parameters: LIGHTING,
  state: STATE_DEFAULTS,
  edits: [],
});

/** A sheet over an eye's opening. It darkens towards the lids, and adds the tear line. */
export const WETNESS_SHELL: Material = frozen({
  shade: "package::eye::shell::wetnessShell",
  coverage: "package::eye::shell::shellCoverage",
  slots: { mask: constantMap([0, 106, 0, 255], "linear") },
  parameters: {
    shadowColor: [125, 58, 58].map((byte) => decodeSrgb(byte / 255)),
    shadowIntensity: 0.7,
    shadowExponent: 0.8,
    fog: 1,
    wetnessRoughness: 1,
    wetnessStrength: 4,
    sunRadius: 0.27,
    ...LIGHT_SCALE,
  },
  state: { ...STATE_DEFAULTS, alpha: "premultiplied", cull: "none", castsShadow: false },
  edits: [],
});
