// The faults that ports of a shader usually have, as changes to one slot.

import type { TextureBinding } from "../assets/binding.ts";
import { decodeSrgb, encodeSrgb } from "../assets/srgb.ts";
import { FORMATS } from "../assets/texels/formats.ts";
import { isCube, makeTexture, type Texture } from "../assets/texture.ts";
import { convertTexture, texelsOf } from "../assets/texture_tools.ts";
import { type Change, change } from "../scene/change.ts";
import { memoByIdentity } from "../support/memo.ts";

export interface Suspect {
  readonly name: string;
  readonly change: Change;
}

/** All 48 signed orders of the axes. */
const CUBE_AXES = ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"].flatMap((order) =>
  Array.from(
    { length: 8 },
    (_, signs) => [...order].map((axis, k) => "+-"[signs >> k & 1] + axis).join(" "),
  )
);

const BIAS_STEPS = [-2, -1, 1, 2];

/** A view decodes once or not at all. Anything more has to be done to the bytes, and is rounded. */
const curvedOnceMore = memoByIdentity((texture: Texture): Texture => {
  const curve = texture.view === "srgb" ? decodeSrgb : encodeSrgb;
  const table = new Uint8Array(256).map((_, byte) => Math.round(255 * curve(byte / 255)));
  const bytes = convertTexture(texture, "rgba8unorm");
  return makeTexture({
    ...bytes,
    levels: bytes.levels.map((level) => {
      const data = level.data.slice();
      for (let at = 0; at < data.length; at += 4) {
        data[at] = table[data[at]];
        data[at + 1] = table[data[at + 1]];
        data[at + 2] = table[data[at + 2]];
      }
      return { ...level, data };
    }),
  });
});

/** No curve alters a default map whose one texel is all zeros and ones. */
function isBlackAndWhite(texture: Texture): boolean {
  const { width, height } = texture.levels[0];
  return width * height * texture.layers === 1 &&
    texelsOf(texture).data.every((value) => value === 0 || value === 1);
}

/** Every suspect that can apply to a slot of some parts. Exact ones come before those that may equal them. */
export function suspectsFor(
  slot: string,
  binding: TextureBinding,
  parts: readonly string[],
): Suspect[] {
  const { texture, sampler, flipGreen, transform: [a, b, c, d, e, f] } = binding;
  const { numeric, expandsTo } = FORMATS[texture.format];
  const { height } = texture.levels[0];
  const suspects: Suspect[] = [];
  const add = (name: string, change: Change): number => suspects.push({ name, change });
  const options = { parts };

  if (!isCube(texture)) add("green flip", change.mapping(slot, { flipGreen: !flipGreen }, options));
  if (!isCube(texture) && height > 1) {
    add("V flip", change.mapping(slot, { transform: [a, 0 - b, c, 0 - d, e, 1 - f] }, options));
  }
  if (numeric === "unorm" && !isBlackAndWhite(texture)) {
    const isSrgb = texture.view === "srgb";
    const [byView, byBytes] = isSrgb ? ["less", "more"] : ["more", "less"];
    add(`sRGB once ${byView}`, change.view(slot, isSrgb ? "linear" : "srgb", options));
    if (expandsTo === "rgba8unorm") {
      add(
        `sRGB once ${byBytes}`,
        change.texture(slot, curvedOnceMore(texture), { parts, packing: "model" }),
      );
    }
  }
  if (texture.levels.length > 1) {
    for (const mipFilter of ["linear", "nearest", "none"] as const) {
      if (mipFilter === sampler.mipFilter) continue;
      add(`mip filter ${mipFilter}`, change.sampler(slot, { mipFilter, anisotropy: 1 }, options));
    }
    for (const step of new Set([...BIAS_STEPS, -sampler.bias])) {
      if (step !== 0) {
        add(
          `bias ${sampler.bias + step}`,
          change.sampler(slot, { bias: sampler.bias + step }, options),
        );
      }
    }
  }
  if (isCube(texture)) {
    for (const axes of CUBE_AXES) {
      if (axes !== texture.axes) add(`cube axes ${axes}`, change.axes(slot, axes, options));
    }
  }
  return suspects;
}
