import type { Scene } from "../scene/scene.ts";
import { describeCaveats } from "../twin/lookup.ts";
import type { TwinOptions } from "../twin/twin.ts";
import { haveIdenticalInputs } from "./drawing.ts";
import { withGpuSampler } from "./gpu_sampled.ts";
import { checkPoints, type Point } from "./points.ts";
import type { Readings } from "./readings.ts";
import { stepCounter } from "./steps.ts";

/** One channel of one stored pixel, beside two predictions of it. All are scene-linear. */
export interface PredictionRow {
  /** Counted from 1, in the order given. */
  readonly point: number;
  readonly part: string;
  readonly channel: string;
  readonly stored: number | null;
  /** The twin alone, before the colour is stored. */
  readonly twin: number | null;
  /** The same terms, but with what the GPU's sampler returns for each lookup. */
  readonly withGpuSampler: number | null;
  /** Each prediction less `stored`, in its last places. Null if the target is float32. */
  readonly twinSteps: number | null;
  readonly gpuSamplerSteps: number | null;
  readonly caveat: string | null;
  /** Why the values are null. */
  readonly reason: string | null;
}

/** How well one scene's terms and resources explain the pixels that another stored. */
export async function predict(
  readings: Readings,
  scene: Scene,
  storedScene: Scene,
  points: readonly Point[],
  options?: TwinOptions,
): Promise<PredictionRow[]> {
  if (!haveIdenticalInputs(scene, storedScene)) {
    throw new RangeError(
      "Cannot predict another frame's pixels: its visibility differs from this one's.",
    );
  }
  const [surveyor, twin, { width, data }] = await Promise.all([
    readings.surveyor(scene),
    readings.twin(scene, options),
    readings.linear(storedScene),
  ]);
  const sightings = checkPoints(points).map((point) => surveyor.sight(point));
  const pixels = sightings.map((seen) =>
    seen.reason === undefined ? seen.y * width + seen.x : undefined
  );
  const shadePixel = twin.pixelShader(surveyor.layers);
  const colorAt = (pixel?: number): number[] | undefined =>
    pixel === undefined ? pixel : [...shadePixel(pixel)];
  const sampled = await withGpuSampler(readings.renderer.gpu, twin, pixels, colorAt);

  const countSteps = stepCounter(storedScene);

  return pixels.flatMap((pixel, i) => {
    const kept = pixel === undefined ? undefined : data.subarray(4 * pixel);
    const colors = [sampled[i].alone, sampled[i].result];
    const steps = colors.map((color) => color && countSteps?.(color, kept!));

    return [..."rgb"].map((channel, k): PredictionRow => ({
      point: i + 1,
      part: points[i].part,
      channel,
      stored: kept?.[k] ?? null,
      twin: colors[0]?.[k] ?? null,
      withGpuSampler: colors[1]?.[k] ?? null,
      twinSteps: steps[0]?.[k] ?? null,
      gpuSamplerSteps: steps[1]?.[k] ?? null,
      caveat: describeCaveats(sampled[i].caveats),
      reason: sightings[i].reason ?? null,
    }));
  });
}
