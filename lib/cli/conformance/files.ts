import { join } from "node:path";
import type { Lab } from "../../notebook/lab.ts";
import type { Check } from "./check.ts";
import { checkFlip, type FlipEntry } from "./flip.ts";
import { checkModel, type ModelEntry } from "./models.ts";
import { checkTextureFile, type TextureEntry } from "./textures.ts";

type Entry = { file?: string } & TextureEntry & ModelEntry & FlipEntry;

/** The contents of `expected.json`: lists of files, with what each holds. */
export type Expected = Readonly<Record<string, readonly Entry[]>>;

export function fileChecks(lab: Lab, folder: string, expected: Expected): Check[] {
  return Object.entries(expected).flatMap(([group, entries]) =>
    entries.map((entry): Check => {
      const name = entry.file ?? entry.test ?? group;
      const path = join(folder, name);
      const runs = new Map<string, Check["run"]>([
        ["models", () => checkModel(path, entry)],
        ["images", () => checkTextureFile(lab, path, entry)],
        ["textures", () => checkTextureFile(lab, path, entry)],
        ["flip", () => checkFlip(lab, folder, entry)],
      ]);
      return { group, name, run: runs.get(group) };
    })
  );
}
