// Pictures on white, under vectors. The SVG rasteriser draws only those, as it is slow at pictures.

import type { Image } from "../assets/image.ts";
import type { Rectangle } from "../scene/frame_plan.ts";
import { clearPage, pageToImage } from "./page.ts";

/** An opaque picture, and the whole pixels of the page that it is stretched over. */
export interface Pasted extends Rectangle {
  readonly image: Image;
}

const WHITE = 0xffffffff;

export async function collage(
  width: number,
  height: number,
  pictures: readonly Pasted[],
  elements: readonly Element[],
): Promise<Image> {
  const { data: ink } = await pageToImage(clearPage(width, height, elements));
  const pixels = new Uint32Array(width * height).fill(WHITE);
  for (const picture of pictures) paste(pixels, width, picture);
  const data = new Uint8Array(pixels.buffer);
  for (let at = 0; at < data.length; at += 4) {
    if (ink[at + 3] === 0) continue;
    const through = 1 - ink[at + 3] / 255;
    for (let k = at; k < at + 3; k++) data[k] = ink[k] + Math.round(through * data[k]);
  }
  return { width, height, data };
}

/** Each pixel of the page takes the one under its centre. What overhangs the right edge is cut. */
function paste(page: Uint32Array, stride: number, { image, x, y, width, height }: Pasted): void {
  const { buffer, byteOffset, length } = image.data;
  const source = new Uint32Array(buffer, byteOffset, length / 4);
  const columns = Uint32Array.from(
    { length: Math.min(width, stride - x) },
    (_, column) => (column + 0.5) * image.width / width,
  );
  for (let row = 0; row < height; row++) {
    const from = Math.floor((row + 0.5) * image.height / height) * image.width;
    const to = (y + row) * stride + x;
    for (let i = 0; i < columns.length; i++) page[to + i] = source[from + columns[i]];
  }
}
