// Which shadow maps a frame needs, what each covers, and what casts into it.

import type { View } from "./camera.ts";
import { SHADOW_SOURCES, type ShadowSource } from "./drawn_textures.ts";
import type { Light } from "./light.ts";
import { type PlannedPart, reads, type Run } from "./runs.ts";
import { fitShadow } from "./shadow_fit.ts";

/** One shadow map. */
export interface ShadowPlan {
  readonly view: View;
  readonly casters: readonly Run[];
  /** A hash of what it depends on. */
  readonly key: string;
}

/** A shadow map before it has a key. */
export interface FittedShadow extends Omit<ShadowPlan, "key"> {
  readonly source: ShadowSource;
  /** Its `ShadowFit`. */
  readonly uniform: object;
}

/** The maps that a visible part reads. */
export function fitShadows(
  light: Light,
  parts: readonly PlannedPart[],
  runs: readonly Run[],
): FittedShadow[] {
  const isNeeded = (source: ShadowSource): boolean =>
    parts.some((part) => part.isShown && receives(part, source));
  return SHADOW_SOURCES.filter(isNeeded).map((source) => {
    const hasWorld = source === "shadow";
    // Hidden parts count too, so that hiding one does not move the others' shadow texels.
    const framed = parts.filter((part) => !part.isWorld || (hasWorld && receives(part, source)));
    return {
      source,
      ...fitShadow(
        light,
        hullsOf(framed.length > 0 ? framed : parts),
        hullsOf(parts.filter(({ isWorld }) => hasWorld && isWorld)),
      ),
      casters: runs.filter((run) =>
        run.state.castsShadow && (hasWorld || !parts[run.parts[0]].isWorld)
      ),
    };
  });
}

/** Whether a shadow map needs the displaced vertices, and so may depend on the camera. */
export function castsDisplaced(casters: readonly Run[]): boolean {
  return casters.some(({ displacement }) => displacement);
}

function receives(part: PlannedPart, source: ShadowSource): boolean {
  return reads(part, `${source}Map`) || reads(part, `${source}Fit`);
}

function hullsOf(parts: readonly PlannedPart[]): Float64Array[] {
  return parts.map(({ hull }) => hull);
}
