// The rectangle of a frame that is being drawn. A large frame takes several.
struct Region {
  // Takes the frame's clip space to the region's: a scale in xy and an offset in zw.
  crop: vec4f,
  origin: vec2u,
  size: vec2u,
  // How many blended fragments there is room for. Zero when nothing is blended.
  capacity: u32,
}

// A blended fragment, in the list of those over one pixel.
struct Fragment {
  pixel: u32,
  face: u32,
  depth: f32,
  // One more than the next fragment's index, or zero at the end.
  next: u32,
  blending: u32,
}

struct Fragments {
  count: u32,
  items: array<Fragment>,
}

var<uniform> region: Region;
// The nearest opaque face at each pixel.
var faces: texture_2d<u32>;
var<storage> fragments: Fragments;
// For each pixel, where its list starts, in the form of Fragment.next.
var<storage> heads: array<u32>;
// Scene-linear colours: each pixel's, then each fragment's, then what lies beneath each list.
var<storage, read_write> colors: array<vec4f>;

fn pixelIndex(local: vec2u) -> u32 {
  return local.y * region.size.x + local.x;
}

fn fragmentSlot(fragment: u32) -> u32 {
  return region.size.x * region.size.y + fragment;
}

fn beneathSlot(head: u32) -> u32 {
  return fragmentSlot(region.capacity + head - 1u);
}

// Where a pixel's opaque colour lies.
fn opaqueSlot(pixel: u32) -> u32 {
  if region.capacity > 0u && heads[pixel] != 0u {
    return beneathSlot(heads[pixel]);
  }
  return pixel;
}

fn isFragment(index: u32) -> bool {
  return index < min(fragments.count, region.capacity);
}
