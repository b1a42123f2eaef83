// Evidence: CIE XYZ of the sRGB primaries, with each axis divided by that of D65 white.
fn relativeXyz(color: vec3f) -> vec3f {
  return color * mat3x3f(
    0.4338954, 0.3762424, 0.1898622,
    0.2126368, 0.7151830, 0.0721802,
    0.0177524, 0.1094656, 0.8727820,
  );
}

// Evidence: its inverse.
fn fromRelativeXyz(xyz: vec3f) -> vec3f {
  return xyz * mat3x3f(
    3.0803420, -1.5373990, -0.5429430,
    -0.9211784, 1.8759300, 0.0452484,
    0.0528813, -0.2040112, 1.1511299,
  );
}

// Evidence: CIE 1976 L*a*b* of a linear colour. White is 1.
fn cielab(color: vec3f) -> vec3f {
  const DELTA = 6.0 / 29.0;
  const KNEE = vec3f(DELTA * DELTA * DELTA);
  let xyz = relativeXyz(color);
  let f = select(xyz / (3.0 * DELTA * DELTA) + 4.0 / 29.0, pow(max(xyz, KNEE), vec3f(1.0 / 3.0)), xyz > KNEE);
  return vec3f(116.0 * f.y - 16.0, 500.0 * (f.x - f.y), 200.0 * (f.y - f.z));
}
