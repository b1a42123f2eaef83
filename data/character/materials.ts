import type { MaterialFile } from "@twinshade/lab";
import { CAMERAS, RIGS } from "./stage.ts";

/** The base colour map of each of the model's materials that has one. */
export const BASE_MAPS: Readonly<Record<string, string>> = {
  face: "face_base.png",
  skin: "skin_base.png",
  eyes: "eye_base.png",
  hair: "hair_base.png",
  knit: "knit_base.png",
  coat: "coat_base.png",
  armour: "armour_base.png",
  visor: "visor_base.png",
  eyeballs: "eyeball_base.png",
  floor: "floor_base.png",
};

export const CLAMPED = { wrapU: "clamp-to-edge", wrapV: "clamp-to-edge" } as const;

/** As the published capture samples its visor's. */
const relief = (
  file: string,
) => ({ file, flipGreen: true, sampler: { mipFilter: "nearest", bias: -1 } } as const);
export const table = (file: string): { file: string; mips: boolean } => ({ file, mips: false });

const SKIN_SLOTS = { lut: table("skin_lut.png"), ramp: table("skin_ramp.png") };
const SKIN_PARAMETERS = { lightTint: [1.14, 1.1, 1.14], shadeStrength: 0.76, shadeChroma: 1.15 };
const HAIR_INK = {
  parameters: { tint: [0.17, 0.028, 0.03], width: 0.0013, depthOffset: 0.001 },
  slots: { mask: { file: "hair_outline.png", sampler: CLAMPED } },
};
const SKIN_INK = {
  tint: [0.2, 0.06, 0.05],
  width: 0.0012,
  depthOffset: 0.001,
  vertexMask: [0, 0, 0, 1],
};
/** The stencil value of the face's pixels, which keeps the fringe's shadow off the eyes. */
const ON_FACE = 1;

const MATERIALS: MaterialFile["materials"] = {
  "body": {
    family: "cloth",
    slots: { ramp: table("cloth_ramp.png"), specularRamp: table("cloth_specular_ramp.png") },
  },
  "strands": {
    family: "hair",
    bone: "head",
    parameters: {
      shadeTint: [0.36, 0.24, 0.42],
      firstEnergy: 0.85,
      stripeStrength: 0.5,
      rimTint: [1.25, 0.72, 0.5],
    },
    slots: {
      normals: { file: "hair_hn.png", flipGreen: true },
      packed: { file: "hair_packed.png" },
      ramp: table("hair_ramp.png"),
      highlightRamp: table("hair_rs.png"),
      stripes: { file: "hair_st.png" },
    },
  },
  "simple eye": {
    family: "simpleEye",
    slots: {
      base: { file: "eye_base.png", sampler: CLAMPED },
      highlight: { file: "eye_base.png", sampler: CLAMPED },
    },
  },
};

const PARTS: MaterialFile["parts"] = {
  "face": {
    family: "face",
    bone: "head",
    parameters: { ...SKIN_PARAMETERS, centre: [0, 0.03, 0.012], rimTint: [0.6, 0.36, 0.28] },
    slots: {
      ...SKIN_SLOTS,
      control: { file: "face_control.png", sampler: CLAMPED },
      sdf: { file: "face_sdf.dds" },
    },
    state: { stencil: ON_FACE },
  },
  "skin": {
    family: "skin",
    bone: "head",
    parameters: SKIN_PARAMETERS,
    slots: {
      ...SKIN_SLOTS,
      control: { file: "skin_control.png" },
      normal: { file: "skin_normal.dds", flipGreen: true },
    },
  },
  "eyes": {
    family: "matcapEye",
    parameters: { parallax: 0.06, highlightIntensity: 2.2, shadeTint: [0.86, 0.85, 0.9] },
    slots: {
      base: { sampler: CLAMPED },
      highlight: { file: "eye_highlight.png", sampler: CLAMPED },
      matcap: table("eye_matcap.png"),
    },
  },
  "lashes and brows": { family: "simpleEye", state: { castsShadow: false, cull: "none" } },
  "hair": { parent: "strands" },
  "fringe": { parent: "strands", state: { alpha: "mask", cutoff: 0.98 } },
  "fringe tips": { parent: "strands", state: { alpha: "blend", depthTest: "nearer" } },
  "knit": {
    parent: "body",
    slots: {
      normal: { file: "knit_normal.dds", flipGreen: true },
      packed: { file: "knit_occlusion.png", channels: [0, 0.5, "r", 0.15] },
    },
  },
  "coat": {
    parent: "body",
    slots: {
      normal: { file: "coat_normal.dds", flipGreen: true },
      packed: { file: "coat_packed.png" },
    },
    state: { cull: "none" },
  },
  "armour": {
    parent: "body",
    slots: {
      base: { sampler: CLAMPED },
      normal: relief("armour_normal.dds"),
      packed: { file: "armour_packed.png", sampler: CLAMPED },
    },
  },
  "visor": {
    parent: "body",
    slots: {
      base: { sampler: CLAMPED },
      normal: { ...relief("visor_normal.dds"), transform: [5, 0, 0, 1, 0, 0] },
      packed: { file: "visor_packed.png", sampler: CLAMPED },
    },
  },
  "trim": { parent: "body", slots: { packed: { channels: [0.1, 1, 1, 0.62] } } },
  "fringe shadow": {
    family: "shadowCard",
    parameters: { factor: [0.82, 0.62, 0.62] },
    state: { stencil: ON_FACE, stencilTest: "equal" },
  },
  "lid shadows": { family: "shadowCard", parameters: { factor: [0.6, 0.56, 0.7] } },
};

const OUTLINES: MaterialFile["outlines"] = [
  { parts: ["face", "ears", "neck skin"], material: { parameters: SKIN_INK } },
  { parts: "hand", normals: "uv1", material: { parameters: SKIN_INK } },
  { parts: ["bob", "ponytail"], normals: "uv1", material: HAIR_INK },
  {
    parts: "fringe",
    normals: "uv1",
    material: {
      ...HAIR_INK,
      slots: { ...HAIR_INK.slots, base: { file: "hair_base.png", channels: [1, 1, 1, "a"] } },
      state: { alpha: "mask", cutoff: 0.98 },
    },
  },
  { parts: "knit", material: { parameters: { tint: [0.07, 0.06, 0.09], width: 0.0012 } } },
  {
    parts: ["coat", "armour", "trim"],
    material: { parameters: { tint: [0.006, 0.007, 0.014], width: 0.0014 } },
  },
];

export const MATERIAL_FILE: MaterialFile = {
  $schema: "../../docs/material-file.schema.json",
  version: 1,
  guess: false,
  materials: MATERIALS,
  parts: PARTS,
  outlines: OUTLINES,
  cameras: CAMERAS,
  rigs: RIGS,
  start: {
    camera: "three-quarter",
    rig: "studio",
    size: [720, 720],
    animation: { name: "raise visor", time: 1 },
  },
};
