import package::inputs::{mappings, normalMap, normalSampler, parameters, regionsMap, regionsSampler, typesMap, typesSampler};
import package::light::light;
import package::maps::{meshCoordinates, sampleAt, sampleMap};
import package::surface::Surface;
import package::toon::gloss::{curveColor, directionalLobe, toonResponse};
import package::toon::regions::{ofRegion, toonRegion};
import package::view::view;

// Adaptation: an 8×8 ordered pattern, between −1 and 0.
fn ditherNoise(pixel: vec2f) -> f32 {
  let cell = vec2u(max(pixel, vec2f()));
  var rank = 0u;
  for (var bit = 0u; bit < 3u; bit++) {
    rank = 4u * rank + 2u * (((cell.x ^ cell.y) >> bit) & 1u) + ((cell.y >> bit) & 1u);
  }
  return -(f32(rank) + 0.5) / 64.0;
}

// Adaptation: the main light's lobe on the mesh's normal, for a white surface.
fn clipLobe(surface: Surface, typesTexel: vec4f) -> f32 {
  let clipIds = sampleAt(regionsMap, regionsSampler, mappings.regions, meshCoordinates(surface.uv, mappings.regions)).r;
  let clipRegion = toonRegion(clipIds, typesTexel.a);
  let clipRoughness = toonResponse(ofRegion(parameters.roughnessBase, clipRegion), sampleMap(normalMap, normalSampler, mappings.normal, surface).a);
  let clipMetallic = toonResponse(ofRegion(parameters.metallicBase, clipRegion), typesTexel.g);
  let clipShape = vec2f(ofRegion(parameters.specularWidth, clipRegion), ofRegion(parameters.specularSmooth, clipRegion));
  return directionalLobe(surface.normal, surface.view, light.direction, clipRoughness, clipShape)
    * curveColor(vec3f(1.0), clipMetallic).g * ofRegion(parameters.specularIntensity, clipRegion)
    * parameters.glossStrength * saturate(dot(surface.normal, light.direction));
}

// Evidence: the type map's red, or a brighter highlight, against noise. The source's test is that of a cutoff of ½.
fn toonCoverage(surface: Surface) -> f32 {
  let clipTypes = sampleMap(typesMap, typesSampler, mappings.types, surface);
  // A highlight casts no shadow, and only the light's view is parallel.
  let isCamera = any(transpose(view.worldToClip)[3].xyz != vec3f());
  let clipHighlight = select(0.0, clipLobe(surface, clipTypes) * parameters.clipHighlight, isCamera);
  let clipStrength = max(clipHighlight, clipTypes.r * parameters.opacity * surface.color.a);
  let noise = ditherNoise(surface.pixel);
  return clipStrength + parameters.ditherStrength * (noise + 0.5) + parameters.clipThreshold;
}
