import package::draw::{MULTIPLY, PREMULTIPLIED, STAMP};
import package::passes::region::{beneathSlot, colors, Fragment, fragments, fragmentSlot, heads, isFragment};

// A fragment and what is beneath it, whose colour is multiplied by its coverage.
fn blend(beneath: vec4f, fragment: vec4f, blending: u32) -> vec4f {
  if blending == STAMP {
    return beneath;
  }
  if blending == PREMULTIPLIED {
    return fragment + beneath * (1.0 - fragment.a);
  }
  return mix(beneath, vec4f(fragment.rgb, 1.0) * select(vec4f(1.0), beneath, blending == MULTIPLY), fragment.a);
}

// Among fragments at one depth the later triangle is on top, so the order never depends on timing.
fn isBehind(a: Fragment, b: Fragment) -> bool {
  return a.depth < b.depth || (a.depth == b.depth && a.face < b.face);
}

// The fragment at the head of a pixel's list blends the whole list, from the back.
@compute @workgroup_size(64)
fn composite(@builtin(global_invocation_id) id: vec3u) {
  let head = id.x + 1u;
  if !isFragment(id.x) || heads[fragments.items[id.x].pixel] != head {
    return;
  }
  var color = colors[beneathSlot(head)];
  var blended = Fragment(0u, 0u, -1.0, 0u, 0u);
  loop {
    var next = 0u;
    for (var link = head; link != 0u; link = fragments.items[link - 1u].next) {
      let candidate = fragments.items[link - 1u];
      if isBehind(blended, candidate) && (next == 0u || isBehind(candidate, fragments.items[next - 1u])) {
        next = link;
      }
    }
    if next == 0u {
      break;
    }
    blended = fragments.items[next - 1u];
    color = blend(color, colors[fragmentSlot(next - 1u)], blended.blending);
  }
  colors[blended.pixel] = color;
}
