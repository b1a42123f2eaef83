import { bytesOf } from "../../support/hash.ts";
import type { FloatImage } from "../image.ts";
import { encodeLevel } from "../texel_values.ts";
import { levelSizes, singleImage, type Texture } from "../texture.ts";
import { readExrHeader } from "./exr_header.ts";

async function loadExrs(): Promise<typeof import("exrs")> {
  const exrs = await import("exrs");
  await exrs.init();
  return exrs;
}

/** Reads the data window of an EXR file's first part, as halves if it holds only those. */
export async function decodeExr(bytes: Uint8Array): Promise<Texture> {
  const { width, height, channels, dwaLines, rewindowed } = readExrHeader(bytes);
  const names = rgbaNames([...channels.keys()]);
  const types = names.flatMap((name) => channels.get(name) ?? []);
  if (types.includes("uint")) throw new RangeError("its channels are integers, not colours");
  const format = types.includes("float") ? "rgba32float" : "rgba16float";
  levelSizes({ format, kind: "2d", width, height, layers: 1, mips: 1 });

  let data: Float32Array;
  // Neither library reads every file: one lacks DWA, and the other tiles and named channels.
  if (dwaLines) {
    const { readExr } = await import("hdrify");
    try {
      data = readExr(rewindowed, { sanitize: false }).data;
    } catch (cause) {
      throw new RangeError(
        "its DWA data is damaged, or is not RGB or Y in one type. Save it as ZIP",
        { cause },
      );
    }
  } else {
    const [part] = (await loadExrs()).decodeExr(rewindowed).layers;
    data = new Float32Array(width * height * 4);
    names.forEach((name, k) => {
      const plane = channels.has(name) ? part.getInterleavedPixels([name])! : undefined;
      for (let i = 0; i < width * height; i++) data[4 * i + k] = plane ? plane[i] : Number(k === 3);
    });
  }
  const isAsDecoded = format === "rgba32float";
  return singleImage(
    format,
    isAsDecoded
      ? { width, height, data: bytesOf(data) }
      : encodeLevel([{ width, height, data }], format),
  );
}

/** The channels to read as red, green, blue and alpha. Some may be absent. */
function rgbaNames(names: readonly string[]): string[] {
  if (names.includes("RY")) throw new RangeError("it stores luminance and chroma. Save it as RGB");
  const reds = names.filter((name) => /(^|\.)r$/i.test(name));
  const red = reds.find((name) => name.length === 1) ??
    (reds.length === 1 ? reds[0] : reds.find((name) => name.endsWith("Combined.R")));
  if (red) {
    return [...red.endsWith("R") ? "RGBA" : "rgba"].map((letter) => red.slice(0, -1) + letter);
  }
  const others = names.filter((name) => name !== "A");
  if (others.length === 1) return [others[0], others[0], others[0], "A"];
  throw new RangeError(`it has no one colour layer among its channels: ${names.join(", ")}`);
}

/** A float32 EXR that holds every value exactly. */
export async function encodeExr({ width, height, data }: FloatImage): Promise<Uint8Array> {
  const image = { width, height, interleavedRgbaPixels: data };
  return (await loadExrs()).encodeRgbaExr({ ...image, precision: "f32", compression: "zip16" });
}
