import { vec3 } from "gl-matrix";
import type { Mesh } from "./model.ts";

/** Where a shell's smooth normals come from. */
export type ShellNormals = "computed" | "uv1";

/** Corners this near, as a share of the mesh's size, are one point. */
const WELD_SHARE = 1e-5;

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
  for (let vertex = 0; vertex < smooth.length; vertex++) {
    const normal = normals.subarray(3 * vertex, 3 * vertex + 3);
    // Two numbers cannot point behind the surface, and the shell would tear at such a corner.
    if (vec3.dot(smooth[vertex], normal) < 0) normal.set(smooth[vertex]);
    // A mesh with no UVs has no tangents worth keeping, and any frame will do.
    const across = Math.abs(normal[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0];
    vec3.normalize(tangent, vec3.cross(tangent, across, normal));
    vec3.normalize(bitangent, vec3.cross(bitangent, normal, tangent));
    tangents.set(tangent, 4 * vertex);
    tangents[4 * vertex + 3] = 1;
    uv1[2 * vertex] = vec3.dot(smooth[vertex], tangent);
    uv1[2 * vertex + 1] = vec3.dot(smooth[vertex], bitangent);
  }
  const morphs = mesh.morphs.map((target) => ({ ...target, tangents: undefined }));
  return { ...mesh, normals, tangents, uv1, morphs };
}

/** For each vertex, the mean of the triangles' normals round its position, weighted by angle, or zero. */
function smoothNormals({ positions, indices }: Mesh): vec3[] {
  const count = positions.length / 3;
  const points = Array.from({ length: count }, (_, i) => positions.subarray(3 * i, 3 * i + 3));
  const size = points.reduce((most, point) => Math.max(most, vec3.distance(point, points[0])), 0);
  const step = size * WELD_SHARE || 1;
  const welded = new Map<string, vec3>();
  const sums = points.map(([x, y, z]) => {
    const key = `${Math.round(x / step)} ${Math.round(y / step)} ${Math.round(z / step)}`;
    return welded.get(key) ?? welded.set(key, [0, 0, 0]).get(key)!;
  });

  const [toNext, toLast, normal]: vec3[] = [[0, 0, 0], [0, 0, 0], [0, 0, 0]];
  indices.forEach((vertex, corner) => {
    const first = corner - corner % 3;
    const [next, last] = [indices[first + (corner + 1) % 3], indices[first + (corner + 2) % 3]];
    // A triangle with welded corners, as at a sphere's pole, has no normal to speak of.
    if (sums[vertex] === sums[next] || sums[next] === sums[last] || sums[last] === sums[vertex]) {
      return;
    }
    vec3.sub(toNext, points[next], points[vertex]);
    vec3.sub(toLast, points[last], points[vertex]);
    vec3.normalize(normal, vec3.cross(normal, toNext, toLast));
    vec3.scaleAndAdd(sums[vertex], sums[vertex], normal, vec3.angle(toNext, toLast));
  });
  for (const sum of welded.values()) {
    const length = vec3.length(sum);
    vec3.scale(sum, sum, length < CANCELLED ? 0 : 1 / length);
  }
  return sums;
}
