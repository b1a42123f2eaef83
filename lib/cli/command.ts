import type { Command } from "commander";
import { resolve } from "node:path";
import { messageOf } from "../support/checked.ts";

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

/** Replaces the line of progress, on a terminal only. Empty text clears it. */
export function showProgress(text: string): void {
  if (Deno.stderr.isTerminal()) Deno.stderr.writeSync(new TextEncoder().encode(`\r\x1b[K${text}`));
}

/** A path as the user meant it. `deno task` runs in the project's folder, wherever it was typed. */
export function userPath(path: string): string {
  return resolve(Deno.env.get("INIT_CWD") ?? "", path);
}
