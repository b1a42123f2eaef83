// The raised right hand. In its own frame the fingers point up, and the palm faces +Z.

import { quat, vec3 } from "gl-matrix";
import { DEGREE, mix, moved, smoothstep } from "../tools/curves.ts";
import { type Field, fused, isosurface, limb } from "../tools/isosurface.ts";
import { edited, type Patch, type Weights } from "../tools/patch.ts";
import { RIGHT_ARM } from "./figure.ts";

const TURN = quat.fromEuler([], 4, 12, 10);
const SCALE = 0.92;

export function handToWorld(point: vec3): vec3 {
  return moved(RIGHT_ARM.wrist, [vec3.transformQuat([], point, TURN), SCALE]);
}

export interface Finger {
  readonly name: string;
  /** Three joints, then the tip. */
  readonly joints: readonly vec3[];
  readonly radii: readonly number[];
}

function finger(
  name: string,
  knuckle: vec3,
  length: number,
  radius: number,
  spread: number,
  curl: number,
): Finger {
  const joints = [knuckle];
  [0.46, 0.3, 0.24].forEach((share, i) => {
    const [bend, lean] = [curl * (0.3 + i) * DEGREE, spread * (1 - 0.12 * i) * DEGREE];
    const along = [
      Math.sin(lean) * Math.cos(bend),
      Math.cos(lean) * Math.cos(bend),
      Math.sin(bend),
    ];
    joints.push(moved(joints[i], [along, share * length]));
  });
  return { name, joints, radii: [1.06, 0.95, 0.82, 0.68].map((share) => share * radius) };
}

export const FINGERS: readonly Finger[] = [
  {
    name: "thumb",
    joints: [[11, 16, 3], [31, 36, 11], [45, 54, 16], [58, 67, 16]],
    radii: [13, 9.4, 7.8, 6.1],
  },
  finger("index", [21, 73, 0], 66, 7.5, 9, 5),
  finger("middle", [5.5, 77, -1], 72, 7.6, -1, 8),
  finger("ring", [-9.5, 74, 0], 67, 7.2, -9, 12),
  finger("little", [-22.5, 66, 2], 53, 6.5, -24, 14),
];

const PHALANGES = FINGERS.map(({ joints, radii }) =>
  [0, 1, 2].map((i) => limb(joints[i], joints[i + 1], radii[i], radii[i + 1]))
);
const PALM: readonly Field[] = [
  ...FINGERS.slice(1).map(({ joints: [knuckle] }) =>
    limb([0.36 * knuckle[0], 10, 0], knuckle, 9.5, 7.2)
  ),
  limb([-13, 18, 4], [-20, 48, 4], 9.5, 7.5),
  ...[-5, 5].map((x) => limb([x + 1, -18, -4], [x, 4, -1], 10.5, 11)),
];

function palmField(point: vec3): number {
  return PALM.reduce((near, part) => fused(near, part(point), 6), Infinity);
}

/** Each finger is filleted to the palm, and not to its neighbours. */
function handField(point: vec3): number {
  const palm = palmField(point);
  return Math.min(
    ...PHALANGES.map((parts, i) =>
      fused(palm, Math.min(...parts.map((part) => part(point))), i === 0 ? 10 : 4)
    ),
  );
}

function weightsAt(point: vec3): Weights {
  const distances = PHALANGES.flatMap((parts, f) =>
    parts.map((part, i) => [`${FINGERS[f].name} ${i + 1}`, part(point)] as const)
  );
  const onPalm = Math.exp(-palmField(point) / 1.5);
  const toHand = smoothstep(-14, 10, point[1]);
  return {
    ...Object.fromEntries(distances.map(([bone, distance]) => [bone, Math.exp(-distance / 1.5)])),
    "right hand": onPalm * toHand,
    "right forearm": onPalm * (1 - toHand),
  };
}

/** The point of the palm's plane that a texel of the skin's maps lies on. */
export function palmTexel(u: number, v: number): [number, number] {
  return [mix(-80, 80, u), mix(160, -40, v)];
}

export function hand(): Patch {
  const shape = isosurface(handField, [-60, -34, -36], [72, 160, 42], 2.7);
  return edited(shape, ({ position, normal }) => ({
    position: handToWorld(position),
    normal: vec3.transformQuat([], normal, TURN),
    outlineNormal: vec3.transformQuat([], normal, TURN),
    uv: [(position[0] + 80) / 160, (160 - position[1]) / 200],
    weights: weightsAt(position),
  }));
}
