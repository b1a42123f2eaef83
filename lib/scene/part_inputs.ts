// The uniforms that differ from part to part. Each is worked out only for a shader that reads it.

import { memoByIdentity } from "../support/memo.ts";
import { eyeAxesOf } from "./eye_axes.ts";
import { geometryOf } from "./geometry.ts";
import type { Material } from "./material.ts";
import { objectFrame } from "./pose.ts";
import { nodeNamed } from "./posing.ts";
import { poseOf, type Scene } from "./scene.ts";

/** `readers` are all the parts that read the same uniform. `note` tells the user of a fallback. */
type Provider = (
  scene: Scene,
  part: number,
  readers: readonly number[],
) => { readonly value: object; readonly note?: string };

/** By their names in the WGSL. */
const PROVIDERS: Readonly<Record<string, Provider>> = {
  object: (scene, part) => {
    const { model, parts: { [part]: { material: { bone } } } } = scene;
    const node = bone === undefined
      ? geometryOf(model).ranges[part].mainNode
      : nodeNamed(model, bone);
    return { value: objectFrame(model, poseOf(scene, part), node) };
  },
  mesh: ({ model }, part) => ({
    value: { hasTangents: Number(!model.meshes[part].hasMadeTangents) },
  }),
  eyeAxes: eyeAxesOf,
};

export interface PartInputs {
  readonly values: Record<string, object>;
  readonly notes: string[];
}

/** A single texel reads alike everywhere. */
const slotsOnUv1 = memoByIdentity((slots: Material["slots"]) =>
  Object.keys(slots).filter((slot) => {
    const { uvSet, texture: { levels: [{ width, height }] } } = slots[slot];
    return uvSet === 1 && width * height > 1;
  })
);

function uvNotes({ model, parts }: Scene, part: number): string[] {
  if (!model.meshes[part].lacksUv1) return [];
  const { name, material } = parts[part];
  return slotsOnUv1(material.slots).map((slot) =>
    `The part ${name} has no second UV set, so its ${slot} map lies on the first.`
  );
}

/** For each part, from the names of the resources that its shader reads. */
export function partInputsOf(scene: Scene, reads: readonly (readonly string[])[]): PartInputs[] {
  const inputs = reads.map((_, part): PartInputs => ({ values: {}, notes: uvNotes(scene, part) }));
  for (const [name, provide] of Object.entries(PROVIDERS)) {
    const readers = [...reads.keys()].filter((part) => reads[part].includes(name));
    for (const part of readers) {
      const { value, note } = provide(scene, part, readers);
      inputs[part].values[name] = value;
      if (note) inputs[part].notes.push(note);
    }
  }
  return inputs;
}
