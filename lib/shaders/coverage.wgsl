import package::inputs::{baseMap, baseSampler, mappings, parameters};
import package::maps::sampleMap;
import package::surface::Surface;

// Adaptation: opacity as glTF defines it.
fn baseCoverage(surface: Surface) -> f32 {
  let opacity = sampleMap(baseMap, baseSampler, mappings.base, surface).a * parameters.opacity * surface.color.a;
  return opacity;
}
