import package::cloth::environment::SKY_TINT;

struct ReflectionLookup {
  reflected: vec3f,
  lod: f32,
  weight: vec3f,
}

// Evidence: the mip of a prefiltered cube that a roughness reads.
fn reflectionLevel(roughness: f32) -> f32 {
  // The floor keeps a mirror's logarithm finite.
  return 5.0 + 1.2 * log2(max(roughness, 0.001));
}

// Evidence: where the cube is read, at which mip, and how much of it the gate lets through.
fn clothReflection(normal: vec3f, toEye: vec3f, roughness: f32, gate: f32) -> ReflectionLookup {
  let reflected = 2.0 * dot(toEye, normal) * normal - toEye;
  let mip = reflectionLevel(roughness);
  let weight = 0.45 * mix(0.45, 1.0, gate) * SKY_TINT;
  return ReflectionLookup(reflected, mip, weight);
}

// Evidence: a rational fit of the split sum's scale and bias, then the energy that one bounce misses.
fn environmentBrdf(f0: vec3f, roughness: f32, NoV: f32) -> vec3f {
  let cosines = vec4f(1.0, NoV, NoV * NoV, NoV * NoV * NoV);
  let alpha = roughness * roughness;
  let alphas = vec3f(1.0, alpha, alpha * alpha * alpha);
  // Each matrix has a column for each power of the cosine, and a row for each of alpha.
  let scale = dot(alphas.xy, mat2x2f(0.0365463, 9.0632, 3.32707, -9.04756) * cosines.xy)
    / dot(alphas, mat3x3f(1.0, 9.04401, 5.56589, 3.59685, -16.3174, 19.788601, -1.36772, 9.22949, -20.212299) * cosines.xzw);
  let bias = dot(alphas.xy, mat2x2f(0.99044, 1.29678, -1.28514, -0.755907) * cosines.xy)
    / dot(alphas, mat3x3f(1.0, 20.3225, 121.563004, 2.92338, -27.030199, 626.130005, 59.4188, 222.591995, 316.627014) * cosines.xyw);
  let oneBounce = f0 * scale + bias;
  let furtherBounces = 1.0 + f0 * (1.0 / (scale + bias) - 1.0);
  return oneBounce * furtherBounces;
}
