// A glTF, GLB or VRM file as a document, with whatever decoders it needs.

import * as gltf from "@gltf-transform/core";
import {
  EXTMeshoptCompression,
  EXTTextureWebP,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
  KHRTextureBasisu,
} from "@gltf-transform/extensions";
import { Buffer } from "node:buffer";

const EXTENSIONS = [
  EXTMeshoptCompression,
  EXTTextureWebP,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
  KHRTextureBasisu,
];

const READ = [
  ...EXTENSIONS.map(({ EXTENSION_NAME }) => EXTENSION_NAME as string),
  // These are read from the JSON.
  "KHR_materials_emissive_strength",
  "KHR_materials_unlit",
  "KHR_texture_transform",
  "VRM",
  "VRMC_materials_mtoon",
  "VRMC_vrm",
];
const UNREAD_IMAGES = ["image/avif"];

/** Each is WebAssembly that takes time to start, so it is loaded for a file that uses it. */
const DECODERS: Readonly<Record<string, () => Promise<Record<string, unknown>>>> = {
  [KHRDracoMeshCompression.EXTENSION_NAME]: async () => {
    // @ts-types="@types/draco3dgltf"
    const { default: draco } = await import("draco3dgltf");
    return { "draco3d.decoder": await draco.createDecoderModule() };
  },
  [EXTMeshoptCompression.EXTENSION_NAME]: async () => {
    const { MeshoptDecoder } = await import("meshoptimizer/decoder");
    await MeshoptDecoder.ready;
    return { "meshopt.decoder": MeshoptDecoder };
  },
};

/** The cause of a failure to load a file that may well be sound. */
export class UnsupportedContent extends Error {}

const [GLB_MAGIC, JSON_LENGTH_AT, JSON_AT] = ["glTF", 12, 20];

/** A GLB whose JSON chunk ends on a multiple of four. Some VRM exporters do not pad it. */
function padded(bytes: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (file.toString("latin1", 0, GLB_MAGIC.length) !== GLB_MAGIC) return bytes;
  const wordAt = (at: number): number => {
    if (at + 4 > file.length) throw new RangeError("it is cut short");
    return file.readUInt32LE(at);
  };
  const length = wordAt(JSON_LENGTH_AT);
  const end = JSON_AT + length;
  // The library would read on past the file's end. Any second chunk has a header of 8 bytes.
  wordAt(end >= file.length ? end - 4 : end + 8 + wordAt(end) - 4);
  const spaces = Buffer.alloc(-length & 3, " ");
  if (spaces.length === 0) return bytes;
  const mended = Buffer.concat([file.subarray(0, end), spaces, file.subarray(end)]);
  mended.writeUInt32LE(length + spaces.length, JSON_LENGTH_AT);
  return new Uint8Array(mended);
}

class LenientIO extends gltf.NodeIO {
  protected override readURI(uri: string, type: "view"): Promise<Uint8Array<ArrayBuffer>>;
  protected override readURI(uri: string, type: "text"): Promise<string>;
  protected override async readURI(
    uri: string,
    type: "view" | "text",
  ): Promise<Uint8Array<ArrayBuffer> | string> {
    return type === "text"
      ? await super.readURI(uri, type)
      : padded(await super.readURI(uri, type));
  }
}

/** The document's lists are in the JSON's order. Extensions that are passed over go in `notes`. */
export async function openGltf(
  path: string,
  notes: string[],
): Promise<{ root: gltf.Root; json: gltf.GLTF.IGLTF }> {
  const io = new LenientIO().setLogger(new gltf.Logger(gltf.Logger.Verbosity.SILENT))
    .registerExtensions(EXTENSIONS);
  const file = await io.readAsJSON(path);
  const { images = [], textures = [], extensionsUsed = [], extensionsRequired = [] } = file.json;
  const unread = (names: string[]): string[] => names.filter((name) => !READ.includes(name));
  const imageTypes = images.map(({ mimeType, uri = "" }) =>
    mimeType ?? gltf.ImageUtils.extensionToMimeType(gltf.FileUtils.extension(uri))
  );
  const fallbacks = textures.map(({ source }) => imageTypes[source!]);
  const required = [
    ...unread(extensionsRequired),
    ...UNREAD_IMAGES.filter((type) => fallbacks.includes(type)),
  ];
  if (required.length > 0) {
    throw new UnsupportedContent(`it needs ${required.join(" and ")}, which cannot be read`);
  }
  notes.push(...unread(extensionsUsed).map((name) => `The extension ${name} is not read.`));
  for (const [name, load] of Object.entries(DECODERS)) {
    if (extensionsUsed.includes(name)) io.registerDependencies(await load());
  }
  // The library would refuse a required extension that is read without it. Animations are read
  // from the JSON, since it is slow to link their thousands of channels.
  const json = { ...file.json, extensionsRequired: [], animations: [] };
  const document = await io.readJSON({ ...file, json });
  return { root: document.getRoot(), json: file.json };
}
