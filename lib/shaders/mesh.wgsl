// What a part's file gave it.
struct Mesh {
  // Zero if its tangents were made from its UVs on loading.
  hasTangents: u32,
}

var<uniform> mesh: Mesh;
