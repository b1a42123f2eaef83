import { FAMILIES } from "../../../scene/families/mod.ts";
import { type Fields, type Formulas, named, toYUp, toZUp } from "./formula.ts";

const HAIR = FAMILIES.hair.parameters;

const [SHIFTS, EXPONENTS] = [HAIR.shifts, HAIR.exponents].map((values) => `vec3f(${values})`);

const compositions = `
import package::hair::{directions::hairAzimuth, lobes::{hairBand, hairDiffuseModulation, hairStripeWeight}};

fn decodeInFrame(packed: vec2f, greenSign: f32, tangent: vec3f, bitangent: vec3f, normal: vec3f) -> vec3f {
  var surface: package::surface::Surface;
  surface.tangent = tangent;
  surface.bitangent = bitangent;
  surface.normal = normal;
  return package::maps::decodeNormal(packed, greenSign, 1.0, surface);
}

fn bandOf(lobe: u32, strand: vec3f, n2: vec3f, halfway: vec3f) -> f32 {
  return hairBand(strand, n2, halfway, ${SHIFTS}[lobe], ${EXPONENTS}[lobe]).strength;
}

fn bareLobes(strand: vec3f, n2: vec3f, halfway: vec3f, toEye: vec3f) -> vec3f {
  return vec3f(bandOf(0u, strand, n2, halfway), bandOf(1u, strand, n2, halfway), hairAzimuth(n2, toEye, f32(${HAIR.azimuthPower})));
}

fn stripedDiffuse(strand: vec3f, n2: vec3f, halfway: vec3f, stripe: f32, strength: f32, peak: f32, mask: f32) -> f32 {
  return hairDiffuseModulation(bandOf(2u, strand, n2, halfway), hairStripeWeight(stripe, strength), peak, mask);
}`;

const byName: Formulas["byName"] = {
  "cloth.rampCoordinates": {
    fn: "clothRampCoordinates",
    args: ({ normal, axisE, axisQ }) => [normal, axisE, axisQ],
    outputs: named("uE", "uQ"),
  },
  "cloth.endpoints": {
    fn: "clothEndpoints",
    args: ({ diffuse, rampE, rampQ, packedB, shadow }) => [diffuse, rampE, rampQ, packedB, shadow],
    outputs: (result) => result as Fields,
  },
  "cloth.environment": {
    fn: "clothEnvironment",
    args: ({ normal, gate }) => [toYUp(normal), gate],
    outputs: (factor) => ({ factor }),
  },
  "body.directSpecular": {
    fn: "clothSpecular",
    args: (
      { normal, view, environmentAxis, projectedCamera, roughness, metallic, gate },
    ) => [normal, view, environmentAxis, projectedCamera, roughness, metallic, gate],
    outputs: (result) => result as Fields,
  },
  "body.reflection": {
    fn: "clothReflection",
    args: ({ normal, view, roughness, gate }) => [normal, view, roughness, gate],
    outputs: (result) => result as Fields,
  },
  "body.environmentBrdf": {
    fn: "environmentBrdf",
    args: ({ f0, roughness, noV }) => [f0, roughness, noV],
    outputs: (response) => ({ response }),
  },
  "face.sdf": {
    fn: "faceSdf",
    args: ({ lightX, lightZ, sdf, controlG, noL }) => [[lightX, lightZ], sdf, controlG, noL],
    outputs: (result) => result as Fields,
  },
  "face.materialShadow": {
    fn: "faceMaterialShadow",
    args: ({ control, viewGate, screenVisibility }) => [control, viewGate, screenVisibility],
    outputs: (shadow) => ({ shadow }),
  },
  "skin.lutCoordinates": {
    fn: "skinLutCoordinates",
    args: ({ baseColor }) => [baseColor],
    outputs: (result) => result as Fields,
  },
  "skin.viewTint": {
    fn: "skinViewTint",
    args: ({ normal, view, control }) => [normal, view, control],
    outputs: (tint) => ({ tint }),
  },
  "hair.decodeNormal": {
    fn: "decodeInFrame",
    args: (
      { packed, greenSign, tangent, bitangent, normal },
    ) => [packed, greenSign, tangent, bitangent, normal],
    outputs: (world) => ({ world }),
  },
  "hair.halfVector": {
    fn: "hairHalfVector",
    args: (
      { light, view, objectSide, objectUp, objectForward },
    ) => [toYUp(light), toYUp(view), [objectSide, objectUp, objectForward].flatMap(toYUp)],
    outputs: (half) => ({ half: toZUp(half) }),
  },
  "hair.strand": {
    fn: "hairStrand",
    args: (
      { n2, objectUp, tangent, tangentSign, packedR },
    ) => [n2, objectUp, tangent, tangentSign, packedR],
    outputs: (strand) => ({ strand }),
  },
  "hair.lobes": {
    fn: "bareLobes",
    args: ({ strand, n2, half, view }) => [strand, n2, half, view].map(toYUp),
    outputs: named("first", "second", "azimuth"),
  },
  "hair.diffuseModulation": {
    fn: "stripedDiffuse",
    args: (
      { strand, n2, half, stripe, stripeStrength, firstPeak, packedG },
    ) => [strand, n2, half, stripe, stripeStrength, firstPeak, packedG],
    outputs: (modulation) => ({ modulation }),
  },
};

export const STYLIZED: Formulas = { compositions, byName };
