import { z } from "zod";

/** The modes whose fragments are layers, in the order of the shaders' constants. */
const BLENDINGS = ["blend", "multiply", "premultiplied", "stamp"] as const;

const STAMPED_TARGETS = ["rt1", "rt2", "rt3"];
const STAMP_CHANNELS = STAMPED_TARGETS.flatMap((target) =>
  [..."rgba"].map((c) => `${target}.${c}`)
);

export const STATE_SCHEMA = z.strictObject({
  /**
   * `mask` tests coverage against `cutoff`. `blend` uses it as opacity, and `multiply` as the share
   * by which its colour multiplies what is beneath. `premultiplied` hides that share and adds its
   * whole colour. `stamp` draws no colour, and where the test passes writes into the G-buffer.
   */
  alpha: z.enum(["opaque", "mask", ...BLENDINGS]),
  /** The channels that a stamp writes. */
  stampChannels: z.array(z.enum(STAMP_CHANNELS)).readonly(),
  cutoff: z.number(),
  cull: z.enum(["back", "front", "none"]),
  depthTest: z.enum(["nearer", "nearerOrEqual", "equal", "always"]),
  /** A blended part never writes depth, except in a prepass. */
  depthWrite: z.boolean(),
  /** Primes the depth buffer with the part before any colour is drawn. */
  depthPrepass: z.boolean(),
  /** The value that the part's pixels have, or with a test, the one that it is compared with. */
  stencil: z.int().min(0).max(255),
  /** `always` passes, but is drawn in its turn among the tested parts, and so leaves no value. */
  stencilTest: z.enum(["off", "equal", "notEqual", "always"]),
  castsShadow: z.boolean(),
  /** Scenery: it is left out of the ground shadow, and widens the main one only if it reads it. */
  isWorld: z.boolean(),
  visible: z.boolean(),
}).readonly();

/** How a part is rasterised. */
export type RenderState = z.infer<typeof STATE_SCHEMA>;

export const STATE_DEFAULTS: RenderState = {
  alpha: "opaque",
  stampChannels: [],
  cutoff: 0.5,
  cull: "back",
  depthTest: "nearerOrEqual",
  depthWrite: true,
  depthPrepass: false,
  stencil: 0,
  stencilTest: "off",
  castsShadow: true,
  isWorld: false,
  visible: true,
};

/** Whether a part's fragments are layers over the opaque face at a pixel. */
export function isBlended(state: RenderState): boolean {
  return blendingOf(state) >= 0;
}

/** The shaders' number for how a layer blends, or −1. */
export function blendingOf({ alpha }: RenderState): number {
  return (BLENDINGS as readonly string[]).indexOf(alpha);
}

/** Whether a fragment passes if it is nearer than the stored depth, level with it, or farther. */
export const DEPTH_PASSES: Readonly<Record<RenderState["depthTest"], readonly number[]>> = {
  nearer: [1, 0, 0],
  nearerOrEqual: [1, 1, 0],
  equal: [0, 1, 0],
  always: [1, 1, 1],
};

/** The `draw` uniform of the shaders. */
export function drawUniform(state: RenderState): object {
  const { alpha, stampChannels, cutoff, depthTest, stencil, stencilTest } = state;
  return {
    testsAlpha: Number(alpha !== "opaque"),
    cutoff,
    blending: Math.max(blendingOf(state), 0),
    stampMask: STAMPED_TARGETS.map((target) =>
      [..."rgba"].reduce(
        (mask, c, i) => mask + Number(stampChannels.includes(`${target}.${c}`)) * 255 * 256 ** i,
        0,
      )
    ),
    depthPasses: DEPTH_PASSES[depthTest],
    stencilTest: ["equal", "notEqual"].indexOf(stencilTest) + 1,
    stencil,
  };
}
