import { Command } from "commander";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { userPath } from "./command.ts";

const PACKAGE = "@twinshade/lab";
const STARTER = new URL("./starter.ipynb", import.meta.url);

async function init(): Promise<void> {
  checkInstalled(userPath("."));
  await writeIfAbsent("notebooks/starter.ipynb", await Deno.readTextFile(STARTER));
  await writeIfAbsent(".gitignore", "node_modules/\n.ipynb_checkpoints/\n");
  console.log(`
npx twinshade figures   runs the notebook and writes figures/starter/
npx twinshade lab       opens it in JupyterLab`);
}

/** The command may come from a global install, which cells cannot import. */
function checkInstalled(folder: string): void {
  try {
    createRequire(join(folder, "package.json")).resolve(PACKAGE);
  } catch (cause) {
    throw new Error(
      `Cannot start a project in ${folder}: notebooks there could not import ${PACKAGE}. ` +
        "First run: npm install --prefix . TARBALL_OR_GIT_URL",
      { cause },
    );
  }
}

async function writeIfAbsent(name: string, text: string): Promise<void> {
  const path = userPath(name);
  await Deno.mkdir(dirname(path), { recursive: true });
  try {
    await Deno.writeTextFile(path, text, { createNew: true });
    console.log(`Wrote ${name}.`);
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    console.log(`Kept ${name} as it was.`);
  }
}

export const command: Command = new Command("init")
  .description("Starts a project in this folder, with a starter notebook. It overwrites nothing.")
  .action(init);
