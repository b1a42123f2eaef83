// Which notebook a set belongs to, so that a copy of that notebook does not replace it.

import { existsSync } from "node:fs";
import { basename, isAbsolute, join, relative, sep } from "node:path";
import { KERNEL_VARIABLES } from "../../support/kernel_variables.ts";
import { MANIFEST, readManifest } from "./manifest.ts";

/** A file's path from a folder, with forward slashes. Null if it lies elsewhere. */
export function pathBelow(folder: string, file: string): string | null {
  const path = relative(folder, file);
  return path.startsWith("..") || isAbsolute(path) ? null : path.replaceAll(sep, "/");
}

/** The notebook that is running. Null for a script, and for one that was renamed while open. */
export function runningNotebook(): string | null {
  const [project, notebook] = [KERNEL_VARIABLES.project, KERNEL_VARIABLES.notebook]
    .map((name) => Deno.env.get(name));
  return project && notebook && existsSync(notebook) ? pathBelow(project, notebook) : null;
}

/** Throws if the set in a folder is from another notebook, which still names it. */
export async function refuseAnothersSet(folder: string): Promise<void> {
  const running = runningNotebook();
  if (!running || !existsSync(join(folder, MANIFEST))) return;
  const { notebook } = await readManifest(folder);
  if (!notebook || notebook === running) return;
  const path = join(Deno.env.get(KERNEL_VARIABLES.project)!, notebook);
  const name = basename(folder);
  if (!existsSync(path)) return;
  const { cells }: { cells: { source: string | string[] }[] } = JSON.parse(
    await Deno.readTextFile(path),
  );
  if (!cells.some(({ source }) => [source].flat().join("").includes(name))) return;
  throw new Error(
    `Cannot replace the set ${name}: it is from ${notebook}. Give this one another name, or delete that folder first.`,
  );
}
