import { openLab } from "@twinshade/lab";
import { Command } from "commander";

import { runCommand, showProgress, userPath } from "../lib/cli/command.ts";
import { benchBlocks } from "./blocks.ts";
import { benchFrame } from "./frame.ts";
import { benchTwin } from "./twin.ts";

async function bench({ model, json }: { model?: string; json?: boolean }): Promise<void> {
  const lab = await openLab();
  const scene = model === undefined
    ? await lab.sample()
    : await lab.load(userPath(model), { size: [1920, 1080], guess: false });
  showProgress("Timing frames");
  const rows = [await benchFrame(lab, scene)];
  showProgress("Timing the twin");
  rows.push(await benchTwin(lab), await benchBlocks());
  showProgress("");
  if (json) return console.log(JSON.stringify(rows, null, 2));

  console.log(`On ${lab.adapter}, with ${model ?? "the sample character"}:`);
  const rounded = (value: number): number => Number(value.toPrecision(3));
  console.table(Object.fromEntries(rows.map(({ name, ours, peer, ratio, target }) => [
    name,
    {
      ours: rounded(ours),
      peer: rounded(peer),
      ratio: rounded(ratio),
      target,
      met: ratio >= target,
    },
  ])));
}

await runCommand(
  new Command("deno task bench")
    .description("Times Twinshade beside its peers, on the same adapter and inputs.")
    .option("--model <file>", "a glTF, GLB or VRM file (default: the sample character)")
    .option("--json", "print a list of { name, ours, peer, ratio, target }")
    .action(bench),
);
