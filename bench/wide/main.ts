import { type Lab, openLab } from "@twinshade/lab";
import { Command } from "commander";
import { runCommand, showProgress } from "../../lib/cli/command.ts";
import type { Case } from "./case.ts";

const FILES = ["assets", "frames", "studies", "figures"];

async function millisecondsOf({ prepare }: Case, size: number, lab: Lab): Promise<number> {
  const folder = await Deno.makeTempDir();
  try {
    const work = await prepare(size, lab, folder);
    const start = performance.now();
    await work();
    return Number((performance.now() - start).toPrecision(2));
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

async function benchWide(filter = ""): Promise<void> {
  const lab = await openLab();
  const rows: Record<string, object> = {};
  for (const file of FILES) {
    const { CASES }: { CASES: Case[] } = await import(`./${file}.ts`);
    for (const one of CASES.filter(({ name }) => `${file} ${name}`.includes(filter))) {
      showProgress(one.name);
      const [usual, large] = one.sizes;
      // The first run compiles what the others use.
      await millisecondsOf(one, usual, lab);
      rows[one.name] = {
        unit: one.unit,
        usual,
        "usual (ms)": await millisecondsOf(one, usual, lab),
        large,
        "large (ms)": await millisecondsOf(one, large, lab),
      };
    }
  }
  showProgress("");
  console.log(`On ${lab.adapter}:`);
  console.table(rows);
}

await runCommand(
  new Command("deno task bench:wide")
    .description("Times operations that have no peer, at their usual size and at ten times that.")
    .argument("[filter]", "only the operations whose name holds this")
    .action(benchWide),
);
