// The refracting eye's maps. All but roughness and the shell's are read with V flipped.

import { bakeGradient, type Texture } from "@twinshade/lab";
import { inOpening } from "../head/eyeballs.ts";
import { EYE } from "../head/skull.ts";
import { bell, curve, mix, noise, smoothstep } from "../tools/curves.ts";
import { byteMap, hex, layered, packedSlopes, type Paint, within } from "../tools/painting.ts";

const [PUPIL, LIMBUS] = [0.052, 0.153];
const SIZE = [768, 768];

/** A texel's offset from the pupil with y up the eye, its radius, and its share of a turn. */
function polar(u: number, v: number): { x: number; y: number; radius: number; turn: number } {
  const [x, y] = [u - 0.5, v - 0.5];
  return { x, y, radius: Math.hypot(x, y), turn: 0.5 + Math.atan2(x, -y) / (2 * Math.PI) };
}

/** Noise round the iris, with no seam. */
function round(turn: number, count: number, stream: number): number {
  const at = (turn + 1) % 1;
  return mix(
    noise(at * count, stream),
    noise((at - 1) * count, stream),
    smoothstep(1 - 1 / count, 1, at),
  );
}

/** The iris's fibres, collarette and crypts, as a height of about −1 to 1. */
function stroma(u: number, v: number): number {
  const { radius, turn } = polar(u, v);
  const out = (radius - PUPIL) / (LIMBUS - PUPIL);
  const wander = turn + 0.004 * round(turn, 31, 1) * Math.sin(7 * out + 5 * round(turn, 17, 2));
  const fibres = mix(round(wander, 70, 3), round(wander, 110, 4), smoothstep(0.2, 0.8, out)) +
    0.5 * round(wander, 190, 5);
  const fromCollar = out - 0.3 - 0.08 * round(turn, 22, 6);
  const crypts = smoothstep(0.35, 0.8, round(wander, 46, 7)) *
    bell((fromCollar - 0.22 - 0.1 * round(turn, 46, 8)) / 0.13);
  return 0.42 * fibres + 0.6 * bell(fromCollar / 0.07) - 0.8 * crypts;
}

/** Brighter low down and round the collarette, and dark at both edges. */
function lightness(u: number, v: number): number {
  const { y, radius } = polar(u, v);
  return 0.55 * stroma(u, v) - 0.45 * y / LIMBUS - 1.5 * smoothstep(0.128, LIMBUS, radius) -
    smoothstep(0.066, PUPIL, radius);
}

function irisShare(radius: number): number {
  return smoothstep(PUPIL - 0.002, PUPIL + 0.004, radius) *
    smoothstep(LIMBUS + 0.004, LIMBUS - 0.003, radius);
}

/** From a texel's rank to its value. The tenth, the median and the ninth are the published ones. */
const maskValue = curve({
  0: 0.08,
  0.04: 0.145,
  0.1: 0.19,
  0.3: 0.28,
  0.5: 0.35,
  0.7: 0.43,
  0.82: 0.49,
  0.9: 0.55,
  0.96: 0.63,
  1: 0.76,
});

function gradientMask(): Texture {
  const side = 300;
  const ranked = Array.from(
    { length: side * side },
    (_, i) => [i % side, Math.floor(i / side)].map((at) => 0.34 + 0.32 * at / side),
  )
    .filter(([u, v]) => irisShare(polar(u, v).radius) === 1).map(([u, v]) => lightness(u, v)).sort((
      a,
      b,
    ) => a - b);
  const steps = 64;
  const rankOf = curve(Object.fromEntries(
    Array.from(
      { length: steps + 1 },
      (_, i) => [ranked[Math.round(i / steps * (ranked.length - 1))], i / steps],
    ),
  ));
  return byteMap(SIZE, (u, v) => {
    const { radius } = polar(u, v);
    const value = maskValue(radius < 0.17 ? rankOf(lightness(u, v)) : 0);
    return [value, value, value, irisShare(radius)];
  });
}

/** It is a whole eye, so that it serves with no gradient too. */
function albedo(u: number, v: number): Paint {
  const { x, radius, turn } = polar(u, v);
  const vein = within(round(turn + 0.012 * noise(radius * 70, 9), 26, 10), 0.012, 0.03) *
    smoothstep(0.22, 0.36, Math.abs(x));
  const sclera = layered(hex(0xf6f2f0), [hex(0xf0c8c4), 0.7 * smoothstep(0.22, 0.36, radius)], [
    hex(0xd88880),
    0.3 * vein,
  ], [
    hex(0x9aa4b8),
    0.6 * smoothstep(0.185, 0.155, radius),
  ]);
  if (radius > 0.17) return sclera;
  const iris = layered(
    hex(0x0e4a5c),
    [hex(0x48c4b4), smoothstep(-0.8, 0.7, lightness(u, v))],
    [hex(0xd8b060), 0.75 * bell((radius - 0.074) / 0.016) * smoothstep(-0.6, 0.4, stroma(u, v))],
    [hex(0x101824), smoothstep(0.138, LIMBUS, radius)],
    [hex(0x040408), smoothstep(PUPIL + 0.01, PUPIL + 0.002, radius)],
  );
  return layered(sclera, [iris, smoothstep(LIMBUS + 0.012, LIMBUS + 0.002, radius)]);
}

/** The iris is a dish with fibres in it. Green points up the eye, which is down the image. */
function relief(u: number, v: number): Paint {
  const { x, y, radius } = polar(u, v);
  const share = smoothstep(PUPIL - 0.01, PUPIL + 0.01, radius) *
    smoothstep(LIMBUS + 0.012, LIMBUS - 0.008, radius);
  if (share === 0) return [0.5, 0.5, 1];
  const step = 0.5 / SIZE[0];
  const slope = (du: number, dv: number): number =>
    0.0022 * (stroma(u - du, v - dv) - stroma(u + du, v + dv)) / (2 * step);
  return [
    ...packedSlopes(share * (slope(step, 0) - 7.5 * x), share * (slope(0, step) - 7.5 * y)),
    1,
  ];
}

/** Occlusion under the upper lid and in the corners, the published roughness, and the tear line. */
function shellMask(u: number, v: number): Paint {
  const [x, y] = inOpening(u, v);
  const [underLid, overLid] = [EYE.upperLid(x) - y, y - EYE.lowerLid(x)];
  const open = smoothstep(0.5, 9, underLid) * (1 - 0.35 * smoothstep(3, 0, overLid)) *
    smoothstep(-0.02, 0.16, Math.min(u, 1 - u));
  return [
    (1 - open) ** 1.25,
    106 / 255,
    44 / 255 * smoothstep(1.7, 0.7, overLid) * smoothstep(0, 0.12, Math.min(u, 1 - u)),
  ];
}

export function irisMaps(): Record<string, Texture> {
  const wave = (a: number, b: number): number =>
    0.013 * (Math.sin(2 * Math.PI * (5 * a + 3 * b)) + Math.sin(2 * Math.PI * (4 * a - 7 * b)));
  return {
    "eyeball_base.png": byteMap(SIZE, albedo),
    "eyeball_mask.png": gradientMask(),
    "eyeball_normal.png": byteMap(SIZE, relief),
    "eyeball_roughness.png": byteMap(
      [128, 128],
      (u, v) => Array(3).fill(mix(80, 26, smoothstep(0.16, 0.19, polar(u, v).radius)) / 255),
    ),
    "eyeball_bubble.png": byteMap(
      [128, 128],
      (u, v) => [...packedSlopes(wave(u, v), wave(v, u)), 1],
    ),
    "eyeball_gradient.png": bakeGradient("green"),
    "wetness_mask.png": byteMap([128, 128], shellMask),
  };
}
