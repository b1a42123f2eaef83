import package::passes::region::colors;

// Pixels of the region, by their index in it.
var<storage> wantedPixels: array<u32>;
var<storage, read_write> picked: array<vec4f>;

@compute @workgroup_size(64)
fn pickPixels(@builtin(global_invocation_id) id: vec3u) {
  if id.x < arrayLength(&wantedPixels) {
    picked[id.x] = colors[wantedPixels[id.x]];
  }
}
