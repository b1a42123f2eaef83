// The thin raster pass: it records which face each pixel shows, and shades nothing.

import package::material::coverage;
import package::passes::region::{Fragment, pixelIndex, region};
import package::draw::draw;
import package::passes::tests::{passesDepthTest, passesStencilTest};
import package::geometry::indices;
import package::surface::{clipPosition, surfaceAt};

struct Corner {
  // Layers that share their vertices must get the same depth from every pipeline.
  @builtin(position) @invariant position: vec4f,
  @location(0) @interpolate(flat) triangle: u32,
}

struct FragmentSink {
  count: atomic<u32>,
  items: array<Fragment>,
}

// The triangle that starts at each vertex. An index past these stands for a triangle's first corner.
var<storage> vertexTriangles: array<u32>;
var opaqueDepth: texture_depth_2d;
// The faces that were nearest before any part with a stencil test was drawn.
var stencilFaces: texture_2d<u32>;
var<storage, read_write> fragments: FragmentSink;
var<storage, read_write> heads: array<atomic<u32>>;

@vertex
fn placeVertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
  return clipPosition(vertex);
}

// A flat value is the first corner's, so that one names its triangle, with no optional feature.
@vertex
fn placeCorner(@builtin(vertex_index) index: u32) -> Corner {
  var vertex = index;
  var triangle = index - arrayLength(&vertexTriangles);
  if index < arrayLength(&vertexTriangles) {
    triangle = vertexTriangles[index];
  } else {
    vertex = indices[3u * triangle];
  }
  let clip = clipPosition(vertex);
  return Corner(vec4f(clip.xy * region.crop.xy + clip.w * region.crop.zw, clip.zw), triangle);
}

fn faceOf(corner: Corner, isFront: bool) -> u32 {
  return 2u * corner.triangle + u32(!isFront);
}

fn passesAlphaTest(face: u32, pixel: vec2f) -> bool {
  // Interpolation and filtering round a constant, which would speckle if it were level with the cutoff.
  return coverage(surfaceAt(face, pixel)) >= draw.cutoff * (1.0 - 0x1p-20);
}

fn passesStencilAt(local: vec2u) -> bool {
  return draw.stencilTest == 0u || passesStencilTest(textureLoad(stencilFaces, local, 0).x);
}

@fragment
fn recordOpaque(corner: Corner, @builtin(front_facing) isFront: bool) -> @location(0) u32 {
  return faceOf(corner, isFront);
}

@fragment
fn recordTested(corner: Corner, @builtin(front_facing) isFront: bool) -> @location(0) u32 {
  let face = faceOf(corner, isFront);
  let pixel = corner.position.xy + vec2f(region.origin);
  if !passesStencilAt(vec2u(corner.position.xy)) || (draw.testsAlpha == 1u && !passesAlphaTest(face, pixel)) {
    discard;
  }
  return face;
}

@fragment
fn castMasked(corner: Corner, @builtin(front_facing) isFront: bool) {
  if !passesAlphaTest(faceOf(corner, isFront), corner.position.xy) {
    discard;
  }
}

// The count runs on past the capacity, which tells the renderer how much room to make.
@fragment
fn recordBlended(corner: Corner, @builtin(front_facing) isFront: bool) {
  let local = vec2u(corner.position.xy);
  if !passesDepthTest(corner.position.z, textureLoad(opaqueDepth, local, 0)) || !passesStencilAt(local) {
    return;
  }
  let index = atomicAdd(&fragments.count, 1u);
  if index < region.capacity {
    let next = atomicExchange(&heads[pixelIndex(local)], index + 1u);
    fragments.items[index] = Fragment(pixelIndex(local), faceOf(corner, isFront), corner.position.z, next, draw.blending);
  }
}
