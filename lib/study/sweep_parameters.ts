// Measures together the steps of a sweep that differ only along its last axes, if those set parameters.

import { steppedTallies } from "../render/metrics/stepped_tally.ts";
import { reachOf, type Tally } from "../render/metrics/tally.ts";
import { planFrame } from "../scene/frame_plan.ts";
import type { Parameter } from "../scene/material.ts";
import { selectParts } from "../scene/parts.ts";
import type { Scene } from "../scene/scene.ts";
import { type SteppedParameter, steppedRuns } from "../scene/stepped_parts.ts";
import { narrowTarget } from "../scene/target.ts";
import { ShaderError } from "../wgsl/shader_error.ts";
import { pair } from "./comparison.ts";
import type { Readings } from "./readings.ts";
import { gridOf, type NamedAxes, parameterOf, stepAt, stepCount, valuesAt } from "./sweep_axes.ts";
import type { SweepPlan } from "./sweep_plan.ts";

/** Fewer steps would not repay the shader that is compiled for them. */
const FEWEST_STEPS = 32;

/** The last axes, if the steps along them can be measured together. Otherwise none. */
export function parameterAxes({ axes, firstPairing, hasOneReference }: SweepPlan): NamedAxes {
  const last = axes.slice(axes.findLastIndex(([, one]) => !parameterOf(one)) + 1);
  const isPointwise = hasOneReference && !firstPairing.isDisplay && reachOf(firstPairing) === 0;
  return isPointwise && stepCount(gridOf(last)) >= FEWEST_STEPS ? last : [];
}

/** The tallies of those steps that could be measured so. Any other needs a frame, which also says what is wrong with it. */
export async function tallyTogether(
  readings: Readings,
  plan: SweepPlan,
  steps: readonly number[],
): Promise<Map<number, Tally>> {
  const axes = parameterAxes(plan);
  if (axes.length === 0) return new Map();
  const count = stepCount(gridOf(axes));
  const groups = Map.groupBy(steps, (step) => Math.floor(step / count));
  const found = await Promise.all(
    [...groups].map(([earlier, some]) =>
      tallyGroup(readings, plan, axes, earlier, some).catch((error) => {
        if (isStepFault(error)) return [];
        throw error;
      })
    ),
  );
  return new Map(found.flat());
}

/** Whether an error is the step's own, and would come again. */
export function isStepFault(error: unknown): boolean {
  return [RangeError, TypeError, ShaderError].some((kind) => error instanceof kind);
}

async function tallyGroup(
  readings: Readings,
  plan: SweepPlan,
  axes: NamedAxes,
  earlier: number,
  steps: readonly number[],
): Promise<[number, Tally][]> {
  const before = await Promise.try(stepAt, plan.scene, plan.axes.slice(0, -axes.length), earlier)
    .catch(() => undefined);
  if (!before || narrowTarget(before.scene.target)) return [];
  const { scene } = before;
  const stepped = axes.map(([, one]): SteppedParameter => {
    const { name, options } = parameterOf(one)!;
    const hasIt = (part: number): boolean =>
      Object.hasOwn(scene.parts[part].material.parameters, name);
    return { name, parts: selectParts(scene, options?.parts).filter(hasIt) };
  });
  const runs = stepped.every(({ parts }) => parts.length > 0) &&
    steppedRuns(planFrame(scene), stepped);
  if (!runs) return [];

  const grid = gridOf(axes);
  const fitting = steps.map((step) => {
    const all = valuesAt(grid, step);
    return { step, values: axes.map(([name]) => all[name] as Parameter) };
  }).filter(({ values }) => values.every((value, i) => fits(scene, stepped[i], value)));
  if (fitting.length === 0) return [];
  const tallies = await steppedTallies(readings.renderer, {
    job: pair(await plan.referenceAt(before), before, plan.settings),
    scene,
    layers: await readings.layers(scene),
    runs,
    values: fitting.map(({ values }) => values),
  });
  return tallies?.map((tally, i) => [fitting[i].step, tally]) ?? [];
}

/** The axes' schema has already refused numbers that are not finite. */
function fits(
  { parts }: Scene,
  { name, parts: reached }: SteppedParameter,
  value: unknown,
): boolean {
  const shapeOf = (one: unknown): unknown => Array.isArray(one) ? one.length : typeof one;
  return reached.every((part) => shapeOf(parts[part].material.parameters[name]) === shapeOf(value));
}
