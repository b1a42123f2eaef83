import type { Change } from "../scene/change.ts";
import type { ExperimentPlan } from "../study/experiment.ts";
import { MeasuredPoints } from "../study/measured_points.ts";
import type { Source } from "../study/source.ts";
import { CapturedFrame } from "./captured_frame.ts";
import { Frame } from "./frame.ts";

/** What a study can take as its reference. */
export type Truth = Frame | CapturedFrame | MeasuredPoints;

/** Refuses a study's sides if one is of the wrong kind, and gives them as its sources. */
export function checkSides(
  { reference, baseline }: { readonly reference: Truth; readonly baseline: Frame },
  action: string,
): Record<string, Source> {
  if (![Frame, CapturedFrame, MeasuredPoints].some((kind) => reference instanceof kind)) {
    throw new TypeError(
      `Cannot ${action}: "reference" is not a frame, a capture or measured points. Is an await missing?`,
    );
  }
  if (!(baseline instanceof Frame)) {
    throw new TypeError(`Cannot ${action}: "baseline" is not a frame. Is an await missing?`);
  }
  return { reference, baseline };
}

/** What `lab.experiment` compares, and at which points. */
export interface ExperimentSides extends Omit<ExperimentPlan<Frame, Truth>, "variants"> {
  readonly variants: Readonly<Record<string, Frame | Change>>;
}

/** Checks an experiment's sides, and draws each variant that is given as a change to the baseline. */
export async function variantsOf(sides: ExperimentSides): Promise<Record<string, Frame>> {
  const action = "run the experiment";
  checkSides(sides, action);
  return Object.fromEntries(
    await Promise.all(
      Object.entries(sides.variants ?? {}).map(async ([name, variant]) => {
        if (variant instanceof Frame) return [name, variant];
        if (Array.isArray(variant?.edits)) return [name, await sides.baseline.with(variant)];
        throw new TypeError(
          `Cannot ${action}: "${name}" is not a frame or a change. Is an await missing?`,
        );
      }),
    ),
  );
}

export type PendingFrame = Frame | Promise<Frame>;

/** An object, or a list of pairs. */
export type TitledFrames =
  | Readonly<Record<string, PendingFrame>>
  | readonly (readonly (string | PendingFrame)[])[];

export function titledFrames(frames: TitledFrames, action: string): Promise<[string, Frame][]> {
  const entries: [string, PendingFrame][] = Array.isArray(frames) ? frames : Object.entries(frames);
  return Promise.all(entries.map(async ([title, pending]): Promise<[string, Frame]> => {
    const frame = await pending;
    if (frame instanceof Frame) return [String(title), frame];
    throw new TypeError(`Cannot ${action}: "${title}" is not a frame.`);
  }));
}
