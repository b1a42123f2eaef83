// The files that a material file names.

import { basename, dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { isLegacyDds } from "../../assets/files/dds.ts";
import { decodeStored, withOptions } from "../../assets/files/texture_file.ts";
import { MODEL_MAPS } from "../../assets/model.ts";
import type { ColorSpace } from "../../assets/srgb.ts";
import { FORMATS } from "../../assets/texels/formats.ts";
import type { Texture } from "../../assets/texture.ts";
import { RecentResults } from "../../support/memo.ts";
import { ONES, WHITE_COLOR } from "../families/defaults.ts";
import type { Material } from "../material.ts";
import { readSource } from "../own_material.ts";
import type { SlotEntry, TextureFile } from "./schema.ts";

/** Reads each file once. Paths start beside the material file, and may lead anywhere inside `root`. */
export class Folder {
  readonly #textures = new RecentResults<Promise<Texture>>(Infinity);

  constructor(private readonly path: string, private readonly root: string = dirname(path)) {}

  get fileName(): string {
    return basename(this.path);
  }

  async #locate(file: string): Promise<string> {
    const path = await Deno.realPath(resolve(dirname(this.path), file.replaceAll("\\", "/")));
    const fromRoot = relative(await Deno.realPath(this.root), path);
    if (fromRoot.split(sep)[0] !== ".." && !isAbsolute(fromRoot)) return path;
    throw new RangeError(`${file} is outside ${this.root}. To allow it, give a wider root.`);
  }

  async shader(file: string): Promise<NonNullable<Material["source"]>> {
    return readSource(await this.#locate(file));
  }

  /** `usualView` is for a file that does not say whether it holds colour or data. */
  texture({ file, format, ...options }: TextureFile, usualView?: ColorSpace): Promise<Texture> {
    return this.#textures.get(JSON.stringify([file, format, options, usualView]), async () => {
      const bytes = await Deno.readFile(await this.#locate(file));
      const stored = await decodeStored(bytes, file, format);
      const isUnstated = (!stored.isContainer || isLegacyDds(bytes)) &&
        FORMATS[stored.texture.format].numeric === "unorm";
      const colorSpace = options.colorSpace ?? (isUnstated ? usualView : undefined);
      return withOptions(stored, { ...options, colorSpace }, file);
    });
  }

  /** The texture that gives a shader's own slot its kind and its view. */
  async declared({ file, model, colorSpace, mips, axes, format }: SlotEntry): Promise<Texture> {
    if (file !== undefined) return await this.texture({ file, colorSpace, mips, axes, format });
    if (model) return (MODEL_MAPS[model] === "srgb" ? WHITE_COLOR : ONES).texture;
    throw new RangeError('it is not base or normal, and so needs a "file" or a "model".');
  }
}
