// Runs the steps of a sweep, many at a time.

import { setImmediate } from "node:timers/promises";
import { STEPS_AT_ONCE } from "../render/metrics/stepped_tally.ts";
import type { Tally } from "../render/metrics/tally.ts";
import type { Renderer } from "../render/renderer.ts";
import { messageOf } from "../support/checked.ts";
import { hashOf } from "../support/hash.ts";
import type { Supervision } from "../support/supervision.ts";
import { type Comparable, meanOf, measure, pair, valuesOf } from "./comparison.ts";
import type { Readings } from "./readings.ts";
import { gridOf, type Step, stepAt } from "./sweep_axes.ts";
import {
  appendRows,
  missingSteps,
  resumeFile,
  type SweepData,
  type SweepHeader,
  type SweepRow,
} from "./sweep_file.ts";
import { isStepFault, parameterAxes, tallyTogether } from "./sweep_parameters.ts";
import { sideId, type SweepPlan } from "./sweep_plan.ts";
import { inWaves, type WaveSizes } from "./waves.ts";

const SINGLE_STEPS: WaveSizes = { first: 1, multiple: 1, largest: 128 };
/** On hardware, steps that are measured together take less time than the wait for them. */
const JOINT_STEPS: WaveSizes = { first: 256, multiple: STEPS_AT_ONCE, largest: 4096 };

/** Measures the steps that have no row yet. If the signal aborts, it gives the rows that have finished. */
export async function runSweep(
  readings: Readings,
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

  const { renderer } = readings;
  const record = async (steps: readonly number[], known?: Map<number, Tally>): Promise<void> => {
    const wave = await Promise.allSettled(
      steps.map((index) => rowOf(renderer, plan, index, known?.get(index))),
    );
    const finished = wave.flatMap((one) => one.status === "fulfilled" ? one.value : []);
    if (file) await appendRows(file, finished);
    rows.push(...finished);
    for (const one of wave) if (one.status === "rejected") throw one.reason;
    onProgress?.(rows.length, total);
  };
  if (parameterAxes(plan).length > 0) {
    const sizes = renderer.gpu.isSoftware ? { ...JOINT_STEPS, first: STEPS_AT_ONCE } : JOINT_STEPS;
    await inWaves(waiting, sizes, signal, async (steps) => {
      const known = await tallyTogether(readings, plan, steps);
      await record(steps.filter((step) => known.has(step)), known);
      await inWaves(steps.filter((step) => !known.has(step)), SINGLE_STEPS, signal, record);
    });
  } else await inWaves(waiting, SINGLE_STEPS, signal, record);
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

/**
 * A step's row, from its tally if that is known. What is wrong with a step is its reason. What may
 * pass, such as a lost device or an unreadable reference, is thrown.
 */
async function rowOf(
  renderer: Renderer,
  plan: SweepPlan,
  index: number,
  known?: Tally,
): Promise<SweepRow> {
  const sides = known && !plan.file ? undefined : await sidesAt(plan, index);
  const inputs = plan.file ? inputsOf(sides!) : null;
  const row = (values: SweepRow["values"], reason: string | null): SweepRow => (
    { step: index, values, reason, inputs, adapter: renderer.gpu.adapter }
  );
  const invalid = (error: unknown): SweepRow =>
    row(plan.columns.map(() => null), messageOf(error).replace(/[\s✖]+/g, " "));
  if (sides && "error" in sides) return invalid(sides.error);
  try {
    const { settings, firstPairing: { metrics } } = plan;
    const tally = known ??
      (await measure(renderer, pair(sides!.reference, sides!.test, settings), settings.exposures))
        .tally;
    if (tally.pixels === 0) return invalid("No pixel that is measured shows the part.");
    const values: Record<string, number | null> = valuesOf(tally, metrics);
    return row(
      plan.columns.map((name) =>
        name in values ? values[name] : statisticOf(tally, name as keyof Tally)
      ),
      null,
    );
  } catch (error) {
    if (isStepFault(error)) return invalid(error);
    throw error;
  }
}

function statisticOf(tally: Tally, name: keyof Tally): number | null {
  return name === "pixels" || name === "maxLuminance"
    ? tally[name]
    : meanOf(tally[name], tally.pixels);
}
