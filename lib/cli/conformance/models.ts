import { readGltf, UnsupportedContent } from "../../assets/gltf.ts";
import { mismatches } from "./check.ts";

export interface ModelEntry {
  readonly triangles: number;
  readonly materials: number;
  readonly joints: number;
  readonly animations: number;
}

export async function checkModel(path: string, entry: ModelEntry): Promise<string[] | "skipped"> {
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
