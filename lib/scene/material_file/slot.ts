import { MAPPING_DEFAULTS, type TextureBinding } from "../../assets/binding.ts";
import { withOptions } from "../../assets/files/texture_file.ts";
import type { MapName, ModelMaterial } from "../../assets/model.ts";
import { effectiveSampler } from "../../assets/sampler.ts";
import { checkTexture } from "../../assets/texture.ts";
import { FAMILIES, familyNameOf } from "../families/mod.ts";
import { checkSlotTexture, type Material } from "../material.ts";
import type { Folder } from "./folder.ts";
import type { SlotEntry } from "./schema.ts";

function modelMap(source: ModelMaterial | undefined, name: MapName): TextureBinding {
  const map = source?.maps[name];
  if (map) return map;
  throw new RangeError(
    source
      ? `the model's material ${JSON.stringify(source.name)} has no ${name} map.`
      : 'only a part, or its "outline", has a model to take a map from.',
  );
}

/** One of a material's slots, after the entries that name it, the eldest first. */
export async function resolveSlot(
  folder: Folder,
  start: Material,
  name: string,
  entries: readonly SlotEntry[],
  source?: ModelMaterial,
): Promise<TextureBinding> {
  const merged = entries.reduce((all: SlotEntry, entry) => {
    if (entry.file && entry.model) throw new RangeError('it has both a "file" and a "model".');
    // A format describes one file's bytes, and does not pass on to another's.
    const replaced = { file: undefined, model: undefined, format: undefined };
    return { ...all, ...(entry.file ?? entry.model) && replaced, ...entry };
  }, {});
  const { file, model, colorSpace, mips, axes, format, sampler: _, ...mapping } = merged;
  const bound = model ? modelMap(source, model) : start.slots[name];
  const sampler = Object.assign({}, bound.sampler, ...entries.map((entry) => entry.sampler));
  effectiveSampler(sampler);
  if (file === undefined) {
    if (format !== undefined) throw new RangeError("it has a format, and no file.");
    const viewed = { ...bound.texture, view: colorSpace ?? bound.texture.view };
    const texture = withOptions(
      { texture: checkTexture(viewed, "view it"), isContainer: true },
      { mips, axes: axes ?? viewed.axes },
      name,
    );
    return {
      ...bound,
      ...mapping.channels && { isModelPacked: undefined },
      ...mapping,
      sampler,
      texture: checkSlotTexture(start, name, texture),
    };
  }
  const usual = (FAMILIES[familyNameOf(start)!] ?? start).slots[name].texture.view;
  const texture = await folder.texture({ file, colorSpace, mips, axes, format }, usual);
  // The channels of the model's own map say nothing about those of another file.
  const { channels } = MAPPING_DEFAULTS;
  return {
    ...bound,
    channels,
    isModelPacked: undefined,
    ...mapping,
    sampler,
    texture: checkSlotTexture(start, name, texture),
  };
}
