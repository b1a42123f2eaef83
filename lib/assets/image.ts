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
