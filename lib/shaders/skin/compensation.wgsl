import package::color::scaleChroma;
import package::inputs::parameters;
import package::object::object;

// Compensation: 1 just below the head's bone, and 0 from `neckReach` away, which leaves the hands out.
fn neckEnvelope(position: vec3f) -> f32 {
  // The floor lets a reach of zero mean no neck.
  let reach = distance(position, object.origin) / max(parameters.neckReach, 1e-6);
  return 1.0 - smoothstep(0.5, 1.0, reach);
}

// Compensation: a hand's terminator moves towards the light.
fn widenHandShadow(rampU: f32, neck: f32) -> f32 {
  return rampU - parameters.handShadowWidening * (1.0 - neck);
}

// Compensation: the neck is darkened, and a hand's chroma and brightness are scaled.
fn compensateSkin(uncompensated: vec3f, neck: f32) -> vec3f {
  let onNeck = uncompensated * (1.0 - parameters.neckDarkening);
  let onHand = scaleChroma(uncompensated, parameters.handChroma) * parameters.handGain;
  return mix(onHand, onNeck, neck);
}
