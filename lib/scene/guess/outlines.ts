// The shells that parts get when nothing names any.

import type { ModelMaterial, MToon } from "../../assets/model.ts";
import { WHITE_COLOR } from "../families/defaults.ts";
import { scaledColor } from "../families/from_mtoon.ts";
import { FAMILIES } from "../families/mod.ts";
import { type Material, overlaid } from "../material.ts";

/** The view's height for each metre of distance, through the default 30° lens. */
const VIEW_PER_METRE = 2 * Math.tan(Math.PI / 12);
/** In metres. A view is rarely higher, so below this a width is constant on screen. */
const ENDLESS_VIEW = 100;

/** A shell that is cut out where its part is. One round a blended part keeps to what is solid. */
function shellOf(
  { maps: { base = WHITE_COLOR }, alpha, cutoff, baseColor }: ModelMaterial,
): Material {
  const state = { alpha: "mask" as const, cutoff: alpha === "blend" ? 0.9 : cutoff };
  return overlaid(FAMILIES.outline, {
    slots: { base },
    ...alpha !== "opaque" && { state, parameters: { opacity: baseColor[3] } },
  });
}

/** The outline that an MToon material asks for. */
export function mtoonOutline(
  source: ModelMaterial,
  { width, isOnScreen, reach, channel, color, lighting }: NonNullable<MToon["outline"]>,
): Material {
  const shell = shellOf(source);
  const { outlineWidth } = source.maps;
  const closeUp = !isOnScreen ? 0 : reach === undefined ? ENDLESS_VIEW : reach * VIEW_PER_METRE;
  return overlaid(shell, {
    slots: {
      base: scaledColor(
        shell.slots.base,
        source.baseColor.map((lit) => lit * lighting),
        1 - lighting,
      ),
      ...outlineWidth &&
        { mask: { ...outlineWidth, channels: [channel, 1, 1, 1], isModelPacked: true } },
    },
    parameters: { tint: color, width: isOnScreen ? width * closeUp : width, closeUp },
  });
}

/** Thin ink in a dark shade of the part's own colour, for a character this high. */
export function plainOutline(source: ModelMaterial, height: number, isSkin: boolean): Material {
  const ink = isSkin ? [0.2, 0.08, 0.08] : [0.06, 0.05, 0.07];
  return overlaid(shellOf(source), {
    parameters: {
      tint: ink.map((share, i) => share * source.baseColor[i]),
      width: 0.0016 * height,
      closeUp: 0.6 * height,
      leastPixels: 0.8,
      depthOffset: 0.003 * height,
    },
  });
}
