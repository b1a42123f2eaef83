import package::vectors::unitOr;

struct SpecularLobe {
  core: f32,
  rampUV: vec2f,
  carrier: f32,
}

// Evidence: the camera's backward axis, raised or lowered to the light's height.
fn projectedCameraAxis(backward: vec3f, lightDirection: vec3f) -> vec3f {
  return unitOr(vec3f(backward.x, lightDirection.y, backward.z), backward);
}

struct RationalLobe {
  core: f32,
  // The distribution over its own peak.
  height: f32,
}

// Evidence: a distribution and a visibility that need no power function.
fn rationalLobe(normal: vec3f, toEye: vec3f, halfVector: vec3f, roughness: f32) -> RationalLobe {
  let NoH = saturate(dot(normal, halfVector));
  let NoV = saturate(dot(normal, toEye));
  let alpha = max(roughness * roughness, 1.0 / 128.0);
  let alpha2 = alpha * alpha;

  // Every floor and limit here is the source's own, and shapes the lobe of a smooth surface.
  let falloff = 1.0 + NoH * NoH * (alpha2 - 1.0);
  let distribution = alpha2 / max(falloff * falloff, 1e-4);
  let visibility = 0.5 / (2.0 * NoV + alpha + 1e-4);
  let core = clamp(distribution * visibility - 0x1p-14, 0.0, 20.0);
  return RationalLobe(core, distribution * (alpha2 + 1e-4));
}

// Evidence: a closed gate dims a highlight, and does not remove it.
fn gateCarrier(gate: f32) -> f32 {
  let gated = mix(0.45, 1.0, gate);
  return gated * (0.5 + 0.5 * gate);
}

// Evidence: the lobe, round a half vector that follows the camera more than the light.
fn clothSpecular(normal: vec3f, toEye: vec3f, axis: vec3f, projectedCamera: vec3f, roughness: f32, metallic: f32, gate: f32) -> SpecularLobe {
  let halfVector = unitOr(axis + 2.0 * projectedCamera + 3.0 * toEye, toEye);
  let shape = rationalLobe(normal, toEye, halfVector, roughness);
  let rampUV = saturate(vec2f(shape.height, roughness * (1.0 - metallic)));
  let specularCarrier = gateCarrier(gate);
  return SpecularLobe(shape.core, rampUV, specularCarrier);
}
