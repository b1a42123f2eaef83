import type { Layers } from "../scene/layers.ts";
import type { Scene } from "../scene/scene.ts";
import type { Precision } from "../twin/code.ts";
import type { Readings } from "./readings.ts";

/**
 * The GPU against the twin over a whole frame. A pixel's error is the largest over its scene-linear
 * channels of `|gpu − twin| / max(1, |twin|)`, and is infinite if either is not finite.
 */
export interface TwinCheck {
  readonly coveredPixels: number;
  /** Pixels at which the twin's own rasteriser finds other faces than the GPU's. */
  readonly visibilityMismatches: number;
  readonly medianError: number;
  readonly p99Error: number;
  readonly maxError: number;
  readonly worstPixel: readonly [number, number];
}

/** Shades every fragment that the GPU shaded, and separately rasterises the frame again. */
export async function checkTwin(
  readings: Readings,
  scene: Scene,
  precision?: Precision,
): Promise<TwinCheck> {
  const [twin, layers, onGpu] = await Promise.all([
    readings.twin(scene, precision),
    readings.layers(scene),
    readings.linear(scene),
  ]);
  const { width, height, starts } = layers;
  if (layers.faces.length === 0) {
    throw new RangeError("Cannot check the twin: the frame shows no surface.");
  }
  const onTwin = twin.shade(layers);
  const ownLayers = twin.rasterise();

  const errors = new Float64Array(Math.min(layers.faces.length, width * height));
  let [coveredPixels, visibilityMismatches, maxError, worst] = [0, 0, -1, 0];
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (!showSameFaces(layers, ownLayers, pixel)) visibilityMismatches++;
    if (starts[pixel] === starts[pixel + 1]) continue;
    let error = 0;
    for (let at = pixel * 4; at < pixel * 4 + 4; at++) {
      error = Math.max(
        error,
        Math.abs(onGpu.data[at] - onTwin.data[at]) / Math.max(1, Math.abs(onTwin.data[at])),
      );
    }
    if (Number.isNaN(error)) error = Infinity;
    if (error > maxError) [maxError, worst] = [error, pixel];
    errors[coveredPixels++] = error;
  }
  errors.subarray(0, coveredPixels).sort();
  const [medianError, p99Error] = [0.5, 0.99].map((share) =>
    errors[Math.ceil(share * coveredPixels) - 1]
  );
  return {
    coveredPixels,
    visibilityMismatches,
    medianError,
    p99Error,
    maxError,
    worstPixel: [worst % width, Math.floor(worst / width)],
  };
}

function showSameFaces(a: Layers, b: Layers, pixel: number): boolean {
  const count = a.starts[pixel + 1] - a.starts[pixel];
  if (count !== b.starts[pixel + 1] - b.starts[pixel]) return false;
  for (let i = 0; i < count; i++) {
    if (a.faces[a.starts[pixel] + i] !== b.faces[b.starts[pixel] + i]) return false;
  }
  return true;
}
