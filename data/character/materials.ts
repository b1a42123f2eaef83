import type { MaterialFile } from "@twinshade/lab";
import { CUBE_AXES, SURROUNDINGS } from "./maps/environments.ts";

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
};

const CLAMPED = { wrapU: "clamp-to-edge", wrapV: "clamp-to-edge" } as const;

/** As the published capture samples its visor's. */
const relief = (
  file: string,
) => ({ file, flipGreen: true, sampler: { mipFilter: "nearest", bias: -1 } } as const);
const table = (file: string) => ({ file, mips: false });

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

const CAMERAS: MaterialFile["cameras"] = {
  "three-quarter": { position: [0.42, 0.6, 1.62], target: [-0.02, 0.462, 0], fieldOfView: 22 },
  "front": { position: [-0.03, 0.52, 1.76], target: [-0.03, 0.46, 0], fieldOfView: 22 },
  "side": { position: [1.76, 0.52, 0], target: [0, 0.46, 0], fieldOfView: 22 },
  "back": { position: [-0.6, 0.6, -1.66], target: [0, 0.46, 0], fieldOfView: 22 },
  "whole": { position: [0.5, 0.55, 2.2], target: [-0.02, 0.38, 0], fieldOfView: 22 },
  "face": { position: [0.17, 0.64, 0.84], target: [0.008, 0.615, 0.02], fieldOfView: 20 },
  "bust": { position: [0.52, 0.64, 1.1], target: [0.04, 0.54, 0], fieldOfView: 22 },
  "chest": { position: [0.05, 0.48, 1.32], target: [-0.06, 0.415, 0.03], fieldOfView: 22 },
};

const surroundings = (name: keyof typeof SURROUNDINGS) => ({
  file: `${name}.dds`,
  axes: CUBE_AXES,
});

const RIGS: MaterialFile["rigs"] = {
  studio: {
    light: {
      direction: SURROUNDINGS.studio.lamp,
      color: [1, 0.97, 0.91],
      intensity: 1.55,
      shadowMapSize: 1024,
    },
    localLights: {
      kicker: {
        position: [0.9, 0.85, -0.5],
        color: [0.7, 0.88, 1],
        intensity: 5,
        fill: 0.12,
        rimWidth: 0.55,
        albedoShare: 0.3,
      },
      bounce: { position: [0.7, 0.2, 1], color: [0.5, 0.58, 1], intensity: 0.75, rim: 0 },
    },
    environment: surroundings("studio"),
    display: { exposure: -0.9, backdrop: [0.06, 0.095, 0.15] },
  },
  outdoor: {
    light: {
      direction: SURROUNDINGS.outdoor.lamp,
      color: [1, 0.96, 0.88],
      intensity: 1.7,
      shadowMapSize: 1024,
    },
    localLights: {
      sky: {
        position: [-0.9, 1.1, 0.5],
        color: [0.5, 0.7, 1],
        intensity: 1.1,
        rim: 1.5,
        rimWidth: 0.3,
      },
    },
    environment: surroundings("outdoor"),
    display: { exposure: -0.9, backdrop: [0.36, 0.58, 0.82] },
  },
  night: {
    light: {
      direction: SURROUNDINGS.night.lamp,
      color: [0.36, 0.52, 1],
      intensity: 0.72,
      shadowMapSize: 1024,
    },
    localLights: {
      sign: {
        position: [0.7, 0.65, -0.3],
        color: [1, 0.2, 0.55],
        intensity: 6,
        fill: 0.25,
        albedoShare: 0.3,
      },
      window: {
        position: [-0.8, 0.7, -0.45],
        color: [0.1, 0.6, 1],
        intensity: 4,
        fill: 0.1,
        rimWidth: 0.35,
        albedoShare: 0.3,
      },
      lantern: {
        position: [0.45, 0.5, 0.8],
        color: [1, 0.72, 0.5],
        intensity: 2,
        rim: 0,
        spot: { target: [0, 0.6, 0], innerAngle: 4, outerAngle: 14 },
      },
    },
    environment: surroundings("night"),
    display: { exposure: -0.9, backdrop: [0.008, 0.011, 0.03] },
  },
};

export const MATERIAL_FILE: MaterialFile = {
  $schema: "../../docs/material-file.schema.json",
  version: 1,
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
