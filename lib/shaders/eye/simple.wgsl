import package::inputs::{baseMap, baseSampler, highlightMap, highlightSampler, mappings, parameters};
import package::light::{characterShadow, light};
import package::local_lights::{localLighting, Receiver};
import package::maps::sampleMap;
import package::surface::Surface;

// Adaptation: an eye or a brow is lit flatly, so that its painted form stays.
fn eyeDiffuse(baseColor: vec3f, surface: Surface) -> vec3f {
  let shadow = characterShadow(surface);
  let exposure = shadow * smoothstep(-0.3, 0.3, dot(surface.normal, light.direction));
  let lamps = localLighting(surface, Receiver(baseColor, surface.normal, surface.normal, vec3f(), 1.0));
  return baseColor * mix(parameters.shadeTint, vec3f(1.0), exposure) * light.color + lamps.fill;
}

// Evidence: the painted colour, and a highlight map that glows whatever the light.
fn simpleEye(surface: Surface) -> vec3f {
  let baseColor = sampleMap(baseMap, baseSampler, mappings.base, surface).rgb * parameters.tint * surface.color.rgb;
  let diffuse = eyeDiffuse(baseColor, surface);
  let emission = sampleMap(highlightMap, highlightSampler, mappings.highlight, surface).rgb * parameters.highlightIntensity;
  let color = diffuse + emission;
  return color;
}
