import { mat4, vec3 } from "gl-matrix";
import type { Vec3 } from "../assets/model.ts";
import { rotationTo, screenAxes, unit, type View } from "./camera.ts";
import type { Light } from "./light.ts";
import { boundsOf } from "./pose.ts";

/** Texels left clear on every side, for the filter and the normal offset. */
const BORDER = 6;

/** A light's view, as wide as some hulls and deep enough for others too, and its `ShadowFit` uniform. */
export function fitShadow(
  light: Light,
  hulls: readonly Float64Array[],
  beyond: readonly Float64Array[] = [],
): { view: View; uniform: object } {
  const direction = unit(light.direction);
  const rotation = rotationTo(direction);
  const { min, max } = boundsOf(hulls, rotation)!;
  const further = boundsOf(beyond, rotation)!;
  // Only what lies nearer to the light can cast on them.
  max[2] = Math.max(max[2], further.max[2]);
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
      texelMetres,
      texelDepth: texelMetres / depth,
    },
  };
}
