// The camera, or the light while its shadow map is drawn.
struct View {
  // Depth is reversed: nearer is greater.
  worldToClip: mat4x4f,
  eye: vec3f,
  // The unit axis from what is looked at towards the eye.
  backward: vec3f,
  // In pixels.
  size: vec2f,
  // How many pixels a texture lookup spans. Supersampling raises it, so that the same mips are read.
  footprint: f32,
}

var<uniform> view: View;
