import type { CitedFile, ColorTarget } from "../assets/color_target.ts";
import type { Drawing } from "./drawing.ts";

/** How a manifest records data that was not drawn here. */
export interface Citation {
  readonly files: readonly CitedFile[];
  readonly domain: ColorTarget["domain"];
  readonly preExposure: number;
  /** True if it was drawn here after all, and then written out as another program would. */
  readonly planted: boolean;
}

/** Data from elsewhere: a capture, an image file or a table of measured points. */
export interface Foreign {
  readonly citation: Citation;
}

/** Anything that a figure or a table was made from. */
export type Source = Drawing | Foreign;

export function isForeign<F extends Foreign>(source: Drawing | F): source is F {
  return "citation" in source;
}
