import { z } from "zod";
import { FACE_NAMES } from "../assets/cube.ts";
import type { FloatImage } from "../assets/image.ts";
import { srgbByte } from "../assets/srgb.ts";
import { decodeImage } from "../assets/texel_values.ts";
import { FORMATS } from "../assets/texels/formats.ts";
import { checkTexture, describeTexture, isCube, type Texture } from "../assets/texture.ts";
import { checked } from "../support/checked.ts";
import { Figure } from "./figure.ts";
import { formatNumber } from "./markup.ts";
import { NOT_FINITE, paint } from "./palette.ts";
import { reduced } from "./reduce.ts";
import { type Panel, sheet } from "./sheet.ts";

const CONTACT_SCHEMA = z.strictObject({
  /** The colour, or one channel in grey. */
  channel: z.enum(["rgb", "r", "g", "b", "a"]).default("rgb"),
  /** In stops. By default 0, or for floats what keeps nine tenths of the texels from clipping. */
  exposure: z.number().optional(),
  /** The longer side of each picture, in pixels. */
  size: z.int().min(64).max(2048).optional(),
  /** The layers to show. By default all, up to 36. */
  layers: z.array(z.int().min(0)).min(1).optional(),
});

/** Which of a texture's images `contactSheet` shows, and how. */
export type ContactSheetOptions = z.input<typeof CONTACT_SCHEMA>;

const MOST_LAYERS = 36;
/** The least height of a picture, so that a ramp one texel high can be seen. */
const THINNEST = 24;

/** Every mip of every face or layer at one size, each with its greatest value. */
export async function contactSheet(
  given: Texture,
  options: ContactSheetOptions = {},
): Promise<Figure> {
  const texture = checkTexture(given, "make a contact sheet");
  const { channel, size = texture.layers > 1 ? 128 : 256, ...chosen } = checked(
    CONTACT_SCHEMA,
    options,
    "make a contact sheet",
  );
  const layers = chosen.layers ?? [...Array(Math.min(texture.layers, MOST_LAYERS)).keys()];
  const stray = layers.find((layer) => layer >= texture.layers);
  if (stray !== undefined) {
    throw new RangeError(`No layer ${stray} in ${describeTexture(texture)}.`);
  }

  const tone = toneOf(texture, layers, channel, chosen.exposure);
  const shown = shownSizeOf(texture, size);
  const panels = layers.flatMap((layer) =>
    texture.levels.map((_, mip): Panel => ({
      title: `${layerName(texture, layer)}mip ${mip}`,
      ...pictureOf(decodeImage(texture, mip, layer), tone, shown),
      shown,
    }))
  );
  const mips = texture.levels.length;
  const columns = layers.length === 1 ? Math.max(1, Math.floor(1100 / size)) : mips > 1 ? mips : 6;
  const heading = [
    describeTexture(texture),
    tone.reading,
    channel !== "rgb" && `Channel ${channel}`,
    layers.length < texture.layers && `${layers.length} of its ${texture.layers} layers`,
  ].filter(Boolean).join(". ") + ".";
  return new Figure(
    heading,
    {},
    await sheet(panels, columns, { heading, narrowest: Math.max(size, 120) }),
    { domain: "raw" },
  );
}

/** How a texture's values become a picture's bytes. */
interface Tone {
  readonly channels: readonly number[];
  byteOf(value: number): number;
  /** The same in words. */
  readonly reading: string;
}

/** The tone for some layers of a texture. Floats get an exposure of their own, unless one is given. */
export function toneOf(
  texture: Texture,
  layers: readonly number[],
  channel: string,
  given?: number,
): Tone {
  const { numeric } = FORMATS[texture.format];
  const exposure = given ?? (numeric === "float" ? exposureFor(texture, layers) : 0);
  const isLight = channel !== "a" && (numeric === "float" || texture.view === "srgb");
  const reading = isLight
    ? "Linear values, clipped at 1 and encoded as sRGB"
    : `Values from ${numeric === "snorm" ? "−1" : "0"} to 1 as they are`;
  return {
    channels: channel === "rgb" ? [0, 1, 2] : Array(3).fill("rgba".indexOf(channel)),
    byteOf(value) {
      const exposed = value * 2 ** exposure;
      const share = Math.min(Math.max(numeric === "snorm" ? 0.5 + exposed / 2 : exposed, 0), 1);
      return isLight ? srgbByte(share) : Math.round(255 * share);
    },
    reading: `${reading}${exposure === 0 ? "" : `, at ${formatNumber(exposure)} EV`}`,
  };
}

/** The width and height of a texture's picture, whose longer side is `size`. */
export function shownSizeOf({ levels: [{ width, height }] }: Texture, size: number): number[] {
  return [width, height].map((side) =>
    Math.max(Math.round(side * size / Math.max(width, height)), THINNEST)
  );
}

function exposureFor(texture: Texture, layers: readonly number[]): number {
  const mip = texture.levels.findLastIndex(({ width, height }, mip) =>
    mip === 0 || width * height >= 4096
  );
  const peaks = layers.flatMap((layer) => {
    const { data } = decodeImage(texture, mip, layer);
    const step = Math.ceil(data.length / 2 ** 18);
    return Array.from(
      { length: data.length / 4 / step },
      (_, i) => Math.max(...data.subarray(4 * step * i, 4 * step * i + 3)),
    );
  });
  const sorted = Float32Array.from(peaks.filter(Number.isFinite)).sort();
  return -Math.ceil(Math.log2(Math.max(sorted[Math.floor(0.9 * sorted.length)] ?? 1, 1))) || 0;
}

/** Such as `+X, `, to go before more of a title. */
export function layerName(texture: Texture, layer: number): string {
  if (texture.kind === "2d") return "";
  if (!isCube(texture)) return `Layer ${layer}, `;
  const cube = texture.kind === "cube" ? "" : `${Math.floor(layer / 6)}: `;
  return `${cube}${FACE_NAMES[layer % 6].replace("-", "−")}, `;
}

/** An image no larger than `shown`, with a note of its size and its greatest value. */
export function pictureOf(
  { width, height, data }: FloatImage,
  { channels, byteOf }: Tone,
  shown: readonly number[],
): Pick<Panel, "image" | "note"> {
  let peak = -Infinity;
  const bytes = [0, 0, 0];
  const image = paint(width, height, (pixel) => {
    for (let k = 0; k < 3; k++) {
      const value = data[4 * pixel + channels[k]];
      if (!Number.isFinite(value)) return NOT_FINITE;
      peak = Math.max(peak, value);
      bytes[k] = byteOf(value);
    }
    return bytes;
  });
  return {
    image: reduced(image, Math.min(width, shown[0]), Math.min(height, shown[1])),
    note: `${width}×${height}, max ${formatNumber(peak, 3)}`,
  };
}
