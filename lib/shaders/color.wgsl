// Evidence: the Rec. 709 weights, to the digits that reconstructions of this shader family give.
fn luma(color: vec3f) -> f32 {
  return dot(color, vec3f(0.2126729, 0.7151522, 0.0721750));
}
