// Adaptation: collapsed geometry has no direction of its own, and must not give NaN.
fn unitOr(direction: vec3f, fallback: vec3f) -> vec3f {
  // The floor is far below any real length, and keeps the reciprocal finite.
  const SHORTEST_SQUARED = 1e-30;
  let squared = dot(direction, direction);
  return select(fallback, direction * inverseSqrt(max(squared, SHORTEST_SQUARED)), squared > SHORTEST_SQUARED);
}
