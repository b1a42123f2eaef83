import { z } from "zod";
import type { Model } from "../assets/model.ts";
import { memoByIdentity } from "../support/memo.ts";
import { unknownName } from "../support/names.ts";
import type { Material } from "./material.ts";
import type { Pose } from "./pose.ts";
import type { RenderState } from "./render_state.ts";

/** One mesh of the model, and what shades it. */
export interface Part {
  readonly name: string;
  /** The name of its material in the model. It selects the part too. */
  readonly materialName: string;
  readonly material: Material;
  /** Set if it is posed apart from the rest. */
  readonly pose?: Pose;
  /** What a redraw lays over the state of the part whose material it shares. */
  readonly ownState?: Partial<RenderState>;
}

/** The name that selects every outline shell, as a material's name does its parts. */
export const ALL_OUTLINES = "outline";

/** What `selectParts` takes. */
export const PART_NAMES_SCHEMA = z.union([z.string(), z.array(z.string())]).optional();

/**
 * The names that select each mesh, the most particular first: its own, its material's, then those of
 * the nodes above it that are not also a part's or a material's.
 */
const namesOf = memoByIdentity(({ meshes, materials, nodes }: Model): string[][] => {
  const taken = new Set([...meshes, ...materials].map(({ name }) => name));
  return meshes.map(({ name, material, node, copy }) => {
    if (copy && !copy.isAlike) return [name, copy.kind];
    const names = [
      name,
      ...copy ? [copy.kind, meshes[copy.of].name] : [],
      materials[material].name,
    ];
    for (let above = node; above >= 0; above = nodes[above].parent) {
      if (!taken.has(nodes[above].name)) names.push(nodes[above].name);
    }
    return names;
  });
});

function checkNames(wanted: readonly string[], names: string[][]): void {
  const known = new Set(names.flat());
  for (const name of wanted) if (!known.has(name)) throw unknownName("part", name, known);
}

/** The indices of the parts that have any of these names. With no names, of all. */
export function selectParts(
  { model }: { readonly model: Model },
  names?: string | readonly string[],
): number[] {
  if (names === undefined) return [...model.meshes.keys()];
  const [wanted, all] = [[names].flat(), namesOf(model)];
  checkNames(wanted, all);
  if (wanted.length === 0) throw new RangeError("Cannot select parts from an empty list.");
  return all.flatMap((own, index) => own.some((name) => wanted.includes(name)) ? index : []);
}

/** The parts with these names, with each shell or redraw replaced by the part that it copies. */
export function hostsOf(model: Model, names?: string | readonly string[]): number[] {
  return [
    ...new Set(selectParts({ model }, names).map((part) => model.meshes[part].copy?.of ?? part)),
  ];
}

/** Whether a name selects a part that is no shell or redraw. */
export function isOriginalName(model: Model, name: string): boolean {
  return namesOf(model).some((names, part) => !model.meshes[part].copy && names.includes(name));
}

/** For each mesh, the entry under the most particular of its names. */
export function entriesByPart<T>(
  model: Model,
  entries: Readonly<Record<string, T>>,
): (T | undefined)[] {
  const all = namesOf(model);
  // A material that no mesh uses is still one of the model's.
  checkNames(Object.keys(entries), [...all, model.materials.map(({ name }) => name)]);
  return all.map((own) => {
    const name = own.find((one) => Object.hasOwn(entries, one));
    return name === undefined ? undefined : entries[name];
  });
}
