// A head's shape, as seen from its own axis.

import { mat4, vec3 } from "gl-matrix";
import type { Model, Vec3 } from "../../assets/model.ts";
import { geometryOf } from "../geometry.ts";
import { boundsOf, SAVED_POSE, worldsOf } from "../pose.ts";

/** Columns go round the head from the back, by its −X side to the nose. Rows go down. */
export const COLUMNS = 128;
export const ROWS = 64;

export interface HeadShape {
  /** The middle of the face's bounds, in the saved pose. */
  readonly centre: Vec3;
  readonly height: number;
  /** For each cell, how far the outermost surface is from the upright through the centre. */
  readonly radii: Float32Array;
}

/** In the saved pose, moved as a whole by its main joint. A head hardly bends. */
function worldPositions(model: Model, part: number): Float64Array {
  const { joints, mainNode } = geometryOf(model).ranges[part];
  const { inverseBind = mat4.create() } = joints.find(({ node }) => node === mainNode)!;
  const matrix = mat4.multiply([], worldsOf(model, SAVED_POSE)[mainNode], inverseBind);
  const positions = Float64Array.from(model.meshes[part].positions);
  for (let at = 0; at < positions.length; at += 3) {
    const point = positions.subarray(at, at + 3);
    vec3.transformMat4(point, point, matrix);
  }
  return positions;
}

/** The bearing of a column's middle from the front, in radians towards +X. */
export function bearingOf(column: number): number {
  return 2 * Math.PI * ((column + 0.5) / COLUMNS - 0.5);
}

/** The shape of some parts together, the same on both sides. Undefined if they have no height. */
export function headShape(model: Model, parts: readonly number[]): HeadShape | undefined {
  const points = parts.map((part) => worldPositions(model, part));
  const { min, max } = boundsOf(points, mat4.create())!;
  const [width, height] = vec3.sub([], max, min) as number[];
  if (!(height > 0)) return undefined;
  // A face is often only a mask, so the axis is set at least as deep as a head's would be.
  const depth = Math.min((min[2] + max[2]) / 2, max[2] - 0.4 * width);
  const centre: Vec3 = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, depth];

  const radii = new Float32Array(COLUMNS * ROWS);
  const mark = (x: number, y: number, z: number): void => {
    const row = Math.min(Math.max(Math.floor((0.5 - y / height) * ROWS), 0), ROWS - 1);
    const column = Math.floor((0.5 + Math.atan2(x, z) / (2 * Math.PI)) * COLUMNS) % COLUMNS;
    const cell = row * COLUMNS + column, mirrored = (row + 1) * COLUMNS - 1 - column;
    radii[cell] = radii[mirrored] = Math.max(radii[cell], Math.sqrt(x * x + z * z));
  };
  const cell = Math.max(width, height) / ROWS;
  parts.forEach((part, i) => {
    const { indices } = model.meshes[part];
    for (let at = 0; at < indices.length; at += 3) {
      const [a, b, c] = [0, 1, 2].map((k) =>
        vec3.sub([], points[i].subarray(3 * indices[at + k]), centre)
      );
      const longest = Math.max(vec3.dist(a, b), vec3.dist(b, c), vec3.dist(c, a));
      const steps = Math.max(Math.ceil(2 * longest / cell), 1);
      const along = (k: number, s: number, t: number): number =>
        a[k] + ((b[k] - a[k]) * s + (c[k] - a[k]) * t) / steps;
      for (let s = 0; s <= steps; s++) {
        for (let t = 0; s + t <= steps; t++) mark(along(0, s, t), along(1, s, t), along(2, s, t));
      }
    }
  });
  return { centre, height, radii };
}

/** A Gaussian blur, `sigma` cells wide, that wraps round the head. Empty cells are filled, and do not count. */
export function blurred(radii: Float32Array, sigma: number): Float32Array {
  const reach = Math.ceil(3 * sigma);
  const pass = (values: Float32Array, isAcross: boolean): Float32Array => {
    const sums = new Float32Array(values.length);
    for (let offset = -reach; offset <= reach; offset++) {
      const weight = Math.exp(-0.5 * (offset / sigma) ** 2);
      for (let row = 0; row < ROWS; row++) {
        const from = isAcross ? row : row + offset, shift = isAcross ? offset + COLUMNS : 0;
        if (from < 0 || from >= ROWS) continue;
        for (let column = 0; column < COLUMNS; column++) {
          sums[row * COLUMNS + column] += weight *
            values[from * COLUMNS + (column + shift) % COLUMNS];
        }
      }
    }
    return sums;
  };
  const [sums, weights] = [radii, radii.map(Math.sign)].map((one) => pass(pass(one, true), false));
  return sums.map((sum, cell) => sum / weights[cell] || 0);
}
