import { vec3 } from "gl-matrix";
import { generateTangents } from "mikktspace";
import type { Mesh, VertexData } from "./model.ts";

/** A mesh with only what its author gave. */
export type PartialMesh = Partial<Mesh> & Pick<Mesh, "name" | "positions" | "indices">;

const WIDTHS = { positions: 3, normals: 3, tangents: 4, uv0: 2, uv1: 2, colors: 4 } as const;

/**
 * Fills in what a mesh lacks as glTF prescribes: flat normals, and MikkTSpace tangents along the
 * UV set of the normal map. Triangles keep their order, and unused vertices are dropped.
 */
export function completeMesh(mesh: PartialMesh, tangentUvSet: 0 | 1 = 0): Mesh {
  checkMesh(mesh);
  const { indices } = mesh;
  const count = mesh.positions.length / 3;
  const uv0 = mesh.uv0 ?? new Float32Array(count * 2);
  const uv1 = mesh.uv1 ?? uv0;

  const givenTangents = mesh.normals && mesh.tangents;
  // Either for each vertex, as they were given, or for each corner.
  let [normals, tangents] = [mesh.normals!, mesh.tangents!];
  if (!givenTangents) {
    const corners = gather(mesh.positions, count, indices);
    normals = mesh.normals ? gather(mesh.normals, count, indices) : flatNormals(corners);
    tangents = mikkTangents(corners, normals, gather(tangentUvSet ? uv1 : uv0, count, indices));
  }

  const welded = weld(
    indices,
    count,
    (a, b) => !!givenTangents || (same(normals, 3, a, b) && same(tangents, 4, a, b)),
  );
  const sources = welded.corners.map((corner) => indices[corner]);
  const take = (data: Float32Array): Float32Array => gather(data, count, sources);
  const takeFrame = givenTangents
    ? take
    : (data: Float32Array) => gather(data, indices.length, welded.corners);
  const vertices: VertexData = {
    positions: take(mesh.positions),
    normals: takeFrame(normals),
    tangents: takeFrame(tangents),
    uv0: take(uv0),
    uv1: take(uv1),
    colors: mesh.colors ? take(mesh.colors) : new Float32Array(sources.length * 4).fill(1),
    joints: take(mesh.joints ?? new Float32Array()),
    weights: take(mesh.weights ?? new Float32Array()),
  };
  const morphs = (mesh.morphs ?? []).map((target) => ({
    ...target,
    positions: target.positions && take(target.positions),
    normals: target.normals && take(target.normals),
    tangents: target.tangents && take(target.tangents),
  }));
  return {
    node: 0,
    material: 0,
    lacksUv1: !mesh.uv1,
    ...mesh,
    ...vertices,
    hasMadeTangents: !givenTangents || mesh.hasMadeTangents === true,
    indices: welded.indices,
    morphs,
  };
}

function checkMesh(mesh: PartialMesh): void {
  const count = Math.floor(mesh.positions.length / 3);
  const refuse = (problem: string): never => {
    throw new RangeError(`Cannot use the mesh ${JSON.stringify(mesh.name)}: ${problem}.`);
  };
  for (const [name, width] of Object.entries(WIDTHS)) {
    const data = mesh[name as keyof typeof WIDTHS];
    if (data && data.length !== count * width) {
      refuse(`${name} has ${data.length} numbers for ${count} vertices`);
    }
    if (data && !isAllFinite(data)) refuse(`${name} holds a number that is not finite`);
  }
  if (mesh.indices.length === 0 || mesh.indices.length % 3 !== 0) {
    refuse(`${mesh.indices.length} indices do not make triangles`);
  }
  const stray = mesh.indices.find((index) => index >= count);
  if (stray !== undefined) refuse(`index ${stray} is past its ${count} vertices`);
}

function isAllFinite(data: Float32Array): boolean {
  for (let i = 0; i < data.length; i++) if (!Number.isFinite(data[i])) return false;
  return true;
}

/** The entries of the chosen items, from a flat list of `count` items. */
function gather(data: Float32Array, count: number, chosen: Uint32Array): Float32Array {
  const width = data.length / count;
  const out = new Float32Array(chosen.length * width);
  for (let i = 0; i < chosen.length; i++) {
    for (let c = 0; c < width; c++) out[i * width + c] = data[chosen[i] * width + c];
  }
  return out;
}

function flatNormals(corners: Float32Array): Float32Array {
  const normals = new Float32Array(corners.length);
  const [u, v] = [vec3.create(), vec3.create()];
  for (let at = 0; at < corners.length; at += 9) {
    for (let k = 0; k < 3; k++) {
      u[k] = corners[at + 3 + k] - corners[at + k];
      v[k] = corners[at + 6 + k] - corners[at + k];
    }
    vec3.normalize(u, vec3.cross(u, u, v));
    for (let k = 0; k < 9; k++) normals[at + k] = u[k % 3];
  }
  return normals;
}

function mikkTangents(
  positions: Float32Array,
  normals: Float32Array,
  uvs: Float32Array,
): Float32Array {
  const tangents = generateTangents(positions, normals, uvs);
  // glTF's V runs down the image while a normal map's green points up it. MikkTSpace follows V.
  for (let w = 3; w < tangents.length; w += 4) tangents[w] *= -1;
  return tangents;
}

function same(data: Float32Array, width: number, a: number, b: number): boolean {
  for (let c = 0; c < width; c++) if (data[a * width + c] !== data[b * width + c]) return false;
  return true;
}

/** Shares a vertex among those of its corners that are alike. */
function weld(
  sourceIndices: Uint32Array,
  count: number,
  areAlike: (corner: number, other: number) => boolean,
): { indices: Uint32Array; corners: Uint32Array } {
  const latestCopy = new Int32Array(count).fill(-1);
  const [corners, earlierCopy]: number[][] = [[], []];
  const indices = new Uint32Array(sourceIndices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    const source = sourceIndices[corner];
    let copy = latestCopy[source];
    while (copy >= 0 && !areAlike(corners[copy], corner)) copy = earlierCopy[copy];
    if (copy < 0) {
      earlierCopy.push(latestCopy[source]);
      copy = latestCopy[source] = corners.push(corner) - 1;
    }
    indices[corner] = copy;
  }
  return { indices, corners: new Uint32Array(corners) };
}
