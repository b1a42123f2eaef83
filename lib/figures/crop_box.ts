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
  const cells: { x: number; y: number; weight: number }[] = [];
  for (let y = 0; y < height; y += GRID) {
    for (let x = 0; x < width; x += GRID) {
      let weight = 0;
      for (let i = 0; i < GRID * GRID; i += 3) {
        const [px, py] = [x + i % GRID, y + Math.floor(i / GRID)];
        // The small constant lets coverage decide where nothing differs.
        if (px < width && py < height) weight += 1e-3 + errorAt(px, py) || 0;
      }
      if (weight > 0) cells.push({ x: x + GRID / 2, y: y + GRID / 2, weight });
    }
  }
  const scores = cells.map(({ x, y }) =>
    cells.reduce(
      (sum, cell) =>
        Math.max(Math.abs(cell.x - x), Math.abs(cell.y - y)) < side / 2 ? sum + cell.weight : sum,
      0,
    )
  );
  const best = cells[scores.indexOf(scores.reduce((a, b) => Math.max(a, b), 0))];
  return best && [best.x, best.y];
}
