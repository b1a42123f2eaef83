// The depth and stencil tests. A stencil value belongs to a face, so no stencil buffer is needed.

// The render state of what is being drawn.
struct Draw {
  testsAlpha: u32,
  cutoff: f32,
  multiplies: u32,
  // Whether a fragment passes if it is nearer, level and farther.
  depthPasses: vec3u,
  // 0 is off, 1 passes where the values are equal, and 2 where they are not.
  stencilTest: u32,
  stencil: u32,
}

struct StencilSpan {
  firstFace: u32,
  faceCount: u32,
  value: u32,
}

var<uniform> draw: Draw;
var<storage> stencilSpans: array<StencilSpan>;

fn passesDepthTest(depth: f32, stored: f32) -> bool {
  return any((draw.depthPasses == vec3u(1u)) & vec3(stored < depth, stored == depth, !(stored <= depth)));
}

fn passesStencilTest(faceBeneath: u32) -> bool {
  var value = 0u;
  for (var i = 0u; i < arrayLength(&stencilSpans); i++) {
    if faceBeneath - stencilSpans[i].firstFace < stencilSpans[i].faceCount {
      value = stencilSpans[i].value;
    }
  }
  return (value == draw.stencil) == (draw.stencilTest == 1u);
}
