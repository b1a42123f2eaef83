import type { MaterialFile } from "@twinshade/lab";
import { CUBE_AXES, SURROUNDINGS } from "./maps/environments.ts";

export const CAMERAS: MaterialFile["cameras"] = {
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

export const RIGS: MaterialFile["rigs"] = {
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
