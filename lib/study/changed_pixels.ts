import { Buffer } from "node:buffer";
import type { Scene } from "../scene/scene.ts";
import { haveIdenticalInputs, haveSameSize } from "./drawing.ts";
import { touchedPixels } from "./patch.ts";
import type { Readings } from "./readings.ts";

/** How many pixels differ at all, in scene-linear light. Null if the sizes differ. */
export async function countChangedPixels(
  readings: Readings,
  a: Scene,
  b: Scene,
): Promise<number | null> {
  if (!haveSameSize(a, b)) return null;
  const pixels = haveIdenticalInputs(a, b) && await touchedPixels(readings, a, b);
  const read = async (scene: Scene): Promise<Float32Array> =>
    pixels ? await readings.pixels(scene, pixels) : (await readings.linear(scene)).data;
  // The later scene is likely to be the one that the GPU holds shaded.
  const [first, second] = await Promise.all([read(b), read(a)]);
  // Zeros of either sign are alike, and so are NaNs.
  const differs = (at: number): boolean =>
    first[at] !== second[at] && !Object.is(first[at], second[at]);
  let count = 0;
  for (let at = 0; at < first.length; at += 4) {
    if (differs(at) || differs(at + 1) || differs(at + 2) || differs(at + 3)) count++;
  }
  return count;
}

/** Whether every pixel is the same. Pictures show nearly any change, in a quarter of the bytes. */
export async function areAlike(readings: Readings, a: Scene, b: Scene): Promise<boolean> {
  if (!haveSameSize(a, b)) return false;
  const pictures = await Promise.all([a, b].map((one) => readings.renderer.readPicture(one, 1)));
  return Buffer.compare(pictures[0].data, pictures[1].data) === 0 &&
    await countChangedPixels(readings, a, b) === 0;
}
