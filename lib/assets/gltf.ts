import * as gltf from "@gltf-transform/core";
import {
  EXTTextureWebP,
  KHRMeshQuantization,
  KHRTextureBasisu,
  KHRTextureTransform,
} from "@gltf-transform/extensions";
import { messageOf } from "../support/checked.ts";
import { frozen } from "../support/hash.ts";
import { readAnimations } from "./gltf_animations.ts";
import { readMaterials } from "./gltf_materials.ts";
import { floatsOf, hasTriangles, readPrimitive } from "./gltf_primitive.ts";
import { completeMesh } from "./mesh.ts";
import { type Mesh, type Model, type ModelNode, modelOf, type Skin } from "./model.ts";

const EXTENSIONS = [EXTTextureWebP, KHRMeshQuantization, KHRTextureBasisu, KHRTextureTransform];
const UNREAD_IMAGES = ["image/avif"];

/** Reads the default scene of a glTF or GLB file. */
export async function readGltf(path: string): Promise<Model> {
  try {
    const io = new gltf.NodeIO().setLogger(new gltf.Logger(gltf.Logger.Verbosity.SILENT))
      .registerExtensions(EXTENSIONS);
    const file = await io.readAsJSON(path);
    const unread = (names: string[] = []): string[] =>
      names.filter((name) => !EXTENSIONS.some(({ EXTENSION_NAME }) => EXTENSION_NAME === name));
    const imageTypes = (file.json.images ?? []).map(({ mimeType, uri = "" }) =>
      mimeType ?? gltf.ImageUtils.extensionToMimeType(gltf.FileUtils.extension(uri))
    );
    const fallbacks = (file.json.textures ?? []).map(({ source }) => imageTypes[source!]);
    const required = [
      ...unread(file.json.extensionsRequired),
      ...UNREAD_IMAGES.filter((type) => fallbacks.includes(type)),
    ];
    if (required.length > 0) {
      throw new UnsupportedContent(`it needs ${required.join(" and ")}, which cannot be read`);
    }
    const notes = unread(file.json.extensionsUsed).map((name) =>
      `The extension ${name} is not read.`
    );
    return frozen(await readDocument((await io.readJSON(file)).getRoot(), notes));
  } catch (cause) {
    throw new Error(`Cannot load ${path}: ${messageOf(cause)}`, { cause });
  }
}

/** The cause of a failure to load a file that may well be sound. */
export class UnsupportedContent extends Error {}

async function readDocument(root: gltf.Root, notes: string[]): Promise<Model> {
  const ordered: gltf.Node[] = [];
  for (const node of root.listNodes()) {
    if (!node.getParentNode()) node.traverse((descendant) => ordered.push(descendant));
  }
  if (ordered.length !== root.listNodes().length) throw new Error("its nodes form a cycle");
  const indices = new Map(ordered.map((node, index) => [node, index]));
  const nodes = ordered.map((node, index): ModelNode => ({
    name: node.getName() || `node ${index}`,
    parent: indices.get(node.getParentNode()!) ?? -1,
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

  const materials = await readMaterials(root, notes);
  const defaultMaterial = materials.length;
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
        ...readPrimitive(primitive, node, name),
        node: indices.get(node)!,
        material,
        skin,
      };
      meshes.push(completeMesh(mesh, materials[material]?.maps.normal?.uvSet));
    }
  });
  if (meshes.length === 0) throw new Error("its scene has no triangles");
  const usesDefault = meshes.some(({ material }) => material === defaultMaterial);
  const model = modelOf({
    nodes,
    meshes,
    materials: usesDefault ? [...materials, { isDefault: true }] : materials,
    skins,
    animations: readAnimations(root, indices),
  });
  return { ...model, notes };
}
