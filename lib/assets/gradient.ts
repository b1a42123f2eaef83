// An iris's colour gradient, and its bake to a texture.

import { z } from "zod";
import { checked } from "../support/checked.ts";
import { frozen } from "../support/hash.ts";
import { entryNamed } from "../support/names.ts";
import { decodeSrgb, encodeSrgb } from "./srgb.ts";
import type { Texture } from "./texture.ts";
import { textureOf } from "./texture_tools.ts";

const BYTE = z.int().min(0).max(255);
const STOPS_SCHEMA = z.array(
  z.strictObject({ at: z.number().min(0).max(1), color: z.tuple([BYTE, BYTE, BYTE]).readonly() }),
).min(1).readonly();

/** Places from 0 to 1, in any order, each with three sRGB bytes. */
export type Stops = z.infer<typeof STOPS_SCHEMA>;

export const GRADIENT_SCHEMA = z.union(
  [z.string(), STOPS_SCHEMA],
  "give a profile's name, or stops of { at, color }",
);

function classic(color: Stops[number]["color"], at = 0.786): Stops {
  return [{ at: 0, color: [22, 22, 22] }, { at, color }, { at: 1, color: [255, 255, 255] }];
}

/** The nine published profiles. */
export const EYE_GRADIENTS: Readonly<Record<string, Stops>> = frozen({
  "brown": classic([129, 98, 78]),
  "blue": classic([107, 148, 202]),
  "light blue": classic([130, 192, 229]),
  "green": classic([118, 168, 88]),
  "grey": classic([138, 138, 138]),
  "violet": classic([169, 126, 213]),
  "yellow": classic([151, 125, 3]),
  "black": classic([81, 81, 81], 0.594),
  "red": [
    { at: 0.207, color: [22, 8, 0] },
    { at: 0.298, color: [216, 0, 4] },
    { at: 0.576, color: [255, 135, 0] },
  ],
});

const BAKE_SCHEMA = z.strictObject({
  /** Stretches the stops to span 0 to 1. */
  rescale: z.boolean().default(false),
  /** Whether stops are interpolated as they are stored, or in linear light. */
  interpolate: z.enum(["encoded", "decoded"]).default("encoded"),
});

/** How `gradientOf` and `bakeGradient` place a gradient's stops, and blend between them. */
export type GradientOptions = z.input<typeof BAKE_SCHEMA>;

const WIDTH = 256;

/** A gradient as a function from a place to unrounded sRGB bytes. It is level beyond its end stops. */
export function gradientOf(
  gradient: string | Stops,
  options: GradientOptions = {},
): (at: number) => number[] {
  const { rescale, interpolate } = checked(BAKE_SCHEMA, options, "use this gradient");
  const given = checked(GRADIENT_SCHEMA, gradient, "use this gradient");
  const stops = (typeof given === "string" ? entryNamed("gradient", given, EYE_GRADIENTS) : given)
    .toSorted((a, b) => a.at - b.at);
  const [first, last] = [stops[0], stops.at(-1)!];
  const same = (x: number): number => x;
  const [open, close] = interpolate === "decoded" ? [decodeSrgb, encodeSrgb] : [same, same];
  return (place) => {
    const at = rescale ? first.at + place * (last.at - first.at) : place;
    const [from, to] = [
      stops.findLast((stop) => stop.at <= at) ?? first,
      stops.find((stop) => stop.at > at) ?? last,
    ];
    const share = from === to ? 0 : (at - from.at) / (to.at - from.at);
    return from.color.map((byte, k) =>
      255 * close(open(byte / 255) * (1 - share) + open(to.color[k] / 255) * share)
    );
  };
}

/** A gradient at the centres of 256 texels, as sRGB bytes, for an eye's `gradient` slot. */
export function bakeGradient(gradient: string | Stops, options?: GradientOptions): Texture {
  const colorAt = gradientOf(gradient, options);
  const texels = Array.from(
    { length: WIDTH },
    (_, x) => [...colorAt((x + 0.5) / WIDTH).map(Math.round), 255],
  );
  return textureOf({ width: WIDTH, height: 1, data: new Uint8Array(texels.flat()) }, {
    colorSpace: "srgb",
    mips: false,
  });
}
