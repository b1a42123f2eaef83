import { quat, vec3 } from "gl-matrix";
import { FINGERS, handToWorld } from "./body/hand.ts";
import { HEAD, LEFT_ARM, RIGHT_ARM } from "./body/figure.ts";
import { PONYTAIL } from "./head/hairstyle.ts";
import { HINGE } from "./head/headset.ts";

/** Its axes are the world's in the saved pose. */
export interface Bone {
  readonly name: string;
  readonly parent?: string;
  /** In the world, in millimetres. */
  readonly at: vec3;
}

function chain(parent: string | undefined, joints: Record<string, vec3>): Bone[] {
  return Object.entries(joints).map(([name, at], i, all) => ({
    name,
    at,
    parent: all[i - 1]?.[0] ?? parent,
  }));
}

const onHead = (point: vec3): vec3 => vec3.add([], HEAD, point);

/** Parents come first. */
export const BONES: readonly Bone[] = [
  ...chain(undefined, {
    hips: [0, 60, 0],
    spine: [0, 190, 0],
    chest: [0, 320, -5],
    neck: [0, 478, -14],
    head: onHead([0, -45, -12]),
  }),
  ...chain("head", { hinge: onHead(HINGE) }),
  ...chain("head", {
    "ponytail root": onHead(PONYTAIL(0.07)),
    "ponytail tip": onHead(PONYTAIL(0.5)),
  }),
  ...chain("chest", { "left upper arm": LEFT_ARM.shoulder, "left forearm": LEFT_ARM.elbow }),
  ...chain("chest", {
    "right upper arm": RIGHT_ARM.shoulder,
    "right forearm": RIGHT_ARM.elbow,
    "right hand": RIGHT_ARM.wrist,
  }),
  ...FINGERS.flatMap(({ name, joints }) =>
    chain(
      "right hand",
      Object.fromEntries(joints.slice(0, 3).map((at, i) => [`${name} ${i + 1}`, handToWorld(at)])),
    )
  ),
];

/** Evenly spaced keys for some bones: degrees about X, Y and Z, and for a few a shift in millimetres. */
export interface Clip {
  readonly seconds: number;
  readonly turns: Readonly<Record<string, readonly vec3[]>>;
  readonly shifts?: Readonly<Record<string, readonly vec3[]>>;
}

export const CLIPS: Readonly<Record<string, Clip>> = {
  wave: {
    seconds: 2,
    turns: {
      chest: [[0, 0, 1.5], [0, 2, 0], [0, 0, 1.5]],
      neck: [[0, 3, 2], [0, -2, -1], [0, 3, 2]],
      head: [[3, 7, 4], [0, -10, -4], [3, 7, 4]],
      "ponytail root": [[0, 0, 0], [0, 0, 6], [0, 0, 0]],
      "ponytail tip": [[0, 0, -4], [0, 0, 7], [0, 0, -4]],
      "right forearm": [[0, 0, 0], [0, 0, -7], [0, 0, 0], [0, 0, -7], [0, 0, 0]],
      "right hand": [[0, 0, 0], [0, 0, -14], [0, 0, 4], [0, 0, -14], [0, 0, 0]],
    },
  },
  "raise visor": {
    seconds: 1,
    turns: { hinge: [[0, 0, 0], [-24, 0, 0], [-52, 0, 0]] },
    shifts: { hinge: [[0, 0, 0], [0, 14, 7], [0, 25, 8]] },
  },
};

export function rotationOf([x, y, z]: vec3): quat {
  return quat.fromEuler([], x, y, z);
}
