import package::cloth::ramp::rampChroma;
import package::color::scaleChroma;

struct ClothEndpoints {
  color: vec3f,
  gate: f32,
  blend: f32,
}

// Evidence: ramp alpha, occlusion and shadow choose among three colours; they scale none of them.
fn clothEndpoints(diffuse: vec3f, rampE: vec4f, rampQ: vec4f, occlusion: f32, shadow: f32) -> ClothEndpoints {
  let gate = min(rampE.a, min(occlusion, shadow));
  let blend = saturate(rampE.a + rampQ.a * occlusion * shadow);

  let lit = 1.92 * diffuse;
  let shade = 0.432 * diffuse;
  let dimmed = 0.65 * shade;
  let deep = scaleChroma(dimmed, 1.2);

  let unlit = mix(deep, shade, blend);
  let chosen = mix(unlit, lit, gate);
  let graded = rampChroma(chosen, rampE.rgb);
  return ClothEndpoints(graded, gate, blend);
}
