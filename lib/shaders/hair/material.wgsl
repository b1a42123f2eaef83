import package::cloth::environment::clothEnvironment;
import package::cloth::ramp::rampAlongLight;
import package::cloth::specular::gateCarrier;
import package::hair::directions::{hairAzimuth, hairHalfVector, hairStrand};
import package::hair::lobes::{hairBand, hairDiffuseModulation, hairRampCoordinates, hairStripeWeight};
import package::inputs::{
  baseMap, baseSampler, highlightRampMap, highlightRampSampler, mappings, normalsMap, normalsSampler,
  packedMap, packedSampler, parameters, rampMap, rampSampler, stripesMap, stripesSampler
};
import package::light::{characterShadow, light};
import package::local_lights::{localLighting, Receiver};
import package::maps::{decodeNormal, packedNormal, sampleAt, sampleMap};
import package::object::object;
import package::surface::Surface;
import package::two_tones::{TwoTones, twoTones};

// Adaptation: the diffuse base is two tones of the painted colour, chosen by N1 along the light.
fn hairTones(baseColor: vec3f, n1: vec3f, occlusion: f32, shadow: f32) -> TwoTones {
  let rampU = rampAlongLight(n1, light.direction);
  let ramp = sampleAt(rampMap, rampSampler, mappings.ramp, vec2f(rampU, parameters.rampRow));
  return twoTones(0.96 * baseColor, baseColor * parameters.shadeTint, ramp, occlusion, shadow);
}

// Evidence: hair. N1 shades it, N2 steers two highlights, and the first one's peak spares it the stripes.
fn hair(surface: Surface) -> vec3f {
  let baseColor = sampleMap(baseMap, baseSampler, mappings.base, surface).rgb * parameters.tint * surface.color.rgb;
  let packed = sampleMap(packedMap, packedSampler, mappings.packed, surface);
  let hn = packedNormal(sampleMap(normalsMap, normalsSampler, mappings.normals, surface), mappings.normals);
  let n1 = decodeNormal(hn.rg, mappings.normals.greenSign, parameters.normalScales.x, surface);
  let n2 = decodeNormal(hn.ba, mappings.normals.greenSign, parameters.normalScales.y, surface);
  let shadow = characterShadow(surface);
  let tones = hairTones(baseColor, n1, packed.b, shadow);
  let environment = clothEnvironment(n1, tones.opening);

  let objectAxes = object.axes;
  let halfway = hairHalfVector(light.direction, surface.view, objectAxes);
  let strand = hairStrand(n2, objectAxes[1], surface.tangent, surface.handedness, packed.r);
  let azimuth = hairAzimuth(n2, surface.view, parameters.azimuthPower);
  let firstBand = hairBand(strand, n2, halfway, parameters.shifts.x, parameters.exponents.x);
  let secondBand = hairBand(strand, n2, halfway, parameters.shifts.y, parameters.exponents.y);
  let wideBand = hairBand(strand, n2, halfway, parameters.shifts.z, parameters.exponents.z);

  let maskedLobe = saturate(packed.g * firstBand.strength);
  let rsUV = hairRampCoordinates(maskedLobe, firstBand.side, azimuth);
  let rs = sampleAt(highlightRampMap, highlightRampSampler, mappings.highlightRamp, rsUV).rgb;
  let firstLobe = rs * (maskedLobe * azimuth);
  let firstPeak = max(firstLobe.r, max(firstLobe.g, firstLobe.b));
  let stripe = sampleMap(stripesMap, stripesSampler, mappings.stripes, surface).r;
  let stripeWeight = hairStripeWeight(stripe, parameters.stripeStrength);
  let secondLobe = parameters.secondTint * (secondBand.strength * azimuth * packed.a * stripeWeight * saturate(1.0 - firstPeak));
  let modulation = hairDiffuseModulation(wideBand.strength, stripeWeight, saturate(firstPeak), packed.g);

  let diffuse = tones.shown * modulation * environment * light.color;
  let lobes = parameters.firstEnergy * packed.g * firstLobe + secondLobe;
  let specular = lobes * gateCarrier(tones.opening) * environment * light.color;
  // N1's grooves would put edges on cards inside the silhouette.
  let lamps = localLighting(surface, Receiver(baseColor, n1, n2, parameters.rimTint, packed.b));
  let fill = lamps.fill;
  let rim = lamps.rim;
  let color = diffuse + specular + fill + rim;
  return color;
}
