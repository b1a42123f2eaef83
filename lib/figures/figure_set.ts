import { ColumnTable } from "arquero";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { sceneId } from "../scene/scene.ts";
import { hashOf, sha256 } from "../support/hash.ts";
import type { Drawing } from "../study/drawing.ts";
import { type Citation, type Foreign, isForeign } from "../study/source.ts";
import { Figure } from "./figure.ts";
import { originOf, type Table, tableToCsv } from "./tables.ts";

export interface FigureSet {
  readonly name: string;
  readonly items: Readonly<Record<string, Figure | Table>>;
  /** Numbers that prose quotes, by name. */
  readonly numbers: Readonly<Record<string, number>>;
  readonly adapter: string;
}

/** What `manifest.json` holds. */
export interface Manifest {
  readonly format: 1;
  readonly name: string;
  readonly adapter: string;
  readonly figures: Record<string, {
    readonly caption: string | null;
    /** The SHA-256 of each file. */
    readonly files: Record<string, string>;
    /** The ids of the frames behind it, by their roles. */
    readonly frames: Record<string, string>;
  }>;
  readonly frames: Record<string, {
    readonly model: string;
    readonly shaders: string;
    readonly size: readonly number[];
    readonly changes: readonly { readonly name: string; readonly edit: string }[];
    /** Where the GPU held other bytes than the textures' files. */
    readonly expansions: readonly string[];
    readonly fallbacks: readonly string[];
  }>;
  /** Data from elsewhere. A figure names one by its id, as it does a frame. */
  readonly captures: Record<string, Citation>;
  readonly numbers: Readonly<Record<string, number>>;
}

const MANIFEST = "manifest.json";
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u;

/** Writes a set as the folder `name` under `parent`, in place of any earlier one. */
export async function writeFigureSet(
  parent: string,
  { name, items, numbers, adapter }: FigureSet,
): Promise<Manifest> {
  const ids = Object.keys(items);
  for (const id of [name, ...ids]) {
    if (!NAME.test(id)) {
      throw new RangeError(
        `Cannot name a file ${JSON.stringify(id)}: use letters, digits, "-", "_" and ".".`,
      );
    }
  }
  if (ids.length === 0 || new Set(ids.map((id) => id.toLowerCase())).size < ids.length) {
    throw new RangeError(
      `Cannot export ${name}: give at least one figure, and names that differ by more than case.`,
    );
  }
  for (const [key, value] of Object.entries(numbers)) {
    if (!Number.isFinite(value)) {
      throw new RangeError(`Cannot export the number ${key}: it is ${value}.`);
    }
  }

  const manifest: Manifest = {
    format: 1,
    name,
    adapter,
    figures: {},
    frames: {},
    captures: {},
    numbers,
  };
  const files = new Map<string, string | Uint8Array>();
  for (const [id, item] of Object.entries(items)) {
    const contents = Object.entries(contentsOf(id, item));
    const { caption = null, sources = {} } = (item instanceof Figure ? item : originOf(item)) ?? {};
    for (const [file, content] of contents) files.set(file, content);
    manifest.figures[id] = {
      caption,
      files: Object.fromEntries(contents.map(([file, content]) => [file, sha256(content)])),
      frames: Object.fromEntries(
        Object.entries(sources).map((
          [role, source],
        ) => [
          role,
          isForeign(source) ? recordCapture(manifest, source) : recordFrame(manifest, id, source),
        ]),
      ),
    };
  }
  files.set(MANIFEST, JSON.stringify(manifest, null, 2) + "\n");
  await replaceFolder(parent, name, files);
  return manifest;
}

function contentsOf(id: string, item: unknown): Record<string, string | Uint8Array> {
  if (item instanceof Figure) {
    return { [`${id}.png`]: item.png, ...item.svg && { [`${id}.svg`]: item.svg } };
  }
  if (item instanceof ColumnTable) return { [`${id}.csv`]: tableToCsv(item) };
  throw new TypeError(`Cannot export ${id}: it is not a frame, a figure or a table.`);
}

function recordCapture(manifest: Manifest, { citation }: Foreign): string {
  const id = hashOf(citation);
  manifest.captures[id] = citation;
  return id;
}

function recordFrame(
  manifest: Manifest,
  figure: string,
  { scene, faults, expansions, fallbacks }: Drawing,
): string {
  if (faults.length > 0) {
    throw new Error(
      `Cannot export ${figure}: it comes from an invalid frame, in which ${faults.join(" and ")}.`,
    );
  }
  const id = sceneId(scene);
  const changes = scene.history.map(({ change, edit }) => ({ name: change, edit }));
  manifest.frames[id] ??= {
    model: hashOf(scene.model),
    shaders: hashOf(scene.shaders),
    size: scene.size,
    changes,
    expansions,
    fallbacks,
  };
  return id;
}

/** Writes beside the folder and then swaps, so that a failure leaves the earlier set whole. */
async function replaceFolder(
  parent: string,
  name: string,
  files: ReadonlyMap<string, string | Uint8Array>,
): Promise<void> {
  const folder = join(parent, name);
  await refuseForeignFiles(folder);
  await Deno.mkdir(parent, { recursive: true });
  const staging = await Deno.makeTempDir({ dir: parent, prefix: `.${name}-` });
  const [fresh, retired] = [join(staging, "new"), join(staging, "old")];
  try {
    await Deno.mkdir(fresh);
    for (const [file, content] of files) {
      await Deno.writeFile(
        join(fresh, file),
        typeof content === "string" ? new TextEncoder().encode(content) : content,
      );
    }
    // Synchronous, so that nothing else in this process comes between the two moves.
    if (existsSync(folder)) Deno.renameSync(folder, retired);
    Deno.renameSync(fresh, folder);
  } finally {
    if (existsSync(retired) && !existsSync(folder)) Deno.renameSync(retired, folder);
    await Deno.remove(staging, { recursive: true });
  }
}

/** Replacing a set must not take a user's own files with it. */
async function refuseForeignFiles(folder: string): Promise<void> {
  if (!existsSync(folder)) return;
  const path = join(folder, MANIFEST);
  const earlier: Partial<Manifest> = existsSync(path)
    ? JSON.parse(await Deno.readTextFile(path))
    : {};
  const ours = earlier.figures
    ? [MANIFEST, ...Object.values(earlier.figures).flatMap(({ files }) => Object.keys(files))]
    : [];
  const foreign = (await Array.fromAsync(Deno.readDir(folder))).map(({ name }) => name)
    .filter((name) => !ours.includes(name) && name !== ".DS_Store");
  if (foreign.length > 0) {
    throw new Error(
      `Cannot replace ${folder}: it holds ${
        foreign.sort().join(", ")
      }, which no export wrote. Move that away first.`,
    );
  }
}
