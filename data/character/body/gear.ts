// The shoulder armour, and the belt, strap and fittings, which are coloured by their vertices.

import { vec3 } from "gl-matrix";
import { curve, DEGREE, mix, moved, unit } from "../tools/curves.ts";
import { grid, joined, lathe, type Patch, slab } from "../tools/patch.ts";
import { hex, linear, type Paint } from "../tools/painting.ts";
import { HEM, LEFT_ARM, torsoAt, WAIST } from "./figure.ts";

const [LEATHER, SLATE, STEEL, BRASS] = [0x4a3532, 0x2c3040, 0xb4bac6, 0xe8b030].map(hex).map(
  linear,
);

const DOWN_ARM = unit(vec3.sub([], LEFT_ARM.elbow, LEFT_ARM.shoulder));
const OUTWARD = unit(vec3.cross([], [0, 0, 1], DOWN_ARM));
const FORWARD = vec3.cross([], DOWN_ARM, OUTWARD);

/** A point round the upper arm: degrees back from its outer side, a radius, and a distance down it. */
function roundArm(degrees: number, radius: number, down: number): vec3 {
  const angle = degrees * DEGREE;
  return moved(LEFT_ARM.shoulder, [DOWN_ARM, down], [OUTWARD, radius * Math.cos(angle) + 4], [
    FORWARD,
    -radius * Math.sin(angle),
  ]);
}

const capRadius = curve({ 0: 4, 0.2: 29, 0.45: 48, 0.75: 56, 1: 60 });
const capDrop = curve({ 0: -46, 0.2: -42, 0.45: -24, 0.75: 6, 1: 34 });

function onCap(u: number, v: number): vec3 {
  const side = Math.abs(2 * u - 1);
  return roundArm(
    125 * (2 * u - 1),
    capRadius(v) * (1.06 - 0.1 * side),
    capDrop(v) + v * v * (20 - 38 * side),
  );
}

/** A domed cap over two lames. The front and the back of each share texels. */
export function armour(): Patch {
  const lame = (top: number, radius: number): Patch =>
    slab([32, 5], 3, (u, v) => {
      const side = Math.abs(2 * u - 1);
      return {
        position: roundArm(
          108 * (2 * u - 1),
          (radius + 8 * v) * (1.05 - 0.08 * side),
          top + 44 * v + 16 - 28 * side,
        ),
        uv: [side, mix(0.72, 1, v)],
      };
    });
  const cap = slab(
    [40, 18],
    4,
    (u, v) => ({ position: onCap(u, v), uv: [Math.abs(2 * u - 1), 0.7 * v] }),
  );
  return joined(cap, lame(24, 46), lame(54, 41));
}

export function armourBolts(): Patch {
  return joined(...[0.11, 0.89].map((u) => {
    const at = onCap(u, 0.66);
    const facing = vec3.cross(
      [],
      vec3.sub([], onCap(u, 0.67), at),
      vec3.sub([], onCap(u + 0.01, 0.66), at),
    );
    return lathe(at, facing, 16, [
      [0, 3.5, SLATE],
      [3, 3.5, SLATE],
      [3.6, 5, STEEL],
      [6, 4.5, STEEL],
      [7, 2.5, STEEL],
      [10, 2, SLATE],
      [11, -2, SLATE],
    ]);
  }));
}

/** A band on the body, between two angles and two heights. */
function band(
  [from, to]: number[],
  [top, bottom]: number[],
  ease: number,
  color: Paint,
  columns = 4,
): Patch {
  return slab(
    [columns, 1],
    4,
    (u, v) => ({ position: torsoAt(mix(from, to, u) * DEGREE, mix(top, bottom, v), ease), color }),
  );
}

export function belt(): Patch {
  const [top, bottom] = [WAIST + 9, WAIST - 21];
  return joined(
    band([-180, 180], [top, bottom], 7, LEATHER, 48),
    band([-12, 12], [top + 3, bottom - 3], 11, BRASS),
    band([-8, 8], [top - 3, bottom + 3], 12, SLATE),
    band([-2, 13], [WAIST - 4, WAIST - 8], 14, STEEL),
    band([-26, -21], [top + 2, bottom - 2], 10, SLATE),
    band([21, 26], [top + 2, bottom - 2], 10, SLATE),
  );
}

/** It ends in a flat cut, as a bust does. */
export function skirt(): Patch {
  return grid([64, 9], (u, v) => {
    const y = mix(WAIST, HEM + 2, Math.min(v * 9 / 8, 1));
    const pleat = 14 * Math.abs(u * 16 % 1 - 0.5) * Math.min(3 * v, 1);
    return {
      position: v === 1 ? [0, y, 0] : torsoAt(2 * Math.PI * (u - 0.5), y, pleat),
      color: SLATE,
    };
  });
}
