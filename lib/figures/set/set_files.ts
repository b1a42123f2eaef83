import { encodePng, recompressPng } from "../../assets/files/png.ts";
import type { Image } from "../../assets/image.ts";
import { sha256 } from "../../support/hash.ts";
import type { Files } from "./folder.ts";
import { type Hashes, MANIFEST } from "./manifest.ts";

/** The files of a set while it is made. */
export class SetFiles {
  readonly #files = new Map<string, string | Uint8Array>();
  /** By the hash of the PNG that a figure holds. */
  readonly #pictures = new Map<string, string>();
  /** In lower case, since many disks ignore it. */
  readonly #taken = new Set([MANIFEST]);

  get all(): Files {
    return this.#files;
  }

  /** Adds some files, and gives their hashes. */
  add(files: Readonly<Record<string, string | Uint8Array>>): Hashes {
    return Object.fromEntries(
      Object.entries(files).map(([name, content]) => {
        if (this.#taken.has(name.toLowerCase())) {
          throw new RangeError(`Cannot export two files as ${name}: give that item another name.`);
        }
        this.#taken.add(name.toLowerCase());
        this.#files.set(name, content);
        return [name, sha256(content)];
      }),
    );
  }

  async addPng(name: string, png: Uint8Array): Promise<Hashes> {
    this.#pictures.set(sha256(png), name);
    return this.add({ [name]: await recompressPng(png) });
  }

  /** Adds a picture unless some file holds the same pixels. Gives the file's name, and its hash if it is new. */
  async addOnce(name: string, image: Image): Promise<{ file: string; added?: Hashes }> {
    const png = encodePng(image);
    const file = this.#pictures.get(sha256(png));
    return file ? { file } : { file: name, added: await this.addPng(name, png) };
  }
}
