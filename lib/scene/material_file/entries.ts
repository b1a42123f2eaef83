// Materials as a material file's entries: what they have beyond the family and the model.

import { MAPPING_DEFAULTS, type TextureBinding } from "../../assets/binding.ts";
import { encodeTexture } from "../../assets/files/texture_file.ts";
import type { MapName, Model } from "../../assets/model.ts";
import { SAMPLER_DEFAULTS } from "../../assets/sampler.ts";
import type { Texture } from "../../assets/texture.ts";
import { generateMips } from "../../assets/texture_tools.ts";
import { hashOf } from "../../support/hash.ts";
import { uniqueNamer } from "../../support/names.ts";
import { withGltfMaterial } from "../families/from_gltf.ts";
import { FAMILIES, familyNameOf } from "../families/mod.ts";
import { wornBy } from "../keeping.ts";
import type { Material, ShaderSource } from "../material.ts";
import { OWN_DEFAULTS, OWN_KEEPS, unreadInputs } from "../own_material.ts";
import type { MaterialEntry, SlotEntry, TextureFile } from "./schema.ts";

/** The fields in which `own` differs, or undefined if there are none. */
export function changedFields<T extends object>(
  own: T,
  usual: object = {},
): Partial<T> | undefined {
  const fields = Object.entries(own).filter(([name, value]) =>
    hashOf(value) !== hashOf((usual as Record<string, unknown>)[name])
  );
  return fields.length > 0 ? Object.fromEntries(fields) as Partial<T> : undefined;
}

function haveSameTexels(a: Texture, b: Texture): boolean {
  const texels = ({ format, kind, levels }: Texture): string => hashOf([format, kind, levels]);
  return a.levels === b.levels ||
    (a.levels[0].width === b.levels[0].width && texels(a) === texels(b));
}

/** Writes entries, and gathers the files that they name. */
export class EntryWriter {
  /** The contents of each file, by its name. */
  readonly files = new Map<string, () => Promise<Uint8Array>>();
  readonly #names = new Map<string, string>();
  readonly #imports: Record<string, string> = {};
  readonly #unique = uniqueNamer();

  /** Every file's name starts with `stem`. */
  constructor(private readonly model: Model, private readonly stem: string) {}

  #file(key: string, label: string, type: string, bytes: () => Promise<Uint8Array>): string {
    if (!this.#names.has(key)) {
      // Some file systems take two names that differ only in case as one.
      const name = `${this.stem}.${this.#unique(label.toLowerCase()).replace("#", "_")}.${type}`;
      this.#names.set(key, name);
      this.files.set(name, bytes);
    }
    return this.#names.get(key)!;
  }

  /** Imports keep their paths, since the text names them. */
  #shader({ text, imports = {} }: ShaderSource): string {
    const bytes = (content: string) => () => Promise.resolve(new TextEncoder().encode(content));
    for (const [name, content] of Object.entries(imports)) {
      if (content !== (this.#imports[name] ??= content)) {
        throw new RangeError(`two of its shaders import different files named ${name}.`);
      }
      this.files.set(name, bytes(content));
    }
    return this.#file(text, "shader", "wgsl", bytes(text));
  }

  /** A PNG, which can be painted on, where that loses nothing. Otherwise a DDS. */
  texture(texture: Texture, label: string): TextureFile {
    const { format, kind, levels, view, axes } = texture;
    const isPicture = format === "rgba8unorm" && kind === "2d" &&
      (levels.length === 1 || haveSameTexels(texture, generateMips(texture)));
    const type = isPicture ? "png" : "dds";
    return {
      file: this.#file(hashOf(texture), label, type, () => encodeTexture(texture, type)),
      colorSpace: view,
      ...isPicture && levels.length === 1 && { mips: false },
      axes,
    };
  }

  /** `part` has the model's maps. `isModelled` says that the entry will start from its material. */
  entry(material: Material, part?: number, isModelled = false): MaterialEntry {
    const { source, edits, bone, parameters, state } = material;
    const family = familyNameOf(material);
    if (edits.length > 0) {
      throw new RangeError(`a material file cannot hold the edit to ${edits[0].target}.`);
    }
    if (!family && !source) {
      throw new RangeError(`${material.shade} is no family, and was not made by lab.material.`);
    }
    const painted = this.model.materials[this.model.meshes[part!]?.material];
    const start = !isModelled
      ? family ? FAMILIES[family] : OWN_DEFAULTS
      : family
      ? withGltfMaterial(FAMILIES[family], painted)
      : wornBy(this.model, part!, { ...OWN_DEFAULTS, shade: material.shade, keeps: OWN_KEEPS });
    // A file may not declare what its shader never reads.
    const unread = source && unreadInputs(material);
    const read = <T>(kind: "slots" | "parameters", all: Readonly<Record<string, T>>) =>
      Object.entries(all).filter(([name]) =>
        unread ? !unread[kind].includes(name) : name in start[kind]
      );
    const slots = read("slots", material.slots).flatMap(([name, binding]) => {
      const slot = this.#slot(name, binding, start.slots[name], painted?.maps);
      return slot ? [[name, slot]] : [];
    });
    return {
      ...family ? { family } : { shader: this.#shader(source!) },
      bone,
      parameters: changedFields(
        Object.fromEntries(read("parameters", parameters)),
        start.parameters,
      ) as MaterialEntry["parameters"],
      slots: slots.length > 0 ? Object.fromEntries(slots) : undefined,
      state: changedFields(state, start.state),
    };
  }

  #slot(
    name: string,
    { texture, sampler, isModelPacked: _, ...mapping }: TextureBinding,
    start: TextureBinding | undefined,
    maps: Partial<Record<MapName, TextureBinding>> = {},
  ): SlotEntry | undefined {
    const isKept = start && haveSameTexels(texture, start.texture);
    const model = isKept ? undefined : (Object.keys(maps) as MapName[])
      .find((map) => maps[map] && haveSameTexels(texture, maps[map].texture));
    const under = isKept ? start : model && maps[model];
    const viewOf = ({ view, axes }: Texture) => ({ colorSpace: view, axes });
    const slot = {
      model,
      ...under
        ? changedFields(viewOf(texture), viewOf(under.texture))
        : this.texture(texture, name),
      ...changedFields(
        mapping,
        under || { ...MAPPING_DEFAULTS, ...start, channels: MAPPING_DEFAULTS.channels },
      ),
      sampler: changedFields(sampler, (under || start)?.sampler ?? SAMPLER_DEFAULTS),
    };
    return changedFields(slot);
  }
}
