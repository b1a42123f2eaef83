import { Command } from "commander";
import { join } from "node:path";
import { runCommand, showProgress, userPath } from "../lib/cli/command.ts";
import { run } from "./run.ts";
import { copySources } from "./sources.ts";

async function pack({ out }: { out: string }): Promise<void> {
  const folder = userPath(out);
  await Deno.mkdir(folder, { recursive: true });
  const copy = await Deno.makeTempDir({ prefix: "twinshade-pack-" });
  try {
    copySources(copy);
    showProgress("Installing the dependencies");
    await run(copy, "npm", "install", "--include=dev", "--ignore-scripts");
    showProgress("Building");
    await run(copy, "npm", "run", "prepare");
    const name = await run(copy, "npm", "pack", "--ignore-scripts", "--pack-destination", folder);
    showProgress("");
    console.log(join(folder, name.trim().split("\n").at(-1)!));
  } finally {
    await Deno.remove(copy, { recursive: true });
  }
}

await runCommand(
  new Command("pack")
    .description("Builds the npm package from the working tree, and prints the tarball's path.")
    .option("--out <folder>", "where the tarball goes", ".")
    .action(pack),
);
