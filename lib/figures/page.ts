import { initWasm, Resvg } from "@resvg/resvg-wasm";
import type { Image } from "../assets/image.ts";
import { FONT_NAME, readFaces, readPackageFile } from "./fonts.ts";
import { svg, SVG_NAMESPACE } from "./markup.ts";

export const FONT_FAMILY = `${FONT_NAME}, system-ui, sans-serif`;
export const INK = "#1c2027";
export const FAINT_INK = "#5a6270";

const NOT_IN_XML = /[^\P{Cc}\t\n\r]/gu;

let rasteriser: Promise<void> | undefined;

/** A standalone SVG on white. */
export function page(width: number, height: number, ...children: Element[]): string {
  return clearPage(width, height, [svg("rect", { width, height, fill: "white" }), ...children]);
}

/** A standalone SVG with no background. */
export function clearPage(width: number, height: number, children: readonly Element[]): string {
  const attributes = {
    xmlns: SVG_NAMESPACE,
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    "font-family": FONT_FAMILY,
    fill: INK,
    color: INK,
  };
  const root = svg("svg", attributes, ...children);
  // Our document writes HTML, which allows `&` and `<` in attributes, and control characters.
  for (const element of root.querySelectorAll("*")) {
    for (const { name, value } of [...element.attributes]) {
      element.setAttribute(name, value.replaceAll("&", "&amp;").replaceAll("<", "&lt;"));
    }
  }
  return root.outerHTML.replace(NOT_IN_XML, "\ufffd");
}

/**
 * An SVG as pixels, whose colour is multiplied by alpha. Only the packaged font is used, so they do
 * not depend on the machine.
 */
export async function pageToImage(source: string, zoom = 1): Promise<Image> {
  await (rasteriser ??= initWasm(readPackageFile("@resvg/resvg-wasm/index_bg.wasm")));
  const fontBuffers = (await readFaces()).map(({ bytes }) => bytes);
  const renderer = new Resvg(source, {
    font: { fontBuffers, defaultFontFamily: FONT_NAME },
    fitTo: { mode: "zoom", value: zoom },
  });
  const rendered = renderer.render();
  try {
    return { width: rendered.width, height: rendered.height, data: rendered.pixels };
  } finally {
    rendered.free();
    renderer.free();
  }
}

/** Breaks text into lines that fit a width, at spaces and after slashes. */
export function wrap(text: string, width: number, fontSize: number): string[] {
  // Inter's letters average a little over half their height in width.
  const fits = Math.floor(width / (0.56 * fontSize));
  const lines = [""];
  for (
    const word of text.split(/(?<=[ /])/).flatMap((word) =>
      word.match(new RegExp(`.{1,${fits}}`, "gsu")) ?? []
    )
  ) {
    if ((lines.at(-1) + word).trimEnd().length > fits) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines.map((line) => line.trimEnd());
}
