/** Float RGBA, rows from the top. */
export interface FloatImage {
  readonly width: number;
  readonly height: number;
  readonly data: Float32Array;
}

/** A float32 EXR that holds every value exactly. */
export async function encodeExr({ width, height, data }: FloatImage): Promise<Uint8Array> {
  const { writeExr } = await import("hdrify");
  // The compressed modes store half floats, and the default sanitising zeroes negatives in place.
  return writeExr({ width, height, data, linearColorSpace: "linear-rec709" }, {
    compression: 0,
    sanitize: false,
  });
}
