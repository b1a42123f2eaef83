import { TARGET_NAMES } from "../scene/drawn_textures.ts";
import type { Layers } from "../scene/layers.ts";
import type { FrameTwin } from "../twin/frame_twin.ts";
import type { Readings } from "./readings.ts";
import { twinError } from "./twin_error.ts";

/**
 * A pixel's steps are the largest difference among its stored bytes. The half floats of rt0 count a
 * step for each 255th of `|gpu − twin| / max(1, |twin|)`.
 */
export interface TargetsCheck {
  readonly writtenPixels: number;
  readonly equalPixels: number;
  readonly p99Steps: number;
  readonly maxSteps: number;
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
  const steps = Float64Array.from(twin.fillTargets(layers), ([pixel, own]) => {
    words.set(own);
    return bytes.reduce(
      (most, byte, i) => Math.max(most, Math.abs(byte - others[i >> 2][4 * pixel + i % 4])),
      Math.round(255 * twinError(gpuHalves.subarray(4 * pixel), halves)),
    );
  }).sort();
  return {
    writtenPixels: steps.length,
    equalPixels: steps.lastIndexOf(0) + 1,
    p99Steps: steps[Math.ceil(0.99 * steps.length) - 1] ?? 0,
    maxSteps: steps.at(-1) ?? 0,
  };
}
