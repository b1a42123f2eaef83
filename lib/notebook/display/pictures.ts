// Textures, images and fields as PNG, which every viewer shows whether it trusts a notebook or not.

import type { FloatImage, Image } from "../../assets/image.ts";
import { decodeImage } from "../../assets/texel_values.ts";
import { checkTexture, describeTexture, type Texture } from "../../assets/texture.ts";
import { textureOf } from "../../assets/texture_tools.ts";
import { layerName, pictureOf, shownSizeOf, toneOf } from "../../figures/contact_sheet.ts";
import { outputOf } from "../../figures/figure.ts";
import { paint } from "../../figures/palette.ts";
import { fitted } from "../../figures/reduce.ts";
import { type Panel, sheet } from "../../figures/sheet.ts";
import { panelsOf } from "../../figures/term_figure.ts";
import type { TermField } from "../../study/term_field.ts";
import type { Bundle } from "./blocks.ts";
import { counted, numberText } from "./values.ts";

/** The longer side of a picture, in pixels. */
const SIZES = { layer: 144, texture: 288, image: 480 };
const MOST_LAYERS = 6;
const GUTTER = 3;
const PAGE = [255, 255, 255];

/** Its first mip, its alpha where that varies, and its other mips in small. */
export function textureBundle(given: Texture, more: readonly string[] = []): Promise<Bundle> {
  const texture = checkTexture(given, "read the texture");
  const sentences = [
    `Texture: ${describeTexture(texture)}${texture.view === "linear" ? ", linear" : ""}`,
    ...texture.axes ? [`Axes ${texture.axes}`] : [],
    ...texture.note ? [`Note: ${texture.note}`] : [],
    ...more,
  ];
  return picturedAs(sentences, texture, texture.layers > 1 ? SIZES.layer : SIZES.texture);
}

export function imageLine({ width, height, data }: Image | FloatImage): string {
  return `Image: ${width}×${height}, ${data instanceof Float32Array ? "float" : "8-bit"} RGBA`;
}

export function imageBundle(image: Image | FloatImage, title = imageLine(image)): Promise<Bundle> {
  const size = Math.min(Math.max(image.width, image.height, SIZES.texture), SIZES.image);
  return picturedAs([title], textureOf(image, { colorSpace: "linear", mips: false }), size);
}

function picturedAs(sentences: string[], texture: Texture, size: number): Promise<Bundle> {
  const layers = [...Array(Math.min(texture.layers, MOST_LAYERS)).keys()];
  const [color, alpha] = (["rgb", "a"] as const).map((channel) =>
    toneOf(texture, layers, channel, channel === "a" ? 0 : undefined)
  );
  const shown = shownSizeOf(texture, size);
  const mips = texture.levels.length;
  const firsts = layers.map((layer) => decodeImage(texture, 0, layer));
  const hasAlpha = firsts.some(({ data }) => data.some((x, i) => i % 4 === 3 && x !== 1));
  const panels = [
    ...firsts.map((image, layer): Panel => ({
      title: layerName(texture, layer) + (mips > 1 ? "mip 0" : "RGB"),
      ...pictureOf(image, color, shown),
      shown,
    })),
    ...(hasAlpha ? firsts : []).map((image, layer): Panel => (
      { title: `${layerName(texture, layer)}alpha`, ...pictureOf(image, alpha, shown), shown }
    )),
    ...(mips > 1 ? layers : []).map((layer): Panel => {
      const columns = Math.ceil(Math.sqrt(mips - 1));
      const cell = shown.map((side) => Math.max(Math.floor(side / columns), 12));
      const images = texture.levels.slice(1).map((_, mip) =>
        pictureOf(decodeImage(texture, mip + 1, layer), color, cell).image
      );
      const title = layerName(texture, layer) + (mips > 2 ? `mips 1–${mips - 1}` : "mip 1");
      return { title, note: "In rows, at one size", image: tiled(images, columns, cell) };
    }),
  ];
  const omitted = layers.length < texture.layers ? ["contactSheet shows its other layers"] : [];
  const heading = `${[...sentences, color.reading, ...omitted].join(". ")}.`;
  return pngBundle(panels, layers.length > 1 ? layers.length : 3, heading, size);
}

/** Images stretched to one size, in rows. */
function tiled(images: readonly Image[], columns: number, [across, down]: number[]): Image {
  const width = columns * across;
  return paint(width, Math.ceil(images.length / columns) * down, (pixel) => {
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    const image = images[Math.floor(y / down) * columns + Math.floor(x / across)];
    const [u, v] = [x % across / (across - GUTTER), y % down / (down - GUTTER)];
    if (!image || u >= 1 || v >= 1) return PAGE;
    const at = 4 * (Math.floor(v * image.height) * image.width + Math.floor(u * image.width));
    return [...image.data.subarray(at, at + 3)];
  });
}

export function fieldLine({ label, width, height, size }: TermField): string {
  return `${label}: ${width}×${height}, ${counted(size, "number")} a pixel`;
}

/** Each field as `frame.term` would picture it, with its extent. */
export function fieldsBundle(fields: readonly TermField[]): Promise<Bundle> {
  const panels = fields.flatMap((field) => panelsOf(field))
    .map((panel) => ({ ...panel, image: fitted(panel.image, SIZES.texture) }));
  const heading = fields.map((field) => `${fieldLine(field)}, ${extentOf(field)}.`).join(" ");
  return pngBundle(panels, 3, heading, SIZES.texture);
}

function extentOf({ size, values, executed }: TermField): string {
  let [low, high] = [Infinity, -Infinity];
  values.forEach((value, i) => {
    if (!executed[Math.floor(i / size)] || !Number.isFinite(value)) return;
    [low, high] = [Math.min(low, value), Math.max(high, value)];
  });
  const pixels = counted(executed.reduce((sum, one) => sum + one, 0), "pixel");
  return low > high
    ? "with no finite value"
    : `from ${numberText(low)} to ${numberText(high)} at ${pixels}`;
}

async function pngBundle(
  panels: readonly Panel[],
  columns: number,
  heading: string,
  narrowest: number,
): Promise<Bundle> {
  const png = await sheet(panels, columns, { heading, narrowest });
  return { "image/png": await outputOf(png), "text/plain": heading };
}
