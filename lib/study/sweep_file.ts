// A sweep on disk, as lines of JSON: a header, then a row for each finished step.

import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";
import { checked, messageOf } from "../support/checked.ts";
import { jsonWithInfinity } from "../support/json.ts";
import { AXIS_VALUES_SCHEMA, stepCount } from "./sweep_axes.ts";

const FORMAT = "twinshade sweep";
const VERSION = 1;
const NEWLINE = "\n".charCodeAt(0);

export const SHARD_SCHEMA = z.tuple([z.int().min(0), z.int().min(1)]).readonly()
  .refine(([i, n]) => i < n, "shard [i, n] counts i from 0 to n − 1");

const HEADER_SCHEMA = z.object({
  /** Of all that decides the rows. Every shard has the same. */
  hash: z.string(),
  shard: SHARD_SCHEMA,
  grid: z.array(z.tuple([z.string(), AXIS_VALUES_SCHEMA]).readonly()).readonly(),
  columns: z.array(z.string()).readonly(),
  caption: z.string(),
});

const CELL = z.union([z.number(), z.null(), z.literal("Infinity").transform(() => Infinity)]);

const ROW_SCHEMA = z.object({
  step: z.int().min(0),
  /** One for each of the header's columns. */
  values: z.array(CELL).readonly(),
  /** Why the step is invalid. */
  reason: z.string().nullable(),
  /** A hash of the step's scene and reference. Null if its changes do not apply. */
  inputs: z.string().nullable(),
  adapter: z.string(),
});

export type SweepHeader = z.infer<typeof HEADER_SCHEMA>;
export type SweepRow = z.infer<typeof ROW_SCHEMA>;

/** A sweep, or as much of one as has been run. */
export interface SweepData {
  readonly header: SweepHeader;
  /** In the order of their steps. */
  readonly rows: readonly SweepRow[];
}

/** The steps that belong to a header's shard and have no row. Shards take steps in turn. */
export function missingSteps({ header: { grid, shard: [i, n] }, rows }: SweepData): number[] {
  const done = new Set(rows.map(({ step }) => step));
  return [...Array(stepCount(grid)).keys()].filter((step) => step % n === i && !done.has(step));
}

/** Numbers in a sentence, with runs joined, such as `0–3, 7`. */
export function listSteps(steps: readonly number[]): string {
  const starts = [...steps.keys()].filter((i) => steps[i] - 1 !== steps[i - 1]);
  const runs = starts.slice(0, 12).map((start, k) =>
    [...new Set([steps[start], steps[(starts[k + 1] ?? steps.length) - 1]])].join("–")
  );
  return runs.join(", ") + (starts.length > runs.length ? ` and on, ${steps.length} in all` : "");
}

function lineOf(value: object): string {
  return jsonWithInfinity(value) + "\n";
}

function headerLine(header: SweepHeader): string {
  return lineOf({ format: FORMAT, version: VERSION, ...header });
}

/** How many of a file's bytes there are before any last line that was cut off as it was written. */
function wholeLength(bytes: Uint8Array): number {
  const start = bytes.lastIndexOf(NEWLINE) + 1;
  try {
    JSON.parse(new TextDecoder().decode(bytes.subarray(start)));
    return bytes.length;
  } catch {
    return start;
  }
}

function parse(path: string, bytes: Uint8Array): SweepData {
  const text = new TextDecoder().decode(bytes.subarray(0, wholeLength(bytes)));
  const [first, ...lines] = text.split("\n");
  const jsonOf = (line: string, number: number): Record<string, unknown> => {
    try {
      return JSON.parse(line);
    } catch (cause) {
      throw new SyntaxError(`Cannot read line ${number} of ${path}: ${messageOf(cause)}`, {
        cause,
      });
    }
  };
  if (!first.includes(JSON.stringify(FORMAT))) {
    throw new TypeError(`Cannot use ${path}: it is not a sweep's file. It is left as it is.`);
  }
  const start = jsonOf(first, 1);
  if (start.version !== VERSION) {
    throw new RangeError(
      `Cannot read ${path}: it has format version ${
        JSON.stringify(start.version)
      }, and this reads ${VERSION}.`,
    );
  }
  const header = checked(HEADER_SCHEMA, start, `read line 1 of ${path}`);
  const schema = ROW_SCHEMA.refine(
    ({ step, values }) => step < stepCount(header.grid) && values.length === header.columns.length,
    "the row does not fit the header",
  );
  const rows = lines.flatMap((line, i) =>
    line.trim() === "" ? [] : checked(schema, jsonOf(line, i + 2), `read line ${i + 2} of ${path}`)
  );
  return { header, rows };
}

/** Each step's row, once. Two that differ are an error. */
function distinctRows(files: readonly (SweepData & { path: string })[]): SweepRow[] {
  const all = files.flatMap(({ path, rows }) => rows.map((row) => ({ path, row })));
  const groups = [...Map.groupBy(all, ({ row }) => row.step).values()].sort(([a], [b]) =>
    a.row.step - b.row.step
  );
  const conflicts = groups.filter((group) =>
    new Set(group.map(({ row }) => lineOf([row.values, row.reason]))).size > 1
  );
  if (conflicts.length === 0) return groups.map(([{ row }]) => row);
  const paths = new Set(conflicts.flat().map(({ path }) => path));
  throw new RangeError(
    `Cannot use ${[...paths].join(" and ")}: the rows of steps ${
      listSteps(conflicts.map(([{ row }]) => row.step))
    } conflict. ` +
      "Remove the wrong ones.",
  );
}

/** The rows that a file already has of this sweep. It is made, or made ready to append to. */
export async function resumeFile(path: string, header: SweepHeader): Promise<SweepRow[]> {
  const bytes = existsSync(path) ? await Deno.readFile(path) : new Uint8Array();
  const whole = wholeLength(bytes);
  const fresh = new TextEncoder().encode(headerLine(header));
  if (whole === 0 && bytes.every((byte, i) => byte === fresh[i])) {
    await Deno.mkdir(dirname(path), { recursive: true });
    await Deno.writeFile(path, fresh);
    return [];
  }
  const stored = parse(path, bytes);
  if (stored.header.hash !== header.hash) {
    throw new RangeError(
      `Cannot resume from ${path}: it holds another sweep, whose scene, axes, reference or options differ. Give another file.`,
    );
  }
  if (`${stored.header.shard}` !== `${header.shard}`) {
    throw new RangeError(
      `Cannot resume from ${path}: it holds shard ${
        stored.header.shard.join(" of ")
      }. Give each shard its own file.`,
    );
  }
  const rows = distinctRows([{ ...stored, path }]);
  if (whole < bytes.length) await Deno.truncate(path, whole);
  if (bytes[whole - 1] !== NEWLINE) await Deno.writeTextFile(path, "\n", { append: true });
  return rows;
}

export function appendRows(path: string, rows: readonly SweepRow[]): Promise<void> {
  return Deno.writeTextFile(path, rows.map(lineOf).join(""), { append: true });
}

const MERGE_SCHEMA = z.strictObject({
  /** Gives what there is, where steps are missing. */
  allowMissing: z.boolean().default(false),
  /** A file for the merged sweep, from which the same sweep with no shard resumes. */
  out: z.string().min(1).optional(),
});

/** How `lab.mergeSweeps` joins the shards' files. */
export type MergeOptions = z.input<typeof MERGE_SCHEMA>;

/** The files of one sweep's shards as the whole sweep. */
export async function mergeFiles(
  paths: readonly string[],
  options: MergeOptions = {},
): Promise<SweepData> {
  checked(z.array(z.string()).min(1), paths, "merge these files");
  const { allowMissing, out } = checked(MERGE_SCHEMA, options, "merge sweeps");
  const files = [];
  for (const path of paths) files.push({ ...parse(path, await Deno.readFile(path)), path });
  const [{ header, path }] = files;
  const other = files.find((file) => file.header.hash !== header.hash);
  if (other) {
    throw new RangeError(`Cannot merge ${other.path} with ${path}: they hold different sweeps.`);
  }
  for (const [shard, same] of Map.groupBy(files, ({ header }) => header.shard.join(" of "))) {
    if (same.length === 1) continue;
    throw new RangeError(
      `Cannot merge ${same[0].path} and ${same[1].path}: both hold shard ${shard}. Give it once.`,
    );
  }

  const merged: SweepData = { header: { ...header, shard: [0, 1] }, rows: distinctRows(files) };
  const missing = missingSteps(merged);
  if (missing.length > 0 && !allowMissing) {
    const [, count] = header.shard;
    const shards = [...new Set(missing.map((step) => step % count))].sort((a, b) => a - b);
    throw new RangeError(
      `Cannot merge the sweep: steps ${listSteps(missing)} are missing, from shards ${
        listSteps(shards)
      } of ${count}. ` +
        "Run those, or give { allowMissing: true }.",
    );
  }
  if (out !== undefined) {
    const held = await resumeFile(out, merged.header);
    const rows = distinctRows([{ ...merged, path: paths.join(", ") }, {
      header,
      rows: held,
      path: out,
    }]);
    const done = new Set(held.map(({ step }) => step));
    await appendRows(out, rows.filter(({ step }) => !done.has(step)));
  }
  return merged;
}
