import package::cloth::ramp::rampChroma;

struct TwoTones {
  shown: vec3f,
  opening: f32,
}

// Adaptation: cloth's gate and ramp tint, between two endpoints that the material has made itself.
fn twoTones(light: vec3f, dark: vec3f, ramp: vec4f, occlusion: f32, shadow: f32) -> TwoTones {
  let opening = min(ramp.a, min(occlusion, shadow));
  let between = mix(dark, light, opening);
  let shown = rampChroma(between, ramp.rgb);
  return TwoTones(shown, opening);
}
