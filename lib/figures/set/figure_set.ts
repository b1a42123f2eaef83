import { cpus } from "node:os";
import { z } from "zod";
import { cropped } from "../../assets/image.ts";
import { IN_SOFTWARE } from "../../render/adapter.ts";
import { isForeign, type Source } from "../../study/source.ts";
import { checked } from "../../support/checked.ts";
import { aq } from "../../support/libraries.ts";
import { unknownName } from "../../support/names.ts";
import { checkpoint, type Supervision } from "../../support/supervision.ts";
import { VERSION } from "../../support/version.ts";
import { type ColorDomain, Figure } from "../figure.ts";
import { plotToPdf } from "../pdf.ts";
import { parseSvg } from "../plot_figure.ts";
import { notesOn } from "../sources.ts";
import { originOf, type Table } from "../tables.ts";
import { refuseAbsolutePaths } from "./absolute_paths.ts";
import { latexLabel } from "./citations.ts";
import type { Files } from "./folder.ts";
import { indexPages } from "./index_pages.ts";
import { FORMAT, type Hashes, type ItemRecord, MANIFEST, type Manifest } from "./manifest.ts";
import { numberFiles } from "./number_files.ts";
import { runningNotebook } from "./ownership.ts";
import { SetFiles } from "./set_files.ts";
import { recordSource } from "./source_records.ts";
import { type Cells, cellsOf, tableToCsv, tableToLatex, tableToMarkdown } from "./table_files.ts";

const TEXT = z.string().trim().min(1);

const SET_SCHEMA = z.strictObject({
  /** Your own captions, by the items' names. */
  captions: z.record(z.string(), TEXT).default({}),
  /** Numbers that prose quotes, by name. */
  numbers: z.record(z.string(), z.custom<number | null>().transform((value) => value!)).default({}),
  /** For the index and the citations. By default, the set's name. */
  title: TEXT.optional(),
  /** As BibTeX takes it: several are joined by "and". */
  author: TEXT.optional(),
  /** Where the set will be published. */
  url: z.url({ protocol: /^https?$/ }).optional(),
  /** `cropped` keeps only the pixels that a composite shows, unenlarged. */
  originals: z.enum(["whole", "cropped"]).default("whole"),
  /** Items, `table.column`s and numbers that `figures --check` does not compare between adapters. */
  varies: z.array(z.string()).default([]),
});

export type SetOptions = z.input<typeof SET_SCHEMA>;

type Item = Figure | Table;

export interface FigureSet {
  readonly name: string;
  readonly items: Readonly<Record<string, Item>>;
  readonly adapter: string;
}

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u;

/** Every file of a set, in memory. */
export async function buildFigureSet(
  set: FigureSet,
  options: SetOptions,
  supervision: Supervision,
): Promise<{ manifest: Manifest; files: Files }> {
  const { name, items, adapter } = set;
  const settings = checked(SET_SCHEMA, options, `export ${name}`);
  const { captions, numbers, title = name, author = null, url = null, varies } = settings;
  checkNames(set, settings);
  refuseAbsolutePaths(name, [title, author, numbers]);

  const files = new SetFiles();
  const manifest: Manifest = {
    format: FORMAT,
    name,
    title,
    author,
    url,
    notebook: runningNotebook(),
    adapter,
    versions: { twinshade: VERSION, deno: Deno.version.deno, platform: platformOf(adapter) },
    figures: {},
    numbers,
    varies,
    files: { ...files.add(numberFiles(name, numbers)) },
    frames: {},
    captures: {},
    inputs: {},
    textures: {},
    shaders: {},
  };
  const entries = Object.entries(items);
  const tables = new Map<string, Cells>();
  for (const [index, [key, item]] of entries.entries()) {
    await checkpoint(supervision, index, entries.length);
    const record = describeItem(manifest, key, item, new Map(Object.entries(captions)).get(key));
    if (!(item instanceof Figure)) tables.set(key, cellsOf(item));
    const hashes = item instanceof Figure
      ? await addFigure(files, key, item)
      : addTable(files, key, item, tables.get(key)!, record);
    manifest.figures[key] = { ...record, files: hashes };
  }
  // After the items, since one of those may be the same picture.
  for (const [key, item] of entries) {
    if (!(item instanceof Figure && item.originals)) continue;
    await checkpoint(supervision, entries.length, entries.length);
    const originals: Record<string, string> = {};
    for (const [label, { image, box }] of Object.entries(item.originals)) {
      const kept = settings.originals === "whole" ? image : cropped(image, box);
      const { file, added } = await files.addOnce(`${key}.${label}-original.png`, kept);
      originals[label] = file;
      Object.assign(manifest.files, added);
    }
    manifest.figures[key] = { ...manifest.figures[key], originals };
  }
  Object.assign(manifest.files, files.add(indexPages(manifest, tables)));
  const text = JSON.stringify(manifest, null, 1) + "\n";
  return { manifest, files: new Map([...files.all, [MANIFEST, text]]) };
}

function checkNames(
  { name, items }: FigureSet,
  { captions, numbers, varies }: z.output<typeof SET_SCHEMA>,
): void {
  const keys = Object.keys(items);
  for (const key of [name, ...keys]) {
    if (typeof key === "string" && NAME.test(key)) continue;
    throw new RangeError(
      `Cannot name a file ${JSON.stringify(key)}: use letters, digits, "-", "_" and ".".`,
    );
  }
  if (keys.length === 0 || new Set(keys.map((key) => key.toLowerCase())).size < keys.length) {
    throw new RangeError(
      `Cannot export ${name}: give at least one figure, and names that differ by more than case.`,
    );
  }
  const columns = Object.entries(items).flatMap(([key, item]) => {
    if (item instanceof Figure) return [];
    if (item instanceof aq.ColumnTable) {
      return item.columnNames().map((column) => `${key}.${column}`);
    }
    throw new TypeError(`Cannot export ${key}: it is not a frame, a figure or a table.`);
  });
  for (const key of Object.keys(captions)) {
    if (!keys.includes(key)) throw unknownName("item to caption", key, keys);
  }
  const known = [...keys, ...columns, ...Object.keys(numbers)];
  for (const key of varies) {
    if (!known.includes(key)) throw unknownName("item, column or number", key, known);
  }
}

function describeItem(manifest: Manifest, key: string, item: Item, own?: string): ItemRecord {
  const figure = item instanceof Figure ? item : undefined;
  const { caption = null, sources = {} } = figure ?? originOf(item as Table) ?? {};
  const frames = Object.fromEntries(
    Object.entries(sources).map(([role, source]) => [role, recordSource(manifest, key, source)]),
  );
  const cited = Object.values(frames).map((id) => manifest.frames[id] ?? manifest.captures[id]);
  const [note] = notesOn(sources);
  refuseAbsolutePaths(key, [own, caption, note, frames, cited]);
  return {
    id: `${manifest.name}/${key}`,
    kind: !figure ? "table" : figure.svg ? "plot" : figure.webp ? "animation" : "picture",
    caption: own ?? caption,
    ...own && caption && { method: caption },
    ...note && { note },
    domain: (figure ?? originOf(item as Table))?.domain ?? measuredDomain(Object.values(sources)),
    files: {},
    frames,
  };
}

/** Frames are measured in scene-linear light, unless they are set against a finished picture. */
function measuredDomain(sources: readonly Source[]): ColorDomain | null {
  if (sources.length === 0) return null;
  const isPicture = sources.some((one) => isForeign(one) && one.citation.domain === "display");
  return isPicture ? "display" : "scene-linear";
}

async function addFigure(
  files: SetFiles,
  key: string,
  { png, svg, webp }: Figure,
): Promise<Hashes> {
  const texts = svg ? [...parseSvg(svg).querySelectorAll("text, title")] : [];
  refuseAbsolutePaths(key, texts.map(({ textContent }) => textContent));
  return {
    ...await files.addPng(`${key}.png`, png),
    ...svg && files.add({ [`${key}.svg`]: svg, [`${key}.pdf`]: await plotToPdf(svg) }),
    ...webp && files.add({ [`${key}.webp`]: webp }),
  };
}

function addTable(
  files: SetFiles,
  key: string,
  table: Table,
  cells: Cells,
  { id, kind, caption }: ItemRecord,
): Hashes {
  refuseAbsolutePaths(key, cells);
  return files.add({
    [`${key}.csv`]: tableToCsv(table),
    [`${key}.md`]: tableToMarkdown(cells),
    [`${key}.tex`]: tableToLatex(cells, caption ?? key, latexLabel(id, kind)),
  });
}

/** A software adapter's last bits are its processor's, so another processor is another platform. */
function platformOf(adapter: string): string {
  return Deno.build.target + (adapter.endsWith(IN_SOFTWARE) ? `, ${cpus()[0].model}` : "");
}
