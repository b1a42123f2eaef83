import { isAbsolute, relative, resolve, sep } from "node:path";
import { MAPPING_DEFAULTS, type TextureBinding } from "../../assets/binding.ts";
import { isLegacyDds } from "../../assets/files/dds.ts";
import { decodeStored, withOptions } from "../../assets/files/texture_file.ts";
import type { ModelMaterial } from "../../assets/model.ts";
import { effectiveSampler } from "../../assets/sampler.ts";
import type { ColorSpace } from "../../assets/srgb.ts";
import { FORMATS } from "../../assets/texels/formats.ts";
import { checkTexture, type Texture } from "../../assets/texture.ts";
import { messageOf } from "../../support/checked.ts";
import { RecentResults } from "../../support/memo.ts";
import { entryNamed } from "../../support/names.ts";
import { withGltfMaterial } from "../families/from_gltf.ts";
import { FAMILIES } from "../families/mod.ts";
import { checkParameter, checkSlotTexture, type Material } from "../material.ts";
import type { MaterialEntry, ParsedFile, SlotEntry, TextureFile } from "./schema.ts";

/** Runs one step of reading a file, and says where in the file it failed. */
export async function within<T>(place: string, step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (cause) {
    throw new Error(`${place}: ${messageOf(cause)}`, { cause });
  }
}

/** Turns a material file's entries into materials, and reads each texture once. */
export class Resolver {
  readonly #textures = new RecentResults<Promise<Texture>>(Infinity);

  /** Paths start from `folder`, and may lead anywhere inside `root`. */
  constructor(
    private readonly parents: ParsedFile["materials"],
    private readonly folder: string,
    private readonly root: string,
  ) {}

  /** The family's defaults, then the model's material, then each of the entry's parents from the eldest. */
  async material(
    entry: MaterialEntry,
    source?: ModelMaterial,
    usualFamily: keyof typeof FAMILIES = "cloth",
  ): Promise<Material> {
    const line = this.#lineOf(entry);
    const families = new Set(line.flatMap(({ family }) => family ?? []));
    if (families.size > 1) {
      throw new RangeError(`its parents mix the families ${[...families].join(" and ")}.`);
    }
    const [familyName = usualFamily] = families;
    const family = FAMILIES[familyName];
    const start = source ? withGltfMaterial(family, source) : family;

    const parameters = { ...start.parameters };
    for (const [name, value] of line.flatMap((one) => Object.entries(one.parameters ?? {}))) {
      entryNamed(`${familyName} parameter`, name, parameters);
      parameters[name] = checkParameter(family, name, value);
    }
    const named = new Set(line.flatMap((one) => Object.keys(one.slots ?? {})));
    const slots = await Promise.all([...named].map(async (name) => {
      entryNamed(`${familyName} slot`, name, family.slots);
      const entries = line.flatMap((one) => one.slots?.[name] ?? []);
      return [name, await within(`slot ${name}`, () => this.#slot(family, start, name, entries))];
    }));
    return {
      ...start,
      bone: line.findLast(({ bone }) => bone !== undefined)?.bone,
      parameters,
      slots: { ...start.slots, ...Object.fromEntries(slots) },
      state: Object.assign({}, start.state, ...line.map(({ state }) => state)),
    };
  }

  /** False for an entry that has no family, and sets what cloth does not have. */
  standsAlone(entry: MaterialEntry): boolean {
    const line = this.#lineOf(entry);
    const isCloth = (one: MaterialEntry): boolean =>
      (["parameters", "slots"] as const).every((kind) =>
        Object.keys(one[kind] ?? {}).every((name) => Object.hasOwn(FAMILIES.cloth[kind], name))
      );
    return line.some(({ family }) => family) || line.every(isCloth);
  }

  /** `usualView` is for a file that does not say whether it holds colour or data. */
  texture({ file, format, ...options }: TextureFile, usualView: ColorSpace): Promise<Texture> {
    return this.#textures.get(JSON.stringify([file, format, options, usualView]), async () => {
      const path = await Deno.realPath(resolve(this.folder, file.replaceAll("\\", "/")));
      const fromRoot = relative(await Deno.realPath(this.root), path);
      if (fromRoot.split(sep)[0] === ".." || isAbsolute(fromRoot)) {
        throw new RangeError(`${file} is outside ${this.root}. To allow it, give a wider root.`);
      }
      const bytes = await Deno.readFile(path);
      const stored = await decodeStored(bytes, file, format);
      const isUnstated = (!stored.isContainer || isLegacyDds(bytes)) &&
        FORMATS[stored.texture.format].numeric === "unorm";
      const colorSpace = options.colorSpace ?? (isUnstated ? usualView : undefined);
      return withOptions(stored, { ...options, colorSpace }, file);
    });
  }

  #lineOf(entry: MaterialEntry): MaterialEntry[] {
    const line = [entry];
    for (let name = entry.parent; name !== undefined; name = line[0].parent) {
      const parent = entryNamed("parent material", name, this.parents);
      if (line.includes(parent)) throw new RangeError(`"${name}" is its own parent.`);
      line.unshift(parent);
    }
    return line;
  }

  async #slot(
    family: Material,
    start: Material,
    name: string,
    entries: SlotEntry[],
  ): Promise<TextureBinding> {
    // A format describes one file's bytes, and does not pass on to another's.
    const merged = entries.reduce((all, entry) => ({
      ...all,
      ...entry.file !== undefined && { format: undefined },
      ...entry,
    }));
    const { file, colorSpace, mips, axes, format, sampler: _, ...mapping } = merged;
    const [usual, bound] = [family.slots[name], start.slots[name]];
    const sampler = Object.assign({}, bound.sampler, ...entries.map((entry) => entry.sampler));
    effectiveSampler(sampler);
    if (file === undefined) {
      if (format !== undefined) throw new RangeError("it has a format, and no file.");
      const viewed = { ...bound.texture, view: colorSpace ?? bound.texture.view };
      const options = { mips, axes: axes ?? viewed.axes };
      const texture = withOptions(
        { texture: checkTexture(viewed, "view it"), isContainer: true },
        options,
        name,
      );
      return {
        ...bound,
        ...mapping.channels && { isModelPacked: undefined },
        ...mapping,
        sampler,
        texture,
      };
    }
    const texture = await this.texture(
      { file, colorSpace, mips, axes, format },
      usual.texture.view,
    );
    // The channels of the model's own map say nothing about those of another file.
    const { channels } = MAPPING_DEFAULTS;
    return {
      ...bound,
      channels,
      isModelPacked: undefined,
      ...mapping,
      sampler,
      texture: checkSlotTexture(family, name, texture),
    };
  }
}
