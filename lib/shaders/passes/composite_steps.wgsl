import package::passes::composite::{blend, nextAbove};
import package::passes::region::{beneathSlot, colors, faces, fragments, fragmentSlot, heads, pixelIndex, region};
import package::steps::{pixelOfSample, slice, stepColors, stepSamples, stepSlot};

// The first sample of each touched pixel that has several layers, or a blended one.
var<storage> blendedSamples: array<u32>;

// A layer's colour at a step. One that no step touches is as the frame has it, in `slot`.
fn layerAt(first: u32, step: u32, face: u32, slot: u32) -> vec4f {
  for (var sample = first; sample < first + stepSamples[first].count; sample++) {
    if stepSamples[sample].face == face {
      return stepColors[stepSlot(sample, step)];
    }
  }
  return colors[slot];
}

// Leaves each pixel's finished colour in its first sample's place.
@compute @workgroup_size(16)
fn compositeSteps(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = blendedSamples[slice.blended.x + group.x];
  let step = 16u * group.y + lane;
  let local = pixelOfSample(first) - region.origin;
  if any(local >= region.size) {
    return;
  }
  let head = heads[pixelIndex(local)];
  var color = layerAt(first, step, textureLoad(faces, local, 0).x, beneathSlot(head));
  for (var link = nextAbove(head, 0u); link != 0u; link = nextAbove(head, link)) {
    let fragment = fragments.items[link - 1u];
    color = blend(color, layerAt(first, step, fragment.face, fragmentSlot(link - 1u)), fragment.blending);
  }
  stepColors[stepSlot(first, step)] = color;
}
