import package::inputs::{mappings, parameters, shapeMap, shapeSampler};
import package::maps::sampleMap;
import package::surface::Surface;

// Evidence: a card gives no light. Its colour is a factor on what is already there.
fn shadowCard(surface: Surface) -> vec3f {
  let cardFactor = parameters.factor;
  return cardFactor;
}

// Adaptation: where a card's shape fades, its factor fades to 1.
fn shadowCardCoverage(surface: Surface) -> f32 {
  let cardShape = sampleMap(shapeMap, shapeSampler, mappings.shape, surface).r * parameters.opacity * surface.color.a;
  return cardShape;
}
