// The camera, or the light while its shadow map is drawn.
struct View {
  // Depth is reversed: nearer is greater.
  worldToClip: mat4x4f,
  eye: vec3f,
  // The unit axis from what is looked at towards the eye.
  backward: vec3f,
  // The screen's unit axes in the world.
  right: vec3f,
  up: vec3f,
  // The cotangent of half the vertical field of view.
  focal: f32,
  // In pixels.
  size: vec2f,
  // How many pixels a texture lookup spans. Supersampling raises it, so that the same mips are read.
  footprint: f32,
}

var<uniform> view: View;
