import type { Command } from "commander";
import { resolve } from "node:path";
import { showProgress } from "../notebook/progress.ts";
import { messageOf } from "../support/checked.ts";

export { showProgress };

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

/** A path as the user meant it. `deno task` runs in the project's folder, wherever it was typed. */
export function userPath(path: string): string {
  return resolve(Deno.env.get("INIT_CWD") ?? "", path);
}
