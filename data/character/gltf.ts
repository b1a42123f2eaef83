import {
  type Accessor,
  Document,
  type Material,
  type Node,
  type Primitive,
  type Skin,
} from "@gltf-transform/core";
import { completeMesh } from "@twinshade/lab";
import { mat4, vec3 } from "gl-matrix";
import type { Piece } from "./parts.ts";
import { type Bone, BONES, CLIPS, rotationOf } from "./skeleton.ts";
import type { Patch, Weights } from "./tools/patch.ts";

const METRES_PER_UNIT = 0.001;

function metres(point: vec3): [number, number, number] {
  return [...vec3.scale([], point, METRES_PER_UNIT)] as [number, number, number];
}

/** The four strongest bones, and their weights as bytes that sum to 255. */
function strongest(
  weights: Weights,
  bones: readonly Bone[],
): { joints: number[]; bytes: number[] } {
  const kept = Object.entries(weights).sort((a, b) => b[1] - a[1]).slice(0, 4);
  const total = kept.reduce((sum, [, weight]) => sum + weight, 0);
  const bytes = [0, 1, 2, 3].map((i) => Math.floor(255 * (kept[i]?.[1] ?? 0) / total));
  bytes[0] += 255 - bytes.reduce((a, b) => a + b);
  const joints = bytes.map((byte, i) =>
    byte > 0 ? bones.findIndex(({ name }) => name === kept[i][0]) : 0
  );
  return { joints, bytes };
}

type Numbers = Parameters<Accessor["setArray"]>[0];

class Writer {
  readonly document = new Document();
  #buffer = this.document.createBuffer().setURI("wren.bin");

  /** What follows goes in another file, so that every model of her shares the first. */
  startBuffer(file: string): void {
    this.#buffer = this.document.createBuffer().setURI(file);
  }

  accessor(type: "SCALAR" | "VEC2" | "VEC3" | "VEC4" | "MAT4", array: Numbers): Accessor {
    return this.document.createAccessor().setType(type).setArray(array).setBuffer(this.#buffer);
  }

  primitive(name: string, { vertices, indices }: Patch, bones: readonly Bone[]): Primitive {
    const floats = (of: (vertex: Patch["vertices"][number]) => Iterable<number>): Float32Array =>
      new Float32Array(vertices.flatMap((vertex) => [...of(vertex)]));
    const mesh = completeMesh({
      name,
      indices: new Uint32Array(indices),
      positions: floats(({ position }) => metres(position)),
      normals: floats(({ normal }) => normal),
      uv0: floats(({ uv }) => uv),
      colors: floats(({ color = [1, 1, 1] }) => [...color, 1].slice(0, 4)),
      uv1: floats(({ uv1, uv }) => uv1 ?? uv),
      joints: floats(({ weights }) => weights ? strongest(weights, bones).joints : []),
      weights: floats(({ weights }) => weights ? strongest(weights, bones).bytes : []),
      // Outline normals ride along as a morph target, until there are tangents to encode them in.
      morphs: [{
        name,
        weight: 0,
        normals: floats(({ outlineNormal, normal }) => outlineNormal ?? normal),
      }],
    });
    const uv1 = mesh.uv0.map((_, i) => {
      const at = i >> 1;
      const [normal, outline] = [mesh.normals, mesh.morphs[0].normals!].map((all) =>
        all.subarray(3 * at)
      );
      const tangent = mesh.tangents.subarray(4 * at);
      return i % 2 === 0
        ? vec3.dot(outline, tangent)
        : tangent[3] * vec3.dot(outline, vec3.cross([], normal, tangent));
    });
    const set = (type: "VEC2" | "VEC3" | "VEC4", array: Float32Array): Accessor =>
      this.accessor(type, new Float32Array(array));
    const primitive = this.document.createPrimitive()
      .setIndices(this.accessor("SCALAR", new Uint16Array(mesh.indices)))
      .setAttribute("POSITION", set("VEC3", mesh.positions))
      .setAttribute("NORMAL", set("VEC3", mesh.normals))
      .setAttribute("TANGENT", set("VEC4", mesh.tangents))
      .setAttribute("TEXCOORD_0", set("VEC2", mesh.uv0));
    if (vertices[0].weights) {
      primitive.setAttribute("JOINTS_0", this.accessor("VEC4", new Uint8Array(mesh.joints)))
        .setAttribute(
          "WEIGHTS_0",
          this.accessor("VEC4", new Uint8Array(mesh.weights)).setNormalized(true),
        );
    }
    if (vertices[0].uv1) primitive.setAttribute("TEXCOORD_1", set("VEC2", mesh.uv1));
    if (vertices.some(({ outlineNormal }) => outlineNormal)) {
      primitive.setAttribute("TEXCOORD_1", set("VEC2", uv1));
    }
    if (vertices.some(({ color }) => color)) {
      const colors = Uint16Array.from(mesh.colors, (channel) => Math.round(65535 * channel));
      primitive.setAttribute("COLOR_0", this.accessor("VEC4", colors).setNormalized(true));
    }
    return primitive;
  }

  animate(nodes: ReadonlyMap<string, Node>): void {
    for (const [name, { seconds, turns, shifts = {} }] of Object.entries(CLIPS)) {
      const animation = this.document.createAnimation(name);
      const track = (bone: string, path: "rotation" | "translation", keys: number[][]): void => {
        const times = Float32Array.from(keys, (_, i) => seconds * i / (keys.length - 1));
        const sampler = this.document.createAnimationSampler().setInput(
          this.accessor("SCALAR", times),
        )
          .setOutput(
            this.accessor(path === "rotation" ? "VEC4" : "VEC3", new Float32Array(keys.flat())),
          );
        const channel = this.document.createAnimationChannel().setTargetNode(nodes.get(bone)!)
          .setTargetPath(path).setSampler(sampler);
        animation.addSampler(sampler).addChannel(channel);
      };
      for (const [bone, keys] of Object.entries(turns)) {
        track(bone, "rotation", keys.map((key) => [...rotationOf(key)]));
      }
      for (const [bone, keys] of Object.entries(shifts)) {
        track(
          bone,
          "translation",
          keys.map((key) => [...vec3.add([], nodes.get(bone)!.getTranslation(), metres(key))]),
        );
      }
    }
  }
}

/** What one of her other models adds to the first, and leaves out. */
export interface Addition {
  readonly buffer: string;
  readonly pieces: readonly Piece[];
  readonly bones: readonly Bone[];
  readonly without: readonly string[];
}

/** The base colour's PNG, for the materials that have one. */
type BaseMaps = Readonly<Record<string, { file: string; png: Uint8Array }>>;

function materialOf(document: Document, name: string, map?: BaseMaps[string]): Material {
  const material = document.createMaterial(name).setMetallicFactor(0);
  if (map) {
    material.setBaseColorTexture(
      document.createTexture().setURI(map.file).setImage(map.png).setMimeType("image/png"),
    );
  }
  // Other viewers cannot multiply, so for them a card or a shell is a faint tint.
  if (name === "shadow cards" || name === "wetness") {
    material.setAlphaMode("BLEND").setBaseColorFactor([0.3, 0.1, 0.15, 0.3]);
  }
  return material;
}

/** The character as ordinary glTF. */
export function characterDocument(
  pieces: readonly Piece[],
  baseMaps: BaseMaps,
  addition?: Addition,
): Document {
  const writer = new Writer();
  const { document } = writer;
  const scene = document.createScene("Wren");
  document.getRoot().setDefaultScene(scene);
  const nodes = new Map<string, Node>();
  const materials = new Map<string, Material>();
  // The hair's two layers share their vertices.
  const primitives = new Map<Patch, Primitive>();

  const skinOf = (bones: readonly Bone[]): Skin => {
    const binds = bones.flatMap((
      { at },
    ) => [...mat4.fromTranslation([], vec3.negate([], metres(at)))]);
    const skin = document.createSkin().setInverseBindMatrices(
      writer.accessor("MAT4", new Float32Array(binds)),
    );
    for (const { name, parent, at } of bones) {
      if (!nodes.has(name)) {
        const from = bones.find((bone) => bone.name === parent)?.at ?? [0, 0, 0];
        nodes.set(name, document.createNode(name).setTranslation(metres(vec3.sub([], at, from))));
        (parent ? nodes.get(parent)! : scene).addChild(nodes.get(name)!);
      }
      skin.addJoint(nodes.get(name)!);
    }
    return skin;
  };
  const place = (
    { name, material, patch, group }: Piece,
    bones: readonly Bone[],
    skin: Skin,
  ): void => {
    if (!materials.has(material)) {
      materials.set(material, materialOf(document, material, baseMaps[material]));
    }
    if (!primitives.has(patch)) {
      primitives.set(
        patch,
        writer.primitive(name, patch, bones).setMaterial(materials.get(material)!),
      );
    }
    const mesh = document.createMesh(name).addPrimitive(primitives.get(patch)!);
    // Its mesh stays, in no node, so that the shared buffer is laid out alike.
    if (addition?.without.includes(name)) return;
    if (group && !nodes.has(group)) {
      scene.addChild(nodes.set(group, document.createNode(group)).get(group)!);
    }
    const node = document.createNode(name).setSkin(patch.vertices[0].weights ? skin : null).setMesh(
      mesh,
    );
    (group ? nodes.get(group)! : scene).addChild(node);
  };

  const skin = skinOf(BONES);
  writer.animate(nodes);
  for (const piece of pieces) place(piece, BONES, skin);
  if (addition) {
    writer.startBuffer(addition.buffer);
    const bones = [...BONES, ...addition.bones];
    const widerSkin = addition.bones.length > 0 ? skinOf(bones) : skin;
    for (const piece of addition.pieces) place(piece, bones, widerSkin);
  }
  return document;
}
