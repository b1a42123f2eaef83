// Parts that are further drawings of other parts' meshes.

import { z } from "zod";
import type { Mesh, MeshCopy, Model } from "../assets/model.ts";
import { type ShellNormals, shellVertices } from "../assets/shell.ts";
import { checked } from "../support/checked.ts";
import { uniqueNamer } from "../support/names.ts";
import { FAMILIES } from "./families/mod.ts";
import { type Material, MATERIAL_SCHEMA } from "./material.ts";
import { ALL_OUTLINES, hostsOf, isOriginalName, type Part, PART_NAMES_SCHEMA } from "./parts.ts";
import { isBlended, type RenderState, STATE_SCHEMA } from "./render_state.ts";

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

export const REDRAW_SCHEMA = z.strictObject({
  parts: PART_NAMES_SCHEMA.unwrap(),
  /** It selects these drawings, and ends each one's own name. */
  name: z.string().min(1).refine((name) => name !== ALL_OUTLINES, "that name is the shells'"),
  /** By default, each part's own. */
  material: MATERIAL_SCHEMA.optional(),
  /** Laid over the material's. */
  state: STATE_SCHEMA.unwrap().partial().optional(),
});

/** Some parts drawn once more, after all of the model's own. */
export interface Redraw extends Omit<z.input<typeof REDRAW_SCHEMA>, "material"> {
  readonly material?: Material;
}

/** Parts with a stencil test are drawn after the others, so a redraw that follows one has to join them. */
function drawnAfter(earlier: readonly Part[], state: RenderState): RenderState {
  const isLate = (one: RenderState): boolean => !isBlended(one) && one.stencilTest !== "off";
  const wouldComeFirst = !isBlended(state) && !isLate(state) &&
    earlier.some(({ material }) => isLate(material.state));
  return wouldComeFirst ? { ...state, stencilTest: "always" } : state;
}

/** A model and its parts, then a further mesh and part for each redraw and for each shell.
 * `ownShells` are by part, and come last. */
export function withCopies(
  bare: { readonly model: Model; readonly parts: readonly Part[] },
  redraws: readonly Redraw[],
  outlines: readonly Outline[],
  ownShells: readonly (Material | undefined)[] = [],
): { model: Model; parts: Part[] } {
  const [meshes, parts] = [[...bare.model.meshes], [...bare.parts]];
  const unique = uniqueNamer();
  for (const { name } of meshes) unique(name);
  const add = (
    mesh: Mesh,
    copy: MeshCopy,
    material: Material,
    ownState?: Part["ownState"],
  ): void => {
    const name = unique(`${mesh.name} ${copy.kind}`);
    meshes.push({ ...mesh, name, copy });
    parts.push({ name, materialName: copy.kind, material, ownState });
  };

  for (const redraw of checked(z.array(REDRAW_SCHEMA), redraws, "use these redraws")) {
    if (isOriginalName(bare.model, redraw.name)) {
      throw new RangeError(
        `Cannot name a redraw "${redraw.name}": that selects a part of the model already.`,
      );
    }
    for (const host of hostsOf(bare.model, redraw.parts)) {
      const material = redraw.material ?? parts[host].material;
      const given = Object.entries(redraw.state ?? {}).filter(([, value]) => value !== undefined);
      const state = drawnAfter(parts, { ...material.state, ...Object.fromEntries(given) });
      const copy = { of: host, kind: redraw.name, isAlike: !redraw.material };
      const ownState = { ...Object.fromEntries(given), stencilTest: state.stencilTest };
      add(meshes[host], copy, { ...material, state }, copy.isAlike ? ownState : undefined);
    }
  }
  const addShell = (host: number, material: Material, normals: ShellNormals): void => {
    const mesh = meshes[host];
    if (normals === "uv1" && mesh.uv1.every((value, i) => value === mesh.uv0[i])) {
      throw new RangeError(`Cannot outline ${mesh.name} with normals from UV1: it has no UV1.`);
    }
    add(shellVertices(mesh, normals), { of: host, kind: ALL_OUTLINES, isAlike: false }, material);
  };
  for (const outline of checked(z.array(OUTLINE_SCHEMA), outlines, "use these outlines")) {
    for (const host of hostsOf(bare.model, outline.parts)) {
      addShell(host, outline.material, outline.normals);
    }
  }
  ownShells.forEach((shell, host) => shell && addShell(host, shell, "computed"));
  const hasCopies = meshes.length > bare.parts.length;
  return { model: hasCopies ? { ...bare.model, meshes } : bare.model, parts };
}
