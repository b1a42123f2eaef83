import { z } from "zod";
import { type Sampler, SAMPLER_DEFAULTS } from "./sampler.ts";
import type { Texture } from "./texture.ts";

const SOURCE = z.enum(["r", "g", "b", "a"]);

const CHANNEL = z.union([
  z.enum([...SOURCE.options, "1-r", "1-g", "1-b", "1-a"]),
  z.number(),
  z.strictObject({ from: SOURCE, scale: z.number(), offset: z.number() }),
], 'a channel is "r", "g", "b", "a", the like of "1-g", a number, or { from, scale, offset }');

export const MAPPING_SCHEMA = z.strictObject({
  uvSet: z.literal([0, 1]),
  /** A column-major 3×2 matrix on the coordinates. */
  transform: z.array(z.number()).length(6).readonly(),
  /** What the material reads as red, green, blue and alpha. */
  channels: z.array(CHANNEL).length(4).readonly(),
  /** True for a normal map whose green points down the image. */
  flipGreen: z.boolean(),
}).readonly();

/** How a texture's coordinates and channels meet a material's. */
export type Mapping = z.infer<typeof MAPPING_SCHEMA>;

export const MAPPING_DEFAULTS: Mapping = {
  uvSet: 0,
  transform: [1, 0, 0, 1, 0, 0],
  channels: SOURCE.options,
  flipGreen: false,
};

/** A texture as it is bound to a slot. */
export interface TextureBinding extends Mapping {
  readonly texture: Texture;
  readonly sampler: Sampler;
  /** Set where `channels` unpacks a glTF map, and so may not suit another texture. */
  readonly isModelPacked?: boolean;
}

/** A texture for a slot. By default it lies on UV set 0, with its channels as they are. */
export function bindTexture(
  texture: Texture,
  sampler: Partial<Sampler> = {},
  mapping: Partial<Mapping> = {},
): TextureBinding {
  return { texture, sampler: { ...SAMPLER_DEFAULTS, ...sampler }, ...MAPPING_DEFAULTS, ...mapping };
}

/** Channels as a column-major matrix and an offset on the stored texel. */
export function routingOf(
  channels: Mapping["channels"],
): { routing: number[]; routingOffset: number[] } {
  const routing = Array<number>(16).fill(0);
  const routingOffset = channels.map((channel, row) => {
    if (typeof channel === "number") return channel;
    const isInverted = typeof channel === "string" && channel.startsWith("1-");
    const { from, scale, offset } = typeof channel === "string"
      ? { from: channel.at(-1)!, scale: isInverted ? -1 : 1, offset: Number(isInverted) }
      : channel;
    routing[4 * "rgba".indexOf(from) + row] = scale;
    return offset;
  });
  return { routing, routingOffset };
}
