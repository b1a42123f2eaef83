import { TARGET_NAMES } from "../scene/drawn_textures.ts";
import type { Layers } from "../scene/layers.ts";
import type { FrameTwin } from "../twin/frame_twin.ts";
import { ILL_CONDITIONED } from "../twin/lookup.ts";
import type { Readings } from "./readings.ts";
import { twinError } from "./twin_error.ts";

/**
 * A pixel's steps are the largest difference among its stored bytes. The half floats of rt0 count a
 * step for each 255th of `|gpu − twin| / max(1, |twin|)`.
 */
export interface TargetsCheck {
  readonly writtenPixels: number;
  /** Pixels with a lookup on a tie, such as one between two region ids. The rest leave them out. */
  readonly illConditionedPixels: number;
  readonly equalPixels: number;
  /** Both are null if no pixel is left. */
  readonly p99Steps: number | null;
  readonly maxSteps: number | null;
}

/** The GPU's G-buffer against the one that the twin fills from the same faces. */
export async function checkTargets(
  readings: Readings,
  twin: FrameTwin,
  layers: Layers,
): Promise<TargetsCheck> {
  const [rt0, ...others] = await Promise.all(
    TARGET_NAMES.map(async (name) => (await readings.drawn(twin.plan.scene, name)).levels[0].data),
  );
  const gpuHalves = new Float16Array(rt0.buffer, rt0.byteOffset, rt0.length / 2);
  const words = new Uint32Array(5);
  const [halves, bytes] = [new Float16Array(words.buffer, 0, 4), new Uint8Array(words.buffer, 8)];
  const fill = twin.targetsShader(layers);
  const sound: number[] = [];
  let illConditionedPixels = 0;
  for (let pixel = 0; pixel < layers.width * layers.height; pixel++) {
    twin.watcher.caveats = 0;
    const own = layers.starts[pixel] < layers.starts[pixel + 1] ? fill(pixel) : undefined;
    if (own) words.set(own);
    else words.fill(0);
    const steps = bytes.reduce(
      (most, byte, i) => Math.max(most, Math.abs(byte - others[i >> 2][4 * pixel + i % 4])),
      Math.round(255 * twinError(gpuHalves.subarray(4 * pixel, 4 * pixel + 4), halves)),
    );
    if (twin.watcher.caveats & ILL_CONDITIONED) illConditionedPixels++;
    // A pixel that the GPU alone wrote counts too.
    else if (own || steps > 0) sound.push(steps);
  }
  const sorted = Float64Array.from(sound).sort();
  return {
    writtenPixels: sorted.length + illConditionedPixels,
    illConditionedPixels,
    equalPixels: sorted.lastIndexOf(0) + 1,
    p99Steps: sorted[Math.ceil(0.99 * sorted.length) - 1] ?? null,
    maxSteps: sorted.at(-1) ?? null,
  };
}
