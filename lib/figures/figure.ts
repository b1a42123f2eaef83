import type { Source } from "../study/source.ts";

/** Samples for each pixel of a figure, each way. */
export const FIGURE_SUPERSAMPLE = 2;

/** A picture with what a reader needs to cite it. */
export class Figure {
  constructor(
    /** What it shows, and in which colour domain. */
    readonly caption: string,
    /** The frames that it was made from, by their roles. */
    readonly sources: Readonly<Record<string, Source>>,
    readonly png: Uint8Array,
    /** Plots have a vector form as well. */
    readonly svg?: string,
  ) {}

  /** Its forms by media type, as a notebook stores them. */
  bundle(): Record<string, string> {
    return { "image/png": this.png.toBase64(), "text/plain": this.caption };
  }
}
