// Every part as the region-coded toon material, with the fringe's three draws.

import type { MaterialFile } from "@twinshade/lab";
import { CLAMPED, MATERIAL_FILE, table } from "../materials.ts";

/** Bit 1 routes each to the toon composite. */
const [ON_FACE, ON_FRINGE] = [6, 10];

const inEveryRegion = (value: number): number[] => Array(5).fill(value);
const withRoughness = (
  file: string,
  roughness: number,
) => ({ file, flipGreen: true, channels: ["r", "g", 0, roughness] } as const);
const MATTE = { glossStrength: 0, rampIntensity: inEveryRegion(1) };

export const TOON_FILE: MaterialFile = {
  ...MATERIAL_FILE,
  materials: {
    "toon": {
      family: "toon",
      parameters: {
        regionShadowWidth: inEveryRegion(0.025),
        // A cast shadow then takes the ramp's colour, as the form's own does.
        sceneShadowStrength: 0,
        sceneShadowSoftness: 0,
        sceneShadowEdges: [0, 1],
        rimTint: [0.6, 0.6, 0.6],
      },
      slots: { ramp: table("toon_ramp.png"), matcap: { file: "toon_matcap.png" } },
    },
    "toon skin": {
      parent: "toon",
      parameters: {
        ...MATTE,
        rampId: inEveryRegion(0),
        viewOffsets: [0, 0.1],
        rimTint: [0.3, 0.2, 0.15],
      },
    },
    "toon face": {
      parent: "toon skin",
      parameters: { shadowProcess: 0.4, receivesShadow: 0 },
      state: { stencil: ON_FACE },
    },
    "toon hair": {
      parent: "toon",
      parameters: {
        rampId: inEveryRegion(1),
        rampIntensity: inEveryRegion(1),
        roughnessBase: inEveryRegion(-0.55),
        specularWidth: inEveryRegion(0.4),
        specularSmooth: inEveryRegion(0.15),
        specularIntensity: inEveryRegion(0.5),
        matcapTint: [0.5, 0.2, 0.15],
        rimTint: [0.9, 0.5, 0.35],
        clipHighlight: 0,
      },
      slots: { normal: { file: "hair_hn.png", flipGreen: true, channels: ["b", "a", 0, 1] } },
    },
  },
  parts: {
    "face": { parent: "toon face" },
    "skin": { parent: "toon skin" },
    "eyes": {
      parent: "toon face",
      parameters: {
        shadowProcess: 0,
        rimTint: [0, 0, 0],
        effectColor: [1.6, 1.6, 1.6],
        effectFalloff: 0,
      },
      slots: {
        base: { sampler: CLAMPED },
        effect: { file: "eye_highlight.png", sampler: CLAMPED },
      },
    },
    "lashes and brows": { parent: "toon face", state: { castsShadow: false, cull: "none" } },
    "hair": { parent: "toon hair" },
    "fringe": { parent: "toon hair", state: { stencil: ON_FRINGE } },
    "fringe tips": { parent: "toon hair", state: { visible: false } },
    "knit": {
      parent: "toon",
      parameters: { ...MATTE, rampId: inEveryRegion(3), normalScale: 0.5 },
      slots: { normal: withRoughness("knit_normal.dds", 1) },
    },
    "coat": {
      parent: "toon",
      bone: "chest",
      parameters: {
        rampId: [2, 2, 2, 2, 4],
        regionShadowWidth: [0.1, 0.025, 0.025, 0.06, 0.01],
        roughnessBase: [-0.1, 0.3, 0.1, 0, -0.25],
        specularIntensity: [0.5, 0, 0.3, 0.6, 1],
        secondWeight: [1, 0, 0, 0, 0],
        secondRim: 0,
        secondTile: [1.4, 2],
      },
      slots: {
        base: { file: "toon_coat_base.png" },
        types: { file: "toon_coat_types.png" },
        regions: table("toon_coat_regions.dds"),
        normal: withRoughness("coat_normal.dds", 0.55),
        flow: { file: "toon_flow.png" },
        height: { file: "toon_height.png" },
        second: { file: "toon_stars.png" },
        effect: { file: "toon_coat_effect.png" },
      },
      state: { cull: "none" },
    },
    "armour": {
      parent: "toon",
      parameters: { rampId: inEveryRegion(4) },
      slots: {
        base: { sampler: CLAMPED },
        regions: { channels: [4 / 255, 0, 0, 0] },
        types: { channels: [1, 0.75, 0.5, 0] },
        normal: withRoughness("armour_normal.dds", 0.25),
      },
    },
    "visor": {
      parent: "toon",
      slots: {
        base: { sampler: CLAMPED },
        types: { channels: [1, 0.45, 0.5, 0] },
        normal: { channels: [0.5, 0.5, 0, 0.05] },
      },
    },
    "trim": { parent: "toon", slots: { regions: { channels: [1 / 255, 0, 0, 0] } } },
    "shadow cards": { family: "shadowCard", state: { visible: false } },
  },
  redraws: [
    {
      parts: "fringe",
      name: "first draw",
      material: { family: "fringeShadow", parameters: { lightOffset: 0.007, drop: 0.004 } },
    },
    {
      parts: ["eyes", "lashes and brows"],
      name: "through fringe",
      state: {
        stencil: ON_FRINGE,
        stencilTest: "equal",
        depthTest: "always",
        depthWrite: false,
        castsShadow: false,
      },
    },
    {
      parts: "fringe",
      name: "third draw",
      state: { stencilTest: "equal", depthTest: "equal", castsShadow: false },
    },
  ],
  // Her fringe is solid here, so its outline needs no mask.
  outlines: MATERIAL_FILE.outlines!.map((outline) => ({
    ...outline,
    material: { ...outline.material, state: {} },
  })),
};
