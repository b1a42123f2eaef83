import package::passes::readout::{kept, ReadoutValues, Request, wanted};
import package::passes::whole_material::runMaterial;

struct Sample {
  pixel: vec2f,
  face: u32,
}

var<storage> samples: array<Sample>;
var<storage> requests: array<Request>;
// Five words for each request and sample: four components, and whether the term executed.
var<storage, read_write> results: array<u32>;

fn readTerm(face: u32, pixel: vec2f, request: Request) -> ReadoutValues {
  wanted = request;
  _ = runMaterial(face, pixel);
  return kept;
}

@compute @workgroup_size(64)
fn probe(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&samples) {
    return;
  }
  let found = readTerm(samples[id.x].face, samples[id.x].pixel, requests[id.y]);
  let words = bitcast<vec4u>(found.real) | found.bits;
  let at = 5u * (id.y * arrayLength(&samples) + id.x);
  results[at] = words.x;
  results[at + 1u] = words.y;
  results[at + 2u] = words.z;
  results[at + 3u] = words.w;
  results[at + 4u] = u32(found.executed);
}
