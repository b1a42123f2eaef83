import { Document, type GLTF, NodeIO } from "@gltf-transform/core";
import type { Mesh } from "@twinshade/lab";
import { Buffer } from "node:buffer";
import { encode } from "fast-png";

/** A part's mesh, and its material as glTF's JSON. Texture 0 is one texel of (204, 102, 51). */
export type Piece = [mesh: Mesh, material: { name: string } & Record<string, unknown>];

export const painted = (name: string, color = [1, 1, 1], more: object = {}): Piece[1] => ({
  name,
  pbrMetallicRoughness: { baseColorFactor: [...color, 1], metallicFactor: 0 },
  ...more,
});

/**
 * Writes a GLB whose JSON chunk is not padded. Each piece is a node below node 0, `skull`, and
 * pieces whose materials have one name share it. `more` is laid over the file's JSON.
 */
export async function writeAvatar(
  path: string,
  pieces: readonly Piece[],
  more: Partial<GLTF.IGLTF> = {},
): Promise<string> {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type: GLTF.AccessorType, array: Float32Array | Uint32Array) =>
    document.createAccessor().setBuffer(buffer).setType(type).setArray(array.slice());
  const skull = document.createNode("skull");
  document.createScene().addChild(skull);
  for (const [mesh] of pieces) {
    const primitive = document.createPrimitive().setIndices(accessor("SCALAR", mesh.indices))
      .setAttribute("POSITION", accessor("VEC3", mesh.positions))
      .setAttribute("NORMAL", accessor("VEC3", mesh.normals))
      .setAttribute("COLOR_0", accessor("VEC4", mesh.colors))
      .setAttribute("TEXCOORD_0", accessor("VEC2", mesh.uv0));
    skull.addChild(
      document.createNode(mesh.name).setMesh(document.createMesh().addPrimitive(primitive)),
    );
  }
  const { json, resources } = await new NodeIO().writeJSON(document);
  const materials = [...new Map(pieces.map(([, one]) => [one.name, one])).values()];
  json.meshes!.forEach(({ primitives }, i) =>
    primitives[0].material = materials.findIndex(({ name }) => name === pieces[i][1].name)
  );
  const png = encode({ width: 1, height: 1, data: new Uint8Array([204, 102, 51, 255]) });
  const [binary] = Object.values(resources);
  const text = Buffer.from(JSON.stringify({
    ...json,
    buffers: [{ byteLength: binary.length }],
    images: [{ uri: `data:image/png;base64,${png.toBase64()}` }],
    textures: [{ source: 0 }],
    materials,
    ...more,
  }));
  const chunk = Buffer.concat([text, Buffer.alloc(text.length % 4 ? 0 : 1, " ")]);
  const words = (...values: number[]) => new Uint8Array(new Uint32Array(values).buffer);
  await Deno.writeFile(
    path,
    Buffer.concat([
      words(0x46546c67, 2, 28 + chunk.length + binary.length, chunk.length, 0x4e4f534a),
      chunk,
      words(binary.length, 0x004e4942),
      binary,
    ]),
  );
  return path;
}
