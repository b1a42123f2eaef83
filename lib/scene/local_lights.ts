import { vec3 } from "gl-matrix";
import { z } from "zod";
import { checked } from "../support/checked.ts";
import { frozen } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import { unit } from "./camera.ts";
import { VEC3_SCHEMA } from "./pose.ts";

const SHARE = z.number().min(0).max(1);

export const LOCAL_LIGHT_SCHEMA = z.strictObject({
  position: VEC3_SCHEMA,
  /** Linear. */
  color: VEC3_SCHEMA,
  intensity: z.number().min(0),
  /** In metres. Nothing farther is lit. */
  range: z.number().positive(),
  /** Zero gives the softened inverse square, and more a power of what is left of the range. */
  power: z.number().min(0),
  /** Makes it a spot light. The angles are degrees from its axis, to full light and to none. */
  spot: z.strictObject({
    target: VEC3_SCHEMA,
    innerAngle: z.number().min(0),
    outerAngle: z.number().max(180),
  }).refine((spot) => spot.innerAngle < spot.outerAngle, "innerAngle must be under outerAngle")
    .nullable(),
  /** The strengths of its diffuse light and of its rim. */
  fill: z.number().min(0),
  rim: z.number().min(0),
  rimWidth: SHARE,
  /** How far the rim takes the surface's colour in place of a grey. */
  albedoShare: SHARE,
}).readonly();

/** A point or spot light. It casts no shadow. */
export type LocalLight = z.infer<typeof LOCAL_LIGHT_SCHEMA>;

/** Local lights by name. */
export type LocalLights = Readonly<Record<string, LocalLight>>;

const DEFAULTS: Omit<LocalLight, "position"> = {
  color: [1, 1, 1],
  intensity: 1,
  range: 10,
  power: 0,
  spot: null,
  fill: 1,
  rim: 1,
  rimWidth: 0.5,
  albedoShare: 0.5,
};

/** The length of the shaders' array. */
const MOST_LIGHTS = 8;

/** The lights with one of them changed, or added if the name is new. */
export function withLocalLight(
  lights: LocalLights,
  name: string,
  fields: Partial<LocalLight>,
): LocalLights {
  const isNew = !Object.hasOwn(lights, name);
  if (isNew && Object.keys(lights).length === MOST_LIGHTS) {
    throw new RangeError(`Cannot add the light "${name}": a scene holds ${MOST_LIGHTS}.`);
  }
  const action = `${isNew ? "add" : "change"} the light "${name}"`;
  const light = checked(
    LOCAL_LIGHT_SCHEMA,
    { ...isNew ? DEFAULTS : lights[name], ...fields },
    action,
  );
  if (light.spot && vec3.exactEquals(light.spot.target, light.position)) {
    throw new RangeError(`Cannot ${action}: it lies at its own target.`);
  }
  return { ...lights, [name]: light };
}

/** The `localLights` uniform of the shaders. */
export const localLightsUniform: (lights: LocalLights) => object = memoByIdentity((lights) => {
  const given = Object.values(lights);
  const items = Array.from({ length: MOST_LIGHTS }, (_, i) => {
    const light = given[i] ?? { ...DEFAULTS, position: [0, 0, 0] };
    const color = vec3.scale([], light.color, light.intensity);
    if (!light.spot) return { ...light, color, axis: [0, 0, 0], cone: [0, 1] };
    const { target, innerAngle, outerAngle } = light.spot;
    const [inner, outer] = [innerAngle, outerAngle].map((angle) => Math.cos(angle * Math.PI / 180));
    // The floor keeps a hard edge's slope within float32. glTF's 0.001 would dim a narrow beam.
    const scale = 1 / Math.max(inner - outer, 1e-6);
    const axis = unit(vec3.sub([], target, light.position));
    return { ...light, color, axis, cone: [scale, -outer * scale] };
  });
  return frozen({ count: given.length, items });
});
