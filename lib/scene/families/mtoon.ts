import { bindTexture } from "../../assets/binding.ts";
import { frozen } from "../../support/hash.ts";
import type { Material } from "../material.ts";
import { STATE_DEFAULTS } from "../render_state.ts";
import {
  BASE_COVERAGE,
  BASE_PARAMETERS,
  BLACK_COLOR,
  CLAMPED,
  FLAT_NORMALS,
  ONES,
  WHITE_COLOR,
} from "./defaults.ts";

/** VRM's toon material: a lit and a shade colour, a matcap, a rim and emission. */
export const MTOON: Material = frozen({
  shade: "package::mtoon::mtoon",
  coverage: BASE_COVERAGE,
  slots: {
    base: WHITE_COLOR,
    normal: FLAT_NORMALS,
    shade: WHITE_COLOR,
    shift: ONES,
    emission: WHITE_COLOR,
    matcap: bindTexture(BLACK_COLOR.texture, CLAMPED),
    rim: WHITE_COLOR,
  },
  parameters: {
    ...BASE_PARAMETERS,
    normalScale: 1,
    shadeTint: [0.5, 0.45, 0.55],
    shift: 0,
    shiftScale: 0,
    toony: 0.9,
    emissionTint: [0, 0, 0],
    matcapTint: [1, 1, 1],
    rimColor: [0, 0, 0],
    rimPower: 5,
    rimLift: 0,
    rimLighting: 1,
    rimTint: [1, 1, 1],
  },
  state: STATE_DEFAULTS,
  edits: [],
});
