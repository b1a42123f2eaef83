/** A pixel's column and row, from the top left. */
export type Pixel = readonly [x: number, y: number];

/** Some pixels of a frame, each once, in reading order. */
export class PixelSet {
  readonly pixels: readonly Pixel[];
  /** Row `y` has the pixels from `#starts[y]` up to `#starts[y + 1]`. */
  readonly #starts: Uint32Array;
  readonly #columns: Int32Array;

  constructor(pixels: readonly Pixel[], height: number) {
    this.pixels = pixels.toSorted((a, b) => a[1] - b[1] || a[0] - b[0])
      .filter(([x, y], i, all) => x !== all[i - 1]?.[0] || y !== all[i - 1][1]);
    this.#columns = new Int32Array(this.pixels.map(([x]) => x));
    this.#starts = new Uint32Array(height + 1);
    for (const [, y] of this.pixels) this.#starts[y + 1]++;
    for (let y = 0; y < height; y++) this.#starts[y + 1] += this.#starts[y];
  }

  /** The index of a pixel, or else of the first one after it. */
  indexOf(x: number, y: number): number {
    let low = this.#starts[y], high = this.#starts[y + 1];
    while (low < high) {
      const middle = low + high >> 1;
      if (this.#columns[middle] < x) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The first column from `x` on that a row holds, or one past any frame. */
  nextInRow(x: number, y: number): number {
    const index = this.indexOf(x, y);
    return index < this.#starts[y + 1] ? this.#columns[index] : 2 ** 29;
  }
}
