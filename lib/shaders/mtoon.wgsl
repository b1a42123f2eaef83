import package::cloth::environment::clothEnvironment;
import package::inputs::{
  baseMap, baseSampler, emissionMap, emissionSampler, mappings, matcapMap, matcapSampler, parameters,
  rimMap, rimSampler, shadeMap, shadeSampler, shiftMap, shiftSampler
};
import package::light::{characterShadow, light};
import package::local_lights::{localLighting, Receiver};
import package::maps::{sampleAt, sampleMap};
import package::painted::mappedNormal;
import package::surface::Surface;
import package::vectors::{power, unitOr};

// Evidence: from "VRMC_materials_mtoon" 1.0, a straight step along the shifted n·l.
fn mtoonShading(NoL: f32, shift: f32, toony: f32) -> f32 {
  // The floor makes a toony of 1 a hard step.
  let span = max(2.0 * (1.0 - toony), 1e-4);
  return saturate(0.5 + (NoL + shift) / span);
}

// Evidence: the matcap faces the eye and stays upright. V runs down the image.
fn mtoonMatcapCoordinates(normal: vec3f, toEye: vec3f) -> vec2f {
  let level = unitOr(vec3f(toEye.z, 0.0, -toEye.x), vec3f(1.0, 0.0, 0.0));
  return 0.5 + 0.495 * vec2f(dot(level, normal), -dot(cross(toEye, level), normal));
}

// Evidence: a matcap and a power of the contour, both masked.
fn mtoonRim(normal: vec3f, surface: Surface) -> vec3f {
  let matcapUV = mtoonMatcapCoordinates(normal, surface.view);
  let matcap = sampleAt(matcapMap, matcapSampler, mappings.matcap, matcapUV).rgb * parameters.matcapTint;
  let contour = power(saturate(1.0 - dot(normal, surface.view) + parameters.rimLift), parameters.rimPower);
  return (matcap + contour * parameters.rimColor) * sampleMap(rimMap, rimSampler, mappings.rim, surface).rgb;
}

// Adaptation: MToon under the other families' sky, in place of its own ambient light, so that they meet.
fn mtoon(surface: Surface) -> vec3f {
  let baseColor = sampleMap(baseMap, baseSampler, mappings.base, surface).rgb * parameters.tint;
  let shadeColor = sampleMap(shadeMap, shadeSampler, mappings.shade, surface).rgb * parameters.shadeTint;
  let normal = mappedNormal(surface);
  let shift = parameters.shift + parameters.shiftScale * sampleMap(shiftMap, shiftSampler, mappings.shift, surface).r;
  let shadow = characterShadow(surface);
  let opening = shadow * mtoonShading(dot(normal, light.direction), shift, parameters.toony);
  let environment = clothEnvironment(normal, opening);

  let diffuse = 0.96 * mix(shadeColor, baseColor, opening) * environment * light.color;
  let sheen = mtoonRim(normal, surface) * mix(vec3f(1.0), light.color, parameters.rimLighting);
  let emission = sampleMap(emissionMap, emissionSampler, mappings.emission, surface).rgb * parameters.emissionTint;
  let lamps = localLighting(surface, Receiver(baseColor, normal, normal, parameters.rimTint, 1.0));
  let fill = lamps.fill;
  let rim = lamps.rim;
  let color = diffuse + sheen + emission + fill + rim;
  return color;
}
