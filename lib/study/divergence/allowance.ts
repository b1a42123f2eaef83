// What may move a term without anything being wrong, found by trying it on the twin.

import type { Texture } from "../../assets/texture.ts";
import { ANISOTROPIC, ILL_CONDITIONED } from "../../twin/lookup.ts";
import type { Replay } from "./tracer.ts";

export type Excuse = "sampler" | "tie" | "rounding";

/** A replay, and how many times the change that it makes in a term is allowed. */
export interface Trial {
  readonly excuse: Excuse;
  readonly margin: number;
  readonly replay: Replay;
}

/** How far a texel may be off, over max(1, its value). A load has no caveats. */
type TexelError = (texture: Texture, caveats?: number) => number;

/** Channels move together and against each other, so that no sum or difference hides it. */
const SIGNS = [[1, 1, 1, 1], [-1, -1, -1, -1], [1, -1, 1, -1], [-1, -1, 1, 1]];

function texelTrials(excuse: Excuse, errorOf: TexelError): Trial[] {
  return SIGNS.map((signs) => ({
    excuse,
    margin: 1,
    replay: {
      onTexel: (texel, texture, caveats) => {
        const error = errorOf(texture, caveats);
        for (let k = 0; k < 4; k++) texel[k] += signs[k] * error * Math.max(1, Math.abs(texel[k]));
      },
    },
  }));
}

/** Float32 to the nearest, then either way. Built-ins may be off by several last places, hence the margin. */
export const ROUNDING_TRIALS: readonly Trial[] = Array.from({ length: 8 }, (_, seed) => ({
  excuse: "rounding",
  margin: 8,
  replay: { precision: "float32", seed },
}));

/** Four steps of a byte, for 8-bit weights and results, and approximate sRGB decoding. */
export const FILTER_ERROR: number = 1 / 64;

/** Just over the largest differences that adapters were measured to make, in docs/sampling.md. */
function samplerError({ format, view }: Texture, caveats?: number): number {
  if ((caveats ?? 0) & ANISOTROPIC) return 1 / 2;
  if (/^bc[1-5]/.test(format)) return 1 / 16;
  return caveats !== undefined || view === "srgb" ? FILTER_ERROR : 0;
}

/** Past a tie lies another texel, which may hold anything. */
const ANY_TEXEL = 1e6;

export const GPU_TRIALS: readonly Trial[] = [
  ...texelTrials("sampler", samplerError),
  ...texelTrials("tie", (_, caveats = 0) => caveats & ILL_CONDITIONED ? ANY_TEXEL : 0),
  ...ROUNDING_TRIALS,
];

/**
 * Two float64 twins share their sampler and round far less than float32, so few trials do. But the
 * GPU fills the G-buffer, where rounding can move a byte.
 */
export function frameTrials(gBuffer: readonly unknown[]): Trial[] {
  const byteStep = texelTrials("rounding", (texture) => gBuffer.includes(texture) ? 1.1 / 255 : 0);
  return [...ROUNDING_TRIALS.slice(0, 2), ...gBuffer.length > 0 ? byteStep : []];
}
