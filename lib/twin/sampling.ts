import { FORMATS } from "../assets/texels/formats.ts";
import { isCube, type Texture } from "../assets/texture.ts";
import { unknownName } from "../support/names.ts";

/** Whose filtering the twin follows: the specification's, that of hardware, or lavapipe's. */
export type Sampling = "exact" | "8-bit" | "lavapipe";

/** How one texture is filtered. Steps are 256ths. */
export interface FilterRules {
  /** Positions between texels go to the nearest step, and those between mips to the step below. */
  readonly stepsPositions: boolean;
  /** Each texel's weight is a whole number of steps too, and they still sum to 1. */
  readonly stepsWeights: boolean;
  /** With nearest mips, a level of n + ½ exactly reads n + 1. */
  readonly tieGoesUp: boolean;
}

export function filterRules(sampling: Sampling, texture: Texture): FilterRules {
  switch (sampling) {
    case "exact":
      return { stepsPositions: false, stepsWeights: false, tieGoesUp: true };
    case "8-bit":
      return { stepsPositions: true, stepsWeights: true, tieGoesUp: true };
    case "lavapipe": {
      const { numeric, expandsTo, codec } = FORMATS[texture.format];
      const isBytes = expandsTo === "rgba8unorm" || (codec.block > 1 && numeric === "unorm");
      const stepsPositions = isBytes && texture.view === "linear" && !isCube(texture);
      return { stepsPositions, stepsWeights: false, tieGoesUp: false };
    }
  }
  throw unknownName("sampling", sampling, ["exact", "8-bit", "lavapipe"]);
}

export const STEPS = 256;

function toStep(share: number): number {
  return Math.floor(share * STEPS + 0.5) / STEPS;
}

/**
 * Splits a mip's share among its top left, top right, bottom left and bottom right texels. The order
 * of rounding is the one that reproduces an H100's weights exactly.
 */
export function weighTexels(
  { stepsPositions, stepsWeights }: FilterRules,
  across: number,
  down: number,
  share: number,
  weights: Float64Array,
): void {
  if (stepsPositions) {
    across = toStep(across);
    down = toStep(down);
  }
  const right = stepsWeights ? toStep(share * across) : share * across, left = share - right;
  weights[0] = stepsWeights ? toStep(left * (1 - down)) : left * (1 - down);
  weights[3] = stepsWeights ? toStep(right * down) : right * down;
  weights[1] = right - weights[3];
  weights[2] = left - weights[0];
}

/** Where three faces of a cube meet there is no fourth texel, and the three share its weight. */
export function shareMissingTexel(
  { stepsWeights }: FilterRules,
  missing: number,
  weights: Float64Array,
): void {
  const third = stepsWeights ? toStep(weights[missing] / 3) : weights[missing] / 3;
  weights[missing ^ 1] += third;
  weights[missing ^ 2] += third;
  weights[missing ^ 3] += weights[missing] - 2 * third;
}
