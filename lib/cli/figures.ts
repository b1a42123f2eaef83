import { Command } from "commander";
import { basename, join } from "node:path";
import { FIGURES_VARIABLE } from "../notebook/lab.ts";
import { runNotebook } from "../notebook/jupyter/runner.ts";
import { describeAdapter, requestAdapter } from "../render/adapter.ts";
import { unknownName } from "../support/names.ts";
import { showProgress, userPath } from "./command.ts";

const PROJECT = Deno.cwd();
const NOTEBOOKS = join(PROJECT, "notebooks");
const EXTENSION = ".ipynb";

async function regenerate(wanted: string[], { out }: { out?: string }): Promise<void> {
  const known = [...Deno.readDirSync(NOTEBOOKS)].filter(({ name }) => name.endsWith(EXTENSION))
    .map(({ name }) => basename(name, EXTENSION)).sort();
  for (const name of wanted) if (!known.includes(name)) throw unknownName("notebook", name, known);
  // Any driver is installed here, where its messages are seen, and not inside a kernel.
  console.log(`Drawing on ${describeAdapter((await requestAdapter()).info)}.`);

  const folder = out === undefined ? join(PROJECT, "figures") : userPath(out);
  for (const name of wanted.length > 0 ? wanted : known) {
    const [path, start] = [join(NOTEBOOKS, name + EXTENSION), performance.now()];
    const original = await Deno.readTextFile(path);
    const notebook = await runNotebook(path, {
      env: { [FIGURES_VARIABLE]: folder },
      onCell: (index, count) => showProgress(`${name}: cell ${index + 1} of ${count}`),
    });
    showProgress("");
    if (out === undefined) {
      await storeOutputs(path, original, JSON.stringify(notebook, null, 1) + "\n");
    }
    console.log(
      `${name}: wrote ${join(out ?? "figures", name)} in ${
        ((performance.now() - start) / 1000).toFixed(1)
      } s.`,
    );
  }
}

async function storeOutputs(path: string, original: string, text: string): Promise<void> {
  if (await Deno.readTextFile(path) !== original) {
    return console.error(
      `${basename(path)} was saved while it ran, so its outputs are not stored in it.`,
    );
  }
  await Deno.writeTextFile(`${path}.partial`, text);
  await Deno.rename(`${path}.partial`, path);
}

export const command: Command = new Command("figures")
  .description("Runs notebooks on the Deno kernel, and writes their figure sets and outputs.")
  .argument("[names...]", "notebooks, without .ipynb (default: all)")
  .option("--out <folder>", "write the sets there, and leave the checkout untouched")
  .action(regenerate);
