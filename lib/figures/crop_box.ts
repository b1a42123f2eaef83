// Where a composite's crop lies.

import { z } from "zod";
import type { Rectangle } from "../scene/frame_plan.ts";

export const CROP_SHAPE = {
  /** The side of the crop, in the frame's pixels. */
  size: z.int().min(8).default(180),
  /** Each pixel becomes a square of this side. */
  zoom: z.int().min(1).max(32).default(2),
};

/** Crops start on this grid, so that adapters whose pixels differ slightly choose the same one. */
const GRID = 16;

/** A square round a pixel, moved and cut to lie inside the picture. */
export function cropBox(
  centre: readonly number[],
  side: number,
  whole: readonly number[],
): Rectangle {
  const [width, height] = whole.map((length) => Math.min(side, length));
  const [x, y] = [width, height].map((length, axis) =>
    Math.min(Math.max(Math.round(centre[axis] - length / 2), 0), whole[axis] - length)
  );
  return { x, y, width, height };
}

export function checkPixel(pixel: readonly number[], whole: readonly number[]): readonly number[] {
  if (pixel.every((at, axis) => at >= 0 && at < whole[axis])) return pixel;
  throw new RangeError(
    `Cannot crop round pixel (${pixel.join(", ")}): the frame is ${whole.join("×")}.`,
  );
}

/** The centre of the square that holds the most error. A pixel whose error is NaN does not count. */
export function busiestPlace(
  [width, height]: readonly number[],
  side: number,
  errorAt: (x: number, y: number) => number,
): readonly number[] | undefined {
  const [across, down] = [width, height].map((length) => Math.ceil(length / GRID));
  const weights = new Float64Array(across * down).map((_, cell) => {
    const [left, top] = [cell % across * GRID, Math.floor(cell / across) * GRID];
    let weight = 0;
    for (let i = 0; i < GRID * GRID; i += 3) {
      const x = left + i % GRID, y = top + Math.floor(i / GRID);
      // The small constant lets coverage decide where nothing differs.
      if (x < width && y < height) weight += 1e-3 + errorAt(x, y) || 0;
    }
    return weight;
  });
  const reach = Math.ceil(side / 2 / GRID) - 1;
  let [best, most]: [number[] | undefined, number] = [undefined, 0];
  weights.forEach((weight, cell) => {
    if (weight === 0) return;
    const [column, row] = [cell % across, Math.floor(cell / across)];
    let sum = 0;
    for (let y = Math.max(row - reach, 0); y <= Math.min(row + reach, down - 1); y++) {
      for (let x = Math.max(column - reach, 0); x <= Math.min(column + reach, across - 1); x++) {
        sum += weights[y * across + x];
      }
    }
    if (sum > most) [best, most] = [[(column + 0.5) * GRID, (row + 0.5) * GRID], sum];
  });
  return best;
}
