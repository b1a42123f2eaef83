import {
  applyChanges,
  change,
  completeMesh,
  modelOf,
  type Scene,
  sceneOf,
  type Texture,
} from "@twinshade/lab";
import { knitGarment } from "../garment/mod.ts";
import {
  coatingMaterial,
  plainMaterial,
  shellMaterial,
  SPECULAR_RAMP,
  visorMaterial,
} from "./materials.ts";
import { EARS, SHELL, SHOULDER, TRIM, VISOR } from "./shapes.ts";
import { LAMP_DIRECTION, studioCube } from "./studio.ts";

export { STUDIO_AXES, studioCube } from "./studio.ts";

/** The garment with satin sleeves, under a helmet with a curved visor and a coated shoulder plate. */
export function visorBust(environment: Texture = studioCube()): Scene {
  const garment = knitGarment();
  const pieces = [
    { name: "visor", material: visorMaterial(), meshes: [VISOR] },
    { name: "coating", material: coatingMaterial(), meshes: SHOULDER },
    { name: "shell", material: shellMaterial(), meshes: [SHELL] },
    { name: "trim", material: plainMaterial("dark"), meshes: TRIM },
    { name: "ears", material: plainMaterial("yellow"), meshes: EARS },
  ];
  const { meshes, materials } = garment.model;
  const model = modelOf({
    ...garment.model,
    meshes: [
      ...meshes,
      ...pieces.flatMap((piece, i) =>
        piece.meshes.map((mesh) => completeMesh({ ...mesh, material: materials.length + i }))
      ),
    ],
    materials: [...materials, ...pieces.map(({ name }) => ({ name }))],
  });
  const byName = Object.fromEntries([
    ...garment.parts.map(({ materialName, material }) => [materialName, material]),
    ...pieces.map(({ name, material }) => [name, material]),
  ]);
  const sleeves = { parts: "sleeve knit" };
  return applyChanges(
    sceneOf(model, { size: [720, 720], materials: byName }),
    change.group(
      "studio",
      change.texture("environment", environment),
      change.texture("specularRamp", SPECULAR_RAMP),
      change.parameter("tint", [0.06, 0.068, 0.095], sleeves),
      change.parameter("packingOffset", [0.25, 0.5, 0, 0.36], sleeves),
      change.camera({ position: [-0.42, 0.76, 1.08], target: [-0.085, 0.618, 0.02] }),
      change.light({ direction: LAMP_DIRECTION, shadowMapSize: 1024 }),
      change.display({ exposure: -0.9 }),
    ),
  );
}
