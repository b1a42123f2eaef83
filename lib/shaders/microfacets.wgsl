const PI = 3.141592653589793;

// Evidence: the GGX distribution over its own peak, which is 1 / (π α²).
fn ggxHeight(normal: vec3f, halfVector: vec3f, alpha: f32) -> f32 {
  // 1 − (n·h)² would lose most of its digits near the peak of a smooth surface.
  let across = cross(normal, halfVector);
  let cosine = saturate(dot(normal, halfVector));
  let spread = select(1.0, dot(across, across), cosine > 0.0) / (alpha * alpha) + cosine * cosine;
  return 1.0 / (spread * spread);
}

// Evidence: the GGX distribution.
fn D_GGX(normal: vec3f, halfVector: vec3f, alpha: f32) -> f32 {
  return ggxHeight(normal, halfVector, alpha) / (PI * alpha * alpha);
}
