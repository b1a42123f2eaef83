import package::color::scaleChroma;
import package::inputs::{lutMap, lutSampler, mappings, parameters, rampMap, rampSampler};
import package::maps::sampleAt;
import package::skin::lut::skinLut;
import package::two_tones::{TwoTones, twoTones};

// Evidence: a warm tint that grows towards the contour, where the control map allows it.
fn skinViewTint(normal: vec3f, toEye: vec3f, control: vec3f) -> vec3f {
  let contour = saturate(0.85 * (1.0 - saturate(dot(normal, toEye))) * control.r * mix(1.0, 0.7, control.b));
  return mix(vec3f(1.0), vec3f(0.539479613, 0.266355664, 0.174647391), contour);
}

// Adaptation: the painted colour makes the light endpoint, and only the dark one comes from the table.
fn skinEndpoints(baseColor: vec3f, viewTint: vec3f, rampU: f32, control: vec4f, shadow: f32) -> TwoTones {
  let lutColor = skinLut(lutMap, lutSampler, mappings.lut, baseColor);
  let lightEnd = 0.96 * baseColor * viewTint * parameters.lightTint;
  let darkEnd = scaleChroma(0.96 * parameters.shadeStrength * lutColor, parameters.shadeChroma);
  let ramp = sampleAt(rampMap, rampSampler, mappings.ramp, vec2f(rampU, parameters.rampRow));
  return twoTones(lightEnd, darkEnd, ramp, control.a, shadow);
}
