import package::inputs::{baseMap, baseSampler, mappings, maskMap, maskSampler, parameters};
import package::light::light;
import package::maps::{decodeNormal, sampleMap};
import package::surface::Surface;
import package::vectors::{flattened, unitOr};
import package::view::view;

// Adaptation: a world width, which stops growing on screen in a close-up and has a floor in pixels.
fn outlinePixels(metres: f32, viewHeight: f32, frameHeight: f32, closeUp: f32, leastPixels: f32) -> f32 {
  // The floor keeps the width finite at the eye when there is no close-up limit.
  let projected = metres * frameHeight / max(max(viewHeight, closeUp), 1e-6);
  return max(projected, leastPixels);
}

// Adaptation: a shell's vertex moves in the plane of the screen, then straight away from the eye.
fn outlineShell(surface: Surface) -> vec3f {
  let stored = surface.uv.zw * parameters.uv1Decoding.xy + parameters.uv1Decoding.zw;
  let smoothNormal = decodeNormal(0.5 + 0.5 * stored, 1.0, 1.0, surface);
  let outward = unitOr(mix(surface.normal, smoothNormal, parameters.smoothing), surface.normal);

  let fromEye = surface.position - view.eye;
  let depth = -dot(fromEye, view.backward);
  // How the vertex's image moves as it goes along its normal, perspective included.
  let onScreen = unitOr(flattened(outward * depth + fromEye * dot(outward, view.backward), view.backward), vec3f());

  let mask = sampleMap(maskMap, maskSampler, mappings.mask, surface);
  let widthMask = mask.r * saturate(1.0 - dot(1.0 - surface.color, parameters.vertexMask));
  let viewHeight = 2.0 * max(depth, 0.0) / view.focal;
  let pixels = widthMask * outlinePixels(parameters.width, viewHeight, view.size.y / view.footprint, parameters.closeUp, parameters.leastPixels);
  let widened = onScreen * (pixels * viewHeight * view.footprint / view.size.y);
  let pushedBack = unitOr(fromEye + widened, vec3f()) * (parameters.depthOffset * mask.g);
  // A vertex that does not move keeps every bit, so the shell stays level with its part there.
  return surface.position + widened + pushedBack;
}

// Adaptation: a flat ink that follows the main light's colour, and none of its direction.
fn outline(surface: Surface) -> vec3f {
  let ink = sampleMap(baseMap, baseSampler, mappings.base, surface).rgb * parameters.tint;
  let color = ink * light.color;
  return color;
}

// Adaptation: the base map's alpha alone, since a shell's vertex colours are masks.
fn outlineCoverage(surface: Surface) -> f32 {
  let opacity = sampleMap(baseMap, baseSampler, mappings.base, surface).a * parameters.opacity;
  return opacity;
}
