import { z } from "zod";
import { checked } from "../support/checked.ts";
import { frozen } from "../support/hash.ts";

const WRAP = z.enum(["repeat", "mirror-repeat", "clamp-to-edge"]);
const FILTER = z.enum(["nearest", "linear"]);

export const SAMPLER_SCHEMA = z.strictObject({
  wrapU: WRAP,
  wrapV: WRAP,
  magFilter: FILTER,
  minFilter: FILTER,
  /** `none` reads the first level only. */
  mipFilter: z.enum(["none", "nearest", "linear"]),
  /** Added to the level of detail by the shader, since a WebGPU sampler has no bias. */
  bias: z.number(),
  /** The level of detail is clamped to these, after the bias. */
  minLod: z.number().min(0),
  maxLod: z.number().min(0),
  /** The most taps along a stretched footprint. Over 1, all three filters must be linear. */
  anisotropy: z.int().min(1).max(16),
}).readonly();

/** How a texture is addressed and filtered. */
export type Sampler = z.infer<typeof SAMPLER_SCHEMA>;

/** Trilinear filtering that repeats, with no bias or anisotropy. */
export const SAMPLER_DEFAULTS: Sampler = frozen({
  wrapU: "repeat",
  wrapV: "repeat",
  magFilter: "linear",
  minFilter: "linear",
  mipFilter: "linear",
  bias: 0,
  minLod: 0,
  maxLod: 32,
  anisotropy: 1,
});

/** A sampler as the GPU and the twin both apply it. One that WebGPU would refuse is an error. */
export function effectiveSampler(
  given: Partial<Sampler>,
): Sampler & { mipFilter: GPUMipmapFilterMode } {
  const sampler = checked(SAMPLER_SCHEMA, { ...SAMPLER_DEFAULTS, ...given }, "use this sampler");
  const { magFilter, minFilter, mipFilter, minLod, maxLod, anisotropy } = sampler;
  if (minLod > maxLod) {
    throw new RangeError(
      `Cannot use a sampler whose minLod, ${minLod}, is over its maxLod, ${maxLod}.`,
    );
  }
  if (anisotropy > 1 && [magFilter, minFilter, mipFilter].some((filter) => filter !== "linear")) {
    throw new RangeError(
      `Cannot use anisotropy ${anisotropy}: WebGPU needs magFilter, minFilter and mipFilter all "linear".`,
    );
  }
  // A clamp just above zero keeps the first level, and still lets minFilter apply.
  const highest = mipFilter === "none" ? 0.25 : SAMPLER_DEFAULTS.maxLod;
  return {
    ...sampler,
    mipFilter: mipFilter === "none" ? "nearest" : mipFilter,
    minLod: Math.min(minLod, highest),
    maxLod: Math.min(maxLod, highest),
  };
}
