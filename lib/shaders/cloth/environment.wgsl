const SKY_TINT = vec3f(0.849077106, 0.895768583, 1.150923014);
const SKY_INTENSITY = 0.287722468;
const CAPTURED_LIGHT_INTENSITY = 1.624386787;

// Evidence: a fixed sky that grows on upward faces and loses its tint where the gate opens.
// It is relative to the captured main light, so the result multiplies the light's colour.
fn clothEnvironment(normal: vec3f, gate: f32) -> vec3f {
  let upward = 0.5 + 1.5 * saturate(normal.y + 0.15);
  let carrier = upward * mix(SKY_TINT, vec3f(1.0), gate);
  let factor = 1.05 * (1.0 + carrier * (SKY_INTENSITY / CAPTURED_LIGHT_INTENSITY));
  return factor;
}
