import { vec3 } from "gl-matrix";
import {
  bell,
  curve,
  DEGREE,
  frameOn,
  mix,
  moved,
  noise,
  type Path,
  pathThrough,
  smoothstep,
} from "../tools/curves.ts";
import { bothSides, grid, joined, type Patch, slab } from "../tools/patch.ts";
import { handover, HEM, LEFT_ARM, NECKLINE, RIGHT_ARM, torsoAt } from "./figure.ts";

/** The U ranges of the coat's maps that each piece takes. Left and right share them. */
export const COAT_COLUMNS = { body: [0, 0.45], sleeve: [0.47, 0.83], facing: [0.85, 1] } as const;

/** Degrees from the front to the coat's open edge. */
const opening = curve({ 480: 80, 458: 56, 420: 41, 340: 43, 260: 46, 180: 44, 80: 37, [-20]: 38 });
/** It hangs past the waist. */
const ease = curve({ 480: 12, 440: 9, 340: 8, 270: 12, 190: 19, 110: 16, [-20]: 19 });

function coatAt(angle: number, y: number, lift = 0): vec3 {
  const drape = 4.5 * smoothstep(330, 120, y) * noise(angle * 4.5 + y * 0.004, 4);
  const [x, , z] = torsoAt(angle, y, ease(y) + drape + lift);
  return [x, y + (7 + lift) * smoothstep(400, 455, y), z];
}

export function coatBody(): Patch {
  return bothSides(grid([30, 48], (u, v) => {
    const y = mix(NECKLINE, HEM, v ** 1.25);
    return {
      position: coatAt(mix(opening(y), 180, u) * DEGREE, y),
      uv: [mix(...COAT_COLUMNS.body, u), (NECKLINE - y) / (NECKLINE - HEM)],
    };
  }));
}

/** The lapels, which run on down as the front edges, and the standing collar. */
export function coatFacings(): Patch {
  const width = curve({
    462: 12,
    430: 17,
    400: 20,
    370: 18,
    320: 12,
    250: 8,
    180: 6.5,
    [-20]: 5.5,
  });
  const lapel = slab([5, 44], 4, (u, v) => {
    const y = mix(458, HEM, v ** 1.25);
    const lift = 3 + 0.3 * width(y) * u + 2 * Math.sin(Math.PI * u);
    return {
      position: coatAt((opening(y) - 1.5 + u * width(y)) * DEGREE, y, lift),
      uv: [mix(...COAT_COLUMNS.facing, u), v],
    };
  });
  const collar = slab([22, 5], 4, (u, v) => {
    const angle = mix(mix(66, 72, v), 180, u) * DEGREE;
    const reach = mix(84, 74, v ** 0.7) - 17 * smoothstep(0, 0.7, u);
    const y = mix(494 + 10 * u, 460 + 9 * smoothstep(0, 0.5, u), v);
    return {
      position: [reach * Math.sin(angle), y, -12 + 0.92 * reach * Math.cos(angle)],
      uv: [mix(...COAT_COLUMNS.facing, 1 - v), 0.4 * u],
    };
  });
  return bothSides(joined(lapel, collar));
}

interface Sleeve {
  readonly side: "left" | "right";
  readonly path: Path;
  readonly radius: (t: number) => number;
  /** Where along the path the elbow is. */
  readonly elbow: number;
  /** A direction that the path never takes. */
  readonly across: vec3;
}

function sleeve({ side: name, path, radius, elbow, across }: Sleeve): Patch {
  return grid([32, 56], (u, t) => {
    const angle = 2 * Math.PI * (u - 0.5);
    const { out, side } = frameOn(path, t, across);
    // Creases zigzag round the arm, and crowd at the elbow.
    const crease = 1 -
      2 * Math.abs(Math.sin(t * 21 + 1.3 * Math.sin(angle * 2 + t * 9) + 0.8 * Math.sin(angle)));
    const depth = smoothstep(0.14, 0.3, t) * smoothstep(0.95, 0.85, t) *
      (0.7 + 1.7 * bell((t - elbow + 0.06) / 0.2));
    const reach = radius(t) - crease * depth;
    return {
      position: moved(path(t), [out, reach * Math.cos(angle)], [side, reach * Math.sin(angle)]),
      uv: [mix(...COAT_COLUMNS.sleeve, u), t],
      weights: handover(t, "chest", [0, 0.2, `${name} upper arm`], [
        elbow - 0.08,
        elbow + 0.08,
        `${name} forearm`,
      ]),
    };
  });
}

export function coatSleeves(): Patch {
  const between = (from: vec3, to: vec3, share: number): vec3 => vec3.lerp([], from, to, share);
  const [left, right] = [LEFT_ARM, RIGHT_ARM];
  return joined(
    sleeve({
      side: "left",
      path: pathThrough(
        [76, 432, -10],
        [120, 404, -11],
        between(left.shoulder, left.elbow, 0.55),
        left.elbow,
        between(left.elbow, left.wrist, 0.5),
        left.wrist,
      ),
      radius: curve({ 0: 24, 0.1: 36, 0.3: 35, 0.58: 35, 0.85: 31, 1: 26 }),
      elbow: 0.58,
      across: [0, 0, 1],
    }),
    sleeve({
      side: "right",
      path: pathThrough(
        [-76, 432, -10],
        [-120, 404, -9],
        between(right.shoulder, right.elbow, 0.55),
        [-166, 256, 12],
        [-181, 242, 40],
        between(right.elbow, right.wrist, 0.24),
        between(right.elbow, right.wrist, 0.52),
      ),
      radius: curve({
        0: 24,
        0.12: 36,
        0.35: 35,
        0.66: 32,
        0.84: 36,
        0.87: 40,
        0.97: 42,
        0.985: 40,
        1: 27,
      }),
      elbow: 0.7,
      across: [-1, 0, 0],
    }),
  );
}
