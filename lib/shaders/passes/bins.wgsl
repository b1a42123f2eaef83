// Lists the pixels of each part, so that its material is run on those alone, with no lane idle.

import package::passes::region::{faces, fragments, pixelIndex, region};

// Beyond this many parts, neighbours share a bin.
const BINS = 64u;
// It has no pixels, and counts the blended fragments instead.
const NO_BIN = 63u;
// A bin is filled out to whole workgroups, so that its pixels share them with no other's.
const GROUP = 64u;
const NO_PIXEL = 0xffffffffu;
const LONGEST_STRETCH = 16u;

// The pixels of consecutive bins.
struct Span {
  // The arguments of a dispatch over them.
  groups: vec3u,
  start: u32,
}

struct PixelLists {
  // By the first bin, and then the last.
  spans: array<Span, 4096>,
  // Each is x, and y in the high half.
  pixels: array<u32>,
}

// An invocation reads a strip of one row. The rows of a cell share a count for each bin, so pixels
// have a fixed order only if a strip is a whole row and a cell has one.
struct Scan {
  // No part reaches outside these pixels.
  origin: vec2u,
  size: vec2u,
  strip: u32,
  cellRows: u32,
}

var<uniform> scan: Scan;
// The face before which each bin ends. Those not in use end at the greatest.
var<storage> binEnds: array<u32>;
// For each cell and bin, a count, and then where in the bin its pixels start.
var<storage, read_write> cells: array<atomic<u32>>;
// At the first of some neighbours in one bin: their place in their cell, how many more they are, and the bin.
var<storage, read_write> stretches: array<u32>;
var<storage, read_write> filling: PixelLists;
var<storage> lists: PixelLists;
var<workgroup> binGroups: array<u32, BINS>;

fn binOf(face: u32) -> u32 {
  var bin = 0u;
  for (var step = BINS / 2u; step > 0u; step >>= 1u) {
    bin += select(0u, step, face >= binEnds[bin + step - 1u]);
  }
  return bin;
}

// The first pixel of an invocation's strip, how many it has, and its cell's first count.
fn stripOf(id: vec2u) -> vec4u {
  let offset = id * vec2u(scan.strip, 1u);
  let length = select(0u, min(scan.strip, scan.size.x - offset.x), all(offset < scan.size));
  return vec4u(scan.origin + offset, length, id.y / scan.cellRows * BINS);
}

fn countStretch(strip: vec4u, first: u32, end: u32, bin: u32) {
  var place = 0u;
  if bin != NO_BIN {
    place = atomicAdd(&cells[strip.w + bin], end - first);
  }
  stretches[pixelIndex(strip.xy) + first] = (place << 10u) | ((end - first - 1u) << 6u) | bin;
}

@compute @workgroup_size(1, 32)
fn countPixels(@builtin(global_invocation_id) id: vec3u) {
  let strip = stripOf(id.xy);
  var first = 0u;
  var bin = NO_BIN;
  // The faces of that bin: the first, and how many follow it.
  var span = vec2u(0xffffffffu, 0u);
  for (var i = 0u; i < strip.z; i++) {
    let face = textureLoad(faces, strip.xy + vec2u(i, 0u), 0).x;
    let isOther = face - span.x > span.y;
    if i > first && (isOther || i % LONGEST_STRETCH == 0u) {
      countStretch(strip, first, i, bin);
      first = i;
    }
    if isOther {
      bin = binOf(face);
      span.x = select(binEnds[max(bin, 1u) - 1u], 0u, bin == 0u);
      span.y = binEnds[bin] - span.x - u32(bin != NO_BIN);
    }
  }
  if strip.z > 0u {
    countStretch(strip, first, strip.z, bin);
  }
}

@compute @workgroup_size(64)
fn placeBins(@builtin(local_invocation_index) bin: u32) {
  var count = 0u;
  for (var row = 0u; row < scan.size.y; row += scan.cellRows) {
    count += atomicExchange(&cells[row / scan.cellRows * BINS + bin], count);
  }
  binGroups[bin] = (select(count, min(fragments.count, region.capacity), bin == NO_BIN) + GROUP - 1u) / GROUP;
  workgroupBarrier();

  var start = 0u;
  for (var earlier = 0u; earlier < bin; earlier++) {
    start += GROUP * binGroups[earlier];
  }
  var groups = 0u;
  for (var last = bin; last < BINS; last++) {
    groups += binGroups[last];
    filling.spans[bin * BINS + last] = Span(vec3u(groups, 1u, 1u), start);
  }
  for (; count % GROUP != 0u; count++) {
    filling.pixels[start + count] = NO_PIXEL;
  }
}

@compute @workgroup_size(1, 32)
fn listPixels(@builtin(global_invocation_id) id: vec3u) {
  let strip = stripOf(id.xy);
  for (var first = 0u; first < strip.z;) {
    let stretch = stretches[pixelIndex(strip.xy) + first];
    let length = ((stretch >> 6u) & 15u) + 1u;
    let bin = stretch & 63u;
    if bin != NO_BIN {
      let place = filling.spans[bin * BINS + bin].start + atomicLoad(&cells[strip.w + bin]) + (stretch >> 10u);
      for (var i = 0u; i < length; i++) {
        filling.pixels[place + i] = (strip.x + first + i) | (strip.y << 16u);
      }
    }
    first += length;
  }
}

// One of a span's pixels and the face that it shows. Where the list has none, it shows none.
fn listedPixel(span: u32, index: u32) -> vec3u {
  var packed = NO_PIXEL;
  if index < GROUP * lists.spans[span].groups.x {
    packed = lists.pixels[lists.spans[span].start + index];
  }
  if packed == NO_PIXEL {
    return vec3u(0u, 0u, 0xffffffffu);
  }
  let local = vec2u(packed & 0xffffu, packed >> 16u);
  return vec3u(local, textureLoad(faces, local, 0).x);
}
