import { openLab } from "@twinshade/lab";
import { Command, Option } from "commander";

import { runCommand, showProgress, userPath } from "../lib/cli/command.ts";
import { benchBlocks } from "./blocks.ts";
import { benchEdits } from "./edits.ts";
import { benchFlip } from "./flip.ts";
import { benchFrame } from "./frame.ts";
import { benchPoints } from "./points.ts";
import type { Row } from "./row.ts";
import { openStage } from "./stage.ts";
import { benchStart } from "./start.ts";
import { findSubject } from "./subject.ts";
import { benchSweep } from "./sweep.ts";
import { benchTwin, benchTwinFrame } from "./twin.ts";

const JOBS = ["frame", "sweep", "edits", "start", "flip", "points", "twin", "blocks"] as const;

async function bench(
  { model, json, only = JOBS }: {
    model?: string;
    json?: boolean;
    only?: readonly typeof JOBS[number][];
  },
): Promise<void> {
  const lab = await openLab();
  const stage = await openStage(lab, model && userPath(model));
  const subject = await findSubject(stage);
  const jobs: Record<typeof JOBS[number], () => Promise<Row | Row[]>> = {
    frame: () => benchFrame(stage),
    sweep: () => benchSweep(stage, subject),
    edits: () => benchEdits(stage, subject),
    flip: () => benchFlip(stage),
    start: () => benchStart(model && userPath(model)),
    points: () => benchPoints(lab, stage.scene),
    twin: async () => [await benchTwin(lab), await benchTwinFrame(lab)],
    blocks: () => benchBlocks(),
  };
  const rows: Row[] = [];
  for (const name of only) {
    showProgress(`Timing: ${name}`);
    rows.push(...[await jobs[name]()].flat());
  }
  showProgress("");
  if (json) return console.log(JSON.stringify(rows, null, 2));

  console.log(`On ${lab.adapter}, with ${model ?? "the sample character"}, at 1920×1080.`);
  console.log(`Edits are to ${subject.name}, which shows at ${subject.pixelCount} pixels.`);
  const rounded = (value: number): number => Number(value.toPrecision(3));
  console.table(Object.fromEntries(rows.map(({ name, ours, peer, ratio, target }) => [
    name,
    {
      ours: rounded(ours),
      peer: rounded(peer),
      ratio: rounded(ratio),
      target: target && rounded(target),
      met: target && ratio >= target,
    },
  ])));
}

await runCommand(
  new Command("deno task bench")
    .description("Times Twinshade beside its peers, on the same adapter and inputs.")
    .option("--model <file>", "a glTF, GLB or VRM file (default: the sample character)")
    .addOption(new Option("--only <jobs...>", "time only these").choices(JOBS))
    .option("--json", "print a list of { name, ours, peer, ratio, target }")
    .action(bench),
);
