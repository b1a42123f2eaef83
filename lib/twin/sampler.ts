import { BYTE_VALUES } from "../assets/srgb.ts";
import type { Level, Sampler, Texture } from "../assets/texture.ts";
import { memoByIdentity } from "../support/memo.ts";

const WRAPS = ["repeat", "mirror-repeat", "clamp-to-edge"];
const [REPEAT, MIRROR] = [0, 1];

/** A sampler in the form that is quickest to test. */
export interface TwinSampler {
  readonly wrapU: number;
  readonly wrapV: number;
  readonly magLinear: boolean;
  readonly minLinear: boolean;
  readonly mipLinear: boolean;
  readonly hasMips: boolean;
}

export function twinSamplerOf(sampler: Sampler): TwinSampler {
  return {
    wrapU: WRAPS.indexOf(sampler.wrapU),
    wrapV: WRAPS.indexOf(sampler.wrapV),
    magLinear: sampler.magFilter === "linear",
    minLinear: sampler.minFilter === "linear",
    mipLinear: sampler.mipFilter === "linear",
    hasMips: sampler.mipFilter !== "none",
  };
}

function wrap(index: number, size: number, mode: number): number {
  if (index >= 0 && index < size) return index;
  if (mode === REPEAT) return index - Math.floor(index / size) * size;
  if (mode !== MIRROR) return index < 0 ? 0 : size - 1;
  const folded = index - Math.floor(index / (2 * size)) * 2 * size;
  return folded < size ? folded : 2 * size - 1 - folded;
}

/**
 * A texture read by the rules of the Vulkan specification, with exact weights. Each lookup returns
 * the same array, to be read before the next.
 */
export class TwinTexture {
  readonly levels: readonly Level[];
  readonly #colors: Float64Array;
  readonly #isDepth: boolean;
  readonly #texel = new Float64Array(4);

  constructor(texture: Texture) {
    this.levels = texture.levels.map(({ width, height, data }) => ({ width, height, data }));
    this.#colors = BYTE_VALUES[texture.view];
    this.#isDepth = texture.format === "depth32float";
  }

  level(index: number): Level {
    return this.levels[Math.min(index >>> 0, this.levels.length - 1)];
  }

  /** One texel. Outside the texture the nearest is returned, as WGSL allows. */
  load(x: number, y: number, mip: number): Float64Array {
    const level = this.level(mip);
    this.#clear();
    this.#add(level, Math.min(x >>> 0, level.width - 1), Math.min(y >>> 0, level.height - 1), 1);
    return this.#texel;
  }

  sampleGrad(
    sampler: TwinSampler,
    u: number,
    v: number,
    dudx: number,
    dvdx: number,
    dudy: number,
    dvdy: number,
  ): Float64Array {
    const { width, height } = this.levels[0];
    const alongX = (dudx * width) ** 2 + (dvdx * height) ** 2;
    const alongY = (dudy * width) ** 2 + (dvdy * height) ** 2;
    return this.sampleLevel(sampler, u, v, 0.5 * Math.log2(Math.max(alongX, alongY)));
  }

  sampleLevel(sampler: TwinSampler, u: number, v: number, lod: number): Float64Array {
    const isLinear = lod > 0 ? sampler.minLinear : sampler.magLinear;
    const clamped = lod > 0 && sampler.hasMips ? Math.min(lod, this.levels.length - 1) : 0;
    const mip = Math.floor(sampler.mipLinear ? clamped : clamped + 0.5);
    const toNext = sampler.mipLinear ? clamped - mip : 0;
    this.#clear();
    this.#filter(this.levels[mip], sampler, isLinear, u, v, 1 - toNext);
    if (toNext > 0) this.#filter(this.levels[mip + 1], sampler, isLinear, u, v, toNext);
    return this.#texel;
  }

  #filter(
    level: Level,
    sampler: TwinSampler,
    isLinear: boolean,
    u: number,
    v: number,
    weight: number,
  ): void {
    const { width, height } = level;
    const x = isLinear ? u * width - 0.5 : u * width;
    const y = isLinear ? v * height - 0.5 : v * height;
    const column = Math.floor(x), row = Math.floor(y);
    const left = wrap(column, width, sampler.wrapU), top = wrap(row, height, sampler.wrapV);
    if (!isLinear) return this.#add(level, left, top, weight);

    const right = wrap(column + 1, width, sampler.wrapU),
      bottom = wrap(row + 1, height, sampler.wrapV);
    const across = x - column, down = y - row;
    this.#add(level, left, top, weight * (1 - across) * (1 - down));
    this.#add(level, right, top, weight * across * (1 - down));
    this.#add(level, left, bottom, weight * (1 - across) * down);
    this.#add(level, right, bottom, weight * across * down);
  }

  #clear(): void {
    const texel = this.#texel;
    texel[0] =
      texel[1] =
      texel[2] =
      texel[3] =
        0;
  }

  #add({ width, data }: Level, x: number, y: number, weight: number): void {
    const texel = this.#texel;
    if (this.#isDepth) return void (texel[0] += weight * data[y * width + x]);
    const at = (y * width + x) * 4;
    texel[0] += weight * this.#colors[data[at]];
    texel[1] += weight * this.#colors[data[at + 1]];
    texel[2] += weight * this.#colors[data[at + 2]];
    texel[3] += weight * (data[at + 3] / 255);
  }
}

export const twinTextureOf: (texture: Texture) => TwinTexture = memoByIdentity((texture) =>
  new TwinTexture(texture)
);
