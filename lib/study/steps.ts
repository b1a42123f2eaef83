import { sharedPass } from "../scene/frame_plan.ts";
import type { Scene } from "../scene/scene.ts";
import { narrowTarget } from "../scene/target.ts";
import { twinOf } from "../twin/twin.ts";

/** For each of RGB, `color − kept` in units of the last place of `kept`. */
export type StepCounter = (color: ArrayLike<number>, kept: ArrayLike<number>) => number[];

/** Counts in the last places of a scene's target. Undefined if that is float32. */
export function stepCounter(scene: Scene): StepCounter | undefined {
  const stored = narrowTarget(scene.target);
  if (!stored) return undefined;
  const stepsFrom = twinOf(sharedPass(scene, "quantise::stepsFrom"))();
  const input = Float64Array.of(0, 0, 0, 0, 0, 0, ...stored.mantissaBits, stored.isSigned);
  return (color, kept) => {
    for (let k = 0; k < 3; k++) [input[k], input[3 + k]] = [color[k], kept[k]];
    return [...stepsFrom.batch(input)];
  };
}

/** The one of some counts that is farthest from zero, with its sign. */
export function farthest(steps: readonly number[]): number {
  return steps.reduce((a, b) => Math.abs(a) >= Math.abs(b) ? a : b);
}
