const TOON_LUMA = vec3f(0.3, 0.59, 0.11);

// Evidence: U follows the light, but stops at a ceiling in painted shadow. V picks one of five rows.
fn toonRampUV(past: f32, solidMask: f32, ceiling: f32, rampId: f32) -> vec2f {
  let litU = saturate(past + 0.5);
  return vec2f(mix(min(litU, ceiling), litU, solidMask), 0.1 + 0.2 * rampId);
}

// Evidence: the ramp is laid over a subsurface colour, and may then be greyed.
fn rampResponse(ramp: vec3f, subsurface: vec3f, intensity: f32, desaturation: f32) -> vec3f {
  let blended = mix(subsurface, ramp, intensity);
  return mix(blended, vec3f(dot(blended, TOON_LUMA)), desaturation);
}

// Evidence: a square root gives dark values more of the target's 256 steps.
fn encodeRamp(response: vec3f) -> vec3f {
  return sqrt(saturate(response));
}

// Evidence: its inverse.
fn decodeRamp(stored: vec3f) -> vec3f {
  return stored * stored;
}
