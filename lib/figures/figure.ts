import { recompressPng } from "../assets/files/png.ts";
import type { Image } from "../assets/image.ts";
import type { Rectangle } from "../scene/frame_plan.ts";
import type { Source } from "../study/source.ts";
import { KERNEL_VARIABLES } from "../support/kernel_variables.ts";
import { html } from "./markup.ts";

/** Samples for each pixel of a figure, each way. */
export const FIGURE_SUPERSAMPLE = 2;

/** What a figure's colours or numbers are: light, a finished sRGB picture, or what a shader or a texture holds. */
export type ColorDomain = "scene-linear" | "display" | "raw";

/** A whole picture, and the rectangle of it that a composite shows. */
export interface Original {
  readonly image: Image;
  readonly box: Rectangle;
}

export interface FigureDetails {
  /** By default, that of measurements on its sources. */
  readonly domain?: ColorDomain;
  readonly svg?: string;
  readonly webp?: Uint8Array;
  readonly originals?: Readonly<Record<string, Original>>;
}

/** A PNG as a cell's output holds it. Where nobody waits to see it, size matters more than time. */
export async function outputOf(png: Uint8Array): Promise<string> {
  const isWatched = !Deno.env.get(KERNEL_VARIABLES.headless);
  return (isWatched ? png : await recompressPng(png, "light")).toBase64();
}

/** A picture with what a reader needs to cite it. */
export class Figure implements FigureDetails {
  readonly domain?: ColorDomain;
  /** A plot's vector form, with its font. */
  readonly svg?: string;
  /** An animation's file. Its `png` is a few of its frames, for print. */
  readonly webp?: Uint8Array;
  /** The pictures that a composite was cut from, by their labels in it. */
  readonly originals?: Readonly<Record<string, Original>>;

  constructor(
    /** What it shows, and in which colour domain. */
    readonly caption: string,
    /** The frames that it was made from, by their roles. */
    readonly sources: Readonly<Record<string, Source>>,
    /** The picture as a PNG file. */
    readonly png: Uint8Array,
    details: FigureDetails = {},
  ) {
    Object.assign(this, details);
  }

  /** Its forms by media type, as a notebook stores them. */
  async bundle(): Promise<Record<string, string>> {
    if (!this.webp) return { "image/png": await outputOf(this.png), "text/plain": this.caption };
    // Every front end shows HTML, and not every one knows image/webp.
    const src = `data:image/webp;base64,${this.webp.toBase64()}`;
    return {
      "text/html": html("img", { src, alt: this.caption }).outerHTML,
      "text/plain": this.caption,
    };
  }
}
