import package::finite::isFinite;
import package::material::{coverage, shade};
import package::passes::region::{beneathSlot, colors, fragments, fragmentSlot, heads, isFragment, pixelIndex, region};
import package::surface::surfaceAt;

// Consecutive triangles that share a material, and the pixels that they may cover.
struct Run {
  origin: vec2u,
  firstFace: u32,
  faceCount: u32,
  isBlended: u32,
  firstPart: u32,
}

var<uniform> run: Run;
var faces: texture_2d<u32>;
// A count for each run, at its first part, so that it outlasts the shading of other runs.
var<storage, read_write> nonFinite: array<atomic<u32>>;

// Scene-linear colour, not multiplied by the opacity beside it.
fn shadeFragment(face: u32, pixel: vec2f, isBlended: bool) -> vec4f {
  let surface = surfaceAt(face, pixel);
  var opacity = 1.0;
  if isBlended {
    opacity = coverage(surface);
    // Clamping would hide a NaN.
    opacity = select(opacity, saturate(opacity), isFinite(vec4f(opacity)));
  }
  return vec4f(shade(surface), opacity);
}

// One pipeline serves both kinds of run, since compiling is most of what an edit costs.
@compute @workgroup_size(8, 8)
fn shadeRun(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  var local = run.origin + id.xy;
  var face = 0xffffffffu;
  var slot = pixelIndex(local);
  if run.isBlended == 1u {
    let index = group.x * 64u + lane;
    if isFragment(index) {
      let fragment = fragments.items[index];
      local = vec2u(fragment.pixel % region.size.x, fragment.pixel / region.size.x);
      face = fragment.face;
      slot = fragmentSlot(index);
    }
  } else if all(local < region.size) {
    face = textureLoad(faces, local, 0).x;
  }

  if face - run.firstFace < run.faceCount {
    if run.isBlended == 0u && region.capacity > 0u && heads[slot] != 0u {
      slot = beneathSlot(heads[slot]);
    }
    let color = shadeFragment(face, vec2f(region.origin + local) + 0.5, run.isBlended == 1u);
    colors[slot] = color;
    if !isFinite(color) {
      atomicAdd(&nonFinite[run.firstPart], 1u);
    }
  }
}
