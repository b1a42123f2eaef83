import type { ForeignImage } from "@twinshade/lab";

/** Linear RGBA as another program's colour target. */
export function foreign(
  { width, height, data }: { width: number; height: number; data: Float32Array },
  domain: "scene-linear" | "display" = "scene-linear",
): ForeignImage {
  const file = { name: "made.exr", sha256: "" };
  return {
    color: { image: { width, height, data }, domain, preExposure: 1, ceiling: Infinity, file },
    citation: { files: [file], domain, preExposure: 1, planted: false },
  };
}

/** An image from a linear colour for each pixel. */
export function painted(
  [width, height]: readonly number[],
  colorAt: (x: number, y: number) => readonly number[],
  domain?: "scene-linear" | "display",
): ForeignImage {
  const data = new Float32Array(4 * width * height).fill(1);
  for (let i = 0; i < width * height; i++) {
    data.set(colorAt(i % width, Math.floor(i / width)), 4 * i);
  }
  return foreign({ width, height, data }, domain);
}
