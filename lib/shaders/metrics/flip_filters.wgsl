// FLIP's filters, along rows and then down columns. Reading memory is most of their cost, so each
// invocation makes eight neighbouring results from one reading of what they share.

import package::metrics::flip::{colorError, flipError, opponentOf, toneMapped};
import package::metrics::nearness::{FEEDS_FILTER, IS_FILTERED, nearnessAt};
import package::metrics::tile::{Area, BLOCK, capped, clamped, grown, holds, indexIn, tile};

// A number for each of BLOCK pixels in a line.
alias Eight = mat2x4f;

// As weights, what one pixel adds to each of eight. As results, eight pixels after the row pass.
struct Filters {
  achromatic: Eight,
  redGreen: Eight,
  // This channel's filter is the sum of two Gaussians, each of which is separable.
  blueYellowWide: Eight,
  blueYellowNarrow: Eight,
  // The feature detectors' Gaussian, and its first and second derivatives.
  blur: Eight,
  edge: Eight,
  point: Eight,
}

const FILTER_COUNT = 7;

// Eight pixels after both passes.
struct Filtered {
  achromatic: Eight,
  redGreen: Eight,
  blueYellow: Eight,
  edgeX: Eight,
  edgeY: Eight,
  pointX: Eight,
  pointY: Eight,
}

// The rows of the area that are filtered at once.
var<uniform> band: Area;
var<uniform> radius: i32;
// Zero for a picture, which is not tone mapped.
var<uniform> gain: f32;
var<storage> taps: array<Filters>;
var<storage> sourceColors: array<vec4f>;
var<uniform> sourceArea: Area;
var<storage, read_write> rows: array<Filters>;
// The same, a number at a time.
var<storage> referenceRows: array<f32>;
var<storage> testRows: array<f32>;
var<storage, read_write> flipErrors: array<f32>;

fn exposed(color: vec3f) -> vec3f {
  if gain > 0.0 {
    return toneMapped(color * gain);
  }
  return color;
}

fn rowSlot(pixel: vec2i) -> i32 {
  return indexIn(grown(band, vec2i(0, radius)), pixel) >> 3u;
}

@compute @workgroup_size(8, 8)
fn flipRows(@builtin(global_invocation_id) id: vec3u) {
  let wanted = grown(band, vec2i(0, radius));
  let first = wanted.origin + vec2i(id.xy) * vec2i(BLOCK, 1);
  if !holds(wanted, first) || nearnessAt(first) < FEEDS_FILTER {
    return;
  }
  var sum = Filters();
  for (var i = 0; i < BLOCK + 2 * radius; i++) {
    let color = capped(sourceColors[indexIn(sourceArea, clamped(first + vec2i(i - radius, 0)))]).rgb;
    let opponent = opponentOf(exposed(color));
    let tap = taps[i];
    sum.achromatic += tap.achromatic * opponent.x;
    sum.redGreen += tap.redGreen * opponent.y;
    sum.blueYellowWide += tap.blueYellowWide * opponent.z;
    sum.blueYellowNarrow += tap.blueYellowNarrow * opponent.z;
    sum.blur += tap.blur * opponent.x;
    sum.edge += tap.edge * opponent.x;
    sum.point += tap.point * opponent.x;
  }
  rows[rowSlot(first)] = sum;
}

fn rowValue(isTest: bool, start: i32, channel: i32) -> f32 {
  if isTest {
    return testRows[start + channel * BLOCK];
  }
  return referenceRows[start + channel * BLOCK];
}

fn filteredColumn(isTest: bool, first: vec2i) -> Filtered {
  var sum = Filtered();
  for (var i = 0; i < BLOCK + 2 * radius; i++) {
    let start = rowSlot(first + vec2i(0, i - radius)) * FILTER_COUNT * BLOCK + (first.x & (BLOCK - 1));
    let tap = taps[i];
    let blurred = rowValue(isTest, start, 4);
    sum.achromatic += tap.achromatic * rowValue(isTest, start, 0);
    sum.redGreen += tap.redGreen * rowValue(isTest, start, 1);
    sum.blueYellow += tap.blueYellowWide * rowValue(isTest, start, 2) + tap.blueYellowNarrow * rowValue(isTest, start, 3);
    sum.edgeX += tap.blur * rowValue(isTest, start, 5);
    sum.pointX += tap.blur * rowValue(isTest, start, 6);
    sum.edgeY += tap.edge * blurred;
    sum.pointY += tap.point * blurred;
  }
  return sum;
}

fn oneOf(values: Eight, k: i32) -> f32 {
  return select(values[0], values[1], k >= 4)[k & 3];
}

fn opponentIn(pixels: Filtered, k: i32) -> vec3f {
  return vec3f(oneOf(pixels.achromatic, k), oneOf(pixels.redGreen, k), oneOf(pixels.blueYellow, k));
}

fn featuresIn(pixels: Filtered, k: i32) -> vec2f {
  return vec2f(
    length(vec2f(oneOf(pixels.edgeX, k), oneOf(pixels.edgeY, k))),
    length(vec2f(oneOf(pixels.pointX, k), oneOf(pixels.pointY, k))),
  );
}

// Keeps each pixel's greatest error over the exposures.
@compute @workgroup_size(8, 8)
fn flipColumns(@builtin(global_invocation_id) id: vec3u) {
  let first = band.origin + vec2i(id.xy) * vec2i(1, BLOCK);
  if !holds(band, first) || nearnessAt(first) < IS_FILTERED {
    return;
  }
  let a = filteredColumn(false, first);
  let b = filteredColumn(true, first);
  for (var k = 0; k < BLOCK; k++) {
    let error = flipError(colorError(opponentIn(a, k), opponentIn(b, k)), featuresIn(a, k), featuresIn(b, k));
    let slot = indexIn(tile, first + vec2i(0, k));
    flipErrors[slot] = max(error, flipErrors[slot]);
  }
}
