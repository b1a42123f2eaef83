import type { Image } from "../assets/image.ts";
import type { Renderer } from "../render/renderer.ts";
import { type Scene, sceneId } from "../scene/scene.ts";
import { memoByIdentity, RecentResults } from "../support/memo.ts";

const recentPictures = memoByIdentity((_: Renderer) => new RecentResults<Promise<Image>>(4));

/**
 * A scene's picture for a figure. The last few are kept: a frame is often shown, then cropped, then
 * exported, and drawing it takes many times the memory of its picture.
 */
export async function framePicture(
  renderer: Renderer,
  scene: Scene,
  supersample: number,
): Promise<Image> {
  const kept = await recentPictures(renderer).get(
    `${sceneId(scene)} ${supersample}`,
    () => renderer.readPicture(scene, supersample),
  );
  return { ...kept, data: kept.data.slice() };
}
