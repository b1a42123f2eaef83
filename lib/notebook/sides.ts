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
  variants: Readonly<Record<string, Frame>> = {},
): Record<string, Source> {
  if (![Frame, CapturedFrame, MeasuredPoints].some((kind) => reference instanceof kind)) {
    throw new TypeError(
      `Cannot ${action}: "reference" is not a frame, a capture or measured points. Is an await missing?`,
    );
  }
  for (const [role, frame] of [["baseline", baseline], ...Object.entries(variants)]) {
    if (frame instanceof Frame) continue;
    throw new TypeError(`Cannot ${action}: "${role}" is not a frame. Is an await missing?`);
  }
  return { reference, baseline };
}
