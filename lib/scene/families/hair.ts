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
  TWO_TONE_RAMP,
  WHITE_COLOR,
} from "./defaults.ts";

const SHARPER = { bias: -1 };

/** Hair with two normals and two highlights. Its lobes' numbers are the published ones. */
export const HAIR: Material = frozen({
  shade: "package::hair::material::hair",
  coverage: BASE_COVERAGE,
  slots: {
    base: WHITE_COLOR,
    normals: bindTexture(FLAT_NORMALS.texture, SHARPER),
    packed: bindTexture(constantMap([0, 255, 255, 255], "linear").texture, SHARPER),
    ramp: TWO_TONE_RAMP,
    highlightRamp: bindTexture(ONES.texture, CLAMPED),
    stripes: { ...constantMap([0, 0, 0, 255], "linear"), transform: [6, 0, 0, 1, 1, 0] },
  },
  parameters: {
    ...BASE_PARAMETERS,
    normalScales: [1, 1],
    shadeTint: [0.42, 0.38, 0.5],
    rampRow: 0.5,
    shifts: [-0.1, -0.14, -0.05],
    exponents: [200, 80, 30],
    azimuthPower: 3,
    firstEnergy: 0.2,
    secondTint: [0.050876, 0.037972, 0.025843],
    stripeStrength: 1,
    rimTint: [1, 1, 1],
  },
  state: STATE_DEFAULTS,
  edits: [],
});
