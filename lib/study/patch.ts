import { setImmediate } from "node:timers/promises";
import { readPixels } from "../render/pixel_pass.ts";
import { planFrame } from "../scene/frame_plan.ts";
import { pixelsShowing } from "../scene/part_pixels.ts";
import type { Scene } from "../scene/scene.ts";
import { faultsOf, haveIdenticalInputs } from "./drawing.ts";
import type { Readings } from "./readings.ts";

/** The pixels of a changed frame that may differ from those of the frame before it. */
export interface Patch<F> {
  /** The frame after the changes. */
  readonly frame: F;
  /** Each is `y * width + x`, in rising order. They are all the frame's if visibility or the target changed. */
  readonly pixels: Uint32Array;
  /** Scene-linear RGBA for each of those, as in `linear()`. */
  readonly colors: Float32Array;
}

/** Draws `after` and reads what may differ from `before`, in one wait for the GPU. */
export async function drawPatch(
  readings: Readings,
  before: Scene,
  after: Scene,
): Promise<Omit<Patch<never>, "frame"> & { faults: string[] }> {
  const pixels = await touchedPixels(readings, before, after);
  const [{ colors, nonFinite }, copy] = await Promise.all([
    readPixels(readings.renderer, after, pixels),
    // The list is kept for later patches. The caller's copy is made during the wait.
    setImmediate().then(() => pixels.slice()),
  ]);
  return { pixels: copy, colors, faults: faultsOf(nonFinite) };
}

export async function touchedPixels(
  readings: Readings,
  before: Scene,
  after: Scene,
): Promise<Uint32Array> {
  if (!haveIdenticalInputs(before, after) || before.target !== after.target) {
    const all = new Uint32Array(after.size[0] * after.size[1]);
    for (let pixel = 0; pixel < all.length; pixel++) all[pixel] = pixel;
    return all;
  }
  const [{ keys: old }, { keys, geometry }] = [before, after].map(planFrame);
  const parts = keys.shading.flatMap((key, part) => key === old.shading[part] ? [] : part);
  return pixelsShowing(await readings.layers(before), geometry, parts);
}
