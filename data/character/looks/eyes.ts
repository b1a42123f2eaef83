// The stylized look, with refracting eyes in place of the painted ones.

import type { MaterialFile } from "@twinshade/lab";
import { vec3 } from "gl-matrix";
import { HEAD } from "../body/figure.ts";
import type { Addition } from "../gltf.ts";
import { eyeball, eyeCentre, wetness } from "../head/eyeballs.ts";
import { CLAMPED, MATERIAL_FILE, table } from "../materials.ts";
import { onHead } from "../parts.ts";

const SIDES = Object.entries({ left: 1, right: -1 });

export function eyesAddition(): Addition {
  return {
    buffer: "wren_eyes.bin",
    bones: SIDES.map(([name, side]) => ({
      name: `${name} eye`,
      parent: "head",
      at: vec3.add([], HEAD, eyeCentre(side)),
    })),
    pieces: [
      ...SIDES.map(([name, side]) => ({
        name: `${name} eyeball`,
        material: "eyeballs",
        patch: onHead(eyeball(side), () => ({ [`${name} eye`]: 1 })),
      })),
      ...SIDES.map(([name, side]) => ({
        name: `${name} wetness`,
        material: "wetness",
        patch: onHead(wetness(side)),
      })),
    ],
    without: ["eyes", "lid shadows"],
  };
}

const { "eyes": _eyes, "lid shadows": _lidShadows, ...KEPT } = MATERIAL_FILE.parts!;

export const EYES_FILE: MaterialFile = {
  ...MATERIAL_FILE,
  parts: {
    ...KEPT,
    eyeballs: {
      family: "refractingEye",
      slots: {
        mask: { file: "eyeball_mask.png" },
        gradient: table("eyeball_gradient.png"),
        normal: { file: "eyeball_normal.png" },
        bubble: { file: "eyeball_bubble.png" },
        roughness: { file: "eyeball_roughness.png" },
      },
    },
    wetness: {
      family: "wetnessShell",
      slots: { mask: { file: "wetness_mask.png", sampler: CLAMPED } },
    },
  },
  cameras: {
    ...MATERIAL_FILE.cameras,
    eyes: { position: [0.03, 0.6, 0.62], target: [0, 0.592, 0.07], fieldOfView: 6 },
    eye: { position: [-0.05, 0.595, 0.42], target: [-0.0385, 0.5915, 0.07], fieldOfView: 8.6 },
  },
  start: { ...MATERIAL_FILE.start, camera: "face" },
};
