// PNG, JPEG and WebP. Each decoder is loaded when it is first needed.
//
// Deno's own `createImageBitmap` is no faster, holds up its thread, and alters texels: its JPEG
// decoder differs by up to 4 in a byte, and it divides colour by alpha.

import type { Image } from "../image.ts";
import { evenHalvings } from "../mips.ts";
import type { ColorSpace } from "../srgb.ts";

export interface PictureJob {
  readonly bytes: Uint8Array;
  readonly type: keyof typeof DECODERS;
  /** The space in which to begin its mips, if it is to have any. */
  readonly mipSpace?: ColorSpace;
}

/** A file's texels, and perhaps the first of their mips. */
export interface Picture {
  readonly format: "rgba8unorm" | "rgba16unorm";
  readonly levels: readonly Image[];
}

const DECODERS = {
  "image/png": async (bytes: Uint8Array) => (await import("./png.ts")).decodePng(bytes),
  "image/jpeg": decodeJpeg,
  "image/webp": decodeWebp,
};

export async function decodeWithHalvings({ bytes, type, mipSpace }: PictureJob): Promise<Picture> {
  const { format, levels } = await DECODERS[type](bytes);
  const isHalved = mipSpace && format === "rgba8unorm";
  return { format, levels: isHalved ? evenHalvings(levels[0], mipSpace) : levels };
}

function ofBytes({ width, height, data }: ImageData): Picture {
  return { format: "rgba8unorm", levels: [{ width, height, data: new Uint8Array(data.buffer) }] };
}

type JpegModule = { decode(file: Uint8Array, turnUpright: boolean): ImageData | null };

/** The decoder only prints what is wrong, and fills a damaged file with grey. */
const complaints: string[] = [];
/** An instance is kept only while it succeeds. */
let soundJpegModule: JpegModule | undefined;

async function decodeJpeg(bytes: Uint8Array): Promise<Picture> {
  const { default: start } = await import("@jsquash/jpeg/codec/dec/mozjpeg_dec.js");
  const module = soundJpegModule ??
    await start({
      noInitialRun: true,
      printErr: (line: string) => complaints.push(line),
    }) as JpegModule;
  soundJpegModule = undefined;
  let image;
  try {
    image = module.decode(bytes, false);
  } catch { /* Its complaint says why. */ }
  const faults = complaints.splice(0).filter((line) =>
    !/extraneous bytes before marker 0x(?!d[0-7])|JFIF revision/.test(line)
  );
  if (faults[0]?.includes("color conversion")) throw new RangeError("it is CMYK. Save it as RGB");
  if (!image || faults.length > 0) throw new RangeError(faults[0] ?? "it is damaged");
  soundJpegModule = module;
  return ofBytes(image);
}

export async function decodeWebp(bytes: Uint8Array): Promise<Picture> {
  const { default: decode } = await import("@jsquash/webp/decode.js");
  return ofBytes(
    await decode(new Uint8Array(bytes).buffer).catch((cause) => {
      throw new RangeError("it is damaged, or is an animation", { cause });
    }),
  );
}
