import type { FloatImage } from "../assets/image.ts";
import { sharedPass } from "../scene/frame_plan.ts";
import type { Scene } from "../scene/scene.ts";
import { twinOf } from "../twin/twin.ts";

/** Reads a pixel's luminance with the shaders' own `luma`, which no change to a material reaches. */
export function luminanceReader(
  scene: Scene,
  { width, data }: FloatImage,
): (x: number, y: number) => number {
  const luma = twinOf(sharedPass(scene, "color::luma"))();
  const [color, result] = [new Float64Array(3), new Float64Array(1)];
  return (x, y) => {
    for (let channel = 0; channel < 3; channel++) {
      color[channel] = data[(y * width + x) * 4 + channel];
    }
    return luma.batch(color, result)[0];
  };
}
