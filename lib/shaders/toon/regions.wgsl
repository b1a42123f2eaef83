// Evidence: a byte holds two ids of four bits, and another map's alpha chooses between them.
fn toonRegion(stored: f32, selector: f32) -> u32 {
  let regionByte = u32(saturate(stored) * 255.5);
  return select(regionByte & 15u, regionByte >> 4u, selector >= 0.5);
}

// Evidence: a region's entry in a list of five. Any later region gets zero.
fn ofRegion(values: mat2x4f, region: u32) -> f32 {
  return dot(values[0], vec4f(vec4u(region) == vec4u(0u, 1u, 2u, 3u))) + select(0.0, values[1].x, region == 4u);
}

// Evidence: how far the type map's blue lies above ½, by a scale and an intensity. Both are off at a scale of 0.
fn blueResponse(blue: f32, control: vec2f) -> f32 {
  return saturate(control.y * 2.00803 * (control.x * (blue - 0.5) - 0.00199997));
}
