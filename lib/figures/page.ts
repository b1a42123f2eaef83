import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { encodeCompactPng } from "../assets/files/png.ts";
import { svg, SVG_NAMESPACE } from "./markup.ts";

export const FONT_FAMILY = "Inter, system-ui, sans-serif";
export const INK = "#1c2027";
export const FAINT_INK = "#5a6270";

const FONT_FILES = ["400Regular/Inter_400Regular.ttf", "600SemiBold/Inter_600SemiBold.ttf"];

const NOT_IN_XML = /[^\P{Cc}\t\n\r]/gu;

let fonts: Promise<Uint8Array[]> | undefined;

function readPackageFile(specifier: string): Promise<Uint8Array<ArrayBuffer>> {
  return Deno.readFile(new URL(import.meta.resolve(specifier)));
}

/** A standalone SVG on white. */
export function page(width: number, height: number, ...children: Element[]): string {
  const attributes = {
    xmlns: SVG_NAMESPACE,
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    "font-family": FONT_FAMILY,
    fill: INK,
    color: INK,
  };
  const root = svg("svg", attributes, svg("rect", { width, height, fill: "white" }), ...children);
  // Our document writes HTML, which allows `&` and `<` in attributes, and control characters.
  for (const element of root.querySelectorAll("*")) {
    for (const { name, value } of [...element.attributes]) {
      element.setAttribute(name, value.replaceAll("&", "&amp;").replaceAll("<", "&lt;"));
    }
  }
  return root.outerHTML.replace(NOT_IN_XML, "\ufffd");
}

/** An SVG as PNG. Only the packaged font is used, so the bytes do not depend on the machine. */
export async function pageToPng(source: string, zoom = 1): Promise<Uint8Array> {
  const fontBuffers = await (fonts ??= initWasm(readPackageFile("@resvg/resvg-wasm/index_bg.wasm"))
    .then(() =>
      Promise.all(FONT_FILES.map((file) => readPackageFile(`@expo-google-fonts/inter/${file}`)))
    ));
  const renderer = new Resvg(source, {
    font: { fontBuffers, defaultFontFamily: "Inter" },
    fitTo: { mode: "zoom", value: zoom },
  });
  const rendered = renderer.render();
  try {
    return await encodeCompactPng({
      width: rendered.width,
      height: rendered.height,
      data: rendered.pixels,
    });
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
