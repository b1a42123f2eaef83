struct FaceDirection {
  // In the head's frame.
  sdfNormal: vec3f,
  rampU: f32,
}

// Evidence: the field is painted for a light on +X, and is read mirrored for one on the other side.
fn faceSdfCoordinates(uv: vec2f, lightX: f32) -> vec2f {
  return vec2f(select(1.0 - uv.x, uv.x, lightX > 0.0), uv.y);
}

// Evidence: red and green meet a window that moves with the light's angle. Blue is a sideways normal.
fn faceSdf(lightXZ: vec2f, sdf: vec3f, geometric: f32, NoL: f32) -> FaceDirection {
  let sideways = (2.0 * sdf.b - 1.0) * select(-1.0, 1.0, lightXZ.x > 0.0);
  // Every floor and limit here is the source's own.
  let sdfNormal = normalize(vec3f(sideways, 1e-5, max(1.0 - abs(sideways), 0.0)));
  let middle = clamp(0.5 - 0.5 * lightXZ.y, 0.001, 0.999);
  let windowStart = max(2.0 * middle - 1.0, 0.0);
  let windowWidth = max(min(2.0 * middle, 1.0) - windowStart, 1e-5);
  let boundary = smoothstep(0.0, 1.0, (0.5 * (sdf.r + sdf.g) - windowStart) / windowWidth);
  let fromField = 2.0 * boundary + max(lightXZ.y, 0.0) - 1.0;
  let fromNormal = clamp(NoL - 0.1, -1.0, 1.0);
  return FaceDirection(sdfNormal, 0.5 + 0.5 * mix(fromField, fromNormal, geometric));
}

// Evidence: the cast shadow reaches the face only where the control map carries it.
fn faceMaterialShadow(control: vec3f, viewGate: f32, visibility: f32) -> f32 {
  let shadowCarrier = max(control.b * viewGate, control.g);
  return 1.0 - shadowCarrier * (1.0 - visibility);
}
