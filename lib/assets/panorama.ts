import { z } from "zod";
import { checked } from "../support/checked.ts";
import { axesRows, checkAxes, cubeDirection, WORLD_AXES } from "./cube.ts";
import type { FloatImage } from "./image.ts";
import { CUBE_SIZE_SCHEMA, PREFILTER_SCHEMA, prefilteredCube } from "./prefilter.ts";
import { decodeShrunk } from "./texel_values.ts";
import { checkTexture, describeTexture, type Texture } from "./texture.ts";

const PANORAMA_SCHEMA = PREFILTER_SCHEMA.extend({
  /** A face's side. */
  size: CUBE_SIZE_SCHEMA.default(128),
  /** How the cube is to lie in the world, such as `-x +y +z`. */
  axes: z.string().default(WORLD_AXES),
});

/** The cube that `cubeFromPanorama` makes. */
export type PanoramaOptions = z.input<typeof PANORAMA_SCHEMA>;

/** Finer detail than this many panorama texels to a face's side is averaged first, for speed. */
const MOST_DETAIL = 16;

/** A float cube with prefiltered mips, from a latitude–longitude image with +Y at its top and +X in its middle. */
export function cubeFromPanorama(panorama: Texture, options: PanoramaOptions = {}): Texture {
  const action = "make a cube of a panorama";
  const { size, axes, roughness } = checked(PANORAMA_SCHEMA, options, action);
  if (checkTexture(panorama, action).kind !== "2d") {
    throw new RangeError(`Cannot ${action}: it must be 2D, and is ${describeTexture(panorama)}.`);
  }
  const [whole] = panorama.levels;
  const width = Math.min(whole.width, MOST_DETAIL * size);
  const height = width < whole.width ? Math.min(whole.height, width / 2) : whole.height;
  const image = decodeShrunk(panorama, 0, 0, width, height);

  const [first, second, third] = axesRows(checkAxes(axes));
  // Taps closer than the panorama's texels, so that a small bright source keeps its energy.
  const taps = Math.max(2, Math.ceil(1.5 * image.width / (Math.PI * size)));
  const faces = [0, 1, 2, 3, 4, 5].map((face): FloatImage => {
    const data = new Float32Array(size * size * 4);
    for (let row = 0; row < size * taps; row++) {
      for (let column = 0; column < size * taps; column++) {
        const [a, b, c] = cubeDirection(
          face,
          (column + 0.5) / (size * taps),
          (row + 0.5) / (size * taps),
        );
        const world = (k: number): number => a * first[k] + b * second[k] + c * third[k];
        const to = 4 * (Math.floor(row / taps) * size + Math.floor(column / taps));
        addTap(image, world(0), world(1), world(2), 1 / taps ** 2, data, to);
      }
    }
    return { width: size, height: size, data };
  });
  return prefilteredCube(faces, roughness, axes);
}

function addTap(
  { width, height, data }: FloatImage,
  x: number,
  y: number,
  z: number,
  weight: number,
  sums: Float32Array,
  to: number,
): void {
  const u = (0.5 + Math.atan2(z, x) / (2 * Math.PI)) * width - 0.5;
  const v = Math.acos(y / Math.sqrt(x * x + y * y + z * z)) / Math.PI * height - 0.5;
  const left = Math.floor(u) | 0, top = Math.floor(v) | 0;
  for (let corner = 0; corner < 4; corner++) {
    const column = left + (corner & 1), row = top + (corner >> 1);
    const share = weight * (1 - Math.abs(u - column)) * (1 - Math.abs(v - row));
    const wrapped = column < 0 ? column + width : column < width ? column : column - width;
    const from = 4 * (Math.min(Math.max(row, 0), height - 1) * width + wrapped);
    sums[to] += share * data[from];
    sums[to + 1] += share * data[from + 1];
    sums[to + 2] += share * data[from + 2];
  }
}
