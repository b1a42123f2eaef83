struct ClothProperties {
  // Already halved, which is the scale that the endpoints' coefficients expect.
  diffuse: vec3f,
  f0: vec3f,
  metallic: f32,
  roughness: f32,
}

// Evidence: the packed map holds metallic, the dielectric F0's scale, occlusion and smoothness.
fn clothProperties(baseColor: vec3f, packed: vec4f) -> ClothProperties {
  let metallic = packed.r;
  let roughness = 1.0 - packed.a;
  let dielectricF0 = 0.04 * packed.g;
  let f0 = mix(vec3f(dielectricF0), baseColor, metallic);
  let albedo = baseColor * (1.0 - metallic);
  let halved = 0.5 * albedo;
  return ClothProperties(halved, f0, metallic, roughness);
}
