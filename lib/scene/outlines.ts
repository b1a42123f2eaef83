import { z } from "zod";
import type { Model } from "../assets/model.ts";
import { shellVertices } from "../assets/shell.ts";
import { checked } from "../support/checked.ts";
import { uniqueNamer } from "../support/names.ts";
import { FAMILIES } from "./families/mod.ts";
import { type Material, MATERIAL_SCHEMA } from "./material.ts";
import { ALL_OUTLINES, type Part, PART_NAMES_SCHEMA, selectParts } from "./parts.ts";

export const OUTLINE_SCHEMA = z.strictObject({
  parts: PART_NAMES_SCHEMA.unwrap(),
  material: MATERIAL_SCHEMA.default(FAMILIES.outline),
  /** Where the smooth normals come from. */
  normals: z.enum(["computed", "uv1"]).default("computed"),
});

/** Shells round some parts. */
export interface Outline extends Omit<z.input<typeof OUTLINE_SCHEMA>, "material"> {
  readonly material?: Material;
}

/** A model and its parts, then a further mesh and part for each shell, named `PART outline`. */
export function withOutlines(
  bare: { readonly model: Model; readonly parts: readonly Part[] },
  outlines: readonly Outline[],
): { model: Model; parts: Part[] } {
  const [meshes, parts] = [[...bare.model.meshes], [...bare.parts]];
  const unique = uniqueNamer();
  for (const { name } of meshes) unique(name);
  for (
    const { parts: names, material, normals } of checked(
      z.array(OUTLINE_SCHEMA),
      outlines,
      "use these outlines",
    )
  ) {
    for (const host of selectParts(bare, names)) {
      const mesh = meshes[host];
      if (normals === "uv1" && mesh.uv1.every((value, i) => value === mesh.uv0[i])) {
        throw new RangeError(`Cannot outline ${mesh.name} with normals from UV1: it has no UV1.`);
      }
      const name = unique(`${mesh.name} ${ALL_OUTLINES}`);
      meshes.push({ ...shellVertices(mesh, normals), name, shellOf: host });
      parts.push({ name, materialName: ALL_OUTLINES, material });
    }
  }
  return { model: outlines.length > 0 ? { ...bare.model, meshes } : bare.model, parts };
}
