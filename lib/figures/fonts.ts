// The one typeface of every figure, from its package, so that no figure depends on the machine.

import { Buffer } from "node:buffer";

export const FONT_NAME = "Inter";

export interface Face {
  readonly weight: number;
  readonly bytes: Uint8Array;
}

const FILES = { 400: "400Regular/Inter_400Regular.ttf", 600: "600SemiBold/Inter_600SemiBold.ttf" };

let faces: Promise<Face[]> | undefined;

export function readPackageFile(specifier: string): Promise<Uint8Array<ArrayBuffer>> {
  return Deno.readFile(new URL(import.meta.resolve(specifier)));
}

/** The regular face, and then the bold one. */
export function readFaces(): Promise<Face[]> {
  return faces ??= Promise.all(
    Object.entries(FILES).map(async ([weight, file]) => ({
      weight: Number(weight),
      bytes: await readPackageFile(`@expo-google-fonts/inter/${file}`),
    })),
  );
}

/** A CSS rule that holds a face, cut down to the letters of some text. */
export async function fontFaceRule({ weight, bytes }: Face, text: string): Promise<string> {
  const { default: subsetFont } = await import("subset-font");
  const subset: Uint8Array = await subsetFont(Buffer.from(bytes), text, {
    targetFormat: "woff2",
    noHinting: true,
    keepFeatures: ["kern", "calt", "ccmp", "mark", "tnum"],
  });
  return `@font-face{font-family:${FONT_NAME};font-weight:${weight};src:url(data:font/woff2;base64,${subset.toBase64()})}`;
}
