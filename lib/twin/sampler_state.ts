import { effectiveSampler, type Sampler } from "../assets/sampler.ts";

const WRAPS = ["repeat", "mirror-repeat", "clamp-to-edge"];
const [REPEAT, MIRROR] = [0, 1];
export const CLAMP = 2;

/** A sampler in the form that is quickest to test. */
export interface TwinSampler {
  readonly source: Sampler;
  readonly wrapU: number;
  readonly wrapV: number;
  readonly magLinear: boolean;
  readonly minLinear: boolean;
  readonly mipLinear: boolean;
  readonly minLod: number;
  readonly maxLod: number;
  readonly anisotropy: number;
}

export function twinSamplerOf(source: Sampler): TwinSampler {
  const { wrapU, wrapV, magFilter, minFilter, mipFilter, minLod, maxLod, anisotropy } =
    effectiveSampler(source);
  return {
    source,
    wrapU: WRAPS.indexOf(wrapU),
    wrapV: WRAPS.indexOf(wrapV),
    magLinear: magFilter === "linear",
    minLinear: minFilter === "linear",
    mipLinear: mipFilter === "linear",
    minLod,
    maxLod,
    anisotropy,
  };
}

/** The texel that an index stands for. One that is not a number is the first. */
export function wrap(index: number, size: number, mode: number): number {
  // `| 0` also keeps the result a small integer, which is passed on without being boxed.
  if (index >= 0 && index < size) return index | 0;
  if (mode === REPEAT) return index - Math.floor(index / size) * size | 0;
  if (mode !== MIRROR) return index < 0 ? 0 : size - 1;
  const folded = index - Math.floor(index / (2 * size)) * 2 * size | 0;
  return folded < size ? folded : 2 * size - 1 - folded;
}
