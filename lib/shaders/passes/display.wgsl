// From scene-linear light to an sRGB picture. Nothing that is measured passes through here.

import package::color::{decodeSrgb, encodeSrgb};
import package::finite::isFinite;
import package::passes::region::{colors, pixelIndex, region};

struct Display {
  // Linear, and behind the transform, so that exposure leaves it alone.
  backdrop: vec3f,
  gain: f32,
  // 0 eases highlights, 1 clips them, and 2 takes the values as encoded already.
  transform: u32,
  // The picture has one pixel for this many of the frame's, each way.
  supersample: u32,
}

var<uniform> display: Display;
var<storage, read_write> picture: array<u32>;

// Leaves colours below the knee alone, and eases the brightest channel towards 1 with its hue kept.
fn shoulder(color: vec3f) -> vec3f {
  const KNEE = 0.7;
  let peak = max(max(color.r, color.g), max(color.b, KNEE));
  let excess = peak - KNEE;
  return color * (KNEE + excess * (1.0 - KNEE) / (excess + 1.0 - KNEE)) / peak;
}

fn transformed(color: vec3f) -> vec3f {
  let exposed = color * display.gain;
  return saturate(select(select(exposed, shoulder(exposed), display.transform == 0u), decodeSrgb(exposed), display.transform == 2u));
}

fn displayLinear(pixel: vec4f) -> vec3f {
  // Magenta makes a fault plain, even one that only a sample between pixel centres meets.
  if !isFinite(pixel) {
    return vec3f(1.0, 0.0, 1.0);
  }
  var covering = vec3f();
  if pixel.a > 0.0 {
    covering = transformed(pixel.rgb / pixel.a) * pixel.a;
  }
  // A premultiplied layer adds light where it covers little or nothing, and that must still show.
  return display.backdrop * (1.0 - pixel.a) + max(covering, transformed(pixel.rgb));
}

@compute @workgroup_size(8, 8)
fn present(@builtin(global_invocation_id) id: vec3u) {
  let n = display.supersample;
  let size = region.size / n;
  if any(id.xy >= size) {
    return;
  }
  var sum = vec3f();
  for (var i = 0u; i < n * n; i++) {
    sum += displayLinear(colors[pixelIndex(id.xy * n + vec2u(i % n, i / n))]);
  }
  picture[id.y * size.x + id.x] = pack4x8unorm(vec4f(encodeSrgb(sum / f32(n * n)), 1.0));
}
