import { type Document, type GLTF, NodeIO } from "@gltf-transform/core";
import type { Mesh, PartialMesh, Scene } from "@twinshade/lab";
import { planFrame } from "../../lib/scene/frame_plan.ts";
import { posedVertices } from "../../lib/twin/vertices.ts";
import { quadDocument } from "./gltf_file.ts";
import { inTempFolder, lab, quad, stage } from "./lab.ts";

export const HALF = Math.SQRT1_2;

/** A quad that one of the first skin's joints moves alone. */
export function skinnedQuad(
  name: string,
  joint: number,
  place: Parameters<typeof quad>[1],
  more: Partial<PartialMesh> = {},
): Mesh {
  const each = (values: number[]) => new Float32Array(Array(4).fill(values).flat());
  return quad(name, place, {
    skin: 0,
    joints: each([joint, 0, 0, 0]),
    weights: each([1, 0, 0, 0]),
    ...more,
  });
}

/**
 * A neck at (0, 1, 0) and a head at (0, 2, 0). `throat` follows the neck, and its first vertex is at
 * (1, 1, 0). `hair` and `sheen` follow the head, and theirs are at (1, 2, 0). All face +Z.
 */
export function bust(head: object = {}): Scene {
  const lowered = (y: number) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1];
  const smile = { name: "smile", weight: 0, positions: new Float32Array(12).fill(1) };
  return stage([
    [skinnedQuad("throat", 0, { x: 1.5, y: 0.5 }, { morphs: [smile] })],
    [skinnedQuad("hair", 1, { x: 1.5, y: 1.5 })],
    [skinnedQuad("sheen", 1, { x: 1.5, y: 1.5 })],
  ], {
    nodes: [
      { name: "root" },
      { name: "neck", parent: 0, translation: [0, 1, 0] },
      { name: "head", parent: 1, translation: [0, 1, 0], ...head },
    ],
    skins: [{ joints: [1, 2], inverseBinds: new Float32Array([...lowered(1), ...lowered(2)]) }],
  });
}

/** A part's first vertex in the world, which is a quad's top left corner. */
export function cornerOf(scene: Scene, part: string): { position: number[]; normal: number[] } {
  const plan = planFrame(scene);
  const { firstVertex } = plan.geometry.ranges[scene.parts.findIndex(({ name }) => name === part)];
  const { members } = posedVertices(plan, {});
  const read = (all: ArrayLike<number>) => [0, 1, 2].map((axis) => all[3 * firstVertex + axis]);
  return { position: read(members.position), normal: read(members.normal) };
}

export interface Keys {
  readonly path: GLTF.AnimationChannelTargetPath;
  readonly interpolation?: GLTF.AnimationSamplerInterpolation;
  readonly times: number[];
  /** Integers are saved as normalised. */
  readonly values:
    | number[]
    | Int8Array<ArrayBuffer>
    | Int16Array<ArrayBuffer>
    | Uint8Array<ArrayBuffer>;
}

/**
 * A GLB file's `card`, whose first vertex is at (−0.5, 0.5, 0), with the animation `move`. Its morph
 * targets `right` and `up` each move it by one.
 */
export function animatedCard(...tracks: Keys[]): Promise<Scene> {
  const { document, primitive, floats } = quadDocument();
  for (const [name, offset] of Object.entries({ right: [1, 0, 0], up: [0, 1, 0] })) {
    const offsets = floats("VEC3", Array(4).fill(offset).flat());
    primitive.addTarget(document.createPrimitiveTarget(name).setAttribute("POSITION", offsets));
  }
  const animation = document.createAnimation("move");
  for (const { path, interpolation = "LINEAR", times, values } of tracks) {
    const type = path === "weights" ? "SCALAR" : path === "rotation" ? "VEC4" : "VEC3";
    const output = floats("VEC3", []).setType(type).setNormalized(!Array.isArray(values))
      .setArray(Array.isArray(values) ? new Float32Array(values) : values);
    const sampler = document.createAnimationSampler().setInterpolation(interpolation)
      .setInput(floats("VEC3", times).setType("SCALAR")).setOutput(output);
    animation.addSampler(sampler).addChannel(
      document.createAnimationChannel().setSampler(sampler).setTargetPath(path)
        .setTargetNode(document.getRoot().listNodes()[0]),
    );
  }
  return savedAndLoaded(document);
}

async function savedAndLoaded(document: Document): Promise<Scene> {
  let scene!: Scene;
  await inTempFolder(async (folder) => {
    await new NodeIO().write(`${folder}/card.glb`, document);
    scene = await lab.load(`${folder}/card.glb`);
  });
  return scene;
}
