import { vec3 } from "gl-matrix";
import { z } from "zod";
import { DEFAULT_ROWS, ROWS_SCHEMA } from "../assets/probes.ts";
import { frozen } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import { unit } from "./camera.ts";
import { VEC3_SCHEMA } from "./pose.ts";

export const LIGHT_SCHEMA = z.strictObject({
  /** Towards the light. Any length. */
  direction: VEC3_SCHEMA.refine((d) => Math.hypot(...d) > 0, "a direction cannot be all zeros"),
  /** Linear. */
  color: VEC3_SCHEMA,
  intensity: z.number().min(0),
  /** Texels on a side. Fewer give a softer edge. */
  shadowMapSize: z.int().min(64).max(4096),
  /** Nine rows of spherical harmonics: the ambient light of probe-lit materials. */
  irradiance: ROWS_SCHEMA,
}).readonly();

/** The main, directional light, and the probe beside it. */
export type Light = z.infer<typeof LIGHT_SCHEMA>;

/** The intensity is the one in the published capture. */
export const LIGHT_DEFAULTS: Light = {
  direction: [-0.55, 0.6, 0.58],
  color: [1, 1, 1],
  intensity: 1.624386787,
  shadowMapSize: 2048,
  irradiance: DEFAULT_ROWS,
};

/** The `light` and `probe` uniforms of the shaders. */
export const lightUniforms: (light: Light) => Record<string, object> = memoByIdentity(
  ({ direction, color, intensity, irradiance }) =>
    frozen({
      light: { direction: unit(direction), color: vec3.scale([], color, intensity) },
      probe: { rows: irradiance },
    }),
);
