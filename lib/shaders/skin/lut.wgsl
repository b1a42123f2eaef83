import package::color::encodeSrgb;
import package::maps::{Mapping, sampleAt};

struct LutCoordinates {
  u0: f32,
  u1: f32,
  v: f32,
  fraction: f32,
}

// Evidence: 32 slices side by side. Blue chooses two of them, and red and green a place in each.
fn skinLutCoordinates(baseColor: vec3f) -> LutCoordinates {
  let steps = 31.0 * saturate(encodeSrgb(baseColor));
  let slice = floor(steps.b);
  let u0 = (32.0 * slice + steps.r + 0.5) / 1024.0;
  let u1 = min(u0 + 1.0 / 32.0, 1023.5 / 1024.0);
  return LutCoordinates(u0, u1, 1.0 - (steps.g + 0.5) / 32.0, steps.b - slice);
}

// Evidence: the sampler decodes the table's sRGB, so the shader does not.
fn skinLut(map: texture_2d<f32>, mapSampler: sampler, mapping: Mapping, baseColor: vec3f) -> vec3f {
  let at = skinLutCoordinates(baseColor);
  let lowerSlice = sampleAt(map, mapSampler, mapping, vec2f(at.u0, at.v)).rgb;
  let upperSlice = sampleAt(map, mapSampler, mapping, vec2f(at.u1, at.v)).rgb;
  return mix(lowerSlice, upperSlice, at.fraction);
}
