import { Command } from "commander";
import { runCommand } from "./command.ts";

/** Imported on demand, so that a command starts without the others' libraries. */
const COMMANDS: Record<string, () => Promise<{ command: Command }>> = {
  init: () => import("./init.ts"),
  lab: () => import("./lab.ts"),
  figures: () => import("./figures.ts"),
  render: () => import("./render.ts"),
  compare: () => import("./compare.ts"),
  conformance: () => import("./conformance.ts"),
};

const program = new Command("twinshade")
  .description("A lab for studying how stylized game characters are shaded.");
const [name] = Deno.args;
for (const load of Object.hasOwn(COMMANDS, name) ? [COMMANDS[name]] : Object.values(COMMANDS)) {
  program.addCommand((await load()).command.showHelpAfterError("Add --help for usage."));
}
await runCommand(program);
