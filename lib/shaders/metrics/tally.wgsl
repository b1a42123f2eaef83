// Sums over a tile in a fixed order: the pixels of each block, the blocks of each row, then the rows.

import package::color::luma;
import package::metrics::cielab::cielab;
import package::metrics::difference::{angleBetween, ciede2000, largestOf};
import package::metrics::ssim::SSIM_RADIUS;
import package::metrics::tile::{area, Area, BLOCK, grown, holds, imageSize, indexIn, referenceAt, signalOf, testAt, tile};

// lib/render/metrics/tally.ts names these numbers, in order.
struct Tally {
  counts: vec4f,
  light: vec4f,
  errors: vec4f,
  filtered: vec4f,
  peaks: vec4f,
}

// Each is 0 or 1.
struct Wanted {
  reference: u32,
  part: u32,
  angle: u32,
  packedDirections: u32,
  deltaE: u32,
  ssim: u32,
  flip: u32,
}

var<uniform> wanted: Wanted;
// No pixel outside this is counted.
var<uniform> scope: Area;
var<storage> partMask: array<u32>;
var<storage> ssimValues: array<f32>;
var<storage> flipErrors: array<f32>;
// The tile's, then each row's, then each block's.
var<storage, read_write> tallies: array<Tally>;

var<uniform> mapped: u32;
var<storage, read_write> errorMap: array<u32>;

fn joined(a: Tally, b: Tally) -> Tally {
  return Tally(a.counts + b.counts, a.light + b.light, a.errors + b.errors, a.filtered + b.filtered, max(a.peaks, b.peaks));
}

// The angle, and 1 if there is one. Black has no direction.
fn angleOf(a: vec3f, b: vec3f) -> vec2f {
  const SHORTEST = 1e-30;
  let first = select(a, 2.0 * signalOf(a) - 1.0, wanted.packedDirections == 1u);
  let second = select(b, 2.0 * signalOf(b) - 1.0, wanted.packedDirections == 1u);
  if min(min(largestOf(a), largestOf(b)), min(largestOf(first), largestOf(second))) < SHORTEST {
    return vec2f();
  }
  return vec2f(select(angleBetween(first, second), 0.0, all(a == b)), 1.0);
}

// The metrics that need no neighbours, if the test has this colour at a pixel.
fn pointTally(pixel: vec2i, test: vec4f) -> Tally {
  if !holds(scope, pixel) || (wanted.part == 1u && partMask[indexIn(tile, pixel)] == 0u) {
    return Tally();
  }
  var one = Tally(vec4f(1.0, test.a, 0.0, 0.0), vec4f(test.rgb, luma(test.rgb)), vec4f(), vec4f(), vec4f());
  if wanted.reference == 1u {
    let truth = referenceAt(pixel).rgb;
    let differs = any(truth != test.rgb);
    let gap = select(vec3f(), signalOf(test.rgb) - signalOf(truth), differs);
    one.errors.x = luma(truth);
    one.errors.y = dot(gap, gap) / 3.0;
    if wanted.angle == 1u {
      let angle = angleOf(truth, test.rgb);
      one.errors.z = angle.x;
      one.counts.z = angle.y;
    }
    if wanted.deltaE == 1u && differs {
      one.errors.w = ciede2000(cielab(truth), cielab(test.rgb));
    }
  }
  one.peaks = vec4f(one.light.w, one.errors.zw, 0.0);
  return one;
}

fn tallyAt(pixel: vec2i) -> Tally {
  let slot = indexIn(tile, pixel);
  var one = pointTally(pixel, testAt(pixel));
  let isCounted = one.counts.x > 0.0;
  if wanted.ssim == 1u && isCounted && holds(grown(Area(vec2i(), imageSize), vec2i(-SSIM_RADIUS)), pixel) {
    one.filtered.x = ssimValues[slot];
    one.counts.w = 1.0;
  }
  if wanted.flip == 1u && isCounted {
    one.filtered.y = flipErrors[slot];
    one.peaks.w = one.filtered.y;
  }
  return one;
}

fn pixelInBlock(corner: vec2i, i: i32) -> vec2i {
  return corner + vec2i(i & (BLOCK - 1), i / BLOCK);
}

fn blockSlot(place: vec2i) -> i32 {
  let blocks = tile.size / BLOCK;
  return 1 + blocks.y + place.y * blocks.x + place.x;
}

@compute @workgroup_size(8, 2)
fn sumBlocks(@builtin(global_invocation_id) id: vec3u) {
  let corner = area.origin + vec2i(id.xy) * BLOCK;
  if !holds(area, corner) {
    return;
  }
  var sum = Tally();
  for (var i = 0; i < BLOCK * BLOCK; i++) {
    sum = joined(sum, tallyAt(pixelInBlock(corner, i)));
  }
  tallies[blockSlot((corner - tile.origin) / BLOCK)] = sum;
}

fn sumOf(first: i32, count: i32) -> Tally {
  var sum = Tally();
  for (var i = 0; i < count; i++) {
    sum = joined(sum, tallies[first + i]);
  }
  return sum;
}

@compute @workgroup_size(16)
fn sumRows(@builtin(global_invocation_id) id: vec3u) {
  let row = (area.origin.y - tile.origin.y) / BLOCK + i32(id.x);
  if i32(id.x) * BLOCK < area.size.y {
    tallies[1 + row] = sumOf(blockSlot(vec2i(0, row)), tile.size.x / BLOCK);
  }
}

@compute @workgroup_size(1)
fn sumTile() {
  tallies[0] = sumOf(1, tile.size.y / BLOCK);
}

// One metric at each pixel, as float bits. A pixel with no value is NaN.
@compute @workgroup_size(8, 8)
fn mapErrors(@builtin(global_invocation_id) id: vec3u) {
  let pixel = area.origin + vec2i(id.xy);
  if !holds(area, pixel) {
    return;
  }
  let one = tallyAt(pixel);
  // In the order of METRICS. PSNR's map is RMSE's.
  let values = array(one.light.w / one.errors.x, one.errors.z, one.errors.w, sqrt(one.errors.y), sqrt(one.errors.y), one.filtered.x, one.filtered.y);
  let weights = array(one.errors.x, one.counts.z, one.counts.x, one.counts.x, one.counts.x, one.counts.w, one.counts.x);
  errorMap[indexIn(area, pixel)] = select(0x7fc00000u, bitcast<u32>(values[mapped]), weights[mapped] > 0.0);
}
