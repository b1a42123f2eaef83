import {
  applyChanges,
  change,
  completeMesh,
  type Mesh,
  modelOf,
  type Scene,
  sceneOf,
} from "@twinshade/lab";
import { knitMaterial, RUST, TEAL } from "./knit.ts";
import { BODY, COLLAR, LEFT_SLEEVE, RIGHT_SLEEVE } from "./pieces.ts";
import { type Tube, tubeMesh } from "./tube.ts";

const CHEST_HEIGHT = 0.3;

/** The body bends between the hips and the chest. All else follows the chest. */
function skinned(tube: Tube, material: number): Mesh {
  const mesh = tubeMesh(tube);
  const heights = mesh.positions.filter((_, i) => i % 3 === 1);
  const toChest = [...heights].map((y) =>
    tube === BODY ? Math.min(Math.max(y / CHEST_HEIGHT, 0), 1) : 1
  );
  const joints = new Float32Array(toChest.flatMap(() => [0, 1]));
  return completeMesh({
    ...mesh,
    material,
    skin: 0,
    joints,
    weights: new Float32Array(toChest.flatMap((share) => [1 - share, share])),
  });
}

/** A cable-knit sweater with folds and seams, made in code, framed and lit. */
export function knitGarment(): Scene {
  const materials = {
    "body knit": knitMaterial({
      size: [1024, 768],
      extent: BODY.extent,
      ribs: 96,
      ribbing: [0.875, 1],
      cables: [0.395, 0.5, 0.605],
      seams: [0.875],
      stripes: [[0.325, 0.385, TEAL], [0.4, 0.418, RUST]],
    }),
    "sleeve knit": knitMaterial({
      size: [384, 768],
      extent: LEFT_SLEEVE.extent,
      ribs: 36,
      ribbing: [0.745, 1],
      cables: [],
      seams: [0.17, 0.745],
      stripes: [[0.235, 0.295, TEAL], [0.31, 0.328, RUST]],
    }),
    "collar knit": knitMaterial({
      size: [512, 256],
      extent: COLLAR.extent,
      ribs: 44,
      ribbing: [0, 1],
      cables: [],
      seams: [],
      stripes: [],
    }),
  };
  const translation = (y: number): number[] => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1];
  const model = modelOf({
    meshes: [
      skinned(BODY, 0),
      skinned(RIGHT_SLEEVE, 1),
      skinned(LEFT_SLEEVE, 1),
      skinned(COLLAR, 2),
    ],
    nodes: [{ name: "hips" }, { name: "chest", parent: 0, translation: [0, CHEST_HEIGHT, 0] }],
    skins: [{
      joints: [0, 1],
      inverseBinds: new Float32Array([...translation(0), ...translation(-CHEST_HEIGHT)]),
    }],
    materials: Object.keys(materials).map((name) => ({ name })),
  });
  return applyChanges(
    sceneOf(model, { size: [720, 720], materials }),
    change.group(
      "studio",
      change.camera({ position: [0.34, 0.46, 1.5], target: [0.012, 0.315, 0.03] }),
      change.light({ direction: [-0.66, 0.5, 0.56], shadowMapSize: 512 }),
      change.display({ exposure: -1 }),
    ),
  );
}
