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

// In a pixel's list, the link to the fragment that lies next over another's, or over none. Zero at the top.
fn nextAbove(head: u32, beneath: u32) -> u32 {
  var next = 0u;
  for (var link = head; link != 0u; link = fragments.items[link - 1u].next) {
    let candidate = fragments.items[link - 1u];
    if (beneath == 0u || isBehind(fragments.items[beneath - 1u], candidate)) && (next == 0u || isBehind(candidate, fragments.items[next - 1u])) {
      next = link;
    }
  }
  return next;
}

// The fragment at the head of a pixel's list blends the whole list, from the back.
@compute @workgroup_size(64)
fn composite(@builtin(global_invocation_id) id: vec3u) {
  let head = id.x + 1u;
  if !isFragment(id.x) || heads[fragments.items[id.x].pixel] != head {
    return;
  }
  var color = colors[beneathSlot(head)];
  for (var link = nextAbove(head, 0u); link != 0u; link = nextAbove(head, link)) {
    color = blend(color, colors[fragmentSlot(link - 1u)], fragments.items[link - 1u].blending);
  }
  colors[fragments.items[id.x].pixel] = color;
}
