import { SAMPLER_DEFAULTS, stackTextures, textureOf } from "@twinshade/lab";
import type { LookupQuery, LookupRow, Sampler, Texture, TextureFormat } from "@twinshade/lab";
import { levelSizes, makeTexture } from "../../lib/assets/texture.ts";
import { lab } from "./lab.ts";
import type { Random } from "./random.ts";

export const NEAREST: Sampler = {
  ...SAMPLER_DEFAULTS,
  magFilter: "nearest",
  minFilter: "nearest",
  mipFilter: "nearest",
};

/** Any bytes are a texture in any format. */
export function randomTexture(
  random: Random,
  format: TextureFormat,
  [width, height, mips]: number[],
  more: Partial<Texture> = {},
): Texture {
  const { kind = "2d", layers = 1 } = more;
  const levels = levelSizes({ format, kind, width, height, layers, mips }).map(
    ({ width, height, bytes }) => {
      const words = Uint32Array.from(
        random.list(Math.ceil(layers * bytes / 4), () => random.word()),
      );
      return { width, height, data: new Uint8Array(words.buffer, 0, layers * bytes) };
    },
  );
  return makeTexture({ format, kind, layers, levels, view: "linear", ...more });
}

/** A float texture with no mips. */
export function floats(
  width: number,
  height: number,
  rgbaAt: (x: number, y: number) => number[],
): Texture {
  const data = new Float32Array(width * height * 4);
  for (let i = 0; i < width * height; i++) {
    data.set(rgbaAt(i % width, Math.floor(i / width)), 4 * i);
  }
  return textureOf({ width, height, data }, { mips: false });
}

export function floatCube(
  size: number,
  rgbaAt: (face: number, x: number, y: number) => number[],
): Texture {
  return stackTextures(
    [0, 1, 2, 3, 4, 5].map((face) => floats(size, size, (x, y) => rgbaAt(face, x, y))),
    "cube",
  );
}

/** Each mip of a 2D texture or a cube is flat, with this value in every channel. */
export function steppedMips(
  size: number,
  kind: "2d" | "cube",
  valueAt: (mip: number) => number,
): Texture {
  const layers = kind === "cube" ? 6 : 1;
  const levels = Array.from({ length: Math.log2(size) + 1 }, (_, mip) => ({
    width: size >> mip,
    height: size >> mip,
    data: new Uint8Array(
      new Float32Array(4 * layers * (size >> mip) ** 2).fill(valueAt(mip)).buffer,
    ),
  }));
  return makeTexture({ format: "rgba32float", kind, layers, levels, view: "linear" });
}

export async function lookUp(
  texture: Texture,
  sampler: Partial<Sampler>,
  lookups: LookupQuery[],
  on = lab,
): Promise<LookupRow[]> {
  return (await on.lookUp(texture, sampler, lookups)).objects() as LookupRow[];
}

export const gpuTexel = (
  { gpuR, gpuG, gpuB, gpuA }: LookupRow,
): number[] => [gpuR, gpuG, gpuB, gpuA];
export const twinTexel = (
  { twinR, twinG, twinB, twinA }: LookupRow,
): number[] => [twinR, twinG, twinB, twinA];
