// Runs the steps of a sweep, many at a time.

import { setImmediate } from "node:timers/promises";
import type { Renderer } from "../render/renderer.ts";
import { messageOf } from "../support/checked.ts";
import { ShaderError } from "../wgsl/shader_error.ts";
import { meanOf, measure, type Measured, pair } from "./comparison.ts";
import { gridOf, type Step, stepAt } from "./sweep_axes.ts";
import {
  appendRows,
  missingSteps,
  resumeFile,
  type SweepData,
  type SweepHeader,
  type SweepRow,
} from "./sweep_file.ts";
import type { SweepOptions, SweepPlan } from "./sweep_plan.ts";

/** Steps go in waves that wait for the GPU once. A wave is sized to take about this long, so that a stop is soon seen. */
const WAVE_MILLISECONDS = 400;
const LARGEST_WAVE = 128;

/** Measures the steps that have no row yet. If the signal aborts, it gives the rows that have finished. */
export async function runSweep(
  renderer: Renderer,
  plan: SweepPlan,
  caption: string,
  { signal, onProgress }: Pick<SweepOptions, "signal" | "onProgress">,
): Promise<SweepData> {
  const { file, shard, columns } = plan;
  const header: SweepHeader = {
    hash: file ? await plan.hash() : "",
    shard,
    grid: gridOf(plan.axes),
    columns,
    caption,
  };
  const rows = file ? await resumeFile(file, header) : [];
  const waiting = missingSteps({ header, rows });
  const total = rows.length + waiting.length;
  onProgress?.(rows.length, total);

  for (let size = 1; waiting.length > 0 && !signal?.aborted;) {
    const start = performance.now();
    const wave = await Promise.allSettled(
      waiting.splice(0, size).map((index) => rowOf(renderer, plan, index)),
    );
    const finished = wave.flatMap((one) => one.status === "fulfilled" ? one.value : []);
    if (file) await appendRows(file, finished);
    rows.push(...finished);
    for (const one of wave) if (one.status === "rejected") throw one.reason;
    onProgress?.(rows.length, total);
    const fitting = Math.round(size * WAVE_MILLISECONDS / (performance.now() - start));
    size = Math.max(1, Math.min(fitting, 4 * size, LARGEST_WAVE));
    // Steps that fail before they reach the GPU never yield, and a signal is heard only between tasks.
    await setImmediate();
  }
  return { header, rows: rows.sort((a, b) => a.step - b.step) };
}

/** What is wrong with a step is its reason. What may pass, such as a lost device or an unreadable reference, is thrown. */
async function rowOf(renderer: Renderer, plan: SweepPlan, index: number): Promise<SweepRow> {
  const row = (values: SweepRow["values"], reason: string | null): SweepRow => (
    { step: index, values, reason, adapter: renderer.gpu.adapter }
  );
  const invalid = (error: unknown): SweepRow =>
    row(plan.columns.map(() => null), messageOf(error).replace(/[\s✖]+/g, " "));
  let step: Step;
  try {
    step = stepAt(plan.scene, plan.axes, index);
  } catch (error) {
    return invalid(error);
  }
  const reference = await plan.referenceAt(step);
  try {
    const measured = await measure(
      renderer,
      pair(reference, step, plan.settings),
      plan.settings.exposures,
    );
    if (measured.tally.pixels === 0) return invalid("No pixel that is measured shows the part.");
    const cells = cellsOf(measured);
    return row(plan.columns.map((name) => cells[name]), null);
  } catch (error) {
    if ([RangeError, TypeError, ShaderError].some((kind) => error instanceof kind)) {
      return invalid(error);
    }
    throw error;
  }
}

function cellsOf({ tally, values }: Measured): Record<string, number | null> {
  const { pixels, maxLuminance } = tally;
  const means = (["luminance", "red", "green", "blue", "coverage"] as const).map((
    name,
  ) => [name, meanOf(tally[name], pixels)]);
  return { ...values, ...Object.fromEntries(means), maxLuminance, pixels };
}
