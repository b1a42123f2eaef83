import { join } from "node:path";
import type { LoadedFiles } from "../../scene/origins.ts";
import type { Display } from "../../scene/display.ts";
import type { Citation } from "../../study/source.ts";
import { messageOf } from "../../support/checked.ts";
import type { ColorDomain } from "../figure.ts";
import type { Numbers } from "./number_files.ts";

export const MANIFEST = "manifest.json";
export const FORMAT = 2;

/** Hashes, by the name of what was hashed. */
export type Hashes = Readonly<Record<string, string>>;

/** One figure or table of a set. */
export interface ItemRecord {
  /** `SET/NAME`. It stays the same when the figure is drawn again. */
  readonly id: string;
  readonly kind: "picture" | "plot" | "animation" | "table";
  readonly caption: string | null;
  /** The caption that it came with, if its author gave another. */
  readonly method?: string;
  /** Says so if its frames were made before a WGSL file's last edit. */
  readonly note?: string;
  readonly domain: ColorDomain | null;
  /** The SHA-256 of each file. */
  readonly files: Hashes;
  /** The file of each picture that a composite was cut from, by its label there. */
  readonly originals?: Readonly<Record<string, string>>;
  /** The ids of the frames behind it, by their roles. */
  readonly frames: Readonly<Record<string, string>>;
}

/** All that made one frame. */
export interface FrameRecord {
  /** Keys of the manifest's tables of the same names. */
  readonly inputs: string;
  readonly textures: string;
  readonly shaders: string;
  /** A hash of all else: parameters, samplers, states, poses, camera and lights. */
  readonly settings: string;
  readonly size: readonly number[];
  readonly target: string;
  readonly display: Pick<Display, "exposure" | "transform">;
  readonly changes: readonly { readonly name: string; readonly edit: string }[];
  readonly valid: boolean;
  /** Where the GPU held other bytes than the textures' files. */
  readonly expansions: readonly string[];
  readonly fallbacks: readonly string[];
}

/** What `manifest.json` holds. */
export interface Manifest {
  readonly format: typeof FORMAT;
  readonly name: string;
  readonly title: string;
  readonly author: string | null;
  readonly url: string | null;
  /** The path, in its project, of the notebook that wrote it. */
  readonly notebook: string | null;
  readonly adapter: string;
  readonly versions: Readonly<Record<"twinshade" | "deno" | "platform", string>>;
  readonly figures: Record<string, ItemRecord>;
  readonly numbers: Numbers;
  /** The items, columns and numbers that depend on the adapter by their nature. */
  readonly varies: readonly string[];
  /** The SHA-256 of every file that is not an item's own. */
  readonly files: Record<string, string>;
  readonly frames: Record<string, FrameRecord>;
  /** Data from elsewhere. A figure names one by its id, as it does a frame. */
  readonly captures: Record<string, Citation>;
  /** A hash of a model's contents, and the files that it was loaded from. */
  readonly inputs: Record<string, LoadedFiles & { readonly model: string }>;
  /** What each bound texture is, by a hash of its bytes. */
  readonly textures: Record<string, Readonly<Record<string, string>>>;
  /** For each WGSL file, a hash of the code in it that a frame reaches. */
  readonly shaders: Record<string, Hashes>;
}

/** Every file of a set but the manifest, with its SHA-256. */
export function filesOf({ figures = {}, files }: Partial<Manifest>): Hashes {
  return Object.assign({}, ...Object.values(figures).map((item) => item.files), files);
}

export async function readManifest(folder: string): Promise<Manifest> {
  const path = join(folder, MANIFEST);
  try {
    return JSON.parse(await Deno.readTextFile(path));
  } catch (cause) {
    throw new Error(`Cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
}
