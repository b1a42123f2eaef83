import { extname, join } from "node:path";
import { readGltf, UnsupportedContent } from "../../assets/gltf.ts";
import { decodeImage } from "../../assets/image.ts";
import { textureOf } from "../../assets/texture.ts";
import type { Lab } from "../../notebook/lab.ts";
import { type Check, mismatches } from "./check.ts";

interface ImageEntry {
  readonly width: number;
  readonly height: number;
  readonly tolerance: number;
  readonly texels: readonly { x: number; y: number; rgba: number[] }[];
}

interface ModelEntry {
  readonly triangles: number;
  readonly materials: number;
  readonly joints: number;
  readonly animations: number;
}

/** The contents of `expected.json`: lists of files, with what each holds. */
export type Expected = Readonly<
  Record<string, readonly ({ file?: string; test?: string } & ImageEntry & ModelEntry)[]>
>;

const READ_TEXEL = `
var image: texture_2d<f32>;
fn readTexel(at: vec2u) -> vec4f { return textureLoad(image, at, 0); }`;

export function fileChecks(lab: Lab, folder: string, expected: Expected): Check[] {
  return Object.entries(expected).flatMap(([group, entries]) =>
    entries.map((entry): Check => {
      const name = entry.file ?? entry.test ?? group;
      const [path, extension] = [join(folder, name), extname(name).toLowerCase()];
      if (group === "models" && [".gltf", ".glb"].includes(extension)) {
        return {
          group,
          name,
          run: () => checkModel(path, entry),
        };
      }
      if (group === "images" && [".png", ".jpg", ".jpeg"].includes(extension)) {
        return {
          group,
          name,
          run: () => checkImage(lab, path, entry),
        };
      }
      return { group, name };
    })
  );
}

async function checkImage(
  lab: Lab,
  path: string,
  { width, height, texels, tolerance }: ImageEntry,
): Promise<string[] | "skipped"> {
  const image = await decodeImage(await Deno.readFile(path), path);
  if (image.isRounded) return "skipped";
  const bindings = { image: textureOf(image, { colorSpace: "linear", mips: false }) };
  const shader = lab.shader(READ_TEXEL);
  const twin = shader.twin("readTexel", { bindings });
  const onGpu = await shader.gpu("readTexel", texels.map(({ x, y }) => [[x, y]]), { bindings });
  return [
    ...mismatches("the size", [image.width, image.height], [width, height], 0),
    ...texels.flatMap(({ x, y, rgba }, i) => [
      ...mismatches(`texel (${x}, ${y}) on the twin`, twin([x, y]), rgba, tolerance),
      ...mismatches(`texel (${x}, ${y}) on the GPU`, onGpu[i], rgba, tolerance),
    ]),
  ];
}

async function checkModel(path: string, entry: ModelEntry): Promise<string[] | "skipped"> {
  try {
    const { meshes, materials, skins, animationNames } = await readGltf(path);
    const counts = {
      triangles: meshes.reduce((sum, { indices }) => sum + indices.length / 3, 0),
      materials: materials.filter(({ isDefault }) => !isDefault).length,
      joints: new Set(skins.flatMap(({ joints }) => joints)).size,
      animations: animationNames.length,
    };
    return Object.entries(counts).flatMap(([name, count]) =>
      mismatches(`the count of ${name}`, count, entry[name as keyof ModelEntry], 0)
    );
  } catch (error) {
    if (error instanceof Error && error.cause instanceof UnsupportedContent) return "skipped";
    throw error;
  }
}
