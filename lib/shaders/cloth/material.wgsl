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
import package::maps::{decodeNormal, packedNormal, sampleCube, sampleMap};
import package::surface::Surface;
import package::view::view;

// Adaptation: a file's channels are routed into the cloth layout here, so its bytes stay as they are.
fn packedChannels(surface: Surface) -> vec4f {
  let stored = sampleMap(packedMap, packedSampler, mappings.packed, surface);
  let separate = sampleMap(occlusionMap, occlusionSampler, mappings.occlusion, surface).r;
  let routed = parameters.packing * stored + parameters.packingOffset;
  return routed * vec4f(1.0, 1.0, mix(1.0, separate, parameters.occlusionStrength), 1.0);
}

// Evidence: the main light's highlight, for a light of 1, tinted by the two-dimensional ramp.
fn directSpecular(normal: vec3f, toEye: vec3f, properties: ClothProperties, gate: f32) -> vec3f {
  let projectedCamera = projectedCameraAxis(view.backward, light.direction);
  let lobe = clothSpecular(normal, toEye, light.direction, projectedCamera, properties.roughness, properties.metallic, gate);
  let specularTint = textureSampleLevel(specularRampMap, specularRampSampler, lobe.rampUV, 0.0).rgb;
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

// Evidence: the body path. Its three contributions add up to the pixel.
fn cloth(surface: Surface) -> vec3f {
  let baseColor = sampleMap(baseMap, baseSampler, mappings.base, surface).rgb * parameters.tint * surface.color.rgb;
  let packed = packedChannels(surface);
  let properties = clothProperties(baseColor, packed);
  let normalTexel = sampleMap(normalMap, normalSampler, mappings.normal, surface);
  let normal = decodeNormal(packedNormal(normalTexel.rg, mappings.normal), parameters.normalScale, surface);
  let shadow = characterShadow(surface);

  let rampU = clothRampCoordinates(normal, light.direction, view.backward);
  let rampE = textureSampleLevel(rampMap, rampSampler, vec2f(rampU.x, parameters.rampRow), 0.0);
  let rampQ = textureSampleLevel(rampMap, rampSampler, vec2f(rampU.y, parameters.rampRow), 0.0);
  let endpoints = clothEndpoints(properties.diffuse, rampE, rampQ, packed.b, shadow);
  let environment = clothEnvironment(normal, endpoints.gate);

  let diffuse = endpoints.color * environment * light.color;
  let specular = directSpecular(normal, surface.view, properties, endpoints.gate) * environment * light.color;
  let reflection = environmentReflection(normal, surface.view, properties, endpoints.gate);
  let color = diffuse + specular + reflection;
  return color;
}

// Adaptation: opacity as glTF defines it.
fn clothCoverage(surface: Surface) -> f32 {
  let opacity = sampleMap(baseMap, baseSampler, mappings.base, surface).a * parameters.opacity * surface.color.a;
  return opacity;
}
