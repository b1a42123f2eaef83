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
  const read = async (scene: Scene): Promise<Uint32Array> => {
    const colors = pixels
      ? await readings.pixels(scene, pixels)
      : (await readings.linear(scene)).data;
    return new Uint32Array(colors.buffer);
  };
  // The later scene is likely to be the one that the GPU holds shaded.
  const [first, second] = await Promise.all([read(b), read(a)]);
  let count = 0;
  for (let i = 0; i < first.length; i += 4) {
    const isSame = first[i] === second[i] && first[i + 1] === second[i + 1] &&
      first[i + 2] === second[i + 2] && first[i + 3] === second[i + 3];
    if (!isSame) count++;
  }
  return count;
}
