// The depth and stencil tests. A stencil value belongs to a face, so no stencil buffer is needed.

import package::draw::draw;

struct StencilSpan {
  firstFace: u32,
  faceCount: u32,
  value: u32,
}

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
