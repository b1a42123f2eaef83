import { vec3 } from "gl-matrix";
import { moved, unit } from "./curves.ts";

/** Bones by name, and how much each moves a vertex. */
export type Weights = Readonly<Record<string, number>>;

/** Lengths are in millimetres. */
export interface Vertex {
  readonly position: vec3;
  readonly normal: vec3;
  readonly uv: readonly number[];
  /** Its place in a lightmap. */
  readonly uv1?: readonly number[];
  /** Linear. */
  readonly color?: readonly number[];
  /** The direction in which its outline grows, if that is not its normal. */
  readonly outlineNormal?: vec3;
  readonly weights?: Weights;
}

/** Some triangles. */
export interface Patch {
  readonly vertices: readonly Vertex[];
  readonly indices: readonly number[];
}

/** By default its normal follows the grid, and its UV is its place there. */
export type GridPoint = Pick<Vertex, "position"> & Partial<Vertex>;

/** A surface over U and V from 0 to 1. Seen from its front, U runs to the right and V down. */
export function grid(
  [columns, rows]: readonly number[],
  pointAt: (u: number, v: number, row: number) => GridPoint,
): Patch {
  const points: GridPoint[] = [];
  const corners: number[][] = [];
  for (let j = 0; j <= rows; j++) {
    for (let i = 0; i <= columns; i++) {
      const [here, below] = [points.length, points.length + columns + 1];
      points.push({ uv: [i / columns, j / rows], ...pointAt(i / columns, j / rows, j) });
      if (i < columns && j < rows) {
        corners.push([here, below, here + 1], [here + 1, below, below + 1]);
      }
    }
  }
  // Points that coincide, as on a seam or at a pole, share one normal.
  const welded = new Map<string, vec3>();
  const sums = points.map(({ position }) => {
    const key = [...position].map((x) => Math.round(x * 1000)).join();
    return welded.get(key) ?? welded.set(key, [0, 0, 0]).get(key)!;
  });
  const kept = corners.filter((triangle) => {
    const [a, b, c] = triangle.map((corner) => points[corner].position);
    const area = vec3.cross([], vec3.sub([], b, a), vec3.sub([], c, a));
    for (const corner of triangle) vec3.add(sums[corner], sums[corner], area);
    return vec3.length(area) > 1e-5;
  });
  const vertices = points.map((point, i) => ({ normal: unit(sums[i]), ...point }) as Vertex);
  return { vertices, indices: kept.flat() };
}

export function joined(...patches: readonly Patch[]): Patch {
  let count = 0;
  const indices = patches.flatMap((patch) => {
    const first = count;
    count += patch.vertices.length;
    return patch.indices.map((index) => first + index);
  });
  return { vertices: patches.flatMap(({ vertices }) => vertices), indices };
}

export function edited(patch: Patch, edit: (vertex: Vertex) => Partial<Vertex>): Patch {
  return { ...patch, vertices: patch.vertices.map((vertex) => ({ ...vertex, ...edit(vertex) })) };
}

/** Its image across X = 0, with the same UVs, which are then mirrored. */
export function mirrored(patch: Patch): Patch {
  const across = ([x, y, z]: vec3): vec3 => [-x, y, z];
  const { vertices } = edited(patch, ({ position, normal, outlineNormal }) => ({
    position: across(position),
    normal: across(normal),
    outlineNormal: outlineNormal && across(outlineNormal),
  }));
  return { vertices, indices: patch.indices.toReversed() };
}

export function bothSides(left: Patch): Patch {
  return joined(left, mirrored(left));
}

/** A grid with a back, `thickness` behind it, and square edges between the two. */
export function slab(
  [columns, rows]: readonly number[],
  thickness: number,
  pointAt: (u: number, v: number) => GridPoint,
  backColor?: readonly number[],
): Patch {
  const front = grid([columns, rows], pointAt);
  const back = edited(front, ({ position, normal, color }) => ({
    position: moved(position, [normal, -thickness]),
    normal: vec3.negate([], normal),
    color: backColor ?? color,
  }));
  const sides = [
    [columns, (step: number) => columns - step],
    [columns, (step: number) => rows * (columns + 1) + step],
    [rows, (step: number) => step * (columns + 1)],
    [rows, (step: number) => (rows - step) * (columns + 1) + columns],
  ] as const;
  const edges = sides.map(([count, indexOf]) =>
    grid([count, 1], (u, v) => {
      const index = indexOf(Math.round(u * count));
      const { uv, color } = front.vertices[index];
      return { position: (v === 0 ? front : back).vertices[index].position, uv, color };
    })
  );
  return joined(front, { ...back, indices: back.indices.toReversed() }, ...edges);
}

/** A solid turned about an axis. Each step of its profile is a radius and a height, from the top. */
export function lathe(
  centre: vec3,
  axis: vec3,
  sides: number,
  profile: readonly (readonly [radius: number, height: number, color: readonly number[]])[],
): Patch {
  const up = unit(axis);
  const right = unit(vec3.cross([], up, Math.abs(up[2]) < 0.9 ? [0, 0, 1] : [0, 1, 0]));
  const front = vec3.cross([], right, up);
  // Each band is a grid of its own, so that the edges between them stay hard.
  return joined(
    ...profile.slice(1).map(([, , color], band) =>
      grid([sides, 1], (u, v) => {
        const [radius, height] = profile[band + v];
        const [sine, cosine] = [Math.sin(2 * Math.PI * u), Math.cos(2 * Math.PI * u)];
        return {
          position: moved(centre, [up, height], [right, radius * sine], [front, radius * cosine]),
          color,
        };
      })
    ),
  );
}
