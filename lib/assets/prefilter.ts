// A cube's mips as GGX lobes. Every texel of the source is summed, the distant ones in groups, so a
// small bright source leaves no noise and every machine gets the same bytes.

import { z } from "zod";
import { checked } from "../support/checked.ts";
import { cubeDirection } from "./cube.ts";
import type { FloatImage } from "./image.ts";
import { decodeShrunk, encodeLevel } from "./texel_values.ts";
import {
  checkTexture,
  describeTexture,
  fullMipCount,
  makeTexture,
  type Texture,
} from "./texture.ts";

type RoughnessLaw = (mip: number) => number;

/** The inverse of the mip law of `clothReflection`. The first mip is a mirror. */
function bodyRoughness(mip: number): number {
  return mip === 0 ? 0 : Math.min(2 ** ((mip - 5) / 1.2), 1);
}

const LARGEST_SIZE = 1024;

export const CUBE_SIZE_SCHEMA = z.int().min(1).max(LARGEST_SIZE).refine(
  (n) => (n & n - 1) === 0,
  "a face's side must be a power of two",
);

export const PREFILTER_SCHEMA = z.strictObject({
  /** The roughness, from 0 to 1, that each mip stands for. By default, the cloth material's. */
  roughness: z.custom<RoughnessLaw>((law) => typeof law === "function", "expected a function")
    .optional(),
});

const CUBE_SCHEMA = PREFILTER_SCHEMA.extend({
  /** The most that a face's side may be. The cube is first reduced to a power of two within it. */
  size: CUBE_SIZE_SCHEMA.optional(),
});

/** The cube that `prefilterCube` makes. */
export type PrefilterOptions = z.input<typeof CUBE_SCHEMA>;

/** A float cube whose mips are all filtered afresh from this one's first. */
export function prefilterCube(cube: Texture, options: PrefilterOptions = {}): Texture {
  const action = "prefilter a cube";
  const { roughness, size = LARGEST_SIZE } = checked(CUBE_SCHEMA, options, action);
  if (checkTexture(cube, action).kind !== "cube") {
    throw new RangeError(`Cannot ${action}: this is ${describeTexture(cube)}.`);
  }
  const side = Math.min(size, 2 ** Math.floor(Math.log2(cube.levels[0].width)));
  return prefilteredCube(
    [0, 1, 2, 3, 4, 5].map((face) => decodeShrunk(cube, 0, face, side, side)),
    roughness,
    cube.axes,
  );
}

/** Smaller mips are filtered at this size and then reduced, since their own texels are too coarse. */
const SMALLEST_WORKING_SIZE = 32;
/** A group counts as one source when its width is under this share of its distance, or of the lobe. */
const OPENING = 0.3;

export function prefilteredCube(
  faces: readonly FloatImage[],
  law: RoughnessLaw = bodyRoughness,
  axes?: string,
): Texture {
  if (!faces.every(({ data }) => data.every(Number.isFinite))) {
    throw new RangeError("Cannot prefilter a cube: some of its texels are infinite or NaN.");
  }
  const size = faces[0].width;
  const pyramid = pyramidOf(
    groupsOf(size, (texel, k) => faces[texel / size ** 2 | 0].data[texel % size ** 2 * 4 + k]),
  );
  const filtered = new Map<string, Groups[]>();
  const levels = Array.from({ length: fullMipCount(size, size) }, (_, mip) => {
    const roughness = checked(z.number().min(0).max(1), law(mip), `give mip ${mip} its roughness`);
    const working = Math.log2(Math.min(size, Math.max(size >> mip, SMALLEST_WORKING_SIZE)));
    const key = `${working} ${roughness}`;
    if (!filtered.has(key)) {
      filtered.set(
        key,
        roughness === 0 ? pyramid : pyramidOf(convolve(pyramid, working, roughness ** 2)),
      );
    }
    return encodeLevel(facesOf(filtered.get(key)![Math.log2(size >> mip)]), "rgba32float");
  });
  return makeTexture({
    format: "rgba32float",
    kind: "cube",
    layers: 6,
    levels,
    view: "linear",
    axes,
  });
}

/** The texels of a cube at one size, each as sums over its solid angle. */
interface Groups {
  readonly size: number;
  readonly sums: Float64Array;
}

/** Within a group's sums: its solid angle, RGB, direction, and direction weighted by brightness. */
const [ANGLE, POWER, CENTRE, BRIGHT_CENTRE, STRIDE] = [0, 1, 4, 7, 10];

function groupsOf(size: number, radiance: (texel: number, channel: number) => number): Groups {
  const sums = new Float64Array(6 * size * size * STRIDE);
  for (let texel = 0, at = 0; at < sums.length; texel++, at += STRIDE) {
    const direction = cubeDirection(
      texel / size ** 2 | 0,
      (texel % size + 0.5) / size,
      ((texel / size | 0) % size + 0.5) / size,
    );
    const length = Math.hypot(...direction);
    const angle = sums[at + ANGLE] = 4 / (size ** 2 * length ** 3);
    // The floor gives a black group a centre too.
    let brightness = 1e-30;
    for (let k = 0; k < 3; k++) {
      brightness += Math.abs(sums[at + POWER + k] = angle * radiance(texel, k));
    }
    for (let k = 0; k < 3; k++) {
      sums[at + CENTRE + k] = angle * direction[k] / length;
      sums[at + BRIGHT_CENTRE + k] = brightness * direction[k] / length;
    }
  }
  return { size, sums };
}

/** Groups of every size from 1 up to the given one's, by depth. Their centres are made unit. */
function pyramidOf(finest: Groups): Groups[] {
  const pyramid = [finest];
  for (let size = finest.size / 2; size >= 1; size /= 2) {
    const [finer, sums] = [pyramid[0].sums, new Float64Array(6 * size * size * STRIDE)];
    for (let texel = 0; texel < 24 * size * size; texel++) {
      const parent = (texel / (4 * size) | 0) * size + (texel % (2 * size) >> 1);
      for (let k = 0; k < STRIDE; k++) sums[parent * STRIDE + k] += finer[texel * STRIDE + k];
    }
    pyramid.unshift({ size, sums });
  }
  for (const { sums } of pyramid) {
    for (let at = 0; at < sums.length; at += STRIDE) {
      for (const start of [at + CENTRE, at + BRIGHT_CENTRE]) {
        const length = Math.sqrt(sums[start] ** 2 + sums[start + 1] ** 2 + sums[start + 2] ** 2);
        for (let k = 0; k < 3; k++) sums[start + k] /= length;
      }
    }
  }
  return pyramid;
}

/** The mean radiance round each texel at a depth, weighted by GGX and the cosine, seen head-on. */
function convolve(pyramid: readonly Groups[], finest: number, alpha: number): Groups {
  const { size, sums: targets } = pyramid[finest];
  const radiance = new Float64Array(6 * size * size * 3);
  const alpha2 = Math.max(alpha * alpha, 1e-12);
  const lobe = (cosine: number): number =>
    cosine > 0 ? cosine / (0.5 * (1 + cosine) * (alpha2 - 1) + 1) ** 2 : 0;
  /** Pairs of a depth and a texel. */
  const stack = new Int32Array(2 * (6 + 3 * finest));

  for (let target = 0; target < 6 * size * size; target++) {
    const from = target * STRIDE + CENTRE;
    const x = targets[from], y = targets[from + 1], z = targets[from + 2];
    let total = 0, r = 0, g = 0, b = 0, top = 0;
    for (let face = 0; face < 6; face++, top += 2) {
      stack[top] = 0;
      stack[top + 1] = face;
    }
    while (top > 0) {
      const texel = stack[--top],
        depth = stack[--top],
        { sums } = pyramid[depth],
        at = texel * STRIDE;
      const cosine = x * sums[at + CENTRE] + y * sums[at + CENTRE + 1] + z * sums[at + CENTRE + 2];
      const angle = sums[at + ANGLE];
      if (cosine < 0 && cosine * cosine > angle) continue;
      if (
        depth < finest && angle > OPENING ** 2 * Math.min(Math.max(2 - 2 * cosine, alpha2), 0.5)
      ) {
        const corner = (texel >> depth << depth + 2) + 2 * (texel & (1 << depth) - 1);
        for (let child = 0; child < 4; child++) {
          stack[top++] = depth + 1;
          stack[top++] = corner + (child & 1) + (child >> 1 << depth + 1);
        }
        continue;
      }
      const bright = at + BRIGHT_CENTRE;
      const weight = lobe(
        depth === finest ? cosine : x * sums[bright] + y * sums[bright + 1] + z * sums[bright + 2],
      );
      total += angle * lobe(cosine);
      r += weight * sums[at + POWER];
      g += weight * sums[at + POWER + 1];
      b += weight * sums[at + POWER + 2];
    }
    radiance[3 * target] = r / total;
    radiance[3 * target + 1] = g / total;
    radiance[3 * target + 2] = b / total;
  }
  return groupsOf(size, (texel, k) => radiance[3 * texel + k]);
}

function facesOf({ size, sums }: Groups): FloatImage[] {
  return [0, 1, 2, 3, 4, 5].map((face) => ({
    width: size,
    height: size,
    data: new Float32Array(4 * size * size).map((_, i) => {
      const at = (face * size * size + (i >> 2)) * STRIDE;
      return i % 4 === 3 ? 1 : sums[at + POWER + i % 4] / sums[at + ANGLE];
    }),
  }));
}
