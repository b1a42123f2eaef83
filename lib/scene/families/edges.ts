import { frozen } from "../../support/hash.ts";
import type { Material } from "../material.ts";
import { STATE_DEFAULTS } from "../render_state.ts";
import { ONES, WHITE_COLOR } from "./defaults.ts";

/** The back faces of a shell that is pushed outwards on screen. */
export const OUTLINE: Material = frozen({
  shade: "package::edges::outline::outline",
  coverage: "package::edges::outline::outlineCoverage",
  displace: "package::edges::outline::outlineShell",
  slots: { base: WHITE_COLOR, mask: ONES },
  parameters: {
    tint: [0.02, 0.016, 0.024],
    opacity: 1,
    width: 0.0015,
    closeUp: 0.6,
    leastPixels: 0.5,
    depthOffset: 0,
    vertexMask: [0, 0, 0, 0],
    smoothing: 1,
    uv1Decoding: [1, 1, 0, 0],
  },
  state: { ...STATE_DEFAULTS, cull: "front", depthTest: "nearer", castsShadow: false },
  edits: [],
});

/** A card that multiplies what lies beneath it. The factor is the published one. */
export const SHADOW_CARD: Material = frozen({
  shade: "package::edges::shadow_card::shadowCard",
  coverage: "package::edges::shadow_card::shadowCardCoverage",
  slots: { shape: ONES },
  parameters: { factor: [0.673859537, 0.531917334, 0.567861497], opacity: 1 },
  state: { ...STATE_DEFAULTS, alpha: "multiply", cull: "none", castsShadow: false },
  edits: [],
});
