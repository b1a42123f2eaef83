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
import type { ShaderSource } from "../material.ts";
import { readSource } from "../shader_source.ts";
import type { SlotEntry, TextureFile } from "./schema.ts";

/** Reads each file once. Paths start beside the material file, and may lead anywhere inside `root`. */
export class Folder {
  readonly #textures = new RecentResults<Promise<Texture>>(Infinity);
  readonly #path: string;
  readonly #root: string;

  constructor(path: string, root: string = dirname(path)) {
    // Shaders are read again later, perhaps from another working folder.
    [this.#path, this.#root] = [resolve(path), resolve(root)];
  }

  get fileName(): string {
    return basename(this.#path);
  }

  #pathOf(file: string): string {
    return resolve(dirname(this.#path), file.replaceAll("\\", "/"));
  }

  /** The real path of a file, if that is inside the root. */
  #admit(path: string): string {
    const real = Deno.realPathSync(path);
    const fromRoot = relative(Deno.realPathSync(this.#root), real);
    if (fromRoot.split(sep)[0] !== ".." && !isAbsolute(fromRoot)) return real;
    const file = relative(dirname(this.#path), path);
    throw new RangeError(`${file} is outside ${this.#root}. To allow it, give a wider root.`);
  }

  shader(file: string): ShaderSource {
    return readSource(this.#pathOf(file), (path) => this.#admit(path));
  }

  /** `usualView` is for a file that does not say whether it holds colour or data. */
  texture({ file, format, ...options }: TextureFile, usualView?: ColorSpace): Promise<Texture> {
    return this.#textures.get(JSON.stringify([file, format, options, usualView]), async () => {
      // Read at once, so that maps which are asked for together are decoded together.
      const bytes = Deno.readFileSync(this.#admit(this.#pathOf(file)));
      const mipSpace = options.mips === false ? undefined : options.colorSpace ?? usualView;
      const stored = await decodeStored(bytes, file, format, mipSpace);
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
