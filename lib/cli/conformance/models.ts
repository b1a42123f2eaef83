import { readGltf } from "../../assets/gltf.ts";
import { UnsupportedContent } from "../../assets/gltf_io.ts";
import { unnamedMaterial } from "../../assets/gltf_materials.ts";
import { mismatches } from "./check.ts";

export interface ModelEntry {
  readonly triangles: number;
  readonly materials: number;
  readonly joints: number;
  readonly animations: number;
  readonly materialNames?: readonly string[];
}

export async function checkModel(path: string, entry: ModelEntry): Promise<string[] | "skipped"> {
  try {
    const { meshes, materials, skins, animations } = await readGltf(path);
    const names = materials.filter(({ isDefault }) => !isDefault).map(({ name }) => name);
    const counts = {
      triangles: meshes.reduce((sum, { indices }) => sum + indices.length / 3, 0),
      materials: names.length,
      joints: new Set(skins.flatMap(({ joints }) => joints)).size,
      animations: animations.length,
    };
    const [found, expected] = [names, entry.materialNames ?? names]
      .map((list) => JSON.stringify(list.map((name, i) => name || unnamedMaterial(i))));
    return [
      ...Object.entries(counts).flatMap(([name, count]) =>
        mismatches(`the count of ${name}`, count, entry[name as keyof ModelEntry], 0)
      ),
      ...found === expected ? [] : [`the materials are named ${found}, not ${expected}`],
    ];
  } catch (error) {
    if (error instanceof Error && error.cause instanceof UnsupportedContent) return "skipped";
    throw error;
  }
}
