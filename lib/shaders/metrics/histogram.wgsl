// Ranks an image's luminances exactly, by the high half of their bits and then by the low half.

import package::color::luma;
import package::metrics::tile::{area, holds, referenceAt};

// Light below this counts as black: the gain that would show it is barely finite.
const DARKEST = 1e-30;

// The high halves of the three values that are sought.
var<uniform> highHalves: vec3u;
var<storage, read_write> bins: array<atomic<u32>>;

// Zero for a pixel that is black, or outside the area.
fn luminanceBits(id: vec3u) -> u32 {
  let pixel = area.origin + vec2i(id.xy);
  let luminance = luma(referenceAt(pixel).rgb);
  return select(0u, bitcast<u32>(luminance), holds(area, pixel) && luminance > DARKEST);
}

@compute @workgroup_size(8, 8)
fn countHighHalves(@builtin(global_invocation_id) id: vec3u) {
  let bits = luminanceBits(id);
  if bits != 0u {
    atomicAdd(&bins[bits >> 16u], 1u);
  }
}

@compute @workgroup_size(8, 8)
fn countLowHalves(@builtin(global_invocation_id) id: vec3u) {
  let bits = luminanceBits(id);
  for (var k = 0u; k < 3u; k++) {
    if bits != 0u && bits >> 16u == highHalves[k] {
      atomicAdd(&bins[(k << 16u) | (bits & 0xffffu)], 1u);
    }
  }
}
