import { mat4, vec3 } from "gl-matrix";
import { z } from "zod";
import type { Vec3 } from "../assets/model.ts";
import { rotationTo, screenAxes, unit, type View } from "./camera.ts";
import { boundsOf, VEC3_SCHEMA } from "./pose.ts";

export const LIGHT_SCHEMA = z.strictObject({
  /** Towards the light. Any length. */
  direction: VEC3_SCHEMA.refine((d) => Math.hypot(...d) > 0, "a direction cannot be all zeros"),
  /** Linear. */
  color: VEC3_SCHEMA,
  intensity: z.number().min(0),
  /** Texels on a side. Fewer give a softer edge. */
  shadowMapSize: z.int().min(64).max(4096),
}).readonly();

/** The main, directional light. */
export type Light = z.infer<typeof LIGHT_SCHEMA>;

/** The intensity is the one in the published capture. */
export const LIGHT_DEFAULTS: Light = {
  direction: [-0.55, 0.6, 0.58],
  color: [1, 1, 1],
  intensity: 1.624386787,
  shadowMapSize: 2048,
};

/** Texels left clear on every side, for the filter and the normal offset. */
const BORDER = 6;

/** A light's view, fitted to some hulls, and the `light` uniform of the shaders. */
export function fitLight(
  light: Light,
  hulls: readonly Float64Array[],
): { view: View; uniform: object } {
  const direction = unit(light.direction);
  const rotation = rotationTo(direction);
  const { min, max } = boundsOf(hulls, rotation)!;
  const texels = light.shadowMapSize;
  const texelMetres = (Math.max(max[0] - min[0], max[1] - min[1]) || 1) / (texels - 2 * BORDER);
  const [width, depth] = [texels * texelMetres, max[2] - min[2] + 2 * BORDER * texelMetres];
  const middle = vec3.lerp([], min, max, 0.5);

  const toClip = mat4.fromRotationTranslationScale([], [0, 0, 0, 1], [0, 0, 0.5], [
    2 / width,
    2 / width,
    1 / depth,
  ]);
  const worldToClip = mat4.multiply(
    [],
    mat4.translate([], toClip, vec3.negate([], middle)),
    rotation,
  ) as number[];
  const half = texels / 2;
  const clipToTexel = mat4.fromRotationTranslationScale([], [0, 0, 0, 1], [half, half, 0], [
    half,
    -half,
    1,
  ]);
  const eye = vec3.transformMat4(
    [],
    [middle[0], middle[1], max[2] + width],
    mat4.transpose([], rotation),
  );
  return {
    view: {
      worldToClip,
      eye: eye as unknown as Vec3,
      ...screenAxes(direction),
      // Its projection is parallel. This is the lens that would cover as much from its eye.
      focal: 2,
      size: [texels, texels],
      footprint: 1,
    },
    uniform: {
      worldToShadow: mat4.multiply([], clipToTexel, worldToClip),
      direction,
      color: vec3.scale([], light.color, light.intensity),
      texelMetres,
      texelDepth: texelMetres / depth,
    },
  };
}
