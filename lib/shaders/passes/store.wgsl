import package::finite::isFinite;
import package::passes::region::{colors, pixelIndex, region};
import package::quantise::{quantise, SmallFloats};

var<uniform> stored: SmallFloats;
var<storage, read_write> storedColors: array<vec4f>;

// Coverage is ours and not the target's, so it stays. So does a fault, which clamping would hide.
fn storePixel(pixel: vec4f) -> vec4f {
  return select(pixel, vec4f(quantise(pixel.rgb, stored), pixel.a), isFinite(pixel));
}

@compute @workgroup_size(8, 8)
fn store(@builtin(global_invocation_id) id: vec3u) {
  if all(id.xy < region.size) {
    storedColors[pixelIndex(id.xy)] = storePixel(colors[pixelIndex(id.xy)]);
  }
}
