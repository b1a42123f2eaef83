// Evidence: the Rec. 709 weights, to the digits that reconstructions of this shader family give.
fn luma(color: vec3f) -> f32 {
  return dot(color, vec3f(0.2126729, 0.7151522, 0.0721750));
}

// Evidence: a colour's distance from the grey of its own luminance, scaled.
fn scaleChroma(color: vec3f, scale: f32) -> vec3f {
  return mix(vec3f(luma(color)), color, scale);
}

// Evidence: the sRGB curve. The floor keeps the unused branch from taking a negative's power.
fn encodeSrgb(linear: vec3f) -> vec3f {
  const KNEE = vec3f(0.0031308);
  return select(1.055 * pow(max(linear, KNEE), vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear <= KNEE);
}

// Evidence: its inverse.
fn decodeSrgb(encoded: vec3f) -> vec3f {
  const KNEE = vec3f(0.04045);
  return select(pow((max(encoded, KNEE) + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= KNEE);
}
