import type { Mesh, Model, Skin } from "../assets/model.ts";
import { memoByIdentity } from "../support/memo.ts";
import { Columns } from "../wgsl/layout.ts";

/** One matrix of the palette: a node's world transform, after an inverse bind matrix if skinned. */
export interface Joint {
  readonly node: number;
  readonly inverseBind?: Float32Array;
  /** The least and greatest x, y and z, at rest, of the vertices that it moves. */
  readonly box: Float64Array;
  /** The sum of its weights. */
  weight: number;
}

/** Where one mesh lies in the joined buffers, and how far it can reach. */
export interface MeshRange {
  readonly firstTriangle: number;
  readonly triangleCount: number;
  readonly firstVertex: number;
  readonly vertexCount: number;
  /** Each mesh has its own stretch of the palette, as a draw call does, so it can be posed apart. */
  readonly firstJoint: number;
  readonly joints: readonly Readonly<Joint>[];
  /** The node that moves it most. */
  readonly mainNode: number;
  /** For each morph target, the farthest that it moves a vertex. */
  readonly morphReach: readonly number[];
}

/** A model's meshes joined into the buffers that the shaders read. */
export interface Geometry {
  readonly vertexCount: number;
  readonly jointCount: number;
  readonly ranges: readonly MeshRange[];
  readonly bindings: {
    readonly restVertices: Columns;
    readonly influences: Columns;
    readonly morphs: Columns;
    readonly attributes: Columns;
    readonly indices: Uint32Array;
  };
}

/** What fits WebGPU's default limit of 128 MiB on one storage buffer. */
const MAX_VERTICES = 2 ** 21;
const MAX_TRIANGLES = 10_000_000;

export const geometryOf: (model: Model) => Geometry = memoByIdentity((model) => {
  const { meshes } = model;
  const vertexCount = meshes.reduce((sum, mesh) => sum + mesh.positions.length / 3, 0);
  const triangleCount = meshes.reduce((sum, mesh) => sum + mesh.indices.length / 3, 0);
  if (vertexCount > MAX_VERTICES || triangleCount > MAX_TRIANGLES) {
    throw new RangeError(
      `Cannot draw ${vertexCount} vertices and ${triangleCount} triangles: the limits are ${MAX_VERTICES} and ${MAX_TRIANGLES}.`,
    );
  }

  const influences = meshes.map((mesh) => influencesOf(mesh, model.skins[mesh.skin!]));
  const morphs = meshes.map(morphsOf);
  let [firstVertex, firstTriangle, firstJoint] = [0, 0, 0];

  const ranges = meshes.map((mesh, i): MeshRange => {
    const { joints } = influences[i];
    const range = {
      firstTriangle,
      triangleCount: mesh.indices.length / 3,
      firstVertex,
      vertexCount: mesh.positions.length / 3,
      firstJoint,
      joints,
      mainNode: joints.reduce((a, b) => b.weight > a.weight ? b : a).node,
      morphReach: morphs[i].reach,
    };
    firstVertex += range.vertexCount;
    firstJoint += joints.length;
    firstTriangle += range.triangleCount;
    return range;
  });

  const bindings = {
    restVertices: new Columns(vertexCount, {
      position: floats(meshes, "positions"),
      normal: floats(meshes, "normals"),
      tangent: floats(meshes, "tangents"),
      influences: places(influences, "spans", ({ joint }) => joint.length),
      morphs: places(morphs, "spans", ({ channel }) => channel.length),
    }),
    influences: new Columns(lengthOf(influences, "joint"), {
      joint: places(influences, "joint", ({ joints }) => joints.length),
      weight: floats(influences, "weight"),
    }),
    morphs: new Columns(lengthOf(morphs, "channel"), {
      position: floats(morphs, "position"),
      channel: places(morphs, "channel", ({ reach }) => reach.length),
      normal: floats(morphs, "normal"),
      tangent: floats(morphs, "tangent"),
    }),
    attributes: new Columns(vertexCount, {
      color: floats(meshes, "colors"),
      uv0: floats(meshes, "uv0"),
      uv1: floats(meshes, "uv1"),
    }),
    indices: places(meshes, "indices", ({ positions }) => positions.length / 3),
  };
  return { vertexCount, jointCount: firstJoint, ranges, bindings };
});

type Lists<Name extends string> = Readonly<Record<Name, ArrayLike<number>>>;

function lengthOf<Name extends string>(owners: readonly Lists<Name>[], name: Name): number {
  return owners.reduce((sum, owner) => sum + owner[name].length, 0);
}

/** One list of each mesh, joined. */
function floats<Name extends string>(owners: readonly Lists<Name>[], name: Name): Float32Array {
  const all = new Float32Array(lengthOf(owners, name));
  owners.reduce((at, owner) => (all.set(owner[name], at), at + owner[name].length), 0);
  return all;
}

/** The same for places among some items, which are joined too. Each mesh has `countOf` them. */
function places<Name extends string, Owner extends Lists<Name>>(
  owners: readonly Owner[],
  name: Name,
  countOf: (owner: Owner) => number,
): Uint32Array {
  const all = new Uint32Array(lengthOf(owners, name));
  let at = 0, first = 0;
  for (const owner of owners) {
    all.set(owner[name], at);
    addTo(all.subarray(at, at += owner[name].length), first);
    first += countOf(owner);
  }
  return all;
}

function addTo(list: Uint32Array, amount: number): void {
  for (let i = 0; i < list.length; i++) list[i] += amount;
}

/** The non-zero joint weights of each vertex, scaled to sum to one. */
interface Influences extends Lists<"spans" | "joint" | "weight"> {
  /** Those that the mesh uses, in the order in which `joint` counts them. */
  readonly joints: readonly Joint[];
}

/** A mesh with no skin is rigid. */
function influencesOf(mesh: Mesh, skin?: Skin): Influences {
  const { positions, weights, joints: given } = mesh;
  const count = positions.length / 3;
  const width = skin ? weights.length / count : 0;
  const spans = new Uint32Array(2 * count);
  const joint = new Uint32Array(count * Math.max(width, 1));
  const weight = new Float32Array(joint.length);
  const joints: Joint[] = [];
  const placeOf = new Int32Array(skin?.joints.length || 1).fill(-1);
  let length = 0;

  function attach(vertex: number, to: number, share: number): void {
    if (placeOf[to] < 0) {
      placeOf[to] = joints.length;
      joints.push({
        node: skin?.joints[to] ?? mesh.node,
        inverseBind: skin?.inverseBinds.subarray(to * 16, to * 16 + 16),
        box: new Float64Array(6).fill(Infinity, 0, 3).fill(-Infinity, 3),
        weight: 0,
      });
    }
    joint[length] = placeOf[to];
    weight[length++] = share;
    joints[placeOf[to]].weight += share;
    const { box } = joints[placeOf[to]];
    for (let axis = 0; axis < 3; axis++) {
      const x = positions[vertex * 3 + axis];
      if (x < box[axis]) box[axis] = x;
      if (x > box[axis + 3]) box[axis + 3] = x;
    }
  }

  for (let vertex = 0; vertex < count; vertex++) {
    spans[2 * vertex] = length;
    let total = 0;
    for (let i = vertex * width; i < (vertex + 1) * width; i++) {
      if (weights[i] > 0) total += weights[i];
    }
    for (let i = vertex * width; i < (vertex + 1) * width; i++) {
      if (!(weights[i] > 0)) continue;
      if (skin!.joints[given[i]] === undefined) {
        throw new RangeError(
          `Cannot skin ${mesh.name}: it uses joint ${given[i]} of ${skin!.joints.length}.`,
        );
      }
      attach(vertex, given[i], weights[i] / total);
    }
    if (total === 0) attach(vertex, 0, 1);
    spans[2 * vertex + 1] = length;
  }
  return { joints, spans, joint: joint.subarray(0, length), weight: weight.subarray(0, length) };
}

/** The morph offsets of each vertex. Most targets move few vertices, so zeros are left out. */
interface Morphs extends Lists<"spans" | "position" | "channel" | "normal" | "tangent"> {
  /** The mesh's `MeshRange.morphReach`. */
  readonly reach: readonly number[];
}

function moves(offsets: Float32Array | undefined, at: number): boolean {
  return !!offsets && (offsets[at] !== 0 || offsets[at + 1] !== 0 || offsets[at + 2] !== 0);
}

function append(list: number[], offsets: Float32Array | undefined, at: number): void {
  if (offsets) list.push(offsets[at], offsets[at + 1], offsets[at + 2]);
  else list.push(0, 0, 0);
}

function morphsOf({ morphs, positions: { length } }: Mesh): Morphs {
  const [position, channel, normal, tangent]: number[][] = [[], [], [], []];
  const spans = new Uint32Array(2 * length / 3);
  const reach = morphs.map(() => 0);
  for (let vertex = 0, at = 0; at < length && morphs.length > 0; vertex++, at += 3) {
    spans[2 * vertex] = channel.length;
    for (let i = 0; i < morphs.length; i++) {
      const { positions, normals, tangents } = morphs[i];
      if (!moves(positions, at) && !moves(normals, at) && !moves(tangents, at)) continue;
      channel.push(i);
      append(position, positions, at);
      append(normal, normals, at);
      append(tangent, tangents, at);
      if (!positions) continue;
      reach[i] = Math.max(
        reach[i],
        Math.hypot(positions[at], positions[at + 1], positions[at + 2]),
      );
    }
    spans[2 * vertex + 1] = channel.length;
  }
  return { spans, position, channel, normal, tangent, reach };
}
