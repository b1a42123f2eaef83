/** Eight-bit RGBA, rows from the top. Alpha is data: colour is never multiplied by it. */
export interface Image {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

/** Float RGBA, rows from the top. */
export interface FloatImage {
  readonly width: number;
  readonly height: number;
  readonly data: Float32Array;
}

/** A rectangle that lies inside an image. Whole rows share the image's memory. */
export function cropped<I extends Image | FloatImage>(
  image: I,
  { x, y, width, height }: Readonly<Record<"x" | "y" | "width" | "height", number>>,
): I {
  const rowAt = (row: number): number => 4 * ((y + row) * image.width + x);
  if (width === image.width) {
    return { width, height, data: image.data.subarray(rowAt(0), rowAt(height)) } as I;
  }
  const data = image.data.slice(0, 4 * width * height);
  for (let row = 0; row < height; row++) {
    data.set(image.data.subarray(rowAt(row), rowAt(row) + 4 * width), 4 * row * width);
  }
  return { width, height, data } as I;
}
