import { vec3 } from "gl-matrix";
import type { PartialMesh } from "@twinshade/lab";
import { gridMesh } from "../grid_mesh.ts";

/** A ridge of cloth from one (u, v) to another, with its width and height in metres. */
export type Fold = readonly [
  u0: number,
  v0: number,
  u1: number,
  v1: number,
  width: number,
  height: number,
];

/** A tube of cloth round a curve. U runs round it from the back, and V along it. */
export interface Tube {
  readonly name: string;
  /** Points that the curve passes through. */
  readonly spine: readonly (readonly number[])[];
  /** Evenly spaced in V: how far along the spine, then the half width and the half depth there. */
  readonly profile: readonly (readonly number[])[];
  /** Its girth and length in metres, roughly, so that folds and stitches have a size. */
  readonly extent: readonly [number, number];
  readonly segments: readonly [number, number];
  readonly folds: readonly Fold[];
}

/** A Catmull–Rom spline through evenly spaced points, for `t` from 0 to 1. */
function spline(points: readonly (readonly number[])[], t: number): number[] {
  const last = points.length - 1;
  const i = Math.min(Math.max(Math.floor(t * last), 0), last - 1);
  const f = t * last - i;
  return points[i].map((b, k) => {
    const c = points[i + 1][k];
    const [a, d] = [points[i - 1]?.[k] ?? 2 * b - c, points[i + 2]?.[k] ?? 2 * c - b];
    return b + 0.5 * f * (c - a + f * (2 * a - 5 * b + 4 * c - d + f * (3 * (b - c) + d - a)));
  });
}

/** Each fold is a crest with a trough beside it, and dies away towards both ends. */
function foldHeight({ folds, extent: [girth, length] }: Tube, u: number, v: number): number {
  let sum = 0;
  for (const [u0, v0, u1, v1, width, height] of folds) {
    const round = u - (u0 + u1) / 2;
    const [x, y] = [(round - Math.round(round)) * girth, (v - (v0 + v1) / 2) * length];
    const [dx, dy] = [(u1 - u0) * girth / 2, (v1 - v0) * length / 2];
    const along = (x * dx + y * dy) / (dx * dx + dy * dy);
    if (Math.abs(along) >= 1) continue;
    const across = (x * dy - y * dx) / Math.hypot(dx, dy) / width + 1.2 * along * along;
    sum += height * (1 - along * along) ** 2 *
      (Math.exp(-(across ** 2)) - 0.7 * Math.exp(-((across - 1.5) ** 2)));
  }
  return sum;
}

function positionOf(tube: Tube, u: number, v: number): vec3 {
  const [t, halfWidth, halfDepth] = spline(tube.profile, v);
  const centre = spline(tube.spine, t);
  const along = vec3.normalize(
    [],
    vec3.sub([], spline(tube.spine, t + 0.01), spline(tube.spine, t - 0.01)),
  );
  const side = vec3.normalize([], vec3.cross([], along, [0, 0, 1]));
  const front = vec3.cross([], side, along);
  const [angle, lift] = [2 * Math.PI * u, foldHeight(tube, u, v)];
  vec3.scaleAndAdd(centre, centre, side, (halfWidth + lift) * Math.sin(angle));
  return vec3.scaleAndAdd(centre, centre, front, -(halfDepth + lift) * Math.cos(angle));
}

export function tubeMesh(tube: Tube): PartialMesh {
  return gridMesh(tube.name, tube.segments, (u, v) => positionOf(tube, u, v));
}
