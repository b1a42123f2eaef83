import package::inputs::{flowMap, flowSampler, heightMap, heightSampler, mappings, parameters};
import package::maps::{packedNormal, sampleMap};
import package::surface::{Surface, withCoordinates};

// Evidence: eight layers and two more steps into a tiled height field, pushed aside by a flow map.
fn flowParallax(surface: Surface) -> vec2f {
  const LAYERS = 8.0;
  const STEPS = 10;
  // The floor bounds the slope at the contour.
  let NoV = max(dot(surface.view, surface.normal), 0.05);
  // V runs against the bitangent.
  let slope = vec2f(-dot(surface.view, surface.tangent), dot(surface.view, surface.bitangent)) / NoV;
  let start = surface.uv.xy - slope * parameters.parallaxDepth;
  let stride = slope * parameters.parallaxDepth / LAYERS;
  let facing = smoothstep(0.0, 1.0, NoV);
  let tile = parameters.heightTile;

  var offset = vec2f();
  var lastGap = 0.0;
  for (var i = 0; i < STEPS; i++) {
    let onRay = start + stride * f32(i + 1);
    let flowTexel = sampleMap(flowMap, flowSampler, mappings.flow, withCoordinates(surface, onRay, surface.uvDx.xy, surface.uvDy.xy));
    let push = (2.0 * packedNormal(flowTexel, mappings.flow).rg - 1.0) * parameters.flowStrength / LAYERS;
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
