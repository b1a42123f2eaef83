import { vec3 } from "gl-matrix";
import {
  bell,
  curve,
  frameOn,
  mix,
  moved,
  noise,
  pathThrough,
  smoothstep,
} from "../tools/curves.ts";
import { grid, joined, type Patch } from "../tools/patch.ts";
import { handover, NECKLINE, RIGHT_ARM, torsoAt, WAIST } from "./figure.ts";

/** The V ranges of the knit maps that each piece takes. */
export const KNIT_ROWS = { body: [0, 0.74], ribbing: [0.76, 1] } as const;

/** Cloth gathers into the belt, and is drawn across under the bust. */
function folds(angle: number, y: number): number {
  const gathers = smoothstep(290, 190, y) *
    (3.8 * noise(angle * 8 + (y - 180) * 0.012 * Math.sin(angle), 1) + 1.4 * noise(angle * 15, 2));
  const pulled = 1.7 * Math.sin((y - 60 * angle) / 8) * bell((y - 270) / 34) *
    smoothstep(0.1, 0.5, Math.abs(angle));
  const blouse = 5 * bell((y - 204) / 24);
  return gathers + pulled + blouse;
}

function sweaterAt(angle: number, y: number): vec3 {
  return torsoAt(angle, y, folds(angle, y) * smoothstep(1.5, 1, Math.abs(angle)));
}

function body(): Patch {
  return grid([84, 64], (u, v) => {
    // The coat hides the back, so the front gets most of the columns and texels.
    const t = 2 * u - 1;
    const y = mix(NECKLINE, WAIST - 10, v);
    return {
      position: sweaterAt(Math.PI * (0.42 * t + 0.58 * t ** 7), y),
      uv: [u, mix(...KNIT_ROWS.body, v)],
    };
  });
}

/** It rises, rolls over and comes down again. */
function collar(): Patch {
  const radius = curve({ 0: 24, 0.12: 29, 0.25: 33.5, 0.5: 36.5, 0.74: 42, 0.84: 38, 1: 40 });
  const height = curve({ 0: 484, 0.12: 497, 0.25: 496, 0.5: 483, 0.74: 469, 0.84: 466, 1: 462 });
  return grid([48, 16], (u, v) => {
    const angle = 2 * Math.PI * (u - 0.5);
    const reach = radius(v) + 1.1 * noise(3 * Math.sin(angle) + 4 * v, 3);
    return {
      position: [
        reach * Math.sin(angle),
        height(v) - 7 * Math.cos(angle),
        -12 + 1.04 * reach * Math.cos(angle),
      ],
      uv: [u, mix(...KNIT_ROWS.ribbing, v)],
    };
  });
}

export function sweater(): Patch {
  return joined(body(), collar());
}

/** The knit sleeve of the raised forearm, which bags above a close cuff. */
export function knitSleeve(): Patch {
  const { elbow, wrist } = RIGHT_ARM;
  const path = pathThrough(
    moved(wrist, [[0, 1, 0.2], 3]),
    vec3.lerp([], wrist, elbow, 0.3),
    vec3.lerp([], wrist, elbow, 0.8),
  );
  const radius = curve({
    0: 13,
    0.03: 20,
    0.08: 20.5,
    0.22: 21,
    0.27: 23,
    0.36: 29,
    0.6: 32,
    1: 30,
  });
  return grid([40, 44], (u, v) => {
    const angle = 2 * Math.PI * (u - 0.5);
    const { out, side } = frameOn(path, v, [0, 0, 1]);
    const ripple = 1.7 * Math.sin(v * 36 + 2.8 * Math.sin(angle + 5 * v)) *
      smoothstep(0.26, 0.4, v);
    const reach = radius(v) + ripple;
    return {
      position: moved(path(v), [out, 0.9 * reach * Math.cos(angle)], [
        side,
        reach * Math.sin(angle),
      ]),
      uv: [0.625 * u, mix(...KNIT_ROWS.ribbing, v)],
      weights: handover(v, "right hand", [-0.1, 0.16, "right forearm"]),
    };
  });
}

export function neck(): Patch {
  const radius = curve({ 470: 31, 500: 25, 530: 24, 565: 27 });
  return grid([28, 10], (u, v) => {
    const [angle, y] = [2 * Math.PI * (u - 0.5), mix(565, 470, v)];
    return {
      position: [
        radius(y) * Math.sin(angle),
        y,
        -12 + 0.1 * (y - 490) + 1.06 * radius(y) * Math.cos(angle),
      ],
      // The strip of the skin's maps that the hand leaves free.
      uv: [0.02 + 0.06 * Math.abs(2 * u - 1), 0.1 + 0.8 * v],
    };
  });
}
