import package::finite::isFinite;
import package::geometry::Vertex;
import package::material::displace;
import package::surface::{nearestCorner, surfaceAtVertex};

// The first vertex of a run, and how many it has.
var<uniform> span: vec2u;
var<storage, read_write> displaced: array<Vertex>;
var<storage, read_write> nonFinite: atomic<u32>;

fn displaceVertex(vertex: u32) -> vec3f {
  return displace(surfaceAtVertex(vertex));
}

fn displaceNearest(face: u32, pixel: vec2f) -> vec3f {
  return displaceVertex(nearestCorner(face, pixel));
}

@compute @workgroup_size(64)
fn displaceVertices(@builtin(global_invocation_id) id: vec3u) {
  if id.x < span.y {
    let position = displaceVertex(span.x + id.x);
    displaced[span.x + id.x].position = position;
    // The rasteriser would drop its triangles without a word.
    if !isFinite(vec4f(position, 0.0)) {
      atomicAdd(&nonFinite, 1u);
    }
  }
}
