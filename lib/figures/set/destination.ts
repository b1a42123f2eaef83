// Where a notebook's sets go, and how the command that runs it learns of them.

import { join, resolve } from "node:path";
import { digest } from "../../support/hash.ts";
import { type Files, replaceFolder } from "./folder.ts";
import { refuseAnothersSet } from "./ownership.ts";

/** Names the folder that holds figure sets. */
export const FIGURES_VARIABLE = "TWINSHADE_FIGURES";
/** Names a file in which each set that is written is listed. */
export const LIST_VARIABLE = "TWINSHADE_FIGURES_LIST";
/** Names a folder that takes every set, wherever it was meant to go. */
export const ASIDE_VARIABLE = "TWINSHADE_FIGURES_ASIDE";

/** Two absolute paths, which differ if the set was written aside. */
export interface Written {
  readonly folder: string;
  readonly writtenTo: string;
}

/** Where sets go that are not told otherwise. */
export function figuresFolder(): string {
  return resolve(Deno.env.get(FIGURES_VARIABLE) || "figures");
}

export async function storeSet(name: string, files: Files, out?: string): Promise<void> {
  const folder = resolve(out ?? figuresFolder(), name);
  const [list, aside] = [LIST_VARIABLE, ASIDE_VARIABLE].map((name) => Deno.env.get(name));
  const writtenTo = aside ? join(aside, `${name}-${digest(folder).slice(0, 6)}`) : folder;
  await refuseAnothersSet(folder);
  await replaceFolder(writtenTo, files);
  if (!list) return;
  await Deno.writeTextFile(list, JSON.stringify({ folder, writtenTo }) + "\n", { append: true });
}

/** The sets in a list, each once. */
export function readWritten(list: string): Written[] {
  const lines = Deno.readTextFileSync(list).split("\n").filter(Boolean);
  return [...new Set(lines)].map((line) => JSON.parse(line));
}
