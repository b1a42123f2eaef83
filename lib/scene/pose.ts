import { mat3, mat4, quat, vec3 } from "gl-matrix";
import { z } from "zod";
import type { Model, ModelNode } from "../assets/model.ts";
import { frozen } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import { geometryOf, type Joint } from "./geometry.ts";

export const VEC3_SCHEMA = z.tuple([z.number(), z.number(), z.number()]).readonly();

/** A node's place in its parent. */
export type Transform = Pick<ModelNode, "translation" | "rotation" | "scale">;

/** What differs from the model as it was saved. */
export interface Pose {
  /** By node name. Each field given takes the place of the node's own. */
  readonly nodes: Readonly<Record<string, Partial<Transform>>>;
  /** By part name, the weights of all its morph targets. */
  readonly morphs: Readonly<Record<string, readonly number[]>>;
}

export const SAVED_POSE: Pose = frozen({ nodes: {}, morphs: {} });

/** A model in a pose: what the pose pass reads, and bounds that need no readback. */
export interface Posed {
  readonly bindings: { readonly palette: Float32Array; readonly morphWeights: Float32Array };
  /** For each mesh, points (x, y, z) whose convex hull holds it. */
  readonly hulls: readonly Float64Array[];
  /** For each mesh, whether its node mirrors it, which turns its winding round. */
  readonly mirrored: readonly boolean[];
}

function own<T>(record: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}

export function transformIn(pose: Pose, node: ModelNode): Transform {
  const { translation = node.translation, rotation = node.rotation, scale = node.scale } =
    own(pose.nodes, node.name) ?? {};
  return { translation, rotation, scale };
}

export function morphWeightsIn(model: Model, pose: Pose, mesh: number): readonly number[] {
  const { name, morphs } = model.meshes[model.meshes[mesh].copy?.of ?? mesh];
  return own(pose.morphs, name) ?? morphs.map(({ weight }) => weight);
}

export function matrixOf({ translation, rotation, scale }: Transform): mat4 {
  return mat4.fromRotationTranslationScale(
    blankMatrix(),
    quat.normalize([], rotation),
    translation,
    scale,
  );
}

const worldsByModel = memoByIdentity((nodes: Model["nodes"]) => {
  const saved = nodes.map(matrixOf);
  return memoByIdentity((pose: Pose) => {
    const worlds: mat4[] = [];
    nodes.forEach((node, i) => {
      const local = own(pose.nodes, node.name) ? matrixOf(transformIn(pose, node)) : saved[i];
      worlds.push(
        node.parent < 0 ? local : mat4.multiply(blankMatrix(), worlds[node.parent], local),
      );
    });
    return worlds;
  });
});

/** Every matrix of a pose is a full list of doubles, so the code that multiplies them stays specialised. */
function blankMatrix(): number[] {
  return [NaN, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
}

/** Each node's matrix to the world. */
export function worldsOf({ nodes }: Model, pose: Pose): readonly mat4[] {
  return worldsByModel(nodes)(pose);
}

/** The `object` uniform of the shaders: where a node is, and how it has turned since it was saved. */
export function objectFrame(model: Model, pose: Pose, node: number): object {
  return framesOf(worldsOf(model, SAVED_POSE)[node])(worldsOf(model, pose)[node]);
}

const framesOf = memoByIdentity((saved: mat4) =>
  memoByIdentity((world: mat4): object => {
    const fromSaved = mat3.invert([], mat3.fromMat4([], saved));
    const turn = mat3.multiply(
      [],
      mat3.fromMat4([], world),
      fromSaved ?? mat3.create(),
    ) as number[];
    const axes = [0, 3, 6].flatMap((at) => [...vec3.normalize([], turn.slice(at, at + 3))]);
    return frozen({ axes, origin: mat4.getTranslation([], world) });
  })
);

/** Poses each mesh, by default as it was saved. */
export function poseModel(model: Model, poseOf: (mesh: number) => Pose = () => SAVED_POSE): Posed {
  const { ranges, jointCount } = geometryOf(model);
  const palette = new Float32Array(jointCount * 16);
  const weights = ranges.map((_, mesh) => morphWeightsIn(model, poseOf(mesh), mesh));

  const corners = new Float64Array(jointCount * 24);
  const hulls = ranges.map(({ joints, firstJoint, morphReach }, mesh) => {
    const worlds = worldsOf(model, poseOf(mesh));
    const margin = morphReach.reduce(
      (sum, reach, i) => sum + reach * Math.abs(weights[mesh][i]),
      0,
    );
    joints.forEach((joint, i) =>
      placeJoint(joint, worlds[joint.node], margin, firstJoint + i, palette, corners)
    );
    return corners.subarray(firstJoint * 24, (firstJoint + joints.length) * 24);
  });
  const mirrored = ranges.map(({ firstJoint }) =>
    mat4.determinant(palette.subarray(firstJoint * 16, firstJoint * 16 + 16)) < 0
  );
  // The extra weight keeps the buffer from being empty.
  return {
    bindings: { palette, morphWeights: new Float32Array([...weights.flat(), 0]) },
    hulls,
    mirrored,
  };
}

/** Writes a joint's matrix, and its box's moved corners. A skinned vertex is a weighted mean of points inside those. */
function placeJoint(
  { inverseBind, box }: Joint,
  world: mat4,
  margin: number,
  index: number,
  palette: Float32Array,
  corners: Float64Array,
): void {
  const start = 16 * index;
  for (let i = 0; i < 16; i++) {
    const row = i & 3, column = i & 12;
    palette[start + i] = inverseBind
      ? inverseBind[column] * world[row] + inverseBind[column + 1] * world[row + 4] +
        inverseBind[column + 2] * world[row + 8] + inverseBind[column + 3] * world[row + 12]
      : world[i];
  }
  for (let corner = 0, at = 24 * index; corner < 8; corner++) {
    const x = corner & 1 ? box[3] + margin : box[0] - margin;
    const y = corner & 2 ? box[4] + margin : box[1] - margin;
    const z = corner & 4 ? box[5] + margin : box[2] - margin;
    for (let m = start; m < start + 3; m++) {
      corners[at++] = palette[m] * x + palette[m + 4] * y + palette[m + 8] * z + palette[m + 12];
    }
  }
}

/** The box around some hulls after a projective transform, or undefined if they reach behind it. */
export function boundsOf(
  hulls: readonly Float64Array[],
  matrix: ArrayLike<number>,
): { min: number[]; max: number[] } | undefined {
  const [min, max] = [[Infinity, Infinity, Infinity], [-Infinity, -Infinity, -Infinity]];
  const [m3, m7, m11, m15] = [matrix[3], matrix[7], matrix[11], matrix[15]];
  for (let axis = 0; axis < 3; axis++) {
    const m0 = matrix[axis], m4 = matrix[axis + 4], m8 = matrix[axis + 8], m12 = matrix[axis + 12];
    let low = Infinity, high = -Infinity;
    for (const hull of hulls) {
      for (let at = 0; at < hull.length; at += 3) {
        const x = hull[at], y = hull[at + 1], z = hull[at + 2];
        const w = m3 * x + m7 * y + m11 * z + m15;
        if (w <= 0) return undefined;
        const value = (m0 * x + m4 * y + m8 * z + m12) / w;
        if (value < low) low = value;
        if (value > high) high = value;
      }
    }
    [min[axis], max[axis]] = [low, high];
  }
  return { min, max };
}
