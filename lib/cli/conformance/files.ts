import { extname, join } from "node:path";
import type { Lab } from "../../notebook/lab.ts";
import type { Check } from "./check.ts";
import { checkModel, type ModelEntry } from "./models.ts";
import { checkTextureFile, type TextureEntry } from "./textures.ts";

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
