// A day's kinds of work at 1920×1080, on the real kernel: each cell's time, and the kernel's memory.

import { Command } from "commander";
import { join } from "node:path";
import { runCommand, showProgress } from "../lib/cli/command.ts";
import { FIGURES_VARIABLE } from "../lib/figures/set/destination.ts";
import { runNotebook } from "../lib/notebook/jupyter/runner.ts";

const MOST_BYTES = 1.5e9;

const CELLS = {
  open: `import { axis, change, openLab } from "@twinshade/lab";
    const lab = await openLab();
    const wren = await lab.sample({ size: [1920, 1080] });
    lab`,
  render: `const frame = await lab.render(wren); frame`,
  parameter: `const dark = await frame.with(
      change.parameter("tint", [0.5, 0.5, 0.5], { parts: "coat" }),
    );
    dark`,
  expression: `const baseline = await frame.with(
      change.term("hair.n1/decodeNormal.xy", "packed * 2.0 - 1.0"),
    );
    baseline`,
  light: `await frame.with(change.light({ direction: [-0.78, 0.42, 0.46] }))`,
  camera: `await frame.with(change.camera("face"))`,
  term: `await frame.term("clothEndpoints.gate")`,
  terms: `await frame.term(["hair.n1", "baseColor"])`,
  experiment: `const points = await frame.pick({ part: "fringe", count: 24 });
    const result = await lab.experiment({ reference: frame, baseline, variants: { frame }, points });
    result`,
  crops: `const crops = await result.crops(); crops`,
  comparison: `const comparison = await lab.compare(frame, dark); comparison`,
  map: `const map = await comparison.map("flip"); map`,
  sweep: `const sweep = await lab.sweep(frame, {
      axes: { rampRow: axis.parameter("rampRow", axis.range(0, 1, 16), { parts: "coat" }) },
      reference: frame,
    });
    await sweep.sheet()`,
  export: `await lab.figures("day", {
      frame, crops, map, errors: result.plot(), points: result.table, curve: sweep.plot(),
    })`,
};

const REPORT = `console.log(JSON.stringify({
  time: performance.now(), now: Deno.memoryUsage().rss, peak: 1024 * process.resourceUsage().maxRSS,
}))`;

const megabytes = (bytes: number): number => Math.round(bytes / 1e6);

async function benchNotebook(): Promise<void> {
  const folder = await Deno.makeTempDir();
  const path = join(folder, "day.ipynb");
  const cells = [REPORT, ...Object.values(CELLS).flatMap((source) => [source, REPORT])]
    .map((source) => ({ cell_type: "code", source }));
  await Deno.writeTextFile(path, JSON.stringify({ cells }));
  const notebook = await runNotebook(path, {
    env: { [FIGURES_VARIABLE]: folder },
    onCell: (index, count) => showProgress(`Cell ${index + 1} of ${count}`),
  }).finally(() => Deno.remove(folder, { recursive: true }));

  const reports = notebook.cells.filter(({ source }) => source === REPORT)
    .map(({ outputs }) => JSON.parse((outputs as { text: string }[])[0].text));
  const rows = Object.keys(CELLS).map((name, i) => {
    const { time, now, peak } = reports[i + 1];
    const seconds = Number(((time - reports[i].time) / 1000).toFixed(2));
    return [name, { seconds, "resident (MB)": megabytes(now), "peak (MB)": megabytes(peak) }];
  });
  showProgress("");
  console.table(Object.fromEntries(rows));
  const { peak } = reports.at(-1);
  const verdict = `The kernel peaked at ${megabytes(peak)} MB, of ${
    megabytes(MOST_BYTES)
  } allowed.`;
  if (peak >= MOST_BYTES) throw new Error(verdict);
  console.log(verdict);
}

await runCommand(
  new Command("deno task bench:notebook")
    .description(
      "Runs a notebook at 1920×1080, and gives each cell's time and the kernel's memory.",
    )
    .action(benchNotebook),
);
