// Each part's material and shell: the family, the model, the guesses, then the file.

import type { Model } from "../../assets/model.ts";
import { withGltfMaterial } from "../families/from_gltf.ts";
import { Guesser } from "../guess/guesser.ts";
import { wornBy } from "../keeping.ts";
import type { Material } from "../material.ts";
import { modelStep } from "../origins.ts";
import { entriesByPart } from "../parts.ts";
import { type Layered, type Line, type Resolver, within } from "./resolve.ts";
import type { ParsedFile } from "./schema.ts";

interface Dressing {
  readonly guess: boolean;
  /** By part, the materials that take the place of entries. */
  readonly overrides: readonly (Material | undefined)[];
  /** The parts that the file's list outlines, and so get no guessed shell. Undefined if none gets its own. */
  readonly outlined?: readonly number[];
}

export async function dressParts(
  model: Model,
  file: ParsedFile,
  resolver: Resolver,
  { guess, overrides, outlined }: Dressing,
): Promise<{ parts: Layered[]; shells: (Layered | undefined)[]; guesser?: Guesser }> {
  // One at a time, so that a file with several faults always reports the same one.
  const each = <T>(step: (part: number) => T | Promise<T>): Promise<T[]> =>
    Array.fromAsync(
      model.meshes,
      ({ name }, i) => within(`part ${JSON.stringify(name)}`, () => step(i)),
    );
  const keys = entriesByPart(
    model,
    Object.fromEntries(Object.keys(file.parts).map((key) => [key, key])),
  );
  const lines = await each((i) =>
    resolver.lineOf(
      keys[i] === undefined ? undefined : file.parts[keys[i]],
      `part ${JSON.stringify(keys[i])}`,
    )
  );
  const guesser = guess ? new Guesser(model, lines.map(({ family }) => family)) : undefined;
  const dressed = await each(async (i) => {
    const given = overrides[i];
    const under = given && !given.keeps
      ? undefined
      : await dressPart(model, i, lines[i], resolver, guesser);
    const material = given ? wornBy(model, i, given, under?.material) : under!.material;
    return {
      material,
      steps: [...under?.steps ?? [], { source: "given in code", material }],
      shell: outlined &&
        await outlinePart(model, i, lines[i], resolver, outlined.includes(i) ? undefined : guesser),
    };
  });
  return { parts: dressed, shells: dressed.map(({ shell }) => shell), guesser };
}

/** `line` is empty for a part that the file does not name. */
async function dressPart(
  model: Model,
  part: number,
  line: Line,
  resolver: Resolver,
  guesser?: Guesser,
): Promise<Layered> {
  const source = model.materials[model.meshes[part].material];
  const guessed = line.family === undefined ? guesser?.family(part) : undefined;
  const { name, material: family, steps } = await resolver.family(line, guessed);
  const modelled = family.source ? wornBy(model, part, family) : withGltfMaterial(family, source);
  const given = line.entries.flatMap(({ entry }) => Object.entries(entry.slots ?? {}))
    .flatMap(([slot, { file, model }]) => file ?? model ? slot : []);
  const material = guesser?.complete(part, name, modelled, given) ?? modelled;
  return resolver.overlay(
    {
      material,
      steps: [
        ...steps,
        ...guessed ? [{ source: "guess", states: { family: guessed } }] : [],
        modelStep(source, modelled),
        { source: "guess", material },
      ],
    },
    line,
    source,
  );
}

/** The shell that a part's entry gives it, laid over the one that is guessed. */
async function outlinePart(
  model: Model,
  part: number,
  line: Line,
  resolver: Resolver,
  guesser?: Guesser,
): Promise<Layered | undefined> {
  const stating = line.entries.findLast(({ entry }) => entry.outline !== undefined);
  const stated = stating?.entry.outline;
  if (stated === false) return undefined;
  const source = model.materials[model.meshes[part].material];
  return await within("outline", async () => {
    const own = resolver.lineOf(stated, `the outline of ${stating?.place}`);
    const guessed = (own.family ?? "outline") === "outline" ? guesser?.outline(part) : undefined;
    if (!guessed && !stated) return undefined;
    const { material, steps } = await resolver.family(own, "outline");
    const start = guessed
      ? { material: guessed, steps: [...steps, { source: "guess", material: guessed }] }
      : { material, steps };
    return resolver.overlay(start, own, source);
  });
}
