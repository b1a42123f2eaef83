fn signsOf(xy: vec2f) -> vec2f {
  return select(vec2f(-1.0), vec2f(1.0), xy >= vec2f());
}

// Evidence: a unit vector's place on an unfolded octahedron, from 0 to 1.
fn encodeOctahedral(direction: vec3f) -> vec2f {
  let onFaces = direction.xy / dot(abs(direction), vec3f(1.0));
  return 0.5 + 0.5 * select(onFaces, (1.0 - abs(onFaces.yx)) * signsOf(onFaces), direction.z < 0.0);
}

// Evidence: its inverse.
fn decodeOctahedral(encoded: vec2f) -> vec3f {
  let unfolded = 2.0 * encoded - 1.0;
  let height = 1.0 - abs(unfolded.x) - abs(unfolded.y);
  return normalize(vec3f(unfolded - signsOf(unfolded) * max(-height, 0.0), height));
}
