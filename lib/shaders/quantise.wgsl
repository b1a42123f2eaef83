// A float format with five bits of exponent.
struct SmallFloats {
  mantissaBits: vec3i,
  isSigned: u32,
}

// The power of two of each channel's last place. Under 2^−14 the places stop shrinking.
fn lastPlace(color: vec3f, stored: SmallFloats) -> vec3i {
  return frexp(max(abs(color), vec3f(0x1p-14))).exp - 1 - stored.mantissaBits;
}

// Adaptation: what a render target keeps. It rounds towards zero, so it never overflows.
fn quantise(color: vec3f, stored: SmallFloats) -> vec3f {
  let largest = 65536.0 - ldexp(vec3f(1.0), 15 - stored.mantissaBits);
  let clamped = clamp(color, select(vec3f(), -largest, stored.isSigned == 1u), largest);
  let place = lastPlace(clamped, stored);
  return ldexp(trunc(ldexp(clamped, -place)), place);
}

// How far a colour is from a stored one, in units of the stored one's last place.
fn stepsFrom(color: vec3f, kept: vec3f, stored: SmallFloats) -> vec3f {
  return ldexp(color - kept, -lastPlace(kept, stored));
}
