import {
  type Accessor,
  Document,
  type Material,
  type Node,
  type Primitive,
} from "@gltf-transform/core";
import { completeMesh } from "@twinshade/lab";
import { mat4, vec3 } from "gl-matrix";
import type { Piece } from "./parts.ts";
import { BONES, CLIPS, rotationOf } from "./skeleton.ts";
import type { Patch, Weights } from "./tools/patch.ts";

const METRES_PER_UNIT = 0.001;

function metres(point: vec3): [number, number, number] {
  return [...vec3.scale([], point, METRES_PER_UNIT)] as [number, number, number];
}

/** The four strongest bones, and their weights as bytes that sum to 255. */
function strongest(weights: Weights): { joints: number[]; bytes: number[] } {
  const kept = Object.entries(weights).sort((a, b) => b[1] - a[1]).slice(0, 4);
  const total = kept.reduce((sum, [, weight]) => sum + weight, 0);
  const bytes = [0, 1, 2, 3].map((i) => Math.floor(255 * (kept[i]?.[1] ?? 0) / total));
  bytes[0] += 255 - bytes.reduce((a, b) => a + b);
  const joints = bytes.map((byte, i) =>
    byte > 0 ? BONES.findIndex(({ name }) => name === kept[i][0]) : 0
  );
  return { joints, bytes };
}

type Numbers = Parameters<Accessor["setArray"]>[0];

class Writer {
  readonly document = new Document();
  readonly #buffer = this.document.createBuffer().setURI("wren.bin");

  accessor(type: "SCALAR" | "VEC2" | "VEC3" | "VEC4" | "MAT4", array: Numbers): Accessor {
    return this.document.createAccessor().setType(type).setArray(array).setBuffer(this.#buffer);
  }

  primitive(name: string, { vertices, indices }: Patch): Primitive {
    const floats = (of: (vertex: Patch["vertices"][number]) => Iterable<number>): Float32Array =>
      new Float32Array(vertices.flatMap((vertex) => [...of(vertex)]));
    const mesh = completeMesh({
      name,
      indices: new Uint32Array(indices),
      positions: floats(({ position }) => metres(position)),
      normals: floats(({ normal }) => normal),
      uv0: floats(({ uv }) => uv),
      colors: floats(({ color = [1, 1, 1] }) => [...color, 1].slice(0, 4)),
      joints: floats(({ weights }) => strongest(weights!).joints),
      weights: floats(({ weights }) => strongest(weights!).bytes),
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
      .setAttribute("TEXCOORD_0", set("VEC2", mesh.uv0))
      .setAttribute("JOINTS_0", this.accessor("VEC4", new Uint8Array(mesh.joints)))
      .setAttribute(
        "WEIGHTS_0",
        this.accessor("VEC4", new Uint8Array(mesh.weights)).setNormalized(true),
      );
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

/** The character as ordinary glTF. `baseMaps` has the base colour's PNG for the materials that have one. */
export function characterDocument(
  pieces: readonly Piece[],
  baseMaps: Readonly<Record<string, { file: string; png: Uint8Array }>>,
): Document {
  const writer = new Writer();
  const { document } = writer;
  const scene = document.createScene("Wren");
  document.getRoot().setDefaultScene(scene);

  const nodes = new Map<string, Node>();
  const binds = new Float32Array(
    BONES.flatMap(({ at }) => [...mat4.fromTranslation([], vec3.negate([], metres(at)))]),
  );
  const skin = document.createSkin().setInverseBindMatrices(writer.accessor("MAT4", binds));
  for (const { name, parent, at } of BONES) {
    const from = BONES.find((bone) => bone.name === parent)?.at ?? [0, 0, 0];
    const node = document.createNode(name).setTranslation(metres(vec3.sub([], at, from)));
    (parent ? nodes.get(parent)! : scene).addChild(node);
    skin.addJoint(nodes.set(name, node).get(name)!);
  }
  writer.animate(nodes);

  const materials = new Map(
    [...new Set(pieces.map(({ material }) => material))].map((name): [string, Material] => {
      const material = document.createMaterial(name).setMetallicFactor(0);
      const map = baseMaps[name];
      if (map) {
        material.setBaseColorTexture(
          document.createTexture().setURI(map.file).setImage(map.png).setMimeType("image/png"),
        );
      }
      // Other viewers cannot multiply, so for them a card is a faint tint.
      if (name === "shadow cards") {
        material.setAlphaMode("BLEND").setBaseColorFactor([0.3, 0.1, 0.15, 0.3]);
      }
      return [name, material];
    }),
  );
  // The hair's two layers share their vertices.
  const primitives = new Map<Patch, Primitive>();
  for (const { name, material, patch, group } of pieces) {
    if (!primitives.has(patch)) {
      primitives.set(patch, writer.primitive(name, patch).setMaterial(materials.get(material)!));
    }
    if (group && !nodes.has(group)) {
      scene.addChild(nodes.set(group, document.createNode(group)).get(group)!);
    }
    const node = document.createNode(name).setSkin(skin).setMesh(
      document.createMesh(name).addPrimitive(primitives.get(patch)!),
    );
    (group ? nodes.get(group)! : scene).addChild(node);
  }
  return document;
}
