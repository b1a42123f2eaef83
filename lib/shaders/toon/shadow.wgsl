import package::vectors::unitOr;

// Evidence: the diffuse map's alpha as painted shadow. `control` is the greatest input, the process and the width.
fn solidShadowMask(diffuseAlpha: f32, control: vec3f) -> f32 {
  // The floors make a range of zero a step.
  let processed = saturate(diffuseAlpha / max(control.x * control.y, 1e-9));
  return saturate((processed - 0.5 * (1.0 - control.z)) / max(control.z, 1e-9));
}

// Evidence: the terminator moves with the view, except where the surface faces the eye.
fn viewRampOffset(normal: vec3f, toEye: vec3f, toLight: vec3f, range: vec2f) -> f32 {
  let levelness = 1.0 - abs(toEye.y);
  let lightBehindEye = 0.5 + 0.5 * levelness * dot(toLight, toEye);
  return mix(range.x, range.y, lightBehindEye) * (1.0 - saturate(dot(normal, toEye)));
}

// Evidence: how far a point lies to the lit side of the terminator.
fn pastTerminator(normal: vec3f, toLight: vec3f, viewOffset: f32, process: f32) -> f32 {
  return 0.5 * dot(normal, toLight) + 0.5 - viewOffset - process;
}

// Evidence: 0 in shadow and 1 in the light, over a band of some width each way.
fn shadowWindow(past: f32, width: f32, solidMask: f32) -> f32 {
  // The floor makes a width of zero a step.
  let inBand = saturate(0.5 + past / max(2.0 * width, 1e-9));
  return inBand * inBand * (3.0 - 2.0 * inBand) * solidMask;
}

// Evidence: painted shadow darkens further against the light. The captured material has it off.
fn rampVisibility(toEye: vec3f, toLight: vec3f, solidMask: f32, strength: f32) -> f32 {
  let bearing = dot(unitOr(toLight * vec3f(1.0, 0.0, 1.0), vec3f()), unitOr(toEye * vec3f(1.0, 0.0, 1.0), vec3f()));
  let turned = (clamp(bearing, -1.0, -0.25) + 1.0) * 1.33333;
  return 1.0 - (1.0 - solidMask) * (1.0 - turned * turned) * strength;
}

// Evidence: the target keeps shadow in its upper half.
fn encodeShadow(window: f32) -> f32 {
  return 0.5 + 0.5 * window;
}
