// Differences between two colours.

// Evidence: the angle in degrees, in a form that stays accurate near 0 and 180. Neither may be zero.
fn angleBetween(a: vec3f, b: vec3f) -> f32 {
  let first = unitOf(a);
  let second = unitOf(b);
  return 2.0 * degrees(atan2(length(first - second), length(first + second)));
}

// Dividing by the largest component first keeps the squares of very dark colours from vanishing.
fn unitOf(v: vec3f) -> vec3f {
  return normalize(v / largestOf(v));
}

fn largestOf(v: vec3f) -> f32 {
  return max(abs(v.x), max(abs(v.y), abs(v.z)));
}

// √(C⁷ / (C⁷ + 25⁷)). The floor keeps the seventh power finite.
fn chromaWeight(chroma: f32) -> f32 {
  return inverseSqrt(1.0 + pow(25.0 / max(chroma, 1e-3), 7.0));
}

fn hueOf(ab: vec2f) -> f32 {
  let hue = select(degrees(atan2(ab.y, ab.x)), 0.0, all(ab == vec2f()));
  return select(hue, hue + 360.0, hue < 0.0);
}

// Evidence: Sharma, Wu and Dalal, "The CIEDE2000 Color-Difference Formula", with kL = kC = kH = 1.
fn ciede2000(first: vec3f, second: vec3f) -> f32 {
  let stretch = vec2f(1.5 - 0.5 * chromaWeight(0.5 * (length(first.yz) + length(second.yz))), 1.0);
  let chromas = vec2f(length(first.yz * stretch), length(second.yz * stretch));
  let hues = vec2f(hueOf(first.yz * stretch), hueOf(second.yz * stretch));

  // The formula jumps at opposite hues, where the sign of a cross product is surer than two arctangents.
  let turn = hues.y - hues.x;
  let crossed = first.yz * second.zy;
  let wraps = (turn > 90.0 && crossed.x < crossed.y) || (turn < -90.0 && crossed.x > crossed.y);
  let shortTurn = turn - select(0.0, 360.0 * sign(turn), wraps);
  let middle = hues.x + 0.5 * shortTurn;
  let hue = middle - 360.0 * floor(middle / 360.0);

  let chroma = 0.5 * (chromas.x + chromas.y);
  let fromGrey = 0.5 * (first.x + second.x) - 50.0;
  let waves = cos(radians(hue * vec4f(1.0, 2.0, 3.0, 4.0) + vec4f(-30.0, 0.0, 6.0, -63.0)));
  let scales = 1.0 + vec3f(
    0.015 * fromGrey * fromGrey * inverseSqrt(20.0 + fromGrey * fromGrey),
    0.045 * chroma,
    0.015 * chroma * (1.0 + dot(waves, vec4f(-0.17, 0.24, 0.32, -0.20))),
  );
  let steps = vec3f(
    second.x - first.x,
    chromas.y - chromas.x,
    2.0 * sqrt(chromas.x * chromas.y) * sin(radians(0.5 * shortTurn)),
  ) / scales;
  let fromBlue = (hue - 275.0) / 25.0;
  let rotation = -2.0 * chromaWeight(chroma) * sin(radians(60.0 * exp(-fromBlue * fromBlue)));
  return sqrt(dot(steps, steps) + rotation * steps.y * steps.z);
}
