// Adaptation: collapsed geometry has no direction of its own, and must not give NaN.
fn unitOr(direction: vec3f, fallback: vec3f) -> vec3f {
  // The floor is far below any real length, and keeps the reciprocal finite.
  const SHORTEST_SQUARED = 1e-30;
  let squared = dot(direction, direction);
  return select(fallback, direction * inverseSqrt(max(squared, SHORTEST_SQUARED)), squared > SHORTEST_SQUARED);
}

// Adaptation: a power that is defined for every base. One at or below zero gives zero.
fn power(base: f32, exponent: f32) -> f32 {
  return select(0.0, pow(max(base, 1e-30), exponent), base > 0.0);
}

// Adaptation: what is left of a vector in the plane that a unit axis is normal to.
fn flattened(direction: vec3f, axis: vec3f) -> vec3f {
  return direction - axis * dot(direction, axis);
}
