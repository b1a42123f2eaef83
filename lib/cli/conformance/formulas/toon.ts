import { FAMILIES } from "../../../scene/families/mod.ts";
import { type Formulas, named, toYUp } from "./formula.ts";

const { solidShadow, viewOffsets, shadowProcess, rampCeiling, subsurfaceColor, matcapIntensities } =
  FAMILIES.toon.parameters;

export const TOON: Formulas = {
  compositions: `
import package::toon::gloss::{matcapIntensity, matcapLevel, toonResponse};
import package::toon::ramp::{encodeRamp, rampResponse, toonRampUV};
import package::toon::shadow::{encodeShadow, pastTerminator, shadowWindow, solidShadowMask, viewRampOffset};

const VIEW_OFFSETS = vec2f(${viewOffsets});

fn pastOf(normal: vec3f, toEye: vec3f, toLight: vec3f) -> f32 {
  return pastTerminator(normal, toLight, viewRampOffset(normal, toEye, toLight, VIEW_OFFSETS), f32(${shadowProcess}));
}

fn shadowOf(normal: vec3f, toEye: vec3f, toLight: vec3f, diffuseAlpha: f32, width: f32) -> vec2f {
  let solidMask = solidShadowMask(diffuseAlpha, vec3f(${solidShadow}));
  return vec2f(solidMask, encodeShadow(shadowWindow(pastOf(normal, toEye, toLight), width, solidMask)));
}

fn rampUVOf(normal: vec3f, toEye: vec3f, toLight: vec3f, diffuseAlpha: f32, rampId: f32) -> vec2f {
  return toonRampUV(pastOf(normal, toEye, toLight), solidShadowMask(diffuseAlpha, vec3f(${solidShadow})), f32(${rampCeiling}), rampId);
}

fn storedRampOf(ramp: vec3f, intensity: f32, desaturation: f32) -> vec3f {
  return encodeRamp(rampResponse(ramp, vec3f(${subsurfaceColor}), intensity, desaturation));
}

fn matcapOf(regionMetallic: f32, metallicTexel: f32, regionRoughness: f32, roughnessTexel: f32, window: f32) -> vec3f {
  let metallic = toonResponse(regionMetallic, metallicTexel);
  return vec3f(metallic, matcapLevel(toonResponse(regionRoughness, roughnessTexel)), matcapIntensity(metallic, window, vec3f(${matcapIntensities})));
}`,
  byName: {
    "toon.region": {
      fn: "toonRegion",
      args: ({ regionByte, selector }) => [regionByte as number / 255, selector],
      outputs: (region) => ({ region }),
    },
    "toon.shadow": {
      fn: "shadowOf",
      args: (
        { normal, view, light, diffuseAlpha, width },
      ) => [...[normal, view, light].map(toYUp), diffuseAlpha, width],
      outputs: named("solidMask", "encoded"),
    },
    "toon.rampCoordinate": {
      fn: "rampUVOf",
      args: (
        { normal, view, light, diffuseAlpha, rampId },
      ) => [...[normal, view, light].map(toYUp), diffuseAlpha, rampId],
      outputs: (rampUV) => ({ rampUV }),
    },
    "toon.rampResponse": {
      fn: "storedRampOf",
      args: ({ ramp, rampIntensity, desaturation }) => [ramp, rampIntensity, desaturation],
      outputs: (encoded) => ({ encoded }),
    },
    "toon.matcap": {
      fn: "matcapOf",
      args: (
        given,
      ) => [
        given.regionMetallic,
        given.metallicTexel,
        given.regionRoughness,
        given.roughnessTexel,
        given.shadowWindow,
      ],
      outputs: named("metallic", "lod", "intensity"),
    },
  },
};
