import type { Gpu } from "../render/gpu.ts";
import type { Layers } from "../scene/layers.ts";
import type { Scene } from "../scene/scene.ts";
import type { FrameTwin } from "../twin/frame_twin.ts";
import { describeCaveats } from "../twin/lookup.ts";
import type { TwinOptions } from "../twin/twin.ts";
import { haveIdenticalInputs } from "./drawing.ts";
import { type Sampled, withGpuSampler } from "./gpu_sampled.ts";
import { checkPoints, pixelOf, type Point } from "./points.ts";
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

/** The twin fills the G-buffer at these pixels too, or it would only repeat what the GPU put there. */
async function predictPixels(
  gpu: Gpu,
  twin: FrameTwin,
  layers: Layers,
  pixels: readonly number[],
): Promise<Sampled<number[]>[]> {
  const shade = (by: FrameTwin): Promise<Sampled<number[]>[]> => {
    const shadePixel = by.pixelShader(layers);
    return withGpuSampler(gpu, by, pixels, (pixel) => [...shadePixel(pixel)]);
  };
  if (!twin.plan.hasTargets) return shade(twin);

  const filled = await withGpuSampler(gpu, twin, pixels, twin.targetsShader(layers));
  const [first, second] = await Promise.all((["alone", "result"] as const).map((side) => {
    const written = filled.flatMap(({ [side]: words }, i) =>
      words ? [[pixels[i], words] as const] : []
    );
    return shade(twin.withTargets(new Map(written)));
  }));
  return filled.map(({ caveats }, i) => ({
    alone: first[i].alone,
    result: second[i].result,
    caveats: caveats | first[i].caveats | second[i].caveats,
  }));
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
  const [surveyor, twin] = await Promise.all([
    readings.surveyor(scene),
    readings.twin(scene, options),
  ]);
  const sightings = checkPoints(points).map((point) => surveyor.sight(point));
  const [width] = scene.size;
  const pixels = sightings.map((at) => at.reason === undefined ? at.y * width + at.x : undefined);
  const seen = [...new Set(pixels)].filter((pixel) => pixel !== undefined);
  const [stored, sampled] = await Promise.all([
    readings.colorsAt(storedScene, sightings.map(pixelOf)),
    predictPixels(readings.renderer.gpu, twin, surveyor.layers, seen),
  ]);
  const byPixel = new Map(seen.map((pixel, i) => [pixel, sampled[i]]));
  const countSteps = stepCounter(storedScene);

  return pixels.flatMap((pixel, i) => {
    const kept = stored[i];
    const { alone, result, caveats = 0 } = byPixel.get(pixel!) ?? {};
    const colors = [alone, result];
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
      caveat: describeCaveats(caveats),
      reason: sightings[i].reason ?? null,
    }));
  });
}
