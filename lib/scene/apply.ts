import { frozen, hashOf } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import { entryNamed } from "../support/names.ts";
import { editedMaterials } from "./apply_material.ts";
import { editedPoses } from "./apply_pose.ts";
import type { Change } from "./change.ts";
import { describeEdit, type Edit } from "./edit.ts";
import { withLocalLight } from "./local_lights.ts";
import { checkSlotTexture, type Material } from "./material.ts";
import { withStep } from "./origins.ts";
import type { Rig, Scene } from "./scene.ts";

/** The scene after some changes, in order. An edit that matches nothing is an error. */
export function applyChanges(scene: Scene, ...changes: readonly Change[]): Scene {
  for (const change of changes) {
    if (!Array.isArray(change?.edits)) {
      throw new TypeError(
        `Cannot apply ${
          Deno.inspect(change, { depth: 0 })
        }: make a change with change.term(…) or its kin.`,
      );
    }
    for (const edit of change.edits) {
      const applied = {
        change: change.name,
        edit: describeEdit(edit),
        hash: hashOf(edit),
      };
      const edited = editedFields(scene, edit);
      scene = frozen({
        ...scene,
        ...edited,
        origins: withStep(scene, edited.parts, change.name),
        history: [...scene.history, applied],
      });
    }
  }
  return scene;
}

function editedFields(scene: Scene, edit: Edit): Partial<Scene> {
  switch (edit.kind) {
    case "light":
    case "display":
      return { [edit.kind]: { ...scene[edit.kind], ...edit.fields } };
    case "camera": {
      const camera = typeof edit.fields === "string"
        ? entryNamed("camera", edit.fields, scene.presets.cameras)
        : { ...scene.camera, ...edit.fields };
      if (camera.position.some((x, axis) => x !== camera.target[axis])) return { camera };
      throw new RangeError("Cannot place the camera at its own target.");
    }
    case "size":
      return { size: edit.size };
    case "target":
      return { target: edit.format };
    case "localLight": {
      const { target, fields } = edit;
      if (fields) return { localLights: withLocalLight(scene.localLights, target, fields) };
      entryNamed("local light", target, scene.localLights);
      const { [target]: _removed, ...localLights } = scene.localLights;
      return { localLights };
    }
    case "rig":
      return rigFields(scene, entryNamed("rig", edit.name, scene.presets.rigs));
    case "pose":
    case "animation":
    case "palette":
      return editedPoses(scene, edit);
    default:
      return editedMaterials(scene, edit);
  }
}

function rigFields({ parts, presets }: Scene, { environment, ...lights }: Rig): Partial<Scene> {
  if (!environment) return lights;
  const relit = memoByIdentity((material: Material): Material => {
    const { slots } = material;
    if (!slots.environment) return material;
    const texture = checkSlotTexture(material, "environment", environment);
    return { ...material, slots: { ...slots, environment: { ...slots.environment, texture } } };
  });
  // Named materials too, or changing to one would change the light as well.
  const named = Object.entries(presets.materials).map((
    [name, material],
  ) => [name, relit(material)]);
  return {
    ...lights,
    parts: parts.map((part) => ({ ...part, material: relit(part.material) })),
    presets: { ...presets, materials: Object.fromEntries(named) },
  };
}
