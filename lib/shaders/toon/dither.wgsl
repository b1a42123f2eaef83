import package::inputs::{mappings, normalMap, normalSampler, parameters, typesMap, typesSampler};
import package::light::light;
import package::maps::sampleMap;
import package::surface::Surface;
import package::toon::gloss::{curveColor, directionalLobe, toonResponse};

// Adaptation: an 8×8 ordered pattern, between −1 and 0.
fn ditherNoise(pixel: vec2f) -> f32 {
  let cell = vec2u(max(pixel, vec2f()));
  var rank = 0u;
  for (var bit = 0u; bit < 3u; bit++) {
    rank = 4u * rank + 2u * (((cell.x ^ cell.y) >> bit) & 1u) + ((cell.y >> bit) & 1u);
  }
  return -(f32(rank) + 0.5) / 64.0;
}

// Adaptation: the test is the source's. The highlight that survives it is the mesh normal's, in region 0.
fn toonCoverage(surface: Surface) -> f32 {
  let clipTypes = sampleMap(typesMap, typesSampler, mappings.types, surface);
  let clipRoughness = toonResponse(parameters.roughnessBase[0].x, sampleMap(normalMap, normalSampler, mappings.normal, surface).a);
  let clipHighlight = directionalLobe(surface.normal, surface.view, light.direction, clipRoughness, vec2f(parameters.specularWidth[0].x, parameters.specularSmooth[0].x))
    * curveColor(vec3f(1.0), toonResponse(parameters.metallicBase[0].x, clipTypes.g)).g * parameters.specularIntensity[0].x;
  let clipStrength = max(clipHighlight * parameters.clipHighlight, clipTypes.r * parameters.opacity);
  let noise = ditherNoise(surface.pixel);
  return step(0.0, clipStrength + noise + parameters.clipThreshold);
}
