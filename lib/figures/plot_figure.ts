import { encodePng } from "../assets/files/png.ts";
import type { Source } from "../study/source.ts";
import { linkedom } from "../support/libraries.ts";
import { type ColorDomain, Figure } from "./figure.ts";
import { fontFaceRule, readFaces } from "./fonts.ts";
import { pageToImage } from "./page.ts";

/** Pixels of the PNG for each unit of the SVG. */
const ZOOM = 1.5;

/** A page of vectors as a figure, whose SVG carries the letters that it needs. */
export async function plotFigure(
  caption: string,
  sources: Readonly<Record<string, Source>>,
  source: string,
  domain?: ColorDomain,
): Promise<Figure> {
  const [regular, bold] = await readFaces();
  const root = parseSvg(source);
  const textOf = (selector: string): string =>
    [...root.querySelectorAll(selector)].map(({ textContent }) => textContent).join("");
  const rules = await fontFaceRule(regular, textOf("text")) +
    await fontFaceRule(bold, textOf("[font-weight]"));
  const svg = source.replace(/<\/svg>$/, `<style>${rules}</style></svg>`);
  return new Figure(caption, sources, encodePng(await pageToImage(source, ZOOM)), { svg, domain });
}

/** A plot's elements, without its font. */
export function parseSvg(source: string): Element {
  const { documentElement } = new linkedom.DOMParser().parseFromString(source, "image/svg+xml");
  const root = documentElement as unknown as Element;
  root.querySelector("style")?.remove();
  return root;
}
