import package::octahedral::{decodeOctahedral, encodeOctahedral};
import package::vectors::{power, unitOr};

// Evidence: the cornea's normal in the tangent frame. `egg` is its full radius, the margin's
// exponent and factor, and the share of the radius that is sunk.
fn corneaBulge(offset: vec2f, egg: vec4f) -> vec3f {
  let fromCentre = vec3f(offset, egg.x * egg.w);
  let dome = select(vec3f(0.0, 0.0, 1.0), unitOr(fromCentre, vec3f()), length(fromCentre) < egg.x);
  // The floor keeps a wholly sunk egg finite.
  let reach = sqrt(max(egg.x * egg.x - fromCentre.z * fromCentre.z, 1e-12));
  let taper = power(saturate(1.0 - egg.z * length(offset) / reach), egg.y);
  return normalize(vec3f(taper * dome.xy, dome.z + 0.5));
}

// Evidence: a normal as it comes back from two channels of ten bits.
fn throughTenBits(normal: vec3f) -> vec3f {
  let codes = floor(encodeOctahedral(normal) * 1023.0 + 0.5);
  return decodeOctahedral(codes / 1023.0);
}
