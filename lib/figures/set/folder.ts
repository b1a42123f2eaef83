import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { filesOf, MANIFEST, readManifest } from "./manifest.ts";

export type Files = ReadonlyMap<string, string | Uint8Array>;

/** What file browsers and JupyterLab leave in a folder that was only looked at. */
const LITTER = [".DS_Store", "Thumbs.db", ".ipynb_checkpoints"];

/** Writes beside the folder and then swaps, so that a failure leaves the earlier set whole. */
export async function replaceFolder(folder: string, files: Files): Promise<void> {
  await refuseForeignFiles(folder);
  await Deno.mkdir(dirname(folder), { recursive: true });
  const staging = await Deno.makeTempDir({ dir: dirname(folder), prefix: `.${basename(folder)}-` });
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
  const earlier = existsSync(join(folder, MANIFEST)) ? await readManifest(folder) : undefined;
  const ours = earlier?.figures ? [MANIFEST, ...Object.keys(filesOf(earlier))] : [];
  const foreign = (await Array.fromAsync(Deno.readDir(folder))).map(({ name }) => name)
    .filter((name) => !ours.includes(name) && !LITTER.includes(name));
  if (foreign.length > 0) {
    throw new Error(
      `Cannot replace ${folder}: it holds ${
        foreign.sort().join(", ")
      }, which no export wrote. Move that away first.`,
    );
  }
}
