// The head's form, in millimetres from a point between the ears. +X is her left.

import { vec3 } from "gl-matrix";
import { bell, type Curve, curve, smoothstep, superellipse, unit } from "../tools/curves.ts";

export const [CROWN, CHIN] = [116, -92];

/** Interpolating squares rounds off an end that falls to zero. */
function rounded(keys: Record<number, number>): Curve {
  const squares = curve(
    Object.fromEntries(Object.entries(keys).map(([y, size]) => [y, size * size])),
  );
  return (y) => Math.sqrt(Math.max(squares(y), 0));
}

export const halfWidth: Curve = rounded({
  116: 0,
  100: 45,
  75: 68,
  40: 78,
  10: 77,
  [-20]: 73,
  [-40]: 67.5,
  [-56]: 58,
  [-70]: 43,
  [-81]: 27,
  [-88]: 13.5,
  [-92]: 0,
});
const halfDepth = rounded({
  116: 0,
  100: 51,
  75: 77,
  40: 88,
  10: 86.5,
  [-20]: 78.5,
  [-40]: 69,
  [-56]: 56,
  [-70]: 39.5,
  [-81]: 24,
  [-88]: 12.5,
  [-92]: 0,
});
/** Where the head is widest. Below the ear that is the jaw's line. */
const middle = curve({
  116: -8,
  75: -8,
  40: -8,
  10: -7,
  [-20]: -2,
  [-40]: 9.5,
  [-56]: 22,
  [-70]: 34.5,
  [-81]: 46,
  [-88]: 55,
  [-92]: 61,
});
const squareness = curve({
  116: 2,
  60: 2.15,
  10: 2.5,
  [-15]: 2.55,
  [-40]: 2.3,
  [-63]: 1.95,
  [-92]: 1.9,
});

const noseHeight = curve({
  6: 0,
  [-10]: 0.6,
  [-22]: 2.8,
  [-34]: 7.6,
  [-40]: 9.8,
  [-44]: 7,
  [-49]: 2,
  [-54]: 0.2,
  [-58]: 0,
});

export const MOUTH_HALF_WIDTH = 11.5;

/** The height of the line between the lips. She smiles a little. */
export function mouthLine(x: number): number {
  return -61.5 + 2.8 * (x / MOUTH_HALF_WIDTH) ** 2 + 0.03 * x;
}

/** How far nose, lips, cheeks and eye sockets stand out from the plain head. */
function relief(x: number, y: number): number {
  const nose = noseHeight(y) * (0.72 * bell(x / 4.6) + 0.28 * bell(x / 11));
  const fromLips = y - mouthLine(Math.min(Math.abs(x), 16) * Math.sign(x));
  const lips = bell(x / 11) *
    (1.5 * bell((fromLips - 2.8) / 3.2) - 0.9 * bell(fromLips / 1.4) +
      1.4 * bell((fromLips + 4.2) / 3) - bell((fromLips + 12) / 5));
  const side = Math.abs(x);
  return nose + lips + 1.6 * bell((side - 42) / 20, (y + 39) / 15) -
    2.2 * bell((side - 33) / 19, (y + 8) / 17);
}

/** The head's surface at an angle from the front, and a height. */
export function headAt(angle: number, y: number): vec3 {
  const frontness = smoothstep(-0.2, 0.2, Math.cos(angle));
  const [across, forward] = superellipse(angle, 2 + (squareness(y) - 2) * frontness);
  const x = across * halfWidth(y);
  return [x, y, middle(y) + forward * halfDepth(y) + frontness * relief(x, y)];
}

export function headNormal(angle: number, y: number): vec3 {
  if (y >= CROWN || y <= CHIN) return [0, Math.sign(y), 0];
  const across = vec3.sub([], headAt(angle + 0.01, y), headAt(angle - 0.01, y));
  return unit(vec3.cross([], across, vec3.sub([], headAt(angle, y + 0.2), headAt(angle, y - 0.2))));
}

/** The point of the face that lies behind (x, y), and `lift` before the skin. */
export function onFace(x: number, y: number, lift = 0): vec3 {
  const n = squareness(y);
  const forward = Math.max(1 - Math.abs(x / halfWidth(y)) ** n, 0) ** (1 / n);
  return [x, y, middle(y) + forward * halfDepth(y) + relief(x, y) + lift];
}

/** The angle of a U coordinate. The face gets most of the texels and the columns. */
export function angleAt(u: number): number {
  const t = 2 * u - 1;
  return Math.PI * (0.36 * t + 0.64 * t ** 5);
}

/** The point that a texel of the face's maps lies on. */
export function headTexel(u: number, v: number): vec3 {
  return headAt(angleAt(u), CROWN + v * (CHIN - CROWN));
}

/** The left eye's opening, as functions of x. */
export const EYE = {
  inner: 17,
  outer: 58,
  pupil: [35.5, -11.2],
  upperLid: curve({ 17: -14, 20.5: -7.6, 28: -1.8, 39: 0.4, 50: -1.2, 58: -7 }),
  lowerLid: curve({ 17: -14, 21: -19.6, 29: -24, 39: -25, 49: -22.2, 55: -15.5, 58: -7 }),
} as const;
