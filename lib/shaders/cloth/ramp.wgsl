import package::color::luma;

// Evidence: where the ramp is read for a normal under a light.
fn rampAlongLight(normal: vec3f, toLight: vec3f) -> f32 {
  return saturate(0.5 + 0.5 * (dot(normal, toLight) - 0.1));
}

// Evidence: the ramp is read twice, along the light's axis (E) and along the camera's (Q).
fn clothRampCoordinates(normal: vec3f, axisE: vec3f, axisQ: vec3f) -> vec2f {
  let uE = rampAlongLight(normal, axisE);
  let uQ = saturate(0.5 + 0.5 * dot(normal, axisQ));
  return vec2f(uE, uQ);
}

// Evidence: the ramp's colour tints by how saturated it is, and the luminance is then put back.
fn rampChroma(base: vec3f, ramp: vec3f) -> vec3f {
  let spread = max(ramp.r, max(ramp.g, ramp.b)) - min(ramp.r, min(ramp.g, ramp.b));
  let chroma = mix(vec3f(1.0), ramp, spread);
  let tinted = base * chroma;
  // The floor is the source's own guard against black.
  let luminanceRatio = clamp(luma(base) / max(luma(tinted), 0.001), 0.0, 1.5);
  return tinted * luminanceRatio;
}
