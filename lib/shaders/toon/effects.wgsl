import package::inputs::{effectMap, effectSampler, mappings, parameters, secondMap, secondSampler};
import package::maps::sampleMap;
import package::object::object;
import package::surface::{Surface, withCoordinates};
import package::vectors::power;
import package::view::view;

// Evidence: a point's place on screen from the object's, with V down, times the object's distance.
fn objectScreenUV(position: vec3f, pivot: vec3f) -> vec2f {
  let point = view.worldToClip * vec4f(position, 1.0);
  let centre = view.worldToClip * vec4f(pivot, 1.0);
  // Written with no division by the pivot's distance, which may be zero.
  return (point.xy / point.w * abs(centre.w) - centre.xy * sign(centre.w)) * vec2f(1.0, -1.0);
}

// Evidence: a tinted layer that stays on the screen and scrolls. Its mask towards the contour is ours.
fn secondLayer(surface: Surface, edge: f32) -> vec3f {
  let secondUV = (objectScreenUV(surface.position, object.origin) * parameters.secondScale + 0.5) * parameters.secondTile
    + parameters.time * parameters.secondSpeed;
  let perPixel = 2.0 * view.footprint / view.size * abs(dot(object.origin - view.eye, view.backward)) * parameters.secondScale * parameters.secondTile;
  let pattern = sampleMap(secondMap, secondSampler, mappings.second, withCoordinates(surface, secondUV, vec2f(perPixel.x, 0.0), vec2f(0.0, perPixel.y))).rgb;
  return pattern * parameters.secondTint * mix(1.0, edge, parameters.secondRim);
}

// Adaptation: the mask and its power are the source's, and the rim's shape is ours.
fn effectRim(surface: Surface, edge: f32) -> vec3f {
  let effectMask = power(sampleMap(effectMap, effectSampler, mappings.effect, surface).g, parameters.effectPower);
  return parameters.effectColor * effectMask * power(edge, parameters.effectFalloff);
}
