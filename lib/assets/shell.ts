import { vec3 } from "gl-matrix";
import { clamp } from "../support/ranges.ts";
import type { Mesh } from "./model.ts";

/** Where a shell's smooth normals come from. */
export type ShellNormals = "computed" | "uv1";

/** Corners this near, as a share of the mesh's size, are one point. */
const WELD_SHARE = 1e-5;
/** Such points along one axis. Their cube is under 2^53, so a point has an exact number. */
const CELLS = 2 / WELD_SHARE + 4 | 0;

const [UP, SIDEWAYS] = [vec3.fromValues(0, 1, 0), vec3.fromValues(1, 0, 0)];

/** Normals whose weighted sum, in radians, is shorter than this have cancelled, and leave only rounding. */
const CANCELLED = 1e-3;

/** A mesh's vertices as an outline shell, with smooth normals in UV1: x and y in its tangent frame. */
export function shellVertices(mesh: Mesh, source: ShellNormals): Mesh {
  if (source === "uv1") return mesh;
  const smooth = smoothNormals(mesh);
  const normals = mesh.normals.slice();
  const tangents = new Float32Array(mesh.tangents.length);
  const uv1 = new Float32Array(mesh.uv1.length);
  const [tangent, bitangent] = [vec3.create(), vec3.create()];
  const [normal, mean] = [vec3.create(), new Float64Array(3)];
  for (let vertex = 0; vertex < normals.length / 3; vertex++) {
    read(normal, normals, vertex);
    read(mean, smooth, vertex);
    // Two numbers cannot point behind the surface, and the shell would tear at such a corner.
    if (vec3.dot(mean, normal) < 0) normals.set(vec3.copy(normal, mean), 3 * vertex);
    // A mesh with no UVs has no tangents worth keeping, and any frame will do.
    vec3.normalize(tangent, vec3.cross(tangent, Math.abs(normal[1]) < 0.9 ? UP : SIDEWAYS, normal));
    vec3.normalize(bitangent, vec3.cross(bitangent, normal, tangent));
    for (let k = 0; k < 4; k++) tangents[4 * vertex + k] = k < 3 ? tangent[k] : 1;
    uv1[2 * vertex] = vec3.dot(mean, tangent);
    uv1[2 * vertex + 1] = vec3.dot(mean, bitangent);
  }
  const morphs = mesh.morphs.map((target) => ({ ...target, tangents: undefined }));
  return { ...mesh, normals, tangents, uv1, morphs };
}

function read(out: vec3, list: ArrayLike<number>, index: number): vec3 {
  return vec3.set(out, list[3 * index], list[3 * index + 1], list[3 * index + 2]);
}

/** For each vertex, the first one that is at its position. */
function weldedVertices(positions: Float32Array): Uint32Array {
  const [first, point] = [read(vec3.create(), positions, 0), vec3.create()];
  const welded = new Uint32Array(positions.length / 3);
  const size = welded.reduce(
    (most, _, i) => Math.max(most, vec3.distance(read(point, positions, i), first)),
    0,
  );
  const step = size * WELD_SHARE || 1;
  const origin = [...first].map((x) => Math.round(x / step));
  const firsts = new Map<number, number>();
  return welded.map((_, vertex) => {
    let cell = 0;
    for (let k = 0; k < 3; k++) {
      cell = cell * CELLS + Math.round(positions[3 * vertex + k] / step) - origin[k];
    }
    return firsts.getOrInsert(cell, vertex);
  });
}

/** For each vertex, the mean of the triangles' normals round its position, weighted by angle, or zero. */
function smoothNormals({ positions, indices }: Mesh): Float64Array {
  const welded = weldedVertices(positions);
  const sums = new Float64Array(positions.length);
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = indices[corner], first = corner - corner % 3;
    const next = indices[first + (corner + 1) % 3], last = indices[first + (corner + 2) % 3];
    // A triangle with welded corners, as at a sphere's pole, has no normal to speak of.
    const a = welded[vertex], b = welded[next], c = welded[last];
    if (a === b || b === c || c === a) continue;
    addCorner(sums, 3 * a, positions, 3 * vertex, 3 * next, 3 * last);
  }
  const means = new Float64Array(sums.length);
  welded.forEach((first, vertex) => {
    const length = Math.sqrt(
      sums[3 * first] ** 2 + sums[3 * first + 1] ** 2 + sums[3 * first + 2] ** 2,
    );
    const scale = length < CANCELLED ? 0 : 1 / length;
    for (let k = 0; k < 3; k++) means[3 * vertex + k] = sums[3 * first + k] * scale;
  });
  return means;
}

/** Adds a triangle's normal times its angle at the corner `at`. It is in scalars, for speed. */
function addCorner(
  sums: Float64Array,
  to: number,
  p: Float32Array,
  at: number,
  next: number,
  last: number,
): void {
  const ax = p[next] - p[at], ay = p[next + 1] - p[at + 1], az = p[next + 2] - p[at + 2];
  const bx = p[last] - p[at], by = p[last + 1] - p[at + 1], bz = p[last + 2] - p[at + 2];
  const x = ay * bz - az * by, y = az * bx - ax * bz, z = ax * by - ay * bx;
  const scale = 1 / Math.sqrt(x * x + y * y + z * z);
  if (scale === Infinity) return;
  const lengths = Math.sqrt((ax * ax + ay * ay + az * az) * (bx * bx + by * by + bz * bz));
  const angle = Math.acos(clamp((ax * bx + ay * by + az * bz) / lengths, -1, 1));
  sums[to] += x * scale * angle;
  sums[to + 1] += y * scale * angle;
  sums[to + 2] += z * scale * angle;
}
