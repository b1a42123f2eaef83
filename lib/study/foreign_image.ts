import {
  type ColorTarget,
  type ColorTargetOptions,
  readColorTarget,
} from "../assets/color_target.ts";
import type { Rectangle } from "../scene/frame_plan.ts";
import type { Scene } from "../scene/scene.ts";
import type { Foreign } from "./source.ts";

/** Another program's colours, with where they came from. */
export interface ForeignImage extends Foreign {
  readonly color: ColorTarget;
  /** The pixels that hold the frame. By default, all. */
  readonly viewport?: Rectangle;
  /** What a capture's meshes tell of how it lies against a scene. */
  isUpsideDownFor?(scene: Scene): boolean;
  offsetFrom?(scene: Scene): number | undefined;
}

/** An image file as one side of a comparison. */
export async function readForeignImage(
  path: string,
  options?: ColorTargetOptions,
): Promise<ForeignImage> {
  const color = await readColorTarget(path, options);
  const { file, domain, preExposure } = color;
  return { color, citation: { files: [file], domain, preExposure, planted: false } };
}
