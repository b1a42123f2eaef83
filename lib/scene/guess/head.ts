// Which bone is a character's head, and which parts lie together on it.

import { mat4 } from "gl-matrix";
import type { Model } from "../../assets/model.ts";
import { memoByIdentity } from "../../support/memo.ts";
import { geometryOf } from "../geometry.ts";
import { boundsOf, poseModel, SAVED_POSE, worldsOf } from "../pose.ts";
import { roleIn } from "./names.ts";

/** A node, and how it is known. */
export interface Bone {
  readonly node: number;
  readonly reason: string;
}

export const headBone: (model: Model) => Bone | undefined = memoByIdentity((model) => {
  if (model.head !== undefined) return { node: model.head, reason: "the VRM's humanoid head" };
  // Parents come first, so this is the head itself and not its end.
  const node = model.skins.flatMap(({ joints }) => joints).toSorted((a, b) => a - b)
    .find((joint) => roleIn(model.nodes[joint].name)?.role === "head");
  return node === undefined
    ? undefined
    : { node, reason: "the first joint that is named as a head" };
});

/** The head's bone if it moves the part. It may be another character's. */
export function boneFor(model: Model, part: number): Bone {
  const head = headBone(model);
  const { joints, mainNode } = geometryOf(model).ranges[part];
  const isUnderHead = (node: number): boolean =>
    node >= 0 && (node === head?.node || isUnderHead(model.nodes[node].parent));
  if (joints.some(({ node }) => isUnderHead(node))) return head!;
  return { node: mainNode, reason: "the node that most moves it" };
}

/** A node's place in the saved pose. */
export function originOf(model: Model, node: number): number[] {
  return mat4.getTranslation([], worldsOf(model, SAVED_POSE)[node]) as number[];
}

const boxesOf = memoByIdentity((model: Model) =>
  poseModel(model).hulls.map((hull) => boundsOf([hull], mat4.create())!)
);

/** Those of some parts whose boxes meet a part's. */
export function touching(model: Model, part: number, among: readonly number[]): number[] {
  const boxes = boxesOf(model);
  const { min, max } = boxes[part];
  return among.filter((other) =>
    [0, 1, 2].every((k) => boxes[other].min[k] <= max[k] && boxes[other].max[k] >= min[k])
  );
}
