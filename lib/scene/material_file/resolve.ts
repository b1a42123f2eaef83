import { MAPPING_DEFAULTS } from "../../assets/binding.ts";
import type { ModelMaterial } from "../../assets/model.ts";
import { messageOf } from "../../support/checked.ts";
import { entryNamed } from "../../support/names.ts";
import { FAMILIES, familyLabel, type FamilyName } from "../families/mod.ts";
import { checkParameter, type Material, overlaid } from "../material.ts";
import { plainSettings, slotSettings, type Step } from "../origins.ts";
import { OWN_DEFAULTS, ownMaterial, unreadInputs } from "../own_material.ts";
import type { Folder } from "./folder.ts";
import type { MaterialEntry, ParsedFile, SlotEntry } from "./schema.ts";
import { resolveSlot } from "./slot.ts";

/** Runs one step of reading a file, and says where in the file it failed. */
export async function within<T>(place: string, step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (cause) {
    throw new Error(`${place}: ${messageOf(cause)}`, { cause });
  }
}

/** An entry and its parents, the eldest first. */
export interface Line {
  readonly entries: readonly { readonly place: string; readonly entry: MaterialEntry }[];
  /** The family or the shader's path that any of them names. */
  readonly family?: string;
}

/** A material, and the layers that made it. */
export interface Layered {
  readonly material: Material;
  readonly steps: readonly Step[];
}

/** Turns a material file's entries into materials. */
export class Resolver {
  constructor(private readonly parents: ParsedFile["materials"], readonly folder: Folder) {}

  lineOf(entry: MaterialEntry | undefined, place: string): Line {
    const entries = entry ? [{ place, entry }] : [];
    for (let name = entry?.parent; name !== undefined; name = entries[0].entry.parent) {
      const parent = entryNamed("parent material", name, this.parents);
      if (entries.some((one) => one.entry === parent)) {
        throw new RangeError(`"${name}" is its own parent.`);
      }
      entries.unshift({ place: `material ${JSON.stringify(name)}`, entry: parent });
    }
    const named = entries.flatMap(({ entry }) => [entry.family ?? [], entry.shader ?? []].flat());
    const [family, ...others] = new Set(named);
    if (others.length === 0) return { entries, family };
    throw new RangeError(`its parents mix the families ${[family, ...others].join(" and ")}.`);
  }

  /** An entry as it stands, with nothing from any part. */
  async material(entry: MaterialEntry, place: string, usual?: FamilyName): Promise<Layered> {
    const line = this.lineOf(entry, place);
    return this.overlay(await this.family(line, usual), line);
  }

  /** False for an entry that takes a part's map, or has no family and sets what cloth does not have. */
  standsAlone(entry: MaterialEntry): boolean {
    const { entries, family } = this.lineOf(entry, "");
    const slots = entries.flatMap(({ entry }) => Object.values(entry.slots ?? {}));
    if (slots.some(({ model }) => model)) return false;
    return family !== undefined ||
      entries.every(({ entry }) =>
        (["parameters", "slots"] as const).every((kind) =>
          Object.keys(entry[kind] ?? {}).every((name) => Object.hasOwn(FAMILIES.cloth[kind], name))
        )
      );
  }

  /** The defaults that a line starts from. */
  async family(line: Line, usual: FamilyName = "cloth"): Promise<Layered & { name: string }> {
    const name = line.family ?? usual;
    const declaring = line.entries.find(({ entry }) => entry.shader)?.entry;
    const material = declaring ? await this.#own(declaring) : FAMILIES[name as FamilyName];
    return { name, material, steps: [{ source: `${name}'s default`, material }] };
  }

  /** The entry that names a shader declares its parameters and slots. */
  async #own({ shader, parameters = {}, slots = {} }: MaterialEntry): Promise<Material> {
    const source = this.folder.shader(shader!);
    const fresh = <T>(kind: "parameters" | "slots", given: Record<string, T>): [string, T][] =>
      Object.entries(given).filter(([name]) => !Object.hasOwn(OWN_DEFAULTS[kind], name));
    const declared = await Array.fromAsync(
      fresh("slots", slots),
      ([name, slot]) =>
        within(`slot ${name}`, async () => [name, await this.folder.declared(slot)]),
    );
    const material = ownMaterial(source, {
      parameters: Object.fromEntries(fresh("parameters", parameters)),
      slots: Object.fromEntries(declared),
    });
    for (const [kind, [name]] of Object.entries(unreadInputs(material))) {
      if (name) throw new RangeError(`its ${kind} have "${name}", which ${shader} never reads.`);
    }
    return material;
  }

  /** Lays each of a line's entries over a material. `source` has the maps that a slot may name. */
  async overlay(
    { material: start, steps }: Layered,
    { entries }: Line,
    source?: ModelMaterial,
  ): Promise<Layered> {
    const line = entries.map(({ entry }) => entry);
    const family = familyLabel(start);
    const parameters = Object.fromEntries(
      line.flatMap((one) => Object.entries(one.parameters ?? {})).map(([name, value]) => {
        entryNamed(`${family} parameter`, name, start.parameters);
        return [name, checkParameter(start, name, value)];
      }),
    );
    const named = new Set(line.flatMap((one) => Object.keys(one.slots ?? {})));
    const slots = Object.fromEntries(
      await Promise.all([...named].map(async (name) => {
        entryNamed(`${family} slot`, name, start.slots);
        const own = line.flatMap((one) => one.slots?.[name] ?? []);
        const resolve = () => resolveSlot(this.folder, start, name, own, source);
        return [name, await within(`slot ${name}`, resolve)];
      })),
    );
    const state = Object.assign({}, ...line.map(({ state }) => state));
    const bone = line.findLast(({ bone }) => bone !== undefined)?.bone;
    const material = overlaid(start, { bone, parameters, slots, state });
    const stated = entries.map(({ place, entry }) => ({
      source: `${this.folder.fileName}: ${place}`,
      states: settingsIn(entry),
    }));
    return { material, steps: [...steps, ...stated, { material }] };
  }
}

function settingsIn(entry: MaterialEntry): Record<string, unknown> {
  const slot = ([name, { file, model, mips, format: _, ...rest }]: [string, SlotEntry]) =>
    slotSettings(name, {
      ...mips !== undefined && { texture: `mips: ${mips}` },
      ...(file ?? model) && { texture: file ?? `the model's ${model}` },
      ...file && { channels: MAPPING_DEFAULTS.channels },
      ...rest,
    });
  return Object.assign(
    { family: entry.family ?? entry.shader },
    plainSettings(entry),
    ...Object.entries(entry.slots ?? {}).map(slot),
  );
}
