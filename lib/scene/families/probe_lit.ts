// The source's values for these were not published, so all but the receiver's are ours.

import { frozen } from "../../support/hash.ts";
import type { Material } from "../material.ts";
import { STATE_DEFAULTS } from "../render_state.ts";
import {
  BASE_COVERAGE,
  BASE_PARAMETERS,
  constantFloats,
  FLAT_NORMALS,
  ONES,
  WHITE_COLOR,
} from "./defaults.ts";

const SHARED = {
  ...BASE_PARAMETERS,
  normalScale: 1,
  keyTint: [0.7, 0.7, 0.7],
  ambient: 1,
  exposure: 1,
};

/** Skin and clothes under a key light and a probe. */
export const PROBE_LIT: Material = frozen({
  shade: "package::probe::character::probeLit",
  coverage: BASE_COVERAGE,
  slots: { base: WHITE_COLOR, normal: FLAT_NORMALS, specularMask: constantFloats([-1, 0, 0, 1]) },
  parameters: {
    ...SHARED,
    harmonicScale: 1,
    rimColor: [0.9, 1, 1.2],
    rimPower: 2,
    keySpecular: [0.25, 0.25, 0.25],
    keyExponent: 16,
    keyFresnel: 0.5,
    rimSpecular: [0.2, 0.22, 0.26],
    rimExponent: 6,
    multiplier: 1,
  },
  state: STATE_DEFAULTS,
  edits: [],
});

/** The hair that goes with it. */
export const PROBE_HAIR: Material = frozen({
  shade: "package::probe::hair::probeHair",
  coverage: "package::probe::hair::strandCoverage",
  slots: { base: WHITE_COLOR, normal: FLAT_NORMALS, strands: { ...ONES, uvSet: 1 } },
  parameters: { ...SHARED, rimColor: [0.6, 0.6, 0.6], keyExponent: 3 },
  state: STATE_DEFAULTS,
  edits: [],
});

/** Scenery with baked light, on which the character alone casts a shadow. */
export const LIGHTMAPPED: Material = frozen({
  shade: "package::probe::world::lightmapped",
  coverage: BASE_COVERAGE,
  slots: { base: WHITE_COLOR, lightmap: { ...ONES, uvSet: 1 } },
  parameters: {
    ...BASE_PARAMETERS,
    exposure: 1,
    shadowRange: 24,
    depthBias: 0.002,
    normalOffset: 0,
  },
  state: { ...STATE_DEFAULTS, isWorld: true },
  edits: [],
});
