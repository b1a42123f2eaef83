import { bindTexture } from "../../assets/binding.ts";
import { frozen } from "../../support/hash.ts";
import type { Material } from "../material.ts";
import { STATE_DEFAULTS } from "../render_state.ts";
import {
  BASE_COVERAGE,
  BASE_PARAMETERS,
  CLAMPED,
  constantMap,
  FLAT_NORMALS,
  ONES,
  PLAIN_SKY,
  rampOf,
  WHITE_COLOR,
} from "./defaults.ts";

/** Cloth and armour. */
export const CLOTH: Material = frozen({
  shade: "package::cloth::material::cloth",
  coverage: BASE_COVERAGE,
  slots: {
    base: WHITE_COLOR,
    normal: FLAT_NORMALS,
    packed: constantMap([0, 255, 255, 0], "linear"),
    occlusion: ONES,
    ramp: rampOf([
      [0.00, 0.62, 0.64, 0.95, 0],
      [0.36, 0.70, 0.68, 0.95, 0],
      [0.49, 0.98, 0.70, 0.66, 0.3],
      [0.66, 0.90, 0.90, 0.90, 1],
      [1.00, 0.90, 0.90, 0.90, 1],
    ]),
    specularRamp: bindTexture(ONES.texture, CLAMPED),
    environment: PLAIN_SKY,
  },
  parameters: {
    ...BASE_PARAMETERS,
    normalScale: 1,
    occlusionStrength: 1,
    rampRow: 0.5,
    rimTint: [1, 1, 1],
  },
  state: STATE_DEFAULTS,
  edits: [],
});
