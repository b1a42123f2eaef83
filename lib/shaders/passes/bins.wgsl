// Lists the pixels of each run, so that its material is run on those alone, with no lane idle.

import package::passes::region::{faces, fragments, pixelIndex, region};

// Beyond this many runs, neighbours share a bin.
const BINS = 64u;
// It has no pixels, and counts the blended fragments instead.
const NO_BIN = 63u;
// The pixels of a row that one invocation reads.
const STRIP = 16u;

struct Bin {
  // The arguments of a dispatch over its pixels.
  groups: vec3u,
  start: u32,
  count: u32,
}

struct PixelLists {
  bins: array<Bin, BINS>,
  // Each is x, and y in the high half. Within a bin they are in no fixed order.
  pixels: array<u32>,
}

// No run reaches outside this: an origin in xy and a size in zw.
var<uniform> covered: vec4u;
// The face before which each bin ends. Those not in use end at the greatest.
var<storage> binEnds: array<u32>;
var<storage, read_write> binCounts: array<atomic<u32>>;
// At the first of some neighbours in one bin: their place in it, how many more they are, and the bin.
var<storage, read_write> stretches: array<u32>;
var<storage, read_write> filling: PixelLists;
var<storage> lists: PixelLists;

fn binOf(face: u32) -> u32 {
  var bin = 0u;
  for (var step = BINS / 2u; step > 0u; step >>= 1u) {
    bin += select(0u, step, face >= binEnds[bin + step - 1u]);
  }
  return bin;
}

// The first pixel of an invocation's strip, and how many it has.
fn stripOf(id: vec2u) -> vec3u {
  let offset = id * vec2u(STRIP, 1u);
  return vec3u(covered.xy + offset, select(0u, min(STRIP, covered.z - offset.x), all(offset < covered.zw)));
}

fn countStretch(first: u32, length: u32, bin: u32) {
  var place = 0u;
  if bin != NO_BIN {
    place = atomicAdd(&binCounts[bin], length);
  }
  stretches[first] = (place << 10u) | ((length - 1u) << 6u) | bin;
}

@compute @workgroup_size(2, 32)
fn countPixels(@builtin(global_invocation_id) id: vec3u) {
  let strip = stripOf(id.xy);
  var first = 0u;
  var bin = NO_BIN;
  // The faces of that bin: the first, and how many follow it.
  var span = vec2u(0xffffffffu, 0u);
  for (var i = 0u; i < strip.z; i++) {
    let face = textureLoad(faces, strip.xy + vec2u(i, 0u), 0).x;
    if face - span.x > span.y {
      if i > first {
        countStretch(pixelIndex(strip.xy) + first, i - first, bin);
      }
      first = i;
      bin = binOf(face);
      span.x = select(binEnds[max(bin, 1u) - 1u], 0u, bin == 0u);
      span.y = binEnds[bin] - span.x - u32(bin != NO_BIN);
    }
  }
  if strip.z > 0u {
    countStretch(pixelIndex(strip.xy) + first, strip.z - first, bin);
  }
}

@compute @workgroup_size(64)
fn placeBins(@builtin(local_invocation_index) bin: u32) {
  var start = 0u;
  for (var i = 0u; i < bin; i++) {
    start += atomicLoad(&binCounts[i]);
  }
  var count = atomicLoad(&binCounts[bin]);
  if bin == NO_BIN {
    count = min(fragments.count, region.capacity);
  }
  filling.bins[bin] = Bin(vec3u((count + 63u) / 64u, 1u, 1u), start, count);
}

@compute @workgroup_size(2, 32)
fn listPixels(@builtin(global_invocation_id) id: vec3u) {
  let strip = stripOf(id.xy);
  for (var first = 0u; first < strip.z;) {
    let stretch = stretches[pixelIndex(strip.xy) + first];
    let length = ((stretch >> 6u) & 15u) + 1u;
    if (stretch & 63u) != NO_BIN {
      let place = filling.bins[stretch & 63u].start + (stretch >> 10u);
      for (var i = 0u; i < length; i++) {
        filling.pixels[place + i] = (strip.x + first + i) | (strip.y << 16u);
      }
    }
    first += length;
  }
}

// One of a bin's pixels and the face that it shows. Past the bin's end, it shows none.
fn listedPixel(bin: u32, index: u32) -> vec3u {
  if index >= lists.bins[bin].count {
    return vec3u(0u, 0u, 0xffffffffu);
  }
  let packed = lists.pixels[lists.bins[bin].start + index];
  let local = vec2u(packed & 0xffffu, packed >> 16u);
  return vec3u(local, textureLoad(faces, local, 0).x);
}
