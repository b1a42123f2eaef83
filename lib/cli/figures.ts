import { Command, InvalidArgumentError } from "commander";
import { existsSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { compareSets } from "../figures/check/compare_sets.ts";
import {
  ASIDE_VARIABLE,
  FIGURES_VARIABLE,
  figuresFolder,
  LIST_VARIABLE,
  readWritten,
  type Written,
} from "../figures/set/destination.ts";
import { MANIFEST, readManifest } from "../figures/set/manifest.ts";
import { pathBelow } from "../figures/set/ownership.ts";
import { runNotebook, type RunOptions } from "../notebook/jupyter/runner.ts";
import { roomForKernels, sideBySide } from "../notebook/jupyter/side_by_side.ts";
import { messageOf } from "../support/checked.ts";
import { unknownName } from "../support/names.ts";
import { announceAdapter } from "./announce_adapter.ts";
import { enterProject, showProgress, userPath } from "./command.ts";

const NOTEBOOKS = "notebooks";
const EXTENSION = ".ipynb";
const SUBJECTS_NAMED = 4;

interface Options {
  readonly out?: string;
  readonly check?: boolean;
  readonly jobs?: number;
}

/** A notebook that has run to its end. */
interface Run {
  readonly name: string;
  readonly seconds: number;
  readonly sets: readonly Written[];
  /** Under `--check`, the first cell that failed. */
  readonly failure?: Error;
}

/** A name is one of the project's notebooks, and anything else is a path. */
function findNotebooks(wanted: readonly string[]): string[] {
  const known = (existsSync(NOTEBOOKS) ? [...Deno.readDirSync(NOTEBOOKS)] : [])
    .filter(({ name }) => name.endsWith(EXTENSION) && !name.startsWith("."))
    .map(({ name }) => basename(name, EXTENSION)).sort();
  if (wanted.length + known.length === 0) {
    throw new Error(`Cannot find a notebook in ${resolve(NOTEBOOKS)}. Give the path of one.`);
  }
  const paths = (wanted.length > 0 ? wanted : known).map((name) => {
    if (known.includes(name)) return resolve(NOTEBOOKS, name + EXTENSION);
    if (extname(name).toLowerCase() !== EXTENSION) throw unknownName("notebook", name, known);
    const path = [userPath(name), resolve(NOTEBOOKS, name)].find(existsSync);
    if (path) return path;
    throw new Error(`Cannot find the notebook ${userPath(name)}.`);
  });
  return [...new Set(paths)];
}

/** A path from where the command was typed, if it lies below there. */
function shown(path: string): string {
  return pathBelow(userPath("."), path) ?? path;
}

async function figures(wanted: string[], { out, check, jobs }: Options): Promise<void> {
  enterProject();
  const paths = findNotebooks(wanted);
  await announceAdapter();

  const parent = out === undefined ? figuresFolder() : userPath(out);
  const scratch = await Deno.makeTempDir({ prefix: "twinshade-figures-" });
  const env = { [FIGURES_VARIABLE]: parent, [ASIDE_VARIABLE]: check ? join(scratch, "sets") : "" };
  const progress = new Progress(paths.length);
  const runs = sideBySide(
    paths,
    jobs ?? roomForKernels(),
    (path) => run(path, { out, check }, { env, scratch, progress }),
  );
  const authors = new Map<string, string>();
  const errors: string[] = [];
  let [passed, failed] = [0, 0];
  try {
    for await (const outcome of runs) {
      if (outcome.status === "rejected") {
        errors.push(messageOf(outcome.reason));
        continue;
      }
      const { name, seconds, sets, failure } = outcome.value;
      if (failure) {
        say(failure.message);
        failed++;
      }
      const folders = sets.map(({ folder }) => shown(folder)).join(", ") || "no figure set";
      say(`${name}: ${check ? "drew" : "wrote"} ${folders} in ${seconds.toFixed(1)} s.`);
      for (const set of sets) {
        const earlier = authors.get(set.folder);
        if (earlier) {
          throw new Error(
            `${earlier} and ${name} both write ${shown(set.folder)}. Rename one set.`,
          );
        }
        authors.set(set.folder, name);
        if (!check) continue;
        if (await report(set, join(scratch, "differences"))) passed++;
        else failed++;
      }
    }
    if (errors.length > 0) throw new Error(errors.join("\n\n"));
    if (!check) return;
    if (authors.size === 0) throw new Error("Cannot check anything: no figure set was drawn.");
    failed += await reportUndrawn(parent, new Set(authors.keys()), paths, wanted.length === 0);
  } finally {
    if (failed === 0 || authors.size === 0) await Deno.remove(scratch, { recursive: true });
  }
  const tally = `${passed} passed, ${failed} failed.`;
  if (failed === 0) return console.log(tally);
  throw new Error(`${tally} The sets as they are drawn now are in ${join(scratch, "sets")}.`);
}

/** Prints a line in place of the progress. */
function say(line: string): void {
  showProgress("");
  console.log(line);
}

/** One line for all the notebooks that are running. */
class Progress {
  readonly #running = new Map<string, string>();
  #done = 0;

  constructor(private readonly total: number) {}

  reach(path: string, cell: number, cells: number): void {
    this.#running.set(path, `${basename(path, extname(path))} ${cell}/${cells}`);
    showProgress(`${this.#done} of ${this.total} done. ${[...this.#running.values()].join(", ")}`);
  }

  end(path: string): void {
    this.#running.delete(path);
    this.#done++;
  }
}

async function run(
  path: string,
  { out, check }: Options,
  { env, scratch, progress }: { env: RunOptions["env"]; scratch: string; progress: Progress },
): Promise<Run> {
  const start = performance.now();
  const original = await Deno.readTextFile(path);
  const list = await Deno.makeTempFile({ dir: scratch });
  let failure: Error | undefined;
  const notebook = await runNotebook(path, {
    env: { ...env, [LIST_VARIABLE]: list },
    onCell: (index, count) => progress.reach(path, index + 1, count),
    // A changed shader may trip an assertion. The sets that later cells draw show what it did.
    ...check && { onFailure: (error: Error) => failure ??= error },
  }).finally(() => progress.end(path));
  if (!check && out === undefined) {
    await storeOutputs(path, original, JSON.stringify(notebook, null, 1) + "\n");
  }
  const seconds = (performance.now() - start) / 1000;
  return { name: basename(path, extname(path)), seconds, sets: readWritten(list), failure };
}

async function storeOutputs(path: string, original: string, text: string): Promise<void> {
  if (await Deno.readTextFile(path) !== original) {
    showProgress("");
    return console.error(
      `${basename(path)} was saved while it ran, so its outputs are not stored in it.`,
    );
  }
  const file = await Deno.realPath(path);
  await Deno.writeTextFile(`${file}.partial`, text);
  await Deno.rename(`${file}.partial`, file);
}

/** Prints the stored sets that were not drawn, and counts those whose notebooks were run. */
async function reportUndrawn(
  parent: string,
  drawn: ReadonlySet<string>,
  notebooks: readonly string[],
  areAll: boolean,
): Promise<number> {
  const run = notebooks.map((path) => pathBelow(Deno.cwd(), path));
  let count = 0;
  for (const { name } of existsSync(parent) ? Deno.readDirSync(parent) : []) {
    const folder = join(parent, name);
    if (drawn.has(folder) || !existsSync(join(folder, MANIFEST))) continue;
    const { notebook } = await readManifest(folder);
    if (notebook && run.includes(notebook)) {
      console.log(
        `${notebook} no longer draws ${shown(folder)}. Delete the set, or export it again.`,
      );
      count++;
    } else if (areAll) {
      console.log(`No notebook here draws ${shown(folder)}, so it is not checked.`);
    }
  }
  return count;
}

/** Prints how a set differs from the stored one, and gives whether it passes. */
async function report({ folder, writtenTo }: Written, pictureFolder: string): Promise<boolean> {
  const { otherAdapter, differences, pictures } = await compareSets(
    [folder, writtenTo],
    join(pictureFolder, basename(writtenTo)),
  );
  const verdict = differences.length > 0
    ? "DIFFERS"
    : otherAdapter
    ? "agrees within the tolerances"
    : "is the same";
  say(
    `  ${shown(folder)} ${verdict}.${otherAdapter ? ` It was drawn on ${otherAdapter}.` : ""}`,
  );
  for (const [sentence, alike] of Map.groupBy(differences, ({ sentence }) => sentence)) {
    const subjects = alike.slice(0, SUBJECTS_NAMED).map(({ subject }) => subject).join(", ");
    const more = alike.length > SUBJECTS_NAMED ? ` and ${alike.length - SUBJECTS_NAMED} more` : "";
    console.log(`    ${subjects}${more}: ${sentence}.`);
  }
  for (const path of pictures) console.log(`    See ${path}`);
  return differences.length === 0;
}

function parseJobs(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number, from 1.");
}

export const command: Command = new Command("figures")
  .description("Runs notebooks on the Deno kernel, and writes their figure sets and outputs.")
  .argument("[notebooks...]", "names in notebooks/, or paths of .ipynb files (default: all names)")
  .option(
    "--out <folder>",
    "keep the sets there and not in figures/, and leave the notebooks as they are",
  )
  .option("--check", "draw the sets aside, and report how they differ from the stored ones")
  .option(
    "--jobs <count>",
    "how many notebooks run at once; 1 runs them in order (default: as cores and memory allow)",
    parseJobs,
  )
  .action(figures);
