import package::vectors::unitOr;

struct HairBand {
  strength: f32,
  // The shifted strand's cosine to the half vector. Its sign tells the band's two sides apart.
  side: f32,
}

// Evidence: a power of the sine between the half vector and a strand that is shifted along N2.
fn hairBand(strand: vec3f, n2: vec3f, halfway: vec3f, shift: f32, exponent: f32) -> HairBand {
  let shifted = unitOr(strand + shift * n2, n2);
  let side = dot(shifted, halfway);
  // The floor keeps the power's base above zero, where it is defined.
  let strength = pow(max(1.0 - side * side, 1e-30), 0.5 * exponent);
  return HairBand(strength, side);
}

// Evidence: the lookup runs along the masked lobe, and down the azimuth on one side of the band only.
fn hairRampCoordinates(maskedLobe: f32, side: f32, azimuth: f32) -> vec2f {
  return vec2f(maskedLobe, select(0.0, azimuth * azimuth, side > 0.0));
}

// Evidence: how much light a stripe leaves.
fn hairStripeWeight(stripe: f32, strength: f32) -> f32 {
  return 1.0 - 0.55 * stripe * strength;
}

// Evidence: stripes darken the diffuse colour round the ring, except where the first lobe peaks.
fn hairDiffuseModulation(wideBand: f32, stripeWeight: f32, firstPeak: f32, mask: f32) -> f32 {
  let spared = mix(stripeWeight, 1.0, firstPeak);
  return 1.0 + mask * wideBand * (spared - 1.0);
}
