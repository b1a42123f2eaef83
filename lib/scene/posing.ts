// The ways in which one pose is made from another.

import { quat } from "gl-matrix";
import { z } from "zod";
import { sampleTrack } from "../assets/animation.ts";
import type { Model, Quaternion } from "../assets/model.ts";
import { unknownName } from "../support/names.ts";
import { morphWeightsIn, type Pose, transformIn, VEC3_SCHEMA } from "./pose.ts";

const QUATERNION = z.tuple([z.number(), z.number(), z.number(), z.number()]).readonly()
  .refine((q) => Math.hypot(...q) > 0, "a rotation cannot be all zeros");

export const POSING_SCHEMA = z.strictObject({
  /** Local transforms by node name. */
  nodes: z.record(
    z.string(),
    z.strictObject({
      translation: VEC3_SCHEMA,
      rotation: QUATERNION,
      scale: VEC3_SCHEMA,
      /** Degrees about the node's own X, then Y, then Z, as those axes lie before the turn. */
      turn: VEC3_SCHEMA,
    }).partial(),
  ),
  /** Weights by morph target name. */
  morphs: z.record(z.string(), z.number()),
}).readonly();

/** Bones and morph targets to set. */
export type Posing = z.infer<typeof POSING_SCHEMA>;

export function nodeNamed({ nodes }: Model, name: string): number {
  const index = nodes.findIndex((node) => node.name === name);
  if (index < 0) throw unknownName("node", name, nodes.map((node) => node.name));
  return index;
}

/** A morph target must be one that some of `meshes` have. */
export function setBones(
  model: Model,
  pose: Pose,
  meshes: readonly number[],
  { nodes = {}, morphs = {} }: Partial<Posing>,
): Pose {
  const transforms = Object.entries(nodes).map(([name, { turn, ...fields }]) => {
    const given = Object.entries(fields).filter(([, value]) => value !== undefined);
    const transform = {
      ...transformIn(pose, model.nodes[nodeNamed(model, name)]),
      ...Object.fromEntries(given),
    };
    if (!turn) return [name, transform];
    const rotation = quat.multiply([], transform.rotation, quat.fromEuler([], ...turn, "zyx"));
    return [name, { ...transform, rotation: rotation as unknown as Quaternion }];
  });

  const known = meshes.flatMap((mesh) => model.meshes[mesh].morphs.map(({ name }) => name));
  const wanted = new Map(Object.entries(morphs));
  for (const name of wanted.keys()) {
    if (!known.includes(name)) throw unknownName("morph target", name, known);
  }
  const weights = model.meshes.flatMap((mesh, index) => {
    if (mesh.copy || !mesh.morphs.some(({ name }) => wanted.has(name))) return [];
    const before = morphWeightsIn(model, pose, index);
    return [[mesh.name, mesh.morphs.map(({ name }, i) => wanted.get(name) ?? before[i])]];
  });
  return {
    nodes: { ...pose.nodes, ...Object.fromEntries(transforms) },
    morphs: { ...pose.morphs, ...Object.fromEntries(weights) },
  };
}

/** What the animation has no track for stays as it is. */
export function playAnimation(model: Model, pose: Pose, name: string, time: number): Pose {
  const animation = model.animations.find((candidate) => candidate.name === name);
  if (!animation) throw unknownName("animation", name, model.animations.map((one) => one.name));
  const nodes = new Map(Object.entries(pose.nodes));
  const morphs = new Map(Object.entries(pose.morphs));
  for (const track of animation.tracks) {
    const [value, node] = [sampleTrack(track, time), model.nodes[track.node]];
    if (!value.every(Number.isFinite)) {
      throw new RangeError(
        `Cannot play ${name}: the ${track.property} of ${node.name} is not finite.`,
      );
    }
    if (track.property !== "weights") {
      nodes.set(node.name, { ...nodes.get(node.name), [track.property]: value });
      continue;
    }
    for (const mesh of model.meshes) {
      if (mesh.node !== track.node || mesh.copy) continue;
      morphs.set(mesh.name, mesh.morphs.map((_, i) => value[i] ?? 0));
    }
  }
  return { nodes: Object.fromEntries(nodes), morphs: Object.fromEntries(morphs) };
}
