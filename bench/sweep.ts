import { axis, type Sweep } from "@twinshade/lab";
import { type Row, timeRow } from "./row.ts";
import { type Stage, timeLongJobs } from "./stage.ts";
import type { Subject } from "./subject.ts";

const STEPS = 256;

/** One material's tint in a sweep with an error for each step. three.js only draws each step. */
export async function benchSweep(stage: Stage, subject: Subject): Promise<Row> {
  const { lab, frame, three } = stage;
  const tintsOf = (count: number): number[][] =>
    axis.range(0.2 * Math.random(), 2, count).map((x) => [x, x, x]);
  let sweep!: Sweep;
  const times = await timeLongJobs(
    stage,
    { count: STEPS, few: 32 },
    async (count) => {
      const tint = axis.parameter("tint", tintsOf(count), { parts: subject.name });
      sweep = await lab.sweep(frame, { axes: { tint }, reference: frame });
    },
    (count) => {
      for (const tint of tintsOf(count)) {
        three.tint(subject.parts, tint);
        three.draw();
      }
      return three.finish();
    },
  );

  const rows = sweep.table.objects() as { tint: number[]; rmse: number }[];
  const { tint, rmse } = rows[STEPS >> 2];
  const alone = await lab.compare(frame, await frame.with(subject.tinted(tint)), {
    metrics: ["rmse"],
  });
  if (
    new Set(rows.map(({ rmse }) => rmse)).size < STEPS || !(Math.abs(rmse / alone.rmse! - 1) < 1e-5)
  ) {
    throw new Error(
      "The sweep did not give each step its own error, as a comparison of its frame does.",
    );
  }
  return timeRow(`${STEPS}-step sweep with errors, beside three.js's frames alone`, times, 10);
}
