import package::inputs::{flowMap, flowSampler, heightMap, heightSampler, mappings, parameters};
import package::maps::{packedNormal, sampleMap};
import package::surface::{Surface, withCoordinates};

// Evidence: eight layers and two more steps into a tiled height field, pushed aside by a flow map.
fn flowParallax(surface: Surface) -> vec2f {
  const LAYERS = 8.0;
  const STEPS = 10;
  let NoV = dot(surface.view, surface.normal);
  // V runs against the bitangent, and a back face's frame is turned over while its UVs are not.
  // The floor bounds the slope at the contour.
  let slope = surface.facing * vec2f(-dot(surface.view, surface.tangent), dot(surface.view, surface.bitangent)) / max(NoV, 0.05);
  let start = surface.uv.xy - slope * parameters.parallaxDepth;
  let stride = slope * parameters.parallaxDepth / LAYERS;
  let facing = smoothstep(0.0, 1.0, NoV);
  // The floor keeps the last division finite.
  let tile = max(parameters.heightTile, 1e-6);

  var offset = vec2f();
  var lastGap = 0.0;
  for (var i = 0; i < STEPS; i++) {
    let onRay = start + stride * f32(i + 1);
    let flowTexel = sampleMap(flowMap, flowSampler, mappings.flow, withCoordinates(surface, onRay, surface.uvDx.xy, surface.uvDy.xy));
    let push = (2.0 * packedNormal(flowTexel, mappings.flow).rg - 1.0) * vec2f(1.0, mappings.flow.greenSign) * parameters.flowStrength / LAYERS;
    let height = sampleMap(heightMap, heightSampler, mappings.height, withCoordinates(surface, start * tile + offset, surface.uvDx.xy, surface.uvDy.xy)).r * facing;
    let gap = 1.0 - f32(i) / LAYERS - height;
    if gap < 0.0 {
      offset -= gap / (gap - lastGap) * (stride * tile - push);
      break;
    }
    offset = stride * tile * f32(i + 1) + push * f32(STEPS - i);
    lastGap = gap;
  }
  return start + offset / tile;
}
