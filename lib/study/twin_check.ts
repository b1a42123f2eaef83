import { coveredPixels, type Layers } from "../scene/layers.ts";
import type { Scene } from "../scene/scene.ts";
import { checkpoint, type Supervision } from "../support/supervision.ts";
import { ANISOTROPIC, ILL_CONDITIONED } from "../twin/lookup.ts";
import type { TwinOptions } from "../twin/twin.ts";
import { withGpuSampler } from "./gpu_sampled.ts";
import type { Readings } from "./readings.ts";
import { farthest, stepCounter } from "./steps.ts";
import { checkTargets, type TargetsCheck } from "./targets_check.ts";
import { twinError } from "./twin_error.ts";

/**
 * The GPU against the twin over a whole frame. A pixel's error is the largest over its scene-linear
 * channels of `|gpu − twin| / max(1, |twin|)`, and is infinite if either is not finite.
 */
export interface TwinCheck {
  readonly coveredPixels: number;
  /** Pixels at which the twin's own rasteriser finds other faces than the GPU's. */
  readonly visibilityMismatches: number;
  /** These five leave out the ill-conditioned pixels, and are null if no other is left. */
  readonly medianError: number | null;
  readonly p99Error: number | null;
  readonly maxError: number | null;
  readonly worstPixel: readonly [number, number] | null;
  /** The largest difference in the target's last places. Null too if that is float32. */
  readonly maxSteps: number | null;
  /** Pixels with a lookup on a tie between mips, texels or filters, which either side may break either way. */
  readonly illConditionedPixels: number;
  readonly illConditionedMaxError: number | null;
  /** Pixels with an anisotropic lookup. They count in the errors, which are then approximate. */
  readonly approximatePixels: number;
  /** The G-buffer against the twin's own, or null if there is none. The errors above start from the GPU's. */
  readonly targets: TargetsCheck | null;
}

/** This many of the worst pixels are shaded again with the GPU's sampler, to find the ties that it crosses. */
const MOST_SUSPECTS = 2048;
/** Shading, rasterising and comparing. */
const STAGES = 3;

/** Shades every fragment that the GPU shaded, and separately rasterises the frame again. */
export async function checkTwin(
  readings: Readings,
  scene: Scene,
  options?: TwinOptions,
  supervision: Supervision = {},
): Promise<TwinCheck> {
  const [twin, layers, onGpu] = await Promise.all([
    readings.twin(scene, options),
    readings.layers(scene),
    readings.linear(scene),
  ]);
  const { width, height } = layers;
  if (layers.faces.length === 0) {
    throw new RangeError("Cannot check the twin: the frame shows no surface.");
  }
  await checkpoint(supervision, 0, STAGES);
  const onTwin = twin.shade(layers);
  await checkpoint(supervision, 1, STAGES);
  const ownLayers = twin.rasterise();
  await checkpoint(supervision, 2, STAGES);
  const covered = coveredPixels(layers);
  const errors = new Float64Array(width * height);
  for (const pixel of covered) errors[pixel] = twinError(onGpu.data, onTwin.data, 4 * pixel);
  const allErrors = sortedErrors(covered, errors);
  const leastSuspect = allErrors.at(-MOST_SUSPECTS) ?? 0;
  const suspects = covered.filter((pixel) => errors[pixel] >= leastSuspect)
    .sort((a, b) => errors[a] - errors[b] || 0).slice(-MOST_SUSPECTS);
  const found = await withGpuSampler(
    readings.renderer.gpu,
    twin,
    suspects,
    twin.pixelShader(layers),
  );
  suspects.forEach((pixel, i) => onTwin.caveats[pixel] |= found[i].caveats);

  // No tie excuses a value that is not finite.
  const { tied = [], sound = [] } = Object.groupBy(
    covered,
    (pixel) =>
      onTwin.caveats[pixel] & ILL_CONDITIONED && errors[pixel] < Infinity ? "tied" : "sound",
  );
  const tiedErrors = sortedErrors(tied, errors);
  const [medianError, p99Error, maxError] = [0.5, 0.99, 1].map((share) =>
    nthWithout(allErrors, tiedErrors, Math.ceil(share * sound.length) - 1) ?? null
  );
  const countSteps = stepCounter(scene);
  const stepsAt = (pixel: number): number =>
    errors[pixel] &&
    Math.abs(
      farthest(countSteps!(onTwin.data.subarray(4 * pixel), onGpu.data.subarray(4 * pixel))),
    );
  const worst = sound.findLast((pixel) => errors[pixel] === maxError);
  return {
    coveredPixels: covered.length,
    visibilityMismatches: countMismatches(layers, ownLayers),
    medianError,
    p99Error,
    maxError,
    worstPixel: worst === undefined ? null : [worst % width, Math.floor(worst / width)],
    maxSteps: countSteps && worst !== undefined
      ? sound.reduce((most, pixel) => Math.max(most, stepsAt(pixel)), 0)
      : null,
    illConditionedPixels: tied.length,
    illConditionedMaxError: tiedErrors.at(-1) ?? null,
    approximatePixels: covered.filter((pixel) => onTwin.caveats[pixel] & ANISOTROPIC).length,
    targets: twin.plan.hasTargets ? await checkTargets(readings, twin, layers) : null,
  };
}

function sortedErrors(pixels: readonly number[], errors: Float64Array): Float64Array {
  return new Float64Array(pixels.map((pixel) => errors[pixel])).sort();
}

/** The value at an index of a sorted list, once some of its values, also sorted, are taken out. */
function nthWithout(all: Float64Array, taken: Float64Array, index: number): number | undefined {
  for (const value of taken) if (value <= all[index]) index++;
  return all[index];
}

function countMismatches(a: Layers, b: Layers): number {
  let count = 0;
  for (let pixel = 0; pixel < a.width * a.height; pixel++) if (!showSameFaces(a, b, pixel)) count++;
  return count;
}

function showSameFaces(a: Layers, b: Layers, pixel: number): boolean {
  const count = a.starts[pixel + 1] - a.starts[pixel];
  if (count !== b.starts[pixel + 1] - b.starts[pixel]) return false;
  for (let i = 0; i < count; i++) {
    if (a.faces[a.starts[pixel] + i] !== b.faces[b.starts[pixel] + i]) return false;
  }
  return true;
}
