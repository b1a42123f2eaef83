import package::geometry::Vertex;
import package::vectors::unitOr;

struct RestVertex {
  position: vec3f,
  normal: vec3f,
  tangent: vec4f,
  // Each is a start and an end in the array of the same name.
  influences: vec2u,
  morphs: vec2u,
}

// A rigid mesh has one, for its node.
struct Influence {
  joint: u32,
  weight: f32,
}

// How one morph target moves one vertex.
struct Morph {
  position: vec3f,
  channel: u32,
  normal: vec3f,
  tangent: vec3f,
}

var<storage> restVertices: array<RestVertex>;
var<storage> influences: array<Influence>;
var<storage> morphs: array<Morph>;
var<storage> palette: array<mat4x4f>;
var<storage> morphWeights: array<f32>;
var<storage, read_write> posed: array<Vertex>;

fn poseVertex(index: u32) -> Vertex {
  var rest = restVertices[index];
  for (var i = rest.morphs.x; i < rest.morphs.y; i++) {
    let weight = morphWeights[morphs[i].channel];
    rest.position += weight * morphs[i].position;
    rest.normal += weight * morphs[i].normal;
    rest.tangent += vec4f(weight * morphs[i].tangent, 0.0);
  }
  var skin = mat4x4f();
  for (var i = rest.influences.x; i < rest.influences.y; i++) {
    skin += palette[influences[i].joint] * influences[i].weight;
  }

  // The cofactors are the inverse transpose up to scale, and exist even where the inverse does not.
  let linear = mat3x3f(skin[0].xyz, skin[1].xyz, skin[2].xyz);
  let cofactors = mat3x3f(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
  let mirror = select(1.0, -1.0, dot(linear[0], cofactors[0]) < 0.0);
  return Vertex(
    (skin * vec4f(rest.position, 1.0)).xyz,
    unitOr(cofactors * rest.normal * mirror, vec3f()),
    vec4f(unitOr(linear * rest.tangent.xyz, vec3f()), rest.tangent.w * mirror),
  );
}

@compute @workgroup_size(64)
fn poseVertices(@builtin(global_invocation_id) id: vec3u) {
  if id.x < arrayLength(&restVertices) {
    posed[id.x] = poseVertex(id.x);
  }
}
