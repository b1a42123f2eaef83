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
