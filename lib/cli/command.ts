import type { Command } from "commander";
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { showProgress } from "../notebook/progress.ts";
import { messageOf } from "../support/checked.ts";

export { showProgress };

const PROJECT_FILES = ["deno.json", "deno.jsonc", "package.json"];

/** Runs a command. A failure prints its cause and ends the process with status 1. */
export async function runCommand(command: Command): Promise<void> {
  try {
    await command.showHelpAfterError("Add --help for usage.").parseAsync(Deno.args, {
      from: "user",
    });
  } catch (error) {
    showProgress("");
    console.error(messageOf(error));
    Deno.exit(1);
  }
}

/** Moves to the nearest folder, from this one up, that says what cells can import. Gives its path. */
export function enterProject(): string {
  Deno.env.set("INIT_CWD", userPath("."));
  for (let folder = Deno.cwd(); folder !== dirname(folder); folder = dirname(folder)) {
    if (!PROJECT_FILES.some((file) => existsSync(join(folder, file)))) continue;
    Deno.chdir(folder);
    break;
  }
  return Deno.cwd();
}

/** A path as the user meant it. `deno task` runs in the project's folder, wherever it was typed. */
export function userPath(path: string): string {
  return resolve(Deno.env.get("INIT_CWD") ?? "", path);
}
