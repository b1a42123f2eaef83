// Andersson et al., "FLIP: A Difference Evaluator for Alternating Images" and "Visualizing Errors
// in Rendered High Dynamic Range Images".

import package::metrics::cielab::{cielab, fromRelativeXyz, relativeXyz};
import package::vectors::power;

// Evidence: the fit to the ACES curve that HDR FLIP uses. Negative light goes through it too, as in
// the authors' tool. It passes 1 well inside the cap, which keeps the squares finite.
fn toneMapped(exposed: vec3f) -> vec3f {
  let x = 0.6 * clamp(exposed, vec3f(-100.0), vec3f(100.0));
  return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

// Evidence: YCxCz, without the scales and the offset, which filtering leaves alone.
fn opponentOf(color: vec3f) -> vec3f {
  let xyz = relativeXyz(saturate(color));
  return vec3f(xyz.y, xyz.x - xyz.y, xyz.y - xyz.z);
}

// Evidence: L*a*b* with the Hunt effect, by which dark colours look less colourful.
fn huntLab(color: vec3f) -> vec3f {
  let lab = cielab(color);
  return vec3f(lab.x, 0.01 * lab.x * lab.yz);
}

fn perceived(opponent: vec3f) -> vec3f {
  return huntLab(saturate(fromRelativeXyz(opponent.x + vec3f(opponent.y, 0.0, -opponent.z))));
}

// Evidence: the HyAB distance, compressed.
fn colorDistance(a: vec3f, b: vec3f) -> f32 {
  return power(abs(a.x - b.x) + distance(a.yz, b.yz), 0.7);
}

// Evidence: two fifths of the greatest distance, from green to blue, take 95% of the range.
fn colorError(referenceOpponent: vec3f, testOpponent: vec3f) -> f32 {
  // A fused multiply-add would leave rounding between equal colours, and the power would magnify it.
  if all(referenceOpponent == testOpponent) {
    return 0.0;
  }
  let greatest = colorDistance(huntLab(vec3f(0.0, 1.0, 0.0)), huntLab(vec3f(0.0, 0.0, 1.0)));
  let share = colorDistance(perceived(referenceOpponent), perceived(testOpponent)) / greatest;
  return select(0.95 + 0.05 * (share - 0.4) / 0.6, 0.95 * share / 0.4, share < 0.4);
}

// Evidence: a difference in the strength of edges or of points raises the colour error towards 1.
fn flipError(color: f32, referenceFeatures: vec2f, testFeatures: vec2f) -> f32 {
  let gaps = abs(referenceFeatures - testFeatures);
  return power(color, 1.0 - sqrt(max(gaps.x, gaps.y) / sqrt(2.0)));
}
