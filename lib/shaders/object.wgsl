// The frame of a material's bone. In the model's saved pose its axes are the world's.
struct Object {
  // Unit columns in world space: side, up and forward.
  axes: mat3x3f,
  origin: vec3f,
}

var<uniform> object: Object;
