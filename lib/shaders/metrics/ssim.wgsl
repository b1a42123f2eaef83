// Wang, Bovik, Sheikh and Simoncelli, "Image Quality Assessment: From Error Visibility to Structural Similarity".

import package::color::luma;
import package::metrics::nearness::{FEEDS_FILTER, IS_FILTERED, nearnessAt};
import package::metrics::tile::{area, grown, holds, indexIn, referenceAt, signalOf, testAt, tile};

const SSIM_RADIUS = 5;

var<storage> ssimWeights: array<f32>;
// Moments are both means, the sum of both variances, and the variance of the difference.
var<storage, read_write> lumas: array<vec2f>;
var<storage, read_write> rowMoments: array<vec4f>;
var<storage, read_write> ssimValues: array<f32>;

fn slotOf(pixel: vec2i) -> i32 {
  return indexIn(grown(tile, vec2i(SSIM_RADIUS)), pixel);
}

fn squaresOf(offset: vec2f) -> vec2f {
  return vec2f(dot(offset, offset), (offset.x - offset.y) * (offset.x - offset.y));
}

// Sums are taken about the centre's means: about zero, bright light would cancel in float32.
fn aboutCentre(moments: vec4f, centre: vec2f) -> vec4f {
  let offset = moments.xy - centre;
  return vec4f(offset, moments.zw + squaresOf(offset));
}

fn aboutMean(sum: vec4f, centre: vec2f) -> vec4f {
  return vec4f(centre + sum.xy, sum.zw - squaresOf(sum.xy));
}

// Evidence: the paper's index for a range of 1, with each factor written as 1 less a difference.
fn ssimOf(moments: vec4f) -> f32 {
  let means = squaresOf(moments.xy);
  return (1.0 - means.y / (means.x + 0.01 * 0.01)) * (1.0 - moments.w / (moments.z + 0.03 * 0.03));
}

@compute @workgroup_size(8, 8)
fn ssimLumas(@builtin(global_invocation_id) id: vec3u) {
  let wanted = grown(area, vec2i(SSIM_RADIUS));
  let pixel = wanted.origin + vec2i(id.xy);
  if holds(wanted, pixel) {
    lumas[slotOf(pixel)] = vec2f(luma(signalOf(referenceAt(pixel).rgb)), luma(signalOf(testAt(pixel).rgb)));
  }
}

@compute @workgroup_size(8, 8)
fn ssimRows(@builtin(global_invocation_id) id: vec3u) {
  let wanted = grown(area, vec2i(0, SSIM_RADIUS));
  let pixel = wanted.origin + vec2i(id.xy);
  if !holds(wanted, pixel) || nearnessAt(pixel) < FEEDS_FILTER {
    return;
  }
  let centre = lumas[slotOf(pixel)];
  var sum = vec4f();
  for (var i = 0; i <= 2 * SSIM_RADIUS; i++) {
    sum += ssimWeights[i] * aboutCentre(vec4f(lumas[slotOf(pixel) + i - SSIM_RADIUS], 0.0, 0.0), centre);
  }
  rowMoments[slotOf(pixel)] = aboutMean(sum, centre);
}

@compute @workgroup_size(8, 8)
fn ssimColumns(@builtin(global_invocation_id) id: vec3u) {
  let pixel = area.origin + vec2i(id.xy);
  if nearnessAt(pixel) < IS_FILTERED {
    ssimValues[indexIn(tile, pixel)] = 1.0;
    return;
  }
  let centre = rowMoments[slotOf(pixel)].xy;
  var sum = vec4f();
  for (var i = 0; i <= 2 * SSIM_RADIUS; i++) {
    sum += ssimWeights[i] * aboutCentre(rowMoments[slotOf(pixel + vec2i(0, i - SSIM_RADIUS))], centre);
  }
  ssimValues[indexIn(tile, pixel)] = ssimOf(aboutMean(sum, centre));
}
