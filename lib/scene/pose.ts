import { mat4, quat } from "gl-matrix";
import { z } from "zod";
import type { Model } from "../assets/model.ts";
import { geometryOf } from "./geometry.ts";

export const VEC3_SCHEMA = z.tuple([z.number(), z.number(), z.number()]).readonly();

const QUATERNION = z.tuple([z.number(), z.number(), z.number(), z.number()]).readonly()
  .refine((q) => Math.hypot(...q) > 0, "a rotation cannot be all zeros");

export const POSE_SCHEMA = z.strictObject({
  /** Local transforms by node name. Each one given takes the place of the node's own. */
  nodes: z.record(
    z.string(),
    z.strictObject({ translation: VEC3_SCHEMA, rotation: QUATERNION, scale: VEC3_SCHEMA })
      .partial(),
  ),
  /** Weights by morph target name. */
  morphs: z.record(z.string(), z.number()),
}).readonly();

/** What differs from the model as it was saved. */
export type Pose = z.infer<typeof POSE_SCHEMA>;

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

export function poseModel(model: Model, pose: Pose): Posed {
  const { joints, ranges } = geometryOf(model);
  const worlds: mat4[] = [];
  for (const node of model.nodes) {
    const posed = own(pose.nodes, node.name);
    const rotation = quat.normalize([], posed?.rotation ?? node.rotation);
    const local = mat4.fromRotationTranslationScale(
      [],
      rotation,
      posed?.translation ?? node.translation,
      posed?.scale ?? node.scale,
    );
    worlds.push(node.parent < 0 ? local : mat4.multiply(local, worlds[node.parent], local));
  }
  const palette = new Float32Array(joints.length * 16);
  joints.forEach(({ node, inverseBind }, i) => {
    palette.set(inverseBind ? mat4.multiply([], worlds[node], inverseBind) : worlds[node], i * 16);
  });
  const weights = model.meshes.flatMap(({ morphs }) =>
    morphs.map(({ name, weight }) => own(pose.morphs, name) ?? weight)
  );

  // A skinned vertex is a weighted mean of points, each inside its joint's moved box.
  const hulls = ranges.map(({ boxes, morphReach, firstChannel }) => {
    const margin = morphReach.reduce(
      (sum, reach, i) => sum + reach * Math.abs(weights[firstChannel + i]),
      0,
    );
    const hull = new Float64Array(boxes.size * 24);
    let at = 0;
    for (const [joint, box] of boxes) {
      for (let corner = 0; corner < 8; corner++) {
        const x = corner & 1 ? box[3] + margin : box[0] - margin;
        const y = corner & 2 ? box[4] + margin : box[1] - margin;
        const z = corner & 4 ? box[5] + margin : box[2] - margin;
        for (let m = joint * 16; m < joint * 16 + 3; m++) {
          hull[at++] = palette[m] * x + palette[m + 4] * y + palette[m + 8] * z + palette[m + 12];
        }
      }
    }
    return hull;
  });
  const mirrored = ranges.map(({ boxes }) => {
    const joint = boxes.keys().next().value!;
    return mat4.determinant(palette.subarray(joint * 16, joint * 16 + 16)) < 0;
  });
  // The extra weight keeps the buffer from being empty.
  return {
    bindings: { palette, morphWeights: new Float32Array([...weights, 0]) },
    hulls,
    mirrored,
  };
}

/** The box around some hulls after a projective transform, or undefined if they reach behind it. */
export function boundsOf(
  hulls: readonly Float64Array[],
  m: ArrayLike<number>,
): { min: number[]; max: number[] } | undefined {
  const [min, max] = [[Infinity, Infinity, Infinity], [-Infinity, -Infinity, -Infinity]];
  for (const hull of hulls) {
    for (let at = 0; at < hull.length; at += 3) {
      const x = hull[at], y = hull[at + 1], z = hull[at + 2];
      const w = m[3] * x + m[7] * y + m[11] * z + m[15];
      if (w <= 0) return undefined;
      for (let axis = 0; axis < 3; axis++) {
        const value = (m[axis] * x + m[axis + 4] * y + m[axis + 8] * z + m[axis + 12]) / w;
        if (value < min[axis]) min[axis] = value;
        if (value > max[axis]) max[axis] = value;
      }
    }
  }
  return { min, max };
}
