import { vec3 } from "gl-matrix";
import { clamp, smoothstep } from "../../../lib/support/ranges.ts";

export { clamp, smoothstep };

export const DEGREE = Math.PI / 180;

export function mix(a: number, b: number, share: number): number {
  return a + (b - a) * share;
}

/** 1 where every offset is 0, and 1/e where their length is 1. */
export function bell(x: number, y = 0): number {
  return Math.exp(-x * x - y * y);
}

/** A repeatable number from 0 to 1 for each seed. */
export function random(seed: number, stream = 0): number {
  let h = Math.imul(seed, 0x9e3779b1) ^ Math.imul(stream + 1, 0x85ebca6b);
  for (const factor of [0x7feb352d, 0x846ca68b]) h = Math.imul(h ^ h >>> 15, factor);
  return (h >>> 8) / 2 ** 24;
}

/** Smooth noise from −1 to 1, with a new value at each whole `x`. */
export function noise(x: number, stream = 0): number {
  const cell = Math.floor(x);
  return 2 * mix(random(cell, stream), random(cell + 1, stream), smoothstep(0, 1, x - cell)) - 1;
}

export type Curve = (x: number) => number;

/** A smooth curve through keys, `{ x: y }`. Beyond its ends it is level. */
export function curve(keys: Readonly<Record<number, number>>): Curve {
  const xs = Object.keys(keys).map(Number).sort((a, b) => a - b);
  const ys = xs.map((x) => keys[x]);
  const last = xs.length - 1;
  const chord = (i: number): number => (ys[i + 1] - ys[i]) / (xs[i + 1] - xs[i]);
  const slopes = xs.map((x, i) =>
    i === 0 || i === last
      ? chord(Math.min(i, last - 1))
      : mix(chord(i), chord(i - 1), (xs[i + 1] - x) / (xs[i + 1] - xs[i - 1]))
  );
  return (x) => {
    let i = 0;
    while (i < last - 1 && x > xs[i + 1]) i++;
    const span = xs[i + 1] - xs[i];
    const t = clamp((x - xs[i]) / span);
    return mix(ys[i], ys[i + 1], smoothstep(0, 1, t)) +
      span * t * (1 - t) * (slopes[i] * (1 - t) - slopes[i + 1] * t);
  };
}

export type Path = (t: number) => vec3;

/** A smooth path through points, from 0 to 1 at a nearly even speed. */
export function pathThrough(...points: vec3[]): Path {
  let length = 0;
  const reached = points.map((point, i) => length += vec3.distance(point, points[i - 1] ?? point));
  const axes = [0, 1, 2].map((axis) =>
    curve(Object.fromEntries(points.map((point, i) => [reached[i] / length, point[axis]])))
  );
  return (t) => axes.map((along) => along(t));
}

export function unit(direction: vec3): vec3 {
  return vec3.normalize([], direction);
}

/** A point moved along some directions, each by a distance. */
export function moved(start: vec3, ...steps: [vec3, number][]): vec3 {
  return steps.reduce((at, [along, distance]) => vec3.scaleAndAdd([], at, along, distance), start);
}

/** Unit axes on a path: along it, as near to `outward` as is square to that, and to the side. */
export function frameOn(
  path: Path,
  t: number,
  outward: vec3,
): Record<"along" | "out" | "side", vec3> {
  const along = unit(vec3.sub([], path(Math.min(t + 0.004, 1)), path(Math.max(t - 0.004, 0))));
  const side = unit(vec3.cross([], outward, along));
  return { along, out: vec3.cross([], along, side), side };
}

/** The point of a rounded box's outline at an angle from +Z towards +X. 2 gives a circle. */
export function superellipse(angle: number, squareness: number): [x: number, z: number] {
  const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
  const reach = (Math.abs(sine) ** squareness + Math.abs(cosine) ** squareness) **
    (-1 / squareness);
  return [sine * reach, cosine * reach];
}
