import { bindTexture } from "../../assets/binding.ts";
import { frozen } from "../../support/hash.ts";
import type { Material } from "../material.ts";
import { STATE_DEFAULTS } from "../render_state.ts";
import {
  BASE_COVERAGE,
  BASE_PARAMETERS,
  BLACK_COLOR,
  CLAMPED,
  constantFloats,
  constantMap,
  FLAT_NORMALS,
  lookupTable,
  ONES,
  WHITE_COLOR,
} from "./defaults.ts";

/** Bit 1 sends a pixel to the toon composite, and faces and eyes have bit 2 as well. */
const [ROUTED, ON_FACE] = [2, 6];

const ZEROS = constantMap([0, 0, 0, 0], "linear");
const forAllRegions = (value: number): number[] => Array(5).fill(value);

/** Five rows of our own, each from a dark tint to a warm light. */
const RAMP = lookupTable([64, 5], "srgb", (x, row) => {
  const dark = [[190, 120, 130], [130, 120, 180], [120, 130, 170], [170, 120, 160], [
    140,
    140,
    140,
  ]];
  return dark[row].map((byte, k) => byte + ([255, 225, 205][k] - byte) * x / 63);
});

/** A region-coded deferred material. Lists of five have an entry for each region. */
export const TOON: Material = frozen({
  targets: "package::toon::base_pass::toonTargets",
  shade: "package::toon::composite::toon",
  coverage: "package::toon::dither::toonCoverage",
  slots: {
    base: WHITE_COLOR,
    types: constantMap([255, 0, 128, 0], "linear"),
    regions: bindTexture(ZEROS.texture, {
      magFilter: "nearest",
      minFilter: "nearest",
      mipFilter: "nearest",
      maxLod: 0,
    }),
    normal: constantFloats([0.5, 0.5, 0, 1]),
    ramp: RAMP,
    matcap: bindTexture(constantMap([128, 128, 128, 55], "srgb").texture, CLAMPED),
    flow: FLAT_NORMALS,
    height: ONES,
    second: BLACK_COLOR,
    effect: ZEROS,
  },
  parameters: {
    ...BASE_PARAMETERS,
    rampId: forAllRegions(2),
    rampIntensity: [0.7, 0.5, 0.5, 0.1, 0.5],
    regionShadowWidth: forAllRegions(0.1),
    metallicBase: [-0.2, -0.1, -0.1, 0, 0],
    roughnessBase: [0.2, 0, 0, 0, 0],
    specularIntensity: forAllRegions(1),
    specularSmooth: forAllRegions(1),
    specularWidth: forAllRegions(0.5),
    secondWeight: forAllRegions(1),

    solidShadow: [0.5, 0.7, 0.8],
    shadowProcess: 0.6,
    shadowWidth: 1,
    widthByRegion: 1,
    viewOffsets: [-0.1, 0.4],
    backlightLoss: 0,
    subsurfaceColor: [0.36, 0.35, 0.5],
    bareSubsurfaceColor: [0.85, 0.45, 0.4],
    rampCeiling: 0.4,
    desaturation: 0,

    normalScale: 1,
    flattening: [0, 1],
    overlayColor: [0.36, 0.33, 0.42],
    damage: [0, 1],
    damageTint: [0.1, 0.08, 0.06],
    bareTint: [1, 1, 1],
    dirtTint: [0.1, 0.08, 0.089],
    skinDirtTint: [0.848958, 0.587674, 0.543864],
    dirtStrength: 1.5,

    matcapTint: [1, 1, 1],
    matcapIntensities: [1, 5, 4],
    curveShape: 1,
    glossStrength: 1,

    flowRegion: 3,
    parallaxDepth: 0.005333,
    heightTile: 30,
    flowStrength: 0.08,

    time: 0,
    secondScale: [1, 0.7],
    secondTile: [4, 2],
    secondSpeed: [0.03, 0.02],
    secondTint: [1.2, 1.9, 4],
    secondRim: 0.5,
    effectColor: [0.5, 0.8, 1],
    effectPower: 1,
    effectFalloff: 3,
    ditherStrength: 1,
    clipThreshold: 0,
    clipHighlight: 1,

    shadingId: 12,
    glowMask: 0,
    shadeColor: [0.3, 0.4, 0.5],
    glowStrength: 1,
    receivesShadow: 1,
    sceneShadowStrength: 1,
    sceneShadowSoftness: 1,
    sceneShadowEdges: [0.4, 0.6],
    rimTint: [1, 1, 1],
  },
  state: { ...STATE_DEFAULTS, stencil: ROUTED },
  edits: [],
});

/** A redraw of the fringe, moved aside, that marks the face beneath it as shadowed. */
export const FRINGE_SHADOW: Material = frozen({
  targets: "package::toon::fringe::fringeShadow",
  shade: "package::toon::fringe::noColor",
  coverage: BASE_COVERAGE,
  displace: "package::toon::fringe::fringeOffset",
  slots: { base: WHITE_COLOR },
  parameters: { opacity: 1, shadowValue: 127 / 255, lightOffset: 0.005, drop: 0.003 },
  state: {
    ...STATE_DEFAULTS,
    alpha: "stamp",
    stampChannels: ["rt1.b"],
    stencil: ON_FACE,
    stencilTest: "equal",
    cull: "none",
    castsShadow: false,
  },
  edits: [],
});
