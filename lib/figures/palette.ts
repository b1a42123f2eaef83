import type { Image } from "../assets/image.ts";
import { Plot } from "../support/libraries.ts";

/** Three sRGB bytes. */
export type Bytes = readonly number[];

/** From the Okabe–Ito palette, which stays distinct under the common forms of colour blindness. */
export const BLUE = "#0072b2";
export const VERMILION = "#d55e00";
export const YELLOW = "#f0e442";
export const GREY = "#8a909a";

/** For the series of a chart. */
export const SERIES: readonly string[] = [
  BLUE,
  VERMILION,
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  GREY,
];

/** For up to ten: Paul Tol's muted scheme, which is as safe, and black. */
export const MORE_SERIES: readonly string[] = [
  "#332288",
  "#cc6677",
  "#117733",
  "#88ccee",
  "#882255",
  "#ddcc77",
  "#44aa99",
  "#999933",
  "#aa4499",
  "#000000",
];

/** Magenta, as in a frame's picture. */
export const NOT_FINITE: Bytes = [255, 0, 255];

/** Where there is nothing to show. */
export const EMPTY: Bytes = [205, 213, 224];

/** A colour scheme of Plot's as a function from 0..1, clamped. */
export function scheme(name: Plot.ColorScheme): (t: number) => Bytes {
  const { apply } = Plot.scale({ color: { type: "linear", scheme: name, domain: [0, 255] } });
  const table = Array.from({ length: 256 }, (_, i): Bytes => {
    const css: string = apply(i);
    return css.startsWith("#")
      ? [...Uint8Array.fromHex(css.slice(1))]
      : css.match(/\d+/g)!.map(Number);
  });
  return (t) => table[Math.round(Math.min(Math.max(t, 0), 1) * 255)];
}

/** An opaque image from a colour for each pixel. */
export function paint(width: number, height: number, colorAt: (pixel: number) => Bytes): Image {
  const words = new Uint32Array(width * height);
  for (let pixel = 0; pixel < words.length; pixel++) {
    const color = colorAt(pixel);
    words[pixel] = color[0] | color[1] << 8 | color[2] << 16 | 255 << 24;
  }
  return { width, height, data: new Uint8Array(words.buffer) };
}

/** The strip of a legend. */
export function stripOf(colorOf: (t: number) => Bytes): Image {
  return paint(256, 1, (i) => colorOf(i / 255));
}
