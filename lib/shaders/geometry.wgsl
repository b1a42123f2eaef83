// A vertex in world space, after morphs and skinning.
struct Vertex {
  position: vec3f,
  normal: vec3f,
  // w is the sign of the bitangent.
  tangent: vec4f,
}

// What a pose leaves alone.
struct Attributes {
  color: vec4f,
  uv0: vec2f,
  uv1: vec2f,
}

var<storage> vertices: array<Vertex>;
// The same before any material has displaced them.
var<storage> undisplaced: array<Vertex>;
var<storage> attributes: array<Attributes>;
var<storage> indices: array<u32>;

fn cornersOf(triangle: u32) -> vec3u {
  return vec3u(indices[3u * triangle], indices[3u * triangle + 1u], indices[3u * triangle + 2u]);
}
