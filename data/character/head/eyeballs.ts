// True balls with a wetness shell, laid out as the refracting eye needs.

import { vec3 } from "gl-matrix";
import { curve, DEGREE, mix, moved, smoothstep } from "../tools/curves.ts";
import { grid, type Patch } from "../tools/patch.ts";
import { EYE, onFace } from "./skull.ts";

const RADIUS = 30;
/** Each pupil looks this far outwards, which puts it on the published optical axis. */
const OUTWARD = 5 * DEGREE;
/** Nearer the nose than the painted one, so that no part of a ball comes through the skin. */
const [PUPIL_X, PUPIL_Y] = [33.6, -11];

/** From degrees off the pupil. The limbus is where the published mesh has it. */
const uvRadius = curve({ 0: 0, 24.2: 0.165, 48.4: 0.33, 100: 0.49 });

/** `side` is 1 for her left and −1 for her right. */
function gazeOf(side: number): vec3 {
  return [side * Math.sin(OUTWARD), 0, Math.cos(OUTWARD)];
}

export function eyeCentre(side: number): vec3 {
  return moved(onFace(side * PUPIL_X, PUPIL_Y), [gazeOf(side), -RADIUS]);
}

/** The front of a ball. The rest would never be seen. */
export function eyeball(side: number): Patch {
  const gaze = gazeOf(side);
  const across = vec3.cross([], [0, 1, 0], gaze);
  return grid([40, 24], (u, v) => {
    const degrees = 78 * v;
    const [x, y] = [Math.cos(2 * Math.PI * u), Math.sin(2 * Math.PI * u)];
    const sine = Math.sin(degrees * DEGREE);
    const normal = moved([0, 0, 0], [gaze, Math.cos(degrees * DEGREE)], [across, x * sine], [[
      0,
      1,
      0,
    ], y * sine]);
    return {
      position: moved(eyeCentre(side), [normal, RADIUS]),
      normal,
      uv: [0.5 + side + x * uvRadius(degrees), 0.5 - y * uvRadius(degrees)],
    };
  });
}

/** The point of her left eye's opening at U from the inner corner and V from the upper lid. */
export function inOpening(u: number, v: number): [x: number, y: number] {
  const x = mix(EYE.inner, EYE.outer, u);
  return [x, mix(EYE.upperLid(x) + 0.6, EYE.lowerLid(x) - 0.3, v)];
}

/** A film over the opening, which climbs the lower lid as a meniscus. */
export function wetness(side: number): Patch {
  const centre = eyeCentre(1);
  return grid([32, 20], (u, row) => {
    const v = 1 - (1 - row) ** 1.8;
    const [x, y] = inOpening(side > 0 ? u : 1 - u, v);
    const onBall = centre[2] +
      Math.sqrt((RADIUS + 0.25) ** 2 - (x - centre[0]) ** 2 - (y - centre[1]) ** 2);
    const rise = smoothstep(2.4, -1.6, y - EYE.lowerLid(x)) * 2;
    return {
      position: [side * x, y, onBall + rise],
      uv: [side > 0 ? u : 1 - u, v],
    };
  });
}
