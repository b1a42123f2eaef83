import type { Drawing } from "../study/drawing.ts";
import type { ExperimentPlan } from "../study/experiment.ts";

/** The frames of an experiment, by their roles. */
export function framesOf(
  { reference, baseline, variants }: ExperimentPlan,
): Record<string, Drawing> {
  const named = Object.entries(variants).map(([name, drawing]) => [`variant: ${name}`, drawing]);
  return { reference, baseline, ...Object.fromEntries(named) };
}
