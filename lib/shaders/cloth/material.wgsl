import package::cloth::endpoints::clothEndpoints;
import package::cloth::environment::clothEnvironment;
import package::cloth::properties::clothProperties;
import package::cloth::ramp::clothRampCoordinates;
import package::inputs::{
  baseMap, baseSampler, mappings, normalMap, normalSampler, occlusionMap, occlusionSampler,
  packedMap, packedSampler, parameters, rampMap, rampSampler
};
import package::light::{characterShadow, light};
import package::maps::{decodeNormal, sampleMap};
import package::surface::Surface;
import package::view::view;

// Adaptation: a file's channels are routed into the cloth layout here, so its bytes stay as they are.
fn packedChannels(surface: Surface) -> vec4f {
  let stored = sampleMap(packedMap, packedSampler, mappings.packed, surface);
  let separate = sampleMap(occlusionMap, occlusionSampler, mappings.occlusion, surface).r;
  let routed = parameters.packing * stored + parameters.packingOffset;
  return routed * vec4f(1.0, 1.0, mix(1.0, separate, parameters.occlusionStrength), 1.0);
}

// Evidence: the diffuse chain of the cloth path.
fn cloth(surface: Surface) -> vec3f {
  let baseColor = sampleMap(baseMap, baseSampler, mappings.base, surface).rgb * parameters.tint * surface.color.rgb;
  let packed = packedChannels(surface);
  let properties = clothProperties(baseColor, packed);
  let normalTexel = sampleMap(normalMap, normalSampler, mappings.normal, surface);
  let normal = decodeNormal(normalTexel.rg, parameters.normalScale, surface);
  let shadow = characterShadow(surface);

  let rampU = clothRampCoordinates(normal, light.direction, view.backward);
  let rampE = textureSampleLevel(rampMap, rampSampler, vec2f(rampU.x, parameters.rampRow), 0.0);
  let rampQ = textureSampleLevel(rampMap, rampSampler, vec2f(rampU.y, parameters.rampRow), 0.0);
  let endpoints = clothEndpoints(properties.diffuse, rampE, rampQ, packed.b, shadow);
  let environment = clothEnvironment(normal, endpoints.gate);
  let color = endpoints.color * environment * light.color;
  return color;
}

// Adaptation: opacity as glTF defines it.
fn clothCoverage(surface: Surface) -> f32 {
  let opacity = sampleMap(baseMap, baseSampler, mappings.base, surface).a * parameters.opacity * surface.color.a;
  return opacity;
}
