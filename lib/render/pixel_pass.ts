import { sharedPass } from "../scene/frame_plan.ts";
import type { Scene } from "../scene/scene.ts";
import type { Painter } from "./painter.ts";
import type { Region } from "./regions.ts";
import type { Renderer } from "./renderer.ts";
import { COLOR_BYTES } from "./shading_pass.ts";

/**
 * What `Renderer.readLinear` has at some pixels, and how many of the whole frame's fragments are not
 * finite. The pixels are indices in reading order, each given once.
 */
export async function readPixels(
  renderer: Renderer,
  scene: Scene,
  pixels: Uint32Array,
): Promise<{ colors: Float32Array; nonFinite: number }> {
  const readRegion = async (
    painter: Painter,
    region: Region,
    wantedPixels: Uint32Array,
  ): Promise<Float32Array> => {
    const picked = await renderer.gpu.run((batch) => {
      const { colors } = painter.draw(batch, scene, region);
      if (wantedPixels.length === 0) return undefined;
      const picked = batch.scratch(COLOR_BYTES * wantedPixels.length);
      batch.dispatch(
        sharedPass(scene, "passes::pick::pickPixels"),
        [{ colors, wantedPixels, picked }],
        Math.ceil(wantedPixels.length / 64),
      );
      return batch.readBuffer(picked);
    });
    return new Float32Array(picked?.bytes ?? new ArrayBuffer());
  };
  const { result: colors, painter } = await renderer.paint(async (painter) => {
    const regions = painter.regionsOf(scene);
    if (regions.length === 1) return readRegion(painter, regions[0], pixels);
    const joined = new Float32Array(4 * pixels.length);
    await Promise.all(regions.map(async (region) => {
      const { places, local } = pixelsIn(region, scene.size[0], pixels);
      const colors = await readRegion(painter, region, local);
      for (let i = 0; i < colors.length; i++) joined[4 * places[i >> 2] + (i & 3)] = colors[i];
    }));
    return joined;
  });
  return { colors, nonFinite: painter.nonFiniteIn(scene) };
}

/** Those of a frame's pixels that lie in a region: their places in the list, and their indices in the region. */
function pixelsIn(
  { origin: [left, top], size: [columns, rows] }: Region,
  width: number,
  pixels: Uint32Array,
): { places: number[]; local: Uint32Array } {
  const [places, local]: number[][] = [[], []];
  for (let i = 0; i < pixels.length; i++) {
    const x = pixels[i] % width - left, y = Math.floor(pixels[i] / width) - top;
    if (x < 0 || y < 0 || x >= columns || y >= rows) continue;
    places.push(i);
    local.push(y * columns + x);
  }
  return { places, local: Uint32Array.from(local) };
}
