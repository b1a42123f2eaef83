import { extname, join } from "node:path";
import { readGltf, UnsupportedContent } from "../../assets/gltf.ts";
import type { Lab } from "../../notebook/lab.ts";
import { type Check, mismatches } from "./check.ts";
import { checkTextureFile, type TextureEntry } from "./textures.ts";

interface ModelEntry {
  readonly triangles: number;
  readonly materials: number;
  readonly joints: number;
  readonly animations: number;
}

/** The contents of `expected.json`: lists of files, with what each holds. */
export type Expected = Readonly<
  Record<string, readonly ({ file?: string; test?: string } & TextureEntry & ModelEntry)[]>
>;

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
      if (group === "images" || group === "textures") {
        return {
          group,
          name,
          run: () => checkTextureFile(lab, path, entry),
        };
      }
      return { group, name };
    })
  );
}

async function checkModel(path: string, entry: ModelEntry): Promise<string[] | "skipped"> {
  try {
    const { meshes, materials, skins, animations } = await readGltf(path);
    const counts = {
      triangles: meshes.reduce((sum, { indices }) => sum + indices.length / 3, 0),
      materials: materials.filter(({ isDefault }) => !isDefault).length,
      joints: new Set(skins.flatMap(({ joints }) => joints)).size,
      animations: animations.length,
    };
    return Object.entries(counts).flatMap(([name, count]) =>
      mismatches(`the count of ${name}`, count, entry[name as keyof ModelEntry], 0)
    );
  } catch (error) {
    if (error instanceof Error && error.cause instanceof UnsupportedContent) return "skipped";
    throw error;
  }
}
