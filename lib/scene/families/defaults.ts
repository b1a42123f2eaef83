// What several families bind until they are given something else. None of it is a game's.

import { bindTexture, type TextureBinding } from "../../assets/binding.ts";
import type { ColorSpace } from "../../assets/srgb.ts";
import { cubeDirection } from "../../assets/cube.ts";
import type { Texture } from "../../assets/texture.ts";
import { convertTexture, stackTextures, textureOf } from "../../assets/texture_tools.ts";

export const CLAMPED = { wrapU: "clamp-to-edge", wrapV: "clamp-to-edge" } as const;

/** One texel of four bytes. Its view is the one that an image file for that slot gets. */
export function constantMap(rgba: readonly number[], colorSpace: ColorSpace): TextureBinding {
  return bindTexture(
    textureOf({ width: 1, height: 1, data: new Uint8Array(rgba) }, { colorSpace }),
  );
}

export const WHITE_COLOR: TextureBinding = constantMap([255, 255, 255, 255], "srgb");
export const BLACK_COLOR: TextureBinding = constantMap([0, 0, 0, 255], "srgb");
export const ONES: TextureBinding = constantMap([255, 255, 255, 255], "linear");

/** One texel of values that no byte holds. */
export function constantFloats(rgba: readonly number[]): TextureBinding {
  return bindTexture(
    convertTexture(textureOf({ width: 1, height: 1, data: new Float32Array(rgba) }), "rgba16float"),
  );
}

export const FLAT_NORMALS: TextureBinding = constantFloats([0.5, 0.5, 0.5, 0.5]);

/** Our own plain sky over a dark floor, so smooth that every roughness can read its one mip. */
function defaultEnvironment(): Texture {
  const size = 16;
  const faces = [0, 1, 2, 3, 4, 5].map((face) => {
    const data = new Float32Array(size * size * 4).map((_, i) => {
      const direction = cubeDirection(
        face,
        ((i >> 2) % size + 0.5) / size,
        (Math.floor(i / 4 / size) + 0.5) / size,
      );
      return i % 4 === 3 ? 1 : 1.5 + 1.1 * Math.tanh(2.5 * direction[1] / Math.hypot(...direction));
    });
    return textureOf({ width: size, height: size, data }, { mips: false });
  });
  return convertTexture(stackTextures(faces, "cube"), "rgba16float");
}

export const PLAIN_SKY: TextureBinding = bindTexture(defaultEnvironment(), {
  mipFilter: "nearest",
});

/** A table that is looked up at computed coordinates, from the bytes of each texel. */
export function lookupTable(
  [width, height]: readonly number[],
  colorSpace: ColorSpace,
  bytesAt: (x: number, y: number) => readonly number[],
): TextureBinding {
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let i = 0; i < width * height; i++) {
    const bytes = bytesAt(i % width, Math.floor(i / width));
    for (let k = 0; k < bytes.length; k++) data[4 * i + k] = bytes[k];
  }
  const image = { width, height, data: new Uint8Array(data.buffer) };
  return bindTexture(textureOf(image, { colorSpace, mips: false }), CLAMPED);
}

/** Each stop is a position, then a linear tint and the light-to-dark weight. */
export function rampOf(stops: readonly (readonly number[])[]): TextureBinding {
  const width = 256;
  return lookupTable([width, 1], "linear", (x) => {
    const u = (x + 0.5) / width;
    const next = stops.findIndex(([position]) => position > u);
    const [from, to] = [stops[next - 1], stops[next]];
    const t = (u - from[0]) / (to[0] - from[0]);
    return [1, 2, 3, 4].map((k) => Math.round(255 * (from[k] * (1 - t) + to[k] * t)));
  });
}

/** A narrow, warm terminator, whose weight rises from 0 to 1 between two places along the ramp. */
export function twoToneRamp(start: number, end: number): TextureBinding {
  return rampOf([
    [Math.min(start, 0), 0.9, 0.9, 0.9, 0],
    [start, 0.9, 0.86, 0.88, 0],
    [start + (end - start) * 6 / 13, 1.0, 0.66, 0.6, 0.4],
    [end, 0.9, 0.9, 0.9, 1],
    [Math.max(end, 1), 0.9, 0.9, 0.9, 1],
  ]);
}

export const TWO_TONE_RAMP: TextureBinding = twoToneRamp(0.44, 0.57);

/** The parameters that `baseCoverage` and a base colour read. */
export const BASE_PARAMETERS = { tint: [1, 1, 1], opacity: 1 } as const;
export const BASE_COVERAGE = "package::coverage::baseCoverage";
