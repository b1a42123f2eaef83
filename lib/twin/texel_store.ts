import { BYTE_VALUES } from "../assets/srgb.ts";
import { decodeBand } from "../assets/texel_values.ts";
import { FORMATS } from "../assets/texels/formats.ts";
import type { Texture } from "../assets/texture.ts";
import { memoByIdentity } from "../support/memo.ts";

const NO_FLOATS = new Float32Array();
const ALPHAS = BYTE_VALUES.linear;

/** One mip of a texture. Rows are counted through all its layers, and decoded when first read. */
export class TexelStore {
  readonly width: number;
  readonly height: number;
  /** RGBA bytes and lone floats such as depths, which are most of what is read, need no decoding. */
  readonly #bytes?: Uint8Array;
  readonly #depths?: Float32Array;
  readonly #colors: Float64Array;
  readonly #isDecoded: Uint8Array;
  #floats = NO_FLOATS;

  constructor(private readonly texture: Texture, private readonly mip: number) {
    const { width, height, data } = texture.levels[mip];
    this.width = width;
    this.height = height;
    this.#colors = BYTE_VALUES[texture.view];
    this.#isDecoded = new Uint8Array(height * texture.layers);
    if (texture.format === "rgba8unorm") this.#bytes = data;
    if (texture.format === "r32float" && data.byteOffset % 4 === 0) {
      this.#depths = new Float32Array(data.buffer, data.byteOffset, data.length / 4);
    }
  }

  /** Adds a share of one texel to a sum. */
  add(row: number, x: number, weight: number, sum: Float64Array): void {
    const index = row * this.width + x, at = 4 * index, bytes = this.#bytes;
    if (bytes) {
      sum[0] += weight * this.#colors[bytes[at]];
      sum[1] += weight * this.#colors[bytes[at + 1]];
      sum[2] += weight * this.#colors[bytes[at + 2]];
      sum[3] += weight * ALPHAS[bytes[at + 3]];
    } else if (this.#depths) {
      if (weight !== 0) sum[0] += weight * this.#depths[index];
      sum[3] += weight;
    } else if (weight !== 0) {
      if (this.#isDecoded[row] === 0) this.#decode(row);
      for (let k = 0; k < 4; k++) sum[k] += weight * this.#floats[at + k];
    }
  }

  /** Adds two rows' texels in two columns, in reading order. It gives the same bits as four `add`s. */
  addFour(
    upper: number,
    lower: number,
    left: number,
    right: number,
    weights: Float64Array,
    sum: Float64Array,
  ): void {
    const { width } = this, bytes = this.#bytes;
    const wa = weights[0], wb = weights[1], wc = weights[2], wd = weights[3];
    const a = 4 * (upper * width + left), b = 4 * (upper * width + right);
    const c = 4 * (lower * width + left), d = 4 * (lower * width + right);
    if (bytes) {
      for (let k = 0; k < 4; k++) {
        const values = k < 3 ? this.#colors : ALPHAS;
        sum[k] = sum[k] + wa * values[bytes[a + k]] + wb * values[bytes[b + k]] +
          wc * values[bytes[c + k]] + wd * values[bytes[d + k]];
      }
    } else if (this.#isDecoded[upper] && this.#isDecoded[lower] && wa * wb * wc * wd !== 0) {
      const floats = this.#floats;
      for (let k = 0; k < 4; k++) {
        sum[k] = sum[k] + wa * floats[a + k] + wb * floats[b + k] + wc * floats[c + k] +
          wd * floats[d + k];
      }
    } else {
      for (let i = 0; i < 4; i++) {
        this.add(i < 2 ? upper : lower, i & 1 ? right : left, weights[i], sum);
      }
    }
  }

  #decode(row: number): void {
    const { texture, width, height } = this;
    const { block } = FORMATS[texture.format].codec;
    if (this.#floats === NO_FLOATS) {
      this.#floats = new Float32Array(4 * width * this.#isDecoded.length);
    }
    const [layer, band] = [Math.floor(row / height), Math.floor(row % height / block)];
    const first = layer * height + band * block;
    decodeBand(texture, this.mip, layer, band, this.#floats.subarray(4 * width * first));
    this.#isDecoded.fill(1, first, Math.min(first + block, (layer + 1) * height));
  }
}

export const texelStoresOf: (texture: Texture) => readonly TexelStore[] = memoByIdentity((
  texture,
) => texture.levels.map((_, mip) => new TexelStore(texture, mip)));
