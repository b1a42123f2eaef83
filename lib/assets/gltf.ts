import type * as gltf from "@gltf-transform/core";
import { messageOf } from "../support/checked.ts";
import { frozen } from "../support/hash.ts";
import { readAnimations } from "./gltf_animations.ts";
import { openGltf } from "./gltf_io.ts";
import { readMaterials } from "./gltf_materials.ts";
import { floatsOf, hasTriangles, readPrimitive } from "./gltf_primitive.ts";
import { completeMesh } from "./mesh.ts";
import { type Mesh, type Model, modelKeeping, type ModelNode, type Skin } from "./model.ts";
import { readVrm } from "./vrm.ts";

/** A root above all the file's own, so that every bone keeps the local transform that was saved. */
const ABOUT_TURN: ModelNode = {
  name: "about turn",
  parent: -1,
  translation: [0, 0, 0],
  rotation: [0, 1, 0, 0],
  scale: [1, 1, 1],
};

/** Reads the default scene of a glTF, GLB or VRM file. */
export async function readGltf(path: string): Promise<Model> {
  try {
    return frozen(await readModel(path));
  } catch (cause) {
    throw new Error(`Cannot load ${path}: ${messageOf(cause)}`, { cause });
  }
}

async function readModel(path: string): Promise<Model> {
  const notes: string[] = [];
  const { root, json } = await openGltf(path, notes);
  const vrm = readVrm(json);
  const added = vrm.facesBack ? [ABOUT_TURN] : [];
  const ordered: gltf.Node[] = [];
  for (const node of root.listNodes()) {
    if (!node.getParentNode()) node.traverse((descendant) => ordered.push(descendant));
  }
  if (ordered.length !== root.listNodes().length) throw new Error("its nodes form a cycle");
  const indices = new Map(ordered.map((node, index) => [node, added.length + index]));
  const nodes = ordered.map((node, index): ModelNode => ({
    name: node.getName() || `node ${index}`,
    parent: indices.get(node.getParentNode()!) ?? added.length - 1,
    translation: node.getTranslation(),
    rotation: node.getRotation(),
    scale: node.getScale(),
  }));
  const skins = root.listSkins().map((skin): Skin => {
    const joints = skin.listJoints().map((joint) => indices.get(joint)!);
    const stored = skin.getInverseBindMatrices();
    const identities = new Float32Array(joints.length * 16).map((_, i) => i % 16 % 5 === 0 ? 1 : 0);
    return { joints, inverseBinds: stored ? floatsOf(stored) : identities };
  });

  const read = readMaterials({ root, json }, vrm.materials, notes);
  const decoding = Promise.all(read.map(({ material }) => material));
  // A mesh's fault may be thrown first.
  decoding.catch(() => {});
  // This lets any threads start on the images.
  await Promise.resolve();
  const defaultMaterial = read.length;
  const meshes: Mesh[] = [];
  (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => {
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      const name = node.getName() || node.getMesh()!.getName() || "mesh";
      if (!hasTriangles(primitive)) {
        notes.push(`${name} has no triangles, and is not drawn.`);
        continue;
      }
      const source = primitive.getMaterial();
      const material = source ? root.listMaterials().indexOf(source) : defaultMaterial;
      const isSkinned = node.getSkin() && primitive.getAttribute("JOINTS_0");
      const skin = isSkinned ? root.listSkins().indexOf(node.getSkin()!) : undefined;
      const mesh = {
        ...readPrimitive(primitive, node, name, read[material]?.uvSets),
        // MToon ignores vertex colours, and its models keep other data in them.
        ...read[material]?.isMtoon && { colors: undefined },
        node: indices.get(node)!,
        material,
        skin,
      };
      meshes.push(completeMesh(mesh, read[material]?.tangentUvSet));
    }
  });
  if (meshes.length === 0) throw new Error("its scene has no triangles");
  const usesDefault = meshes.some(({ material }) => material === defaultMaterial);
  const materials = await decoding;
  const model = modelKeeping({
    nodes: [...added, ...nodes],
    meshes,
    materials: usesDefault ? [...materials, { isDefault: true }] : materials,
    skins,
    animations: readAnimations({ root, json }, indices),
  });
  return { ...model, head: indices.get(root.listNodes()[vrm.head!]), notes };
}
