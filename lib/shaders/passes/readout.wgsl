// Instrumented shaders offer every term here, and the one that is wanted is kept.

// A function's first slot, and how many loops its call lies in.
struct Site {
  slot: u32,
  depth: u32,
}

struct Request {
  // One for each loop around the term, outermost first.
  iterations: vec4u,
  slot: u32,
}

struct ReadoutValues {
  real: vec4f,
  bits: vec4u,
  executed: bool,
}

// Past every real slot, so that nothing in an unwanted iteration matches.
const MUTED = 0x80000000u;

var<private> wanted: Request;
var<private> kept: ReadoutValues;

fn advance(site: Site, slots: u32) -> Site {
  return Site(site.slot + slots, site.depth);
}

fn nextIteration(site: Site, trips: ptr<function, u32>) -> Site {
  let isWanted = *trips == wanted.iterations[min(site.depth, 3u)];
  *trips += 1u;
  return Site(select(MUTED, site.slot, isWanted), site.depth + 1u);
}

fn offerReal(site: Site, slot: u32, value: vec4f) {
  let isWanted = site.slot + slot == wanted.slot;
  kept.real = select(kept.real, value, isWanted);
  kept.executed |= isWanted;
}

fn offerBits(site: Site, slot: u32, value: vec4u) {
  let isWanted = site.slot + slot == wanted.slot;
  kept.bits = select(kept.bits, value, isWanted);
  kept.executed |= isWanted;
}
