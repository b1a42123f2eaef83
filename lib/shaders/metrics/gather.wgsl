// From the regions of a frame to the tile that is measured.

import package::metrics::tile::{area, Area, holds, indexIn, tile};
import package::passes::region::{faces, fragments, heads, pixelIndex, region};

var<uniform> sourceArea: Area;
var<uniform> gatheredArea: Area;
var<storage> sourceColors: array<vec4f>;
var<storage> picture: array<u32>;
// The linear value of each byte, to the bit as a picture file's are decoded.
var<storage> byteValues: array<f32>;
var<storage, read_write> gathered: array<vec4f>;

// The first face of each part that is wanted, and how many it has.
var<storage> faceSpans: array<vec2u>;
var<storage, read_write> partMask: array<u32>;

@compute @workgroup_size(8, 8)
fn gatherLight(@builtin(global_invocation_id) id: vec3u) {
  let pixel = area.origin + vec2i(id.xy);
  if holds(area, pixel) {
    gathered[indexIn(gatheredArea, pixel)] = sourceColors[indexIn(sourceArea, pixel)];
  }
}

@compute @workgroup_size(8, 8)
fn gatherPicture(@builtin(global_invocation_id) id: vec3u) {
  let pixel = area.origin + vec2i(id.xy);
  if holds(area, pixel) {
    let bytes = (vec3u(picture[indexIn(sourceArea, pixel)]) >> vec3u(0u, 8u, 16u)) & vec3u(255u);
    gathered[indexIn(gatheredArea, pixel)] = vec4f(byteValues[bytes.r], byteValues[bytes.g], byteValues[bytes.b], 1.0);
  }
}

fn isWanted(face: u32) -> bool {
  var found = false;
  for (var i = 0u; i < arrayLength(&faceSpans); i++) {
    found = found || face - faceSpans[i].x < faceSpans[i].y;
  }
  return found;
}

// Marks the pixels where a wanted part is the opaque surface, or a blended layer over it.
@compute @workgroup_size(8, 8)
fn markPart(@builtin(global_invocation_id) id: vec3u) {
  let pixel = area.origin + vec2i(id.xy);
  if !holds(area, pixel) {
    return;
  }
  let local = vec2u(pixel) - region.origin;
  var isShown = isWanted(textureLoad(faces, local, 0).x);
  if region.capacity > 0u {
    for (var link = heads[pixelIndex(local)]; link != 0u; link = fragments.items[link - 1u].next) {
      isShown = isShown || isWanted(fragments.items[link - 1u].face);
    }
  }
  if isShown {
    partMask[indexIn(tile, pixel)] = 1u;
  }
}
