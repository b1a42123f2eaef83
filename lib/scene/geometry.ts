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

  const influences = new InfluenceList();
  const morphs = new MorphList();
  const indices = new Uint32Array(triangleCount * 3);
  let [firstVertex, firstTriangle, firstChannel, firstJoint] = [0, 0, 0, 0];

  const ranges = meshes.map((mesh): MeshRange => {
    const joints = influences.add(mesh, firstJoint, model.skins[mesh.skin!]);
    const morphReach = morphs.add(mesh, firstChannel);
    indices.set(mesh.indices.map((index) => index + firstVertex), firstTriangle * 3);
    const range = {
      firstTriangle,
      triangleCount: mesh.indices.length / 3,
      firstVertex,
      vertexCount: mesh.positions.length / 3,
      firstJoint,
      joints,
      mainNode: joints.reduce((a, b) => b.weight > a.weight ? b : a).node,
      morphReach,
    };
    firstVertex += range.vertexCount;
    firstJoint += joints.length;
    firstTriangle += range.triangleCount;
    firstChannel += mesh.morphs.length;
    return range;
  });

  const joined = (
    name: "positions" | "normals" | "tangents" | "colors" | "uv0" | "uv1",
  ): Float32Array => {
    const all = new Float32Array(meshes.reduce((sum, mesh) => sum + mesh[name].length, 0));
    meshes.reduce((at, mesh) => (all.set(mesh[name], at), at + mesh[name].length), 0);
    return all;
  };
  const bindings = {
    restVertices: new Columns(vertexCount, {
      position: joined("positions"),
      normal: joined("normals"),
      tangent: joined("tangents"),
      influences: influences.spans,
      morphs: morphs.spans,
    }),
    influences: new Columns(influences.columns.joint.length, influences.columns),
    morphs: new Columns(morphs.columns.channel.length, morphs.columns),
    attributes: new Columns(vertexCount, {
      color: joined("colors"),
      uv0: joined("uv0"),
      uv1: joined("uv1"),
    }),
    indices,
  };
  return { vertexCount, jointCount: firstJoint, ranges, bindings };
});

/** The non-zero joint weights of each vertex, scaled to sum to one. */
class InfluenceList {
  readonly spans: number[] = [];
  readonly columns = { joint: [] as number[], weight: [] as number[] };

  /** A mesh with no skin is rigid. Returns the joints that it uses. */
  add(mesh: Mesh, firstJoint: number, skin?: Skin): Joint[] {
    const joints: Joint[] = [];
    const places = new Map<number, number>();
    const jointCount = skin?.joints.length;
    const count = mesh.positions.length / 3;
    const width = jointCount === undefined ? 0 : mesh.weights.length / count;
    const attach = (vertex: number, joint: number, weight: number): void => {
      if (!places.has(joint)) {
        places.set(joint, joints.length);
        joints.push({
          node: skin?.joints[joint] ?? mesh.node,
          inverseBind: skin?.inverseBinds.subarray(joint * 16, joint * 16 + 16),
          box: new Float64Array(6).fill(Infinity, 0, 3).fill(-Infinity, 3),
          weight: 0,
        });
      }
      const place = places.get(joint)!;
      this.columns.joint.push(firstJoint + place);
      this.columns.weight.push(weight);
      joints[place].weight += weight;
      const { box } = joints[place];
      for (let axis = 0; axis < 3; axis++) {
        box[axis] = Math.min(box[axis], mesh.positions[vertex * 3 + axis]);
        box[axis + 3] = Math.max(box[axis + 3], mesh.positions[vertex * 3 + axis]);
      }
    };
    for (let vertex = 0; vertex < count; vertex++) {
      const start = this.columns.joint.length;
      let total = 0;
      for (let i = vertex * width; i < (vertex + 1) * width; i++) {
        if (mesh.weights[i] > 0) total += mesh.weights[i];
      }
      for (let i = vertex * width; i < (vertex + 1) * width; i++) {
        if (!(mesh.weights[i] > 0)) continue;
        if (!(mesh.joints[i] < jointCount!)) {
          throw new RangeError(
            `Cannot skin ${mesh.name}: it uses joint ${mesh.joints[i]} of ${jointCount}.`,
          );
        }
        attach(vertex, mesh.joints[i], mesh.weights[i] / total);
      }
      if (total === 0) attach(vertex, 0, 1);
      this.spans.push(start, this.columns.joint.length);
    }
    return joints;
  }
}

/** The morph offsets of each vertex. Most targets move few vertices, so zeros are left out. */
class MorphList {
  readonly spans: number[] = [];
  readonly columns = {
    position: [] as number[],
    channel: [] as number[],
    normal: [] as number[],
    tangent: [] as number[],
  };

  /** Returns the mesh's `MeshRange.morphReach`. */
  add(mesh: Mesh, firstChannel: number): number[] {
    const { position, channel, normal, tangent } = this.columns;
    const reach = mesh.morphs.map(() => 0);
    for (let at = 0; at < mesh.positions.length; at += 3) {
      const start = channel.length;
      const moves = (data?: Float32Array): boolean =>
        !!data && (data[at] !== 0 || data[at + 1] !== 0 || data[at + 2] !== 0);
      const offset = (data?: Float32Array): Iterable<number> =>
        data?.subarray(at, at + 3) ?? [0, 0, 0];
      mesh.morphs.forEach((target, i) => {
        if (!moves(target.positions) && !moves(target.normals) && !moves(target.tangents)) return;
        channel.push(firstChannel + i);
        position.push(...offset(target.positions));
        normal.push(...offset(target.normals));
        tangent.push(...offset(target.tangents));
        reach[i] = Math.max(reach[i], Math.hypot(...offset(target.positions)));
      });
      this.spans.push(start, channel.length);
    }
    return reach;
  }
}
