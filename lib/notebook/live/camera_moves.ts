// What dragging does to a camera or a direction. Results are rounded, so that they read well as code.

import { vec3 } from "gl-matrix";
import type { Vec3 } from "../../assets/model.ts";
import { type Camera, screenAxes, unit } from "../../scene/camera.ts";
import { clamp } from "../../support/ranges.ts";

const RADIANS = Math.PI / 180;
/** At a pole there is no azimuth, and the picture would turn over. */
const STEEPEST = 89;

/** Azimuth, anticlockwise from +Z as seen from above, and elevation, to a tenth of a degree. */
export function anglesOf([x, y, z]: Vec3): number[] {
  return [Math.atan2(x, z), Math.atan2(y, Math.hypot(x, z))]
    .map((angle) => rounded(angle / RADIANS, 1));
}

export function directionAt([azimuth, elevation]: readonly number[]): Vec3 {
  const [a, e] = [azimuth * RADIANS, elevation * RADIANS];
  return [Math.sin(a) * Math.cos(e), Math.sin(e), Math.cos(a) * Math.cos(e)]
    .map((x) => rounded(x, 5)) as unknown as Vec3;
}

export function turnedAngles(
  [azimuth, elevation]: readonly number[],
  across: number,
  up: number,
): number[] {
  return [azimuth + across, clamp(elevation + up, -STEEPEST, STEEPEST)];
}

/** Each move gives the camera's position and then its target. */
export function orbited({ position, target }: Camera, across: number, up: number): number[] {
  const offset = vec3.sub([], position, target) as unknown as Vec3;
  const direction = unit(directionAt(turnedAngles(anglesOf(offset), across, up)));
  return placed(vec3.scaleAndAdd([], target, direction, vec3.length(offset)), target);
}

/** Moves the camera and its target by shares of the frame's height. */
export function panned(camera: Camera, across: number, up: number): number[] {
  const { position, target, fieldOfView, roll } = camera;
  const axes = screenAxes(unit(vec3.sub([], position, target)), roll);
  const height = 2 * vec3.distance(position, target) * Math.tan(fieldOfView * RADIANS / 2);
  const step = vec3.scaleAndAdd([], vec3.scale([], axes.right, across), axes.up, up);
  const [from, to] = [position, target].map((point) => vec3.scaleAndAdd([], point, step, height));
  return placed(from, to);
}

/** Multiplies the distance to the target. */
export function dollied({ position, target }: Camera, factor: number): number[] {
  return placed(vec3.lerp([], target, position, factor), target);
}

/** Five digits of the distance between them are finer than a pixel. */
function placed(position: vec3 | Vec3, target: vec3 | Vec3): number[] {
  const decimals = clamp(4 - Math.floor(Math.log10(vec3.distance(position, target))), 0, 15);
  return [...position, ...target].map((x) => rounded(x, decimals));
}

function rounded(x: number, decimals: number): number {
  return Number(x.toFixed(decimals));
}
