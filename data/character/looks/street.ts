// The probe-lit look. She has legs, and stands by a shelter on a lightmapped floor.

import type { MaterialFile, Vec3 } from "@twinshade/lab";
import { legs } from "../body/legs.ts";
import type { Addition } from "../gltf.ts";
import { CLAMPED, MATERIAL_FILE } from "../materials.ts";
import { skinned } from "../parts.ts";
import { floor, shelter, SUN } from "../street.ts";

export function streetAddition(): Addition {
  return {
    buffer: "wren_street.bin",
    bones: [],
    pieces: [
      { name: "legs", material: "trim", patch: skinned(legs(), () => ({ hips: 1 })) },
      { name: "floor", material: "floor", patch: floor() },
      { name: "shelter", material: "shelter", patch: shelter() },
    ],
    without: ["fringe shadow", "lid shadows", "fringe tips"],
  };
}

/** She opens in the sun, and her cameras go with her. */
const besideShelter = ([x, y, z]: Vec3): Vec3 => [Math.round(1000 * x - 1200) / 1000, y, z];

const relief = (file: string) => ({ file, flipGreen: true });
const gloss = (mask: number) => ({ channels: [mask, 0, 0, 1] });
const baked = (file: string) => ({
  family: "lightmapped" as const,
  parameters: { exposure: 1.25 },
  slots: { lightmap: { file, sampler: CLAMPED } },
});

export const STREET_FILE: MaterialFile = {
  $schema: MATERIAL_FILE.$schema,
  version: 1,
  guess: false,
  materials: {
    lit: { family: "probeLit", parameters: { ambient: 1.5, keyTint: [0.6, 0.6, 0.6] } },
    glossy: { parent: "lit", parameters: { keySpecular: [1.4, 1.4, 1.4], keyExponent: 40 } },
  },
  parts: {
    "face": {
      parent: "lit",
      slots: { specularMask: { file: "face_control.png", sampler: CLAMPED } },
    },
    "skin": {
      parent: "lit",
      slots: { normal: relief("skin_normal.dds"), specularMask: { file: "skin_control.png" } },
    },
    "eyes": { parent: "glossy", slots: { base: { sampler: CLAMPED } } },
    "lashes and brows": {
      parent: "lit",
      slots: { specularMask: gloss(0) },
      state: { castsShadow: false, cull: "none" },
    },
    "hair": {
      family: "probeHair",
      parameters: { keyTint: [0.55, 0.55, 0.55] },
      slots: { normal: relief("hair_hn.png") },
    },
    "knit": {
      parent: "lit",
      slots: { normal: relief("knit_normal.dds"), specularMask: gloss(0.2) },
    },
    "coat": {
      parent: "lit",
      slots: { normal: relief("coat_normal.dds"), specularMask: gloss(0.6) },
      state: { cull: "none" },
    },
    "armour": {
      parent: "glossy",
      slots: { base: { sampler: CLAMPED }, normal: relief("armour_normal.dds") },
    },
    "visor": { parent: "glossy", slots: { base: { sampler: CLAMPED } } },
    "trim": { parent: "lit", slots: { specularMask: gloss(0.7) } },
    "floor": baked("floor_lightmap.png"),
    "shelter": baked("shelter_lightmap.png"),
  },
  cameras: {
    ...Object.fromEntries(
      Object.entries(MATERIAL_FILE.cameras!).map((
        [name, camera],
      ) => [name, {
        ...camera,
        position: besideShelter(camera.position),
        target: besideShelter(camera.target),
      }]),
    ),
    street: { position: [-2.2, 0.75, 4.4], target: [-0.9, -0.1, 0], fieldOfView: 26 },
  },
  rigs: {
    sun: {
      light: { direction: SUN, color: [1, 0.94, 0.82], intensity: 1.6, shadowMapSize: 1024 },
      display: { exposure: -0.35, backdrop: [0.42, 0.62, 0.85] },
    },
  },
  start: {
    ...MATERIAL_FILE.start,
    camera: "street",
    rig: "sun",
    pose: { nodes: { hips: { translation: besideShelter([0, 0.06, 0]) } } },
  },
};
