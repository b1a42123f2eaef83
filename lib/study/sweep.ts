// Runs the steps of a sweep, many at a time.

import { setImmediate } from "node:timers/promises";
import type { Renderer } from "../render/renderer.ts";
import { messageOf } from "../support/checked.ts";
import { hashOf } from "../support/hash.ts";
import type { Supervision } from "../support/supervision.ts";
import { ShaderError } from "../wgsl/shader_error.ts";
import { type Comparable, meanOf, measure, type Measured, pair } from "./comparison.ts";
import { gridOf, type Step, stepAt } from "./sweep_axes.ts";
import {
  appendRows,
  missingSteps,
  resumeFile,
  type SweepData,
  type SweepHeader,
  type SweepRow,
} from "./sweep_file.ts";
import { sideId, type SweepPlan } from "./sweep_plan.ts";

/** Steps go in waves that wait for the GPU once. A wave is sized to take about this long, so that a stop is soon seen. */
const WAVE_MILLISECONDS = 400;
const LARGEST_WAVE = 128;

/** Measures the steps that have no row yet. If the signal aborts, it gives the rows that have finished. */
export async function runSweep(
  renderer: Renderer,
  plan: SweepPlan,
  caption: string,
  { signal, onProgress }: Supervision,
): Promise<SweepData> {
  const { file, shard, columns } = plan;
  const header: SweepHeader = {
    hash: file ? await plan.hash() : "",
    shard,
    grid: gridOf(plan.axes),
    columns,
    caption,
  };
  const rows = file ? await confirmed(plan, await resumeFile(file, header), signal) : [];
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

/** A step's two sides, or why its changes do not apply. */
type Sides = { readonly test: Step; readonly reference?: Comparable } | { readonly error: unknown };

async function sidesAt(plan: SweepPlan, index: number): Promise<Sides> {
  let test: Step;
  try {
    test = stepAt(plan.scene, plan.axes, index);
  } catch (error) {
    return { error };
  }
  return { test, reference: await plan.referenceAt(test) };
}

function inputsOf(sides: Sides): string | null {
  return "error" in sides ? null : hashOf([sideId(sides.test), sideId(sides.reference)]);
}

/**
 * A file's rows, as far as they were checked before any stop. The header's hash cannot see all that
 * a function gives, such as one capture of a series that has been taken again.
 */
async function confirmed(
  plan: SweepPlan,
  rows: SweepRow[],
  signal?: AbortSignal,
): Promise<SweepRow[]> {
  for (const [i, { step, inputs }] of rows.entries()) {
    if (signal?.aborted) return rows.slice(0, i);
    if (inputsOf(await sidesAt(plan, step)) !== inputs) {
      throw new RangeError(
        `Cannot resume from ${plan.file}: its step ${step} was measured on another scene or reference. Give another file, or remove that row.`,
      );
    }
    await setImmediate();
  }
  return rows;
}

/** What is wrong with a step is its reason. What may pass, such as a lost device or an unreadable reference, is thrown. */
async function rowOf(renderer: Renderer, plan: SweepPlan, index: number): Promise<SweepRow> {
  const sides = await sidesAt(plan, index);
  const inputs = plan.file ? inputsOf(sides) : null;
  const row = (values: SweepRow["values"], reason: string | null): SweepRow => (
    { step: index, values, reason, inputs, adapter: renderer.gpu.adapter }
  );
  const invalid = (error: unknown): SweepRow =>
    row(plan.columns.map(() => null), messageOf(error).replace(/[\s✖]+/g, " "));
  if ("error" in sides) return invalid(sides.error);
  try {
    const measured = await measure(
      renderer,
      pair(sides.reference, sides.test, plan.settings),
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
