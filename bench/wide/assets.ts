import { Document, NodeIO } from "@gltf-transform/core";
import encodeJpeg from "@jsquash/jpeg/encode.js";
import encodeWebp from "@jsquash/webp/encode.js";
import {
  applyChanges,
  change,
  convertTexture,
  cubeFromPanorama,
  encodeProbes,
  encodeTexture,
  generateMips,
  type Image,
  prefilterCube,
  ProbeField,
  readProbes,
  readTexture,
  stackTextures,
  type Texture,
  type TextureFormat,
  textureOf,
  type Vec3,
  walkProbes,
  writeTexture,
} from "@twinshade/lab";
import { encodeMeshCsv } from "../../lib/assets/mesh_csv.ts";
import { scramble } from "../../lib/support/statistics.ts";
import type { Case } from "./case.ts";

const SIDES = { unit: "texels a side", sizes: [2560, 8192] } as const;
/** Larger files of these kinds would take most of the run to make. */
const SMALLER_SIDES = { unit: "texels a side", sizes: [1280, 4096] } as const;
const FLOAT_SIDES = { unit: "texels a side", sizes: [640, 2048] } as const;
const TRIANGLES = { unit: "triangles", sizes: [100_000, 1_000_000] } as const;
const PROBES = { unit: "probes", sizes: [20_000, 200_000] } as const;

/** Smooth colours with a little grain. */
function picture(width: number, height = width): Image {
  const texels = new Uint32Array(width * height);
  const grain = new Uint32Array(4099).map((_, i) => scramble(1, i, 0) & 0x030303);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      texels[at] = 0xff000000 | x >> 2 & 255 | (y >> 2 & 255) << 8 | (x + y >> 5 & 255) << 16;
      texels[at] ^= grain[at % grain.length];
    }
  }
  return { width, height, data: new Uint8Array(texels.buffer) };
}

function texture(format: TextureFormat, width: number, height = width): Texture {
  return convertTexture(
    textureOf(picture(width, height), { colorSpace: "linear", mips: false }),
    format,
  );
}

function imageData({ width, height, data }: Image): ImageData {
  return new ImageData(new Uint8ClampedArray(data), width, height);
}

function tga({ width, height, data }: Image): Uint8Array {
  const file = new Uint8Array(18 + data.length);
  file.set([0, 0, 2, ...Array(9).fill(0), width, width >> 8, height, height >> 8, 32, 8]);
  file.set(data, 18);
  return file;
}

function reading(
  name: string,
  sides: Pick<Case, "unit" | "sizes">,
  encode: (side: number) => Uint8Array | Promise<Uint8Array | ArrayBuffer>,
): Case {
  return {
    name: `Read ${name}, and make its mips`,
    ...sides,
    async prepare(side, _lab, folder) {
      await Deno.writeFile(`${folder}/map`, new Uint8Array(await encode(side)));
      const colorSpace = name === "EXR" ? "linear" : "srgb";
      return () => readTexture(`${folder}/map`, { colorSpace, mips: true });
    },
  };
}

function converting(
  from: TextureFormat,
  to: TextureFormat,
  sides: Pick<Case, "unit" | "sizes">,
): Case {
  return {
    name: `Convert ${from} to ${to}`,
    ...sides,
    prepare(side) {
      const map = texture(from, side);
      return () => convertTexture(map, to);
    },
  };
}

function writing(type: string, format: TextureFormat, sides: Pick<Case, "unit" | "sizes">): Case {
  return {
    name: `Write ${type.toUpperCase()}`,
    ...sides,
    prepare(side, _lab, folder) {
      const map = texture(format, side);
      return () => writeTexture(`${folder}/map.${type}`, map);
    },
  };
}

/** A ball of about so many triangles. */
function ball(
  triangles: number,
): Record<"positions" | "uvs", Float32Array<ArrayBuffer>> & { indices: Uint32Array<ArrayBuffer> } {
  const cells = Math.round(Math.sqrt(triangles / 2));
  const side = cells + 1;
  const uvs = new Float32Array(2 * side * side).map((_, i) =>
    (i % 2 ? Math.floor(i / 2 / side) : i / 2 % side) / cells
  );
  const positions = new Float32Array(3 * side * side);
  for (let i = 0; i < side * side; i++) {
    const [round, down] = [2 * Math.PI * uvs[2 * i], Math.PI * uvs[2 * i + 1]];
    positions.set([
      Math.sin(down) * Math.sin(round),
      Math.cos(down),
      Math.sin(down) * Math.cos(round),
    ], 3 * i);
  }
  const corners = [0, side, 1, 1, side, side + 1];
  const indices = new Uint32Array(6 * cells * cells).map((_, i) => {
    const cell = Math.floor(i / 6);
    return cell + Math.floor(cell / cells) + corners[i % 6];
  });
  return { positions, uvs, indices };
}

/** A GLB of balls named as faces, each with its own base map if there are any. Gives its path. */
async function modelFile(
  folder: string,
  triangles: number,
  { hasTangents = true, maps = [] as Uint8Array[] } = {},
): Promise<string> {
  const document = new Document();
  const [buffer, scene] = [document.createBuffer(), document.createScene()];
  const accessor = (
    type: "SCALAR" | "VEC2" | "VEC3" | "VEC4",
    array: Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>,
  ) => document.createAccessor().setBuffer(buffer).setType(type).setArray(array);
  const { positions, uvs, indices } = ball(triangles);
  const primitive = document.createPrimitive().setIndices(accessor("SCALAR", indices))
    .setAttribute("POSITION", accessor("VEC3", positions))
    .setAttribute("NORMAL", accessor("VEC3", positions))
    .setAttribute("TEXCOORD_0", accessor("VEC2", uvs));
  if (hasTangents) {
    const tangents = new Float32Array(2 * uvs.length).map((_, i) => Number(i % 4 % 3 === 0));
    primitive.setAttribute("TANGENT", accessor("VEC4", tangents));
  }
  for (const map of maps.length > 0 ? maps : [undefined]) {
    const material = document.createMaterial("face");
    if (map) {
      material.setBaseColorTexture(document.createTexture().setMimeType("image/png").setImage(map));
    }
    scene.addChild(
      document.createNode().setMesh(
        document.createMesh().addPrimitive(primitive.clone().setMaterial(material)),
      ),
    );
  }
  await new NodeIO().write(`${folder}/model.glb`, document);
  return `${folder}/model.glb`;
}

function loading(name: string, hasTangents: boolean, guess: boolean): Case {
  return {
    name,
    ...TRIANGLES,
    async prepare(triangles, lab, folder) {
      const path = await modelFile(folder, triangles, { hasTangents });
      return () => lab.load(path, { guess });
    },
  };
}

function probeFile(count: number): Uint8Array {
  const side = Math.ceil(Math.sqrt(count));
  return encodeProbes(Array.from({ length: count }, (_, i) => ({
    position: [3 * (i % side), i % 4, 3 * Math.floor(i / side)] as const,
    rows: Array<Vec3>(9).fill([0.1, 0.2, i / count]),
  })));
}

let edits = 0;

export const CASES: Case[] = [
  loading("Load a model", true, false),
  loading("Load a model, and make its tangents", false, false),
  loading("Load a model, and guess its look", true, true),
  {
    name: "Load a model's 2048² PNG maps",
    unit: "maps",
    sizes: [2, 20],
    async prepare(count, lab, folder) {
      const maps = Array(count).fill(await encodeTexture(texture("rgba8unorm", 2048), "png"));
      const path = await modelFile(folder, 200, { maps });
      return () => lab.load(path, { guess: false });
    },
  },
  {
    name: "Save materials with 1024² maps",
    unit: "maps",
    sizes: [2, 20],
    async prepare(count, lab, folder) {
      const maps = Array(count).fill(await encodeTexture(texture("rgba8unorm", 4), "png"));
      const bare = await lab.load(await modelFile(folder, 200, { maps }), { guess: false });
      const scene = applyChanges(
        bare,
        ...bare.parts.map(({ name }, i) =>
          change.texture("base", textureOf(picture(1024, 1024 + i), { colorSpace: "srgb" }), {
            parts: name,
          })
        ),
      );
      return () => lab.saveMaterials(scene, `${folder}/saved.materials.json`);
    },
  },
  {
    name: "Apply term edits, one on another",
    unit: "edits",
    sizes: [20, 200],
    async prepare(count, lab, folder) {
      const scene = await lab.load(await modelFile(folder, 200), { guess: false });
      const changes = Array.from(
        { length: count },
        () => change.term("clothEndpoints.gate", `${++edits}.0`),
      );
      return () => applyChanges(scene, ...changes);
    },
  },
  reading("PNG", SIDES, (side) => encodeTexture(texture("rgba8unorm", side), "png")),
  reading(
    "JPEG",
    SMALLER_SIDES,
    (side) =>
      encodeJpeg(imageData(picture(side)), {
        progressive: false,
        baseline: true,
        optimize_coding: false,
      }),
  ),
  reading("WebP", SMALLER_SIDES, (side) => encodeWebp(imageData(picture(side)), { method: 0 })),
  reading("TGA", SIDES, (side) => tga(picture(side))),
  reading("DDS", SIDES, (side) => encodeTexture(texture("rgba8unorm", side), "dds")),
  reading("EXR", FLOAT_SIDES, (side) => encodeTexture(texture("rgba16float", side), "exr")),
  {
    name: "Make mips of half floats",
    ...SMALLER_SIDES,
    prepare(side) {
      const map = texture("rgba16float", side);
      return () => generateMips(map);
    },
  },
  converting("rgba8unorm", "rgba16float", SIDES),
  converting("rgba8unorm", "bc5-rg-unorm", SMALLER_SIDES),
  converting("rgba16float", "bc6h-rgb-ufloat", FLOAT_SIDES),
  writing("png", "rgba8unorm", SIDES),
  writing("exr", "rgba16float", FLOAT_SIDES),
  {
    name: "Prefilter a cube",
    unit: "texels a side",
    sizes: [64, 256],
    prepare(side) {
      const cube = stackTextures(Array(6).fill(texture("rgba16float", side)), "cube");
      return () => prefilterCube(cube);
    },
  },
  {
    name: "Make a 128² cube of a panorama",
    unit: "texels across",
    sizes: [2560, 8192],
    prepare(width) {
      const panorama = texture("rgba16float", width, width / 2);
      return () => cubeFromPanorama(panorama);
    },
  },
  {
    name: "Read probes, index them, and walk 10,000 frames",
    ...PROBES,
    async prepare(count, _lab, folder) {
      await Deno.writeFile(`${folder}/probes`, probeFile(count));
      const path = Array.from(
        { length: 10_000 },
        (_, i) => ({ time: i / 60, position: [i / 30, 1, i / 40] as const }),
      );
      return async () => walkProbes(new ProbeField(await readProbes(`${folder}/probes`)), path);
    },
  },
  {
    name: "Read a mesh CSV",
    unit: "triangles",
    sizes: [90_000, 900_000],
    async prepare(triangles, lab, folder) {
      const { positions, uvs, indices } = ball(triangles);
      const files = { color: `${folder}/color.dds`, meshes: `${folder}/mesh.csv` };
      await writeTexture(files.color, texture("rgba16float", 4));
      await Deno.writeTextFile(
        files.meshes,
        encodeMeshCsv([...indices], {
          SV_POSITION: (at) => [...positions.subarray(3 * at, 3 * at + 3), 2],
          NORMAL: (at) => [...positions.subarray(3 * at, 3 * at + 3)],
          TEXCOORD0: (at) => [uvs[2 * at], uvs[2 * at + 1]],
        }),
      );
      return () => lab.capture(files);
    },
  },
];
