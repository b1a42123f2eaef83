import package::finite::isFinite;
import package::material::{coverage, shade};
import package::passes::bins::listedPixel;
import package::passes::region::{colors, fragments, fragmentSlot, isFragment, opaqueSlot, pixelIndex, region};
import package::surface::{Surface, surfaceAt};

// Consecutive triangles that share a material, and the pixels that they may cover.
struct Run {
  origin: vec2u,
  // Which of the lists holds its pixels.
  span: u32,
  firstFace: u32,
  faceCount: u32,
  isBlended: u32,
  firstPart: u32,
}

var<uniform> run: Run;
// A count for each run, at its first part, so that it outlasts the shading of other runs.
var<storage, read_write> nonFinite: array<atomic<u32>>;

fn isInRun(face: u32) -> bool {
  return face - run.firstFace < run.faceCount;
}

fn shadeFragment(face: u32, pixel: vec2f, isBlended: bool) -> vec4f {
  return shadeSurface(surfaceAt(face, pixel), isBlended);
}

// Scene-linear colour, not multiplied by the opacity beside it.
fn shadeSurface(surface: Surface, isBlended: bool) -> vec4f {
  var opacity = 1.0;
  if isBlended {
    opacity = coverage(surface);
    // Clamping would hide a NaN.
    opacity = select(opacity, saturate(opacity), isFinite(vec4f(opacity)));
  }
  return vec4f(shade(surface), opacity);
}

// One pipeline serves both kinds of run, since compiling is most of what an edit costs.
@compute @workgroup_size(64)
fn shadeRun(@builtin(global_invocation_id) id: vec3u) {
  var local = vec2u();
  var face = 0xffffffffu;
  var slot = fragmentSlot(id.x);
  if run.isBlended == 0u {
    let listed = listedPixel(run.span, id.x);
    local = listed.xy;
    face = listed.z;
    slot = opaqueSlot(pixelIndex(local));
  } else if isFragment(id.x) {
    let fragment = fragments.items[id.x];
    local = vec2u(fragment.pixel % region.size.x, fragment.pixel / region.size.x);
    face = fragment.face;
  }

  if isInRun(face) {
    let color = shadeFragment(face, vec2f(region.origin + local) + 0.5, run.isBlended == 1u);
    colors[slot] = color;
    if !isFinite(color) {
      atomicAdd(&nonFinite[run.firstPart], 1u);
    }
  }
}
