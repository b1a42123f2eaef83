// A compiler may assume that floats are finite, so this looks at the exponent's bits.
fn isFinite(value: vec4f) -> bool {
  return all((bitcast<vec4u>(value) & vec4u(0x7f800000u)) != vec4u(0x7f800000u));
}
