import { mat4, vec3 } from "gl-matrix";
import { z } from "zod";
import type { Vec3 } from "../assets/model.ts";
import { boundsOf, VEC3_SCHEMA } from "./pose.ts";

export const CAMERA_SCHEMA = z.strictObject({
  position: VEC3_SCHEMA,
  target: VEC3_SCHEMA,
  /** Vertical, in degrees. */
  fieldOfView: z.number().gt(0).lt(180),
  /** Degrees about the line of sight, anticlockwise as the camera sees it. */
  roll: z.number().optional(),
  /** Moves the picture right and up, in half frames, as a jittered or off-centre projection does. */
  shift: z.tuple([z.number(), z.number()]).readonly().optional(),
}).readonly();

/** A perspective camera, with Y up unless it is rolled. */
export type Camera = z.infer<typeof CAMERA_SCHEMA>;

/** Width and height in pixels. */
export type Size = readonly [number, number];

/** The `view` uniform of the shaders. */
export interface View {
  readonly worldToClip: readonly number[];
  readonly eye: Vec3;
  readonly backward: Vec3;
  readonly right: Vec3;
  readonly up: Vec3;
  readonly focal: number;
  readonly size: Size;
  readonly footprint: number;
}

/** The near plane, as a share of the distance to the target. There is no far plane. */
const NEAR_SHARE = 0.01;
const FIELD_OF_VIEW = 30;
const MARGIN = 1.06;

/** The rotation from world space to a frame whose Z is `backward`, with Y up where it can be. */
export function rotationTo(backward: Vec3, roll = 0): mat4 {
  const isVertical = Math.hypot(backward[0], backward[2]) < 1e-4;
  const upright = mat4.lookAt(
    [],
    [0, 0, 0],
    vec3.negate([], backward),
    isVertical ? [0, 0, -backward[1]] : [0, 1, 0],
  );
  return mat4.multiply([], mat4.fromZRotation([], -roll * Math.PI / 180), upright);
}

/** The axes of a `View` that looks against a direction. */
export function screenAxes(backward: Vec3, roll = 0): Pick<View, "backward" | "right" | "up"> {
  const m = rotationTo(backward, roll);
  return { backward, right: [m[0], m[4], m[8]], up: [m[1], m[5], m[9]] };
}

export function unit(direction: ArrayLike<number>): Vec3 {
  return vec3.normalize([], direction as Vec3) as unknown as Vec3;
}

export function cameraView(
  { position, target, fieldOfView, roll, shift = [0, 0] }: Camera,
  size: Size,
  footprint: number,
): View {
  const backward = unit(vec3.sub([], position, target));
  const focal = 1 / Math.tan(fieldOfView * Math.PI / 360);
  const near = NEAR_SHARE * vec3.distance(position, target);
  // Reversed depth keeps float precision even at every distance.
  const projection = [
    focal * size[1] / size[0],
    0,
    0,
    0,
    0,
    focal,
    0,
    0,
    -shift[0],
    -shift[1],
    0,
    -1,
    0,
    0,
    near,
    0,
  ];
  const worldToEye = mat4.translate([], rotationTo(backward, roll), vec3.negate([], position));
  return {
    worldToClip: mat4.multiply([], projection, worldToEye) as number[],
    eye: position,
    ...screenAxes(backward, roll),
    focal,
    size,
    footprint,
  };
}

/** The camera that shows all of some hulls from a direction, as large as a margin allows. */
export function framingCamera(
  hulls: readonly Float64Array[],
  [width, height]: Size,
  from: Vec3,
): Camera {
  const backward = unit(from);
  const rotation = rotationTo(backward);
  const { min, max } = boundsOf(hulls, rotation)!;
  const middle = vec3.lerp([], min, max, 0.5);
  const slope = Math.tan(FIELD_OF_VIEW * Math.PI / 360) / MARGIN;
  let distance = 0;
  for (const hull of hulls) {
    for (let at = 0; at < hull.length; at += 3) {
      const [x, y, z] = vec3.sub([], vec3.transformMat4([], hull.subarray(at), rotation), middle);
      distance = Math.max(
        distance,
        z + Math.max(Math.abs(x) * height / width, Math.abs(y)) / slope,
      );
    }
  }
  const target = vec3.transformMat4([], middle, mat4.transpose([], rotation)) as unknown as Vec3;
  const position = vec3.scaleAndAdd([], target, backward, distance || 1) as unknown as Vec3;
  return { position, target, fieldOfView: FIELD_OF_VIEW };
}
