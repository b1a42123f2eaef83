// Her proportions, in millimetres above the hips. +X is her left.

import { vec3 } from "gl-matrix";
import { bell, curve, smoothstep, superellipse } from "../tools/curves.ts";
import type { Weights } from "../tools/patch.ts";

/** The origin of the head's own measurements. */
export const HEAD: vec3 = [0, 602, 0];

type Arm = Readonly<Record<"shoulder" | "elbow" | "wrist", vec3>>;

export const RIGHT_ARM: Arm = {
  shoulder: [-116, 412, -10],
  elbow: [-178, 236, 34],
  wrist: [-214, 424, 112],
};
/** Its hand is in the coat's pocket. */
export const LEFT_ARM: Arm = {
  shoulder: [116, 412, -10],
  elbow: [184, 224, -40],
  wrist: [100, 66, 36],
};

export const [NECKLINE, WAIST, HEM] = [480, 178, -20];

const halfWidth = curve({
  480: 36,
  470: 46,
  456: 74,
  440: 102,
  415: 116,
  380: 111,
  335: 106,
  285: 96,
  235: 84,
  185: 80,
  130: 100,
  60: 126,
  [-20]: 136,
});
const front = curve({
  480: 20,
  462: 36,
  440: 50,
  400: 66,
  340: 76,
  280: 69,
  230: 61,
  185: 58,
  120: 72,
  [-20]: 78,
});
const back = curve({
  480: -48,
  462: -58,
  440: -66,
  390: -74,
  320: -72,
  250: -61,
  190: -56,
  120: -72,
  40: -90,
  [-20]: -90,
});

/** The body at an angle from the front and a height, with `ease` all round it. */
export function torsoAt(angle: number, y: number, ease = 0): vec3 {
  const [across, forward] = superellipse(angle, 2 + 0.45 * smoothstep(475, 420, y));
  const x = across * (halfWidth(y) + ease);
  const bust = 30 * bell((y - 340) / (y > 340 ? 52 : 40)) * smoothstep(112, 44, Math.abs(x)) *
    (1 - 0.12 * bell(x / 26));
  const depth = (front(y) - back(y)) / 2;
  return [x, y, back(y) + depth + forward * (depth + ease) + bust * smoothstep(0, 0.5, forward)];
}

/** Weights that pass from each bone to the next as `at` goes through the ranges between them. */
export function handover(
  at: number,
  first: string,
  ...next: [from: number, to: number, bone: string][]
): Weights {
  return next.reduce((weights: Weights, [from, to, bone]) => {
    const share = smoothstep(from, to, at);
    const kept = Object.entries(weights).map(([name, weight]) => [name, weight * (1 - share)]);
    return { ...Object.fromEntries(kept), [bone]: share };
  }, { [first]: 1 });
}

export function spineWeights([, y]: vec3): Weights {
  return handover(y, "hips", [90, 210, "spine"], [230, 340, "chest"], [468, 505, "neck"], [
    508,
    550,
    "head",
  ]);
}
