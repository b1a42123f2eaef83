// How tables and figures name metrics, and say what was measured.

import { NO_CEILING } from "../render/metrics/tally.ts";
import type { CompareSettings, Exposures, Metric, Pairing } from "../study/comparison.ts";
import { formatNumber } from "./markup.ts";

export const METRIC_NAMES: Readonly<Record<Metric, string>> = {
  luminanceRatio: "Ratio of mean luminances",
  angle: "Mean angle, in degrees",
  deltaE: "Mean CIEDE2000",
  rmse: "RMSE",
  psnr: "PSNR, in dB",
  ssim: "Mean SSIM",
  flip: "Mean FLIP error",
};

export const DISPLAY_SCOPE = "on sRGB pictures, in the display domain";

/** Sentences that give the colour domain, the pixels that were counted, and FLIP's settings if it ran. */
export function describeScope(
  { part, region, pixelsPerDegree }: CompareSettings,
  { isDisplay, metrics, ceiling }: Pairing,
  exposures?: Exposures | null,
): string {
  const where = [
    part !== undefined && `the pixels of ${[part].flat().join(", ")}`,
    region && `the ${region.width}×${region.height} pixels from (${region.x}, ${region.y})`,
  ].filter(Boolean).join(" within ") || "every pixel";
  const range = exposures
    ? `, over ${exposures.count} exposures from ${formatNumber(exposures.start)} to ${
      formatNumber(exposures.stop)
    } stops`
    : "";
  return `Measured ${isDisplay ? DISPLAY_SCOPE : "in scene-linear light"}, over ${where}.` +
    (ceiling < NO_CEILING
      ? ` Both sides are clipped at ${formatNumber(ceiling)}, the most that a file can hold.`
      : "") +
    (metrics.includes("flip")
      ? ` ${isDisplay ? "LDR" : "HDR"} FLIP at ${
        formatNumber(pixelsPerDegree)
      } pixels per degree${range}.`
      : "");
}
