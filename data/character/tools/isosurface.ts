import { vec3 } from "gl-matrix";
import { clamp, moved, unit } from "./curves.ts";
import type { Patch, Vertex } from "./patch.ts";

/** The distance to a solid, negative inside it. */
export type Field = (point: vec3) => number;

/** A limb between two points, with a radius at each. */
export function limb(from: vec3, to: vec3, fromRadius: number, toRadius: number): Field {
  const axis = vec3.sub([], to, from);
  return (point) => {
    const t = clamp(vec3.dot(vec3.sub([], point, from), axis) / vec3.sqrLen(axis));
    return vec3.distance(point, moved(from, [axis, t])) - fromRadius - (toRadius - fromRadius) * t;
  };
}

/** The nearer of two distances, filleted where they are within `reach` of each other. */
export function fused(a: number, b: number, reach: number): number {
  return Math.min(a, b) - Math.max(reach - Math.abs(a - b), 0) ** 2 / (4 * reach);
}

/** A field's surface inside a box, by surface nets: a vertex in each cell that it cuts, and a quad on each edge. */
export function isosurface(field: Field, low: vec3, high: vec3, step: number): Patch {
  const [nx, ny, nz] = [0, 1, 2].map((axis) => Math.ceil((high[axis] - low[axis]) / step) + 1);
  const strides = [1, nx, nx * ny];
  const cellOf = (
    i: number,
  ): number[] => [i % nx, Math.floor(i / nx) % ny, Math.floor(i / nx / ny)];
  const inside = new Uint8Array(nx * ny * nz).map((_, i) =>
    Number(field(moved(low, [cellOf(i), step])) < 0)
  );
  const normalAt = (point: vec3): vec3 =>
    unit(
      [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map((axis) =>
        field(moved(point, [axis, 0.3 * step])) - field(moved(point, [axis, -0.3 * step]))
      ),
    );

  const vertices: Vertex[] = [];
  const known = new Map<number, number>();
  const vertexIn = (cell: number): number => {
    if (!known.has(cell)) {
      let position = moved(low, [cellOf(cell).map((at) => at + 0.5), step]);
      for (let round = 0; round < 4; round++) {
        position = moved(position, [normalAt(position), -field(position)]);
      }
      known.set(cell, vertices.push({ position, normal: normalAt(position), uv: [0, 0] }) - 1);
    }
    return known.get(cell)!;
  };

  const indices: number[] = [];
  inside.forEach((isInside, i) => {
    if (cellOf(i).some((at, axis) => at === 0 || at === [nx, ny, nz][axis] - 1)) return;
    strides.forEach((stride, axis) => {
      if (inside[i + stride] === isInside) return;
      const [u, v] = [strides[(axis + 1) % 3], strides[(axis + 2) % 3]];
      const [a, b, c, d] = [i - u - v, i - v, i, i - u].map(vertexIn);
      indices.push(...isInside ? [a, b, c, a, c, d] : [a, c, b, a, d, c]);
    });
  });
  return { vertices, indices };
}
