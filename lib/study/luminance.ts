import type { FloatImage } from "../assets/image.ts";
import { sharedPass } from "../scene/frame_plan.ts";
import type { Scene } from "../scene/scene.ts";
import { twinOf } from "../twin/twin.ts";

/** The shaders' own `luma`, which no change to a material reaches. It reads three numbers from `at`. */
export function lumaOf(scene: Scene): (colors: ArrayLike<number>, at?: number) => number {
  const luma = twinOf(sharedPass(scene, "color::luma"))();
  const [color, result] = [new Float64Array(3), new Float64Array(1)];
  return (colors, at = 0) => {
    for (let channel = 0; channel < 3; channel++) color[channel] = colors[at + channel];
    return luma.batch(color, result)[0];
  };
}

/** Reads a pixel's luminance. */
export function luminanceReader(
  scene: Scene,
  { width, data }: FloatImage,
): (x: number, y: number) => number {
  const luma = lumaOf(scene);
  return (x, y) => luma(data, 4 * (y * width + x));
}
