import { frozen } from "../../support/hash.ts";
import type { Material } from "../material.ts";
import { STATE_DEFAULTS } from "../render_state.ts";
import {
  BASE_COVERAGE,
  BASE_PARAMETERS,
  FLAT_NORMALS,
  lookupTable,
  ONES,
  TWO_TONE_RAMP,
  WHITE_COLOR,
} from "./defaults.ts";

/** It leaves each colour as it is. */
const NEUTRAL_LUT = lookupTable(
  [1024, 32],
  "srgb",
  (x, y) => [255 * (x % 32) / 31, 255 * (31 - y) / 31, 255 * (x >> 5) / 31],
);

const SLOTS = {
  base: WHITE_COLOR,
  // All of the view tint, the mesh's own normals, the cast shadow, and no occlusion.
  control: ONES,
  lut: NEUTRAL_LUT,
  ramp: TWO_TONE_RAMP,
};

const PARAMETERS = {
  ...BASE_PARAMETERS,
  lightTint: [1, 1, 1],
  shadeStrength: 0.55,
  shadeChroma: 1.2,
  rampRow: 0.5,
  rimTint: [1, 0.7, 0.55],
};

/** A face whose terminator follows a painted field, wherever its control map's green is 0. */
export const FACE: Material = frozen({
  shade: "package::skin::face::face",
  coverage: BASE_COVERAGE,
  slots: { ...SLOTS, sdf: lookupTable([1, 1], "linear", () => [128, 128, 128]) },
  parameters: { ...PARAMETERS, centre: [0, 0, 0], sdfWrap: 0, controlWrap: 0 },
  state: STATE_DEFAULTS,
  edits: [],
});

/** The skin of the body. Its compensations are off. */
export const SKIN: Material = frozen({
  shade: "package::skin::body::skin",
  coverage: BASE_COVERAGE,
  slots: { ...SLOTS, normal: FLAT_NORMALS },
  parameters: {
    ...PARAMETERS,
    normalScale: 1,
    roughness: 0.55,
    neckReach: 0.15,
    neckDarkening: 0,
    handShadowWidening: 0,
    handChroma: 1,
    handGain: 1,
  },
  state: STATE_DEFAULTS,
  edits: [],
});
