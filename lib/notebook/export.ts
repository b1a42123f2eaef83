import type { Figure } from "../figures/figure.ts";
import { storeSet } from "../figures/set/destination.ts";
import { buildFigureSet, type SetOptions } from "../figures/set/figure_set.ts";
import type { Manifest } from "../figures/set/manifest.ts";
import type { Table } from "../figures/tables.ts";
import { Frame } from "./frame.ts";
import { withProgress } from "./progress.ts";

export type Exportable = Frame | Figure | Table;

/** Options of `lab.figures`. */
export interface ExportOptions extends SetOptions {
  /** The folder that holds figure sets. By default `$TWINSHADE_FIGURES`, or else `figures`. */
  readonly out?: string;
}

export async function exportFigures(
  name: string,
  given: Readonly<Record<string, Exportable | Promise<Exportable>>>,
  adapter: string,
  { out, ...options }: ExportOptions = {},
): Promise<Manifest> {
  const items = Object.fromEntries(
    await Promise.all(
      Object.entries(given).map(async ([key, pending]) => {
        const item = await pending;
        return [key, item instanceof Frame ? await item.figure() : item] as const;
      }),
    ),
  );
  return await withProgress("Export", async (progress) => {
    const { manifest, files } = await buildFigureSet({ name, items, adapter }, options, progress);
    await storeSet(name, files, out);
    return manifest;
  });
}
