import type { Size } from "../scene/camera.ts";
import type { Rectangle } from "../scene/frame_plan.ts";
import { roundUp } from "../wgsl/layout.ts";

/** How a frame is cut up so that every buffer stays within WebGPU's default limits. */
export interface Tiling {
  /** The greatest side of a region. A multiple of `ANY_SUPERSAMPLING`. */
  readonly side: number;
  /** Room for blended fragments in each region. */
  readonly capacity: number;
}

/** The `region` uniform of the shaders. */
export interface Region {
  readonly crop: readonly number[];
  readonly origin: readonly [number, number];
  readonly size: Size;
  readonly capacity: number;
}

const LARGEST_SIDE = 2016;

/** With 2016² pixels, two colours for each of this many fragments just fit in 128 MiB. */
const MAX_CAPACITY = 2 ** 21;
const SMALLEST_SIDE = 252;
/** Every supersampling factor divides it. */
const ANY_SUPERSAMPLING = 12;

/** It has room for a blended fragment over one pixel in eight, which most frames stay within. */
export function firstTiling(size: Size): Tiling {
  const [{ size: [width, height] }] = regionsOf(size, { side: LARGEST_SIDE, capacity: 0 });
  return roomierTiling({ side: LARGEST_SIDE, capacity: 0 }, Math.max(width * height / 8, 2 ** 14));
}

/** A tiling with room for the fragments that overflowed another. */
export function roomierTiling({ side }: Tiling, fragments: number): Tiling {
  if (fragments <= MAX_CAPACITY) return { side, capacity: 2 ** Math.ceil(Math.log2(fragments)) };
  if (side > SMALLEST_SIDE) return { side: side / 2, capacity: MAX_CAPACITY };
  throw new RangeError(
    `Cannot draw ${fragments} blended fragments in ${side}² pixels: the limit is ${MAX_CAPACITY}.`,
  );
}

export function regionsOf([width, height]: Size, { side, capacity }: Tiling): Region[] {
  const regions: Region[] = [];
  // Regions of one size can use each other's memory.
  const [across, down] = [width, height].map((whole) =>
    roundUp(whole / Math.ceil(whole / side), ANY_SUPERSAMPLING)
  );
  for (let y = 0; y < height; y += down) {
    for (let x = 0; x < width; x += across) {
      const [w, h] = [Math.min(across, width - x), Math.min(down, height - y)];
      const crop = [width / w, height / h, (width - 2 * x - w) / w, (2 * y + h - height) / h];
      regions.push({ crop, origin: [x, y], size: [w, h], capacity });
    }
  }
  return regions;
}

/** The part of a frame's rectangle that lies in a region, in the region's own pixels. */
export function clipTo({ origin, size }: Region, bounds: Rectangle): Rectangle | undefined {
  const [x, y] = [Math.max(bounds.x - origin[0], 0), Math.max(bounds.y - origin[1], 0)];
  const width = Math.min(bounds.x + bounds.width - origin[0], size[0]) - x;
  const height = Math.min(bounds.y + bounds.height - origin[1], size[1]) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** Joins the pixels of regions into those of a frame that is `shrink` times smaller each way. */
export function joinRegions(
  [width, height]: Size,
  pixelBytes: number,
  pieces: readonly { region: Pick<Region, "origin" | "size">; bytes: ArrayBuffer }[],
  shrink = 1,
): ArrayBuffer {
  if (pieces.length === 1) return pieces[0].bytes;
  const joined = new Uint8Array(width * height * pixelBytes / shrink ** 2);
  for (const { region: { origin, size }, bytes } of pieces) {
    const rowBytes = size[0] / shrink * pixelBytes;
    for (let row = 0; row < size[1] / shrink; row++) {
      const at = ((origin[1] / shrink + row) * width + origin[0]) / shrink * pixelBytes;
      joined.set(new Uint8Array(bytes, row * rowBytes, rowBytes), at);
    }
  }
  return joined.buffer;
}
