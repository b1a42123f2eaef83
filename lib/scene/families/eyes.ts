import { bindTexture } from "../../assets/binding.ts";
import { frozen } from "../../support/hash.ts";
import type { Material } from "../material.ts";
import { STATE_DEFAULTS } from "../render_state.ts";
import { BASE_COVERAGE, BASE_PARAMETERS, BLACK_COLOR, CLAMPED, WHITE_COLOR } from "./defaults.ts";

/** A painted eye, brow or lash, with a highlight map that glows. */
export const SIMPLE_EYE: Material = frozen({
  shade: "package::eye::simple::simpleEye",
  coverage: BASE_COVERAGE,
  slots: { base: WHITE_COLOR, highlight: BLACK_COLOR },
  parameters: { ...BASE_PARAMETERS, shadeTint: [0.66, 0.64, 0.72], highlightIntensity: 0.15 },
  state: STATE_DEFAULTS,
  edits: [],
});

/** An eye whose iris has parallax and a matcap. Its pupil lies at UV (½, ½). */
export const MATCAP_EYE: Material = frozen({
  ...SIMPLE_EYE,
  shade: "package::eye::matcap::matcapEye",
  slots: { ...SIMPLE_EYE.slots, matcap: bindTexture(BLACK_COLOR.texture, CLAMPED) },
  parameters: { ...SIMPLE_EYE.parameters, parallax: 0.01, matcapTint: [1, 1, 1] },
});
