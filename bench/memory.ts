// Runs experiments as a long day in a notebook would, and prints the memory that the process holds.

import { type Change, change, openLab } from "@twinshade/lab";
import { Command } from "commander";
import { runCommand, showProgress } from "../lib/cli/command.ts";

const REPORT_EVERY = 250;

/** No two are alike. One in ten edits a term, and so compiles a shader and a twin; one in ten moves her. */
function changeOf(step: number): Change {
  const amount = 1 + step / 4096;
  if (step % 10 === 0) {
    return change.term("hair.n1/decodeNormal.xy", `(packed * 2.0 - 1.0) / ${amount}`);
  }
  if (step % 10 === 5) return change.animation("wave", amount - 1);
  return change.parameter("normalScale", amount, { parts: "armour" });
}

async function benchMemory({ count, height }: { count: string; height: string }): Promise<void> {
  const lab = await openLab();
  const size = [Math.round(Number(height) * 16 / 9), Number(height)] as const;
  const reference = await lab.render(await lab.sample({ size }));
  const baseline = await reference.with(change.parameter("normalScale", 0, { parts: "armour" }));
  const points = await reference.pick({ count: 64 });
  for (let step = 1; step <= Number(count); step++) {
    showProgress(`Experiment ${step}`);
    const variants = { variant: changeOf(step) };
    const result = await lab.experiment({ reference, baseline, variants, points });
    const [rows, [, summary]] = [result.table.objects(), result.summary.objects()];
    if (rows.length !== 2 * points.length || result.of("variant").changedPixels === 0) {
      throw new Error(`Experiment ${step} measured nothing: ${JSON.stringify(summary)}`);
    }
    if (step % REPORT_EVERY !== 0) continue;
    const { rss, heapUsed } = Deno.memoryUsage();
    showProgress("");
    console.log(
      `${step} experiments: ${Math.round(rss / 1e6)} MB resident, ${
        Math.round(heapUsed / 1e6)
      } MB of heap`,
    );
  }
}

await runCommand(
  new Command("deno task bench:memory")
    .description(`Prints the memory in use after every ${REPORT_EVERY} experiments.`)
    .option("--count <number>", "how many experiments", "2000")
    .option("--height <pixels>", "of the 16:9 frame", "1080")
    .action(benchMemory),
);
