import { z } from "zod";
import { VEC3_SCHEMA } from "./pose.ts";

export const DISPLAY_SCHEMA = z.strictObject({
  /** In stops. */
  exposure: z.number(),
  /**
   * `shoulder` eases highlights towards white, and `clip` cuts them off. Both then encode as sRGB.
   * `identity` is for materials that give encoded values themselves.
   */
  transform: z.enum(["shoulder", "clip", "identity"]),
  /** Linear, and not affected by exposure. */
  backdrop: VEC3_SCHEMA,
}).readonly();

/** How scene-linear light becomes a picture. */
export type Display = z.infer<typeof DISPLAY_SCHEMA>;

export const DISPLAY_DEFAULTS: Display = {
  exposure: -0.8,
  transform: "shoulder",
  backdrop: [0.045, 0.055, 0.075],
};

/** The `display` uniform of the shaders. */
export function displayUniform(
  { exposure, transform, backdrop }: Display,
  supersample: number,
): object {
  const transforms = DISPLAY_SCHEMA.unwrap().shape.transform.options;
  return { backdrop, gain: 2 ** exposure, transform: transforms.indexOf(transform), supersample };
}
