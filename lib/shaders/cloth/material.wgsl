import package::cloth::endpoints::clothEndpoints;
import package::cloth::environment::clothEnvironment;
import package::cloth::properties::{ClothProperties, clothProperties};
import package::cloth::ramp::clothRampCoordinates;
import package::cloth::reflection::{clothReflection, environmentBrdf};
import package::cloth::specular::{clothSpecular, projectedCameraAxis};
import package::inputs::{
  baseMap, baseSampler, environmentMap, environmentSampler, mappings, normalMap, normalSampler,
  occlusionMap, occlusionSampler, packedMap, packedSampler, parameters, rampMap, rampSampler,
  specularRampMap, specularRampSampler
};
import package::light::{characterShadow, light};
import package::local_lights::{localLighting, Receiver};
import package::maps::{decodeNormal, packedNormal, sampleAt, sampleCube, sampleMap};
import package::surface::Surface;
import package::view::view;

// Adaptation: glTF keeps occlusion in a map of its own.
fn packedChannels(surface: Surface) -> vec4f {
  let stored = sampleMap(packedMap, packedSampler, mappings.packed, surface);
  let separate = sampleMap(occlusionMap, occlusionSampler, mappings.occlusion, surface).r;
  return stored * vec4f(1.0, 1.0, mix(1.0, separate, parameters.occlusionStrength), 1.0);
}

// Evidence: the main light's highlight, for a light of 1, tinted by the two-dimensional ramp.
fn directSpecular(normal: vec3f, toEye: vec3f, properties: ClothProperties, gate: f32) -> vec3f {
  let projectedCamera = projectedCameraAxis(view.backward, light.direction);
  let lobe = clothSpecular(normal, toEye, light.direction, projectedCamera, properties.roughness, properties.metallic, gate);
  let specularTint = sampleAt(specularRampMap, specularRampSampler, mappings.specularRamp, lobe.rampUV).rgb;
  let normalisation = 1.0 / radians(180.0);
  return properties.f0 * specularTint * (lobe.core * lobe.carrier * normalisation);
}

// Evidence: the environment's reflection, which the main light does not scale.
fn environmentReflection(normal: vec3f, toEye: vec3f, properties: ClothProperties, gate: f32) -> vec3f {
  let lookup = clothReflection(normal, toEye, properties.roughness, gate);
  let radiance = sampleCube(environmentMap, environmentSampler, mappings.environment, lookup.reflected, lookup.lod).rgb;
  let NoV = saturate(dot(normal, toEye));
  let response = environmentBrdf(properties.f0, properties.roughness, NoV);
  // The fit dips below zero for a smooth surface with no F0, where a bright cube would take light away.
  return radiance * max(response, vec3f()) * lookup.weight;
}

// Evidence: the body path. Its contributions add up to the pixel.
fn cloth(surface: Surface) -> vec3f {
  let baseColor = sampleMap(baseMap, baseSampler, mappings.base, surface).rgb * parameters.tint * surface.color.rgb;
  let packed = packedChannels(surface);
  let properties = clothProperties(baseColor, packed);
  let normalTexel = packedNormal(sampleMap(normalMap, normalSampler, mappings.normal, surface), mappings.normal);
  let normal = decodeNormal(normalTexel.rg, mappings.normal.greenSign, parameters.normalScale, surface);
  let shadow = characterShadow(surface);

  let rampU = clothRampCoordinates(normal, light.direction, view.backward);
  let rampE = sampleAt(rampMap, rampSampler, mappings.ramp, vec2f(rampU.x, parameters.rampRow));
  let rampQ = sampleAt(rampMap, rampSampler, mappings.ramp, vec2f(rampU.y, parameters.rampRow));
  let endpoints = clothEndpoints(properties.diffuse, rampE, rampQ, packed.b, shadow);
  let environment = clothEnvironment(normal, endpoints.gate);

  let diffuse = endpoints.color * environment * light.color;
  let specular = directSpecular(normal, surface.view, properties, endpoints.gate) * environment * light.color;
  let reflection = environmentReflection(normal, surface.view, properties, endpoints.gate);
  let lamps = localLighting(surface, Receiver(1.92 * properties.diffuse, normal, normal, parameters.rimTint, packed.b));
  let fill = lamps.fill;
  let rim = lamps.rim;
  let color = diffuse + specular + reflection + fill + rim;
  return color;
}
