// The ways in which a layer meets what lies beneath it. Zero lays it over that.
const MULTIPLY = 1u;
const PREMULTIPLIED = 2u;
const STAMP = 3u;

// The render state of what is being drawn.
struct Draw {
  testsAlpha: u32,
  cutoff: f32,
  blending: u32,
  // The bits of the three 8-bit targets that a stamp writes.
  stampMask: vec3u,
  // Whether a fragment passes if it is nearer, level and farther.
  depthPasses: vec3u,
  // 0 is off, 1 passes where the values are equal, and 2 where they are not.
  stencilTest: u32,
  stencil: u32,
}

var<uniform> draw: Draw;
