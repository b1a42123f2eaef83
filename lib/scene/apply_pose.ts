import { frozen } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import type { PartOptions, PoseEdit } from "./edit.ts";
import { applyPalette } from "./palette.ts";
import type { Pose } from "./pose.ts";
import { playAnimation, setBones } from "./posing.ts";
import { selectParts } from "./parts.ts";
import { poseOf, type Scene } from "./scene.ts";

/** With `parts`, those get a pose of their own. Without, every pose in the scene is edited. */
export function editedPoses(scene: Scene, edit: PoseEdit & PartOptions): Partial<Scene> {
  const { model } = scene;
  const selected = selectParts(scene, edit.parts);
  const edited = memoByIdentity((pose: Pose): Pose =>
    frozen(
      edit.kind === "pose"
        ? setBones(model, pose, selected, edit.fields)
        : edit.kind === "animation"
        ? playAnimation(model, pose, edit.target, edit.time)
        : applyPalette(model, pose, selected, edit.palette, edit.options),
    )
  );
  const isWhole = edit.parts === undefined;
  const hosts = selected.filter((index) => !model.meshes[index].copy);
  if (hosts.length === 0) {
    throw new RangeError(
      "Cannot pose an outline or a redraw by itself: it follows the part that it copies.",
    );
  }
  const moved = hosts.filter((index) => !isWhole || scene.parts[index].pose);
  return {
    pose: isWhole ? edited(scene.pose) : scene.pose,
    parts: moved.length === 0
      ? scene.parts
      : scene.parts.map((part, index) =>
        moved.includes(index) ? { ...part, pose: edited(poseOf(scene, index)) } : part
      ),
  };
}
