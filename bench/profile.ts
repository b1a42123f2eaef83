// Where a frame's time goes on the GPU, and the floors under the bench's rows.

import { openLab } from "@twinshade/lab";
import { Command } from "commander";
import { runCommand, userPath } from "../lib/cli/command.ts";
import { quantile } from "../lib/support/statistics.ts";
import { turners } from "./frame.ts";
import { timeFloors } from "./floors.ts";
import { installPassTimer, timePasses } from "./pass_timer.ts";
import { openStage } from "./stage.ts";

const ROUNDS = 9;

/** The median milliseconds of each pass. */
async function medianPasses(draw: (step: number) => unknown): Promise<[string, number][]> {
  const rounds: Map<string, number>[] = [];
  for (let step = 1; step <= ROUNDS; step++) rounds.push(await timePasses(() => draw(step)));
  return [...rounds.at(-1)!.keys()].map((pass) => [
    pass,
    quantile(rounds.map((times) => times.get(pass) ?? 0), 0.5),
  ]);
}

async function profile({ model }: { model?: string }): Promise<void> {
  installPassTimer();
  const lab = await openLab();
  const { drawOurs, drawPeer } = turners(await openStage(lab, model && userPath(model)));
  const ours = await medianPasses(drawOurs);
  const peer = (await medianPasses(drawPeer)).reduce((sum, [, time]) => sum + time, 0);
  const rows: [string, number][] = [...ours, ["three.js, all passes", peer], ...await timeFloors()];
  console.log(`On ${lab.adapter}, with ${model ?? "the sample character"}, at 1920×1080:`);
  console.table(
    Object.fromEntries(rows.map(([name, time]) => [name, { ms: Number(time.toPrecision(2)) }])),
  );
}

await runCommand(
  new Command("deno task bench:profile")
    .description(
      "Times each pass of a frame with timestamp queries, and the floors of the bench's jobs.",
    )
    .option("--model <file>", "a glTF, GLB or VRM file (default: the sample character)")
    .action(profile),
);
