import { z } from "zod";

export const STATE_SCHEMA = z.strictObject({
  /**
   * `mask` tests coverage against `cutoff`. `blend` uses it as opacity, and `multiply` as the share
   * by which its colour multiplies what is beneath. Those two test it for shadows.
   */
  alpha: z.enum(["opaque", "mask", "blend", "multiply"]),
  cutoff: z.number(),
  cull: z.enum(["back", "front", "none"]),
  depthTest: z.enum(["nearer", "nearerOrEqual", "equal", "always"]),
  /** A blended part never writes depth, except in a prepass. */
  depthWrite: z.boolean(),
  /** Primes the depth buffer with the part before any colour is drawn. */
  depthPrepass: z.boolean(),
  /** The value that the part's pixels have, or with a test, the one that it is compared with. */
  stencil: z.int().min(0).max(255),
  stencilTest: z.enum(["off", "equal", "notEqual"]),
  castsShadow: z.boolean(),
  visible: z.boolean(),
}).readonly();

/** How a part is rasterised. */
export type RenderState = z.infer<typeof STATE_SCHEMA>;

export const STATE_DEFAULTS: RenderState = {
  alpha: "opaque",
  cutoff: 0.5,
  cull: "back",
  depthTest: "nearerOrEqual",
  depthWrite: true,
  depthPrepass: false,
  stencil: 0,
  stencilTest: "off",
  castsShadow: true,
  visible: true,
};

/** Whether a part's fragments are layers over the opaque face at a pixel. */
export function isBlended({ alpha }: RenderState): boolean {
  return alpha === "blend" || alpha === "multiply";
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
  const { alpha, cutoff, depthTest, stencil, stencilTest } = state;
  return {
    testsAlpha: Number(alpha !== "opaque"),
    cutoff,
    multiplies: Number(alpha === "multiply"),
    depthPasses: DEPTH_PASSES[depthTest],
    stencilTest: STATE_SCHEMA.unwrap().shape.stencilTest.options.indexOf(stencilTest),
    stencil,
  };
}
