// Tiles of an image, and the dispatches that work on them.

import type { Size } from "../../scene/camera.ts";
import type { Rectangle } from "../../scene/frame_plan.ts";
import { hashOf } from "../../support/hash.ts";
import { RecentResults } from "../../support/memo.ts";
import type { Bindings } from "../../wgsl/link.ts";
import { lastShaderLibrary, modulesOf } from "../../wgsl/modules.ts";
import { Program } from "../../wgsl/program.ts";
import type { Batch } from "../batch.ts";
import { aligned, overlapOf, wholeOf } from "../rectangles.ts";

/** As in `tile.wgsl`. */
export const BLOCK = 8;
/** With the widest filter's margin, a tile's colours still fit in 128 MiB. */
const TILE_SIDE = 1920;

/** Tiles are made of whole blocks, so the last may overhang the image. */
export function tilesOf(size: Size): Rectangle[] {
  const tiles: Rectangle[] = [];
  for (let y = 0; y < size[1]; y += TILE_SIDE) {
    for (let x = 0; x < size[0]; x += TILE_SIDE) {
      const square = { x, y, width: TILE_SIDE, height: TILE_SIDE };
      tiles.push(aligned(overlapOf(square, wholeOf(size))!, BLOCK));
    }
  }
  return tiles;
}

/** A rectangle as the shaders' `Area`. */
export function areaOf({ x, y, width, height }: Rectangle): object {
  return { origin: [x, y], size: [width, height] };
}

/** A scratch buffer with so many bytes for each pixel of a rectangle. */
export function planeOf(
  batch: Batch,
  name: string,
  { width, height }: Rectangle,
  pixelBytes: number,
): GPUBuffer {
  return batch.scratch(width * height * pixelBytes, name);
}

const programs = new RecentResults<Program>(32);

/**
 * Runs an entry of `lib/shaders/metrics` for at least so many invocations each way. It is the
 * library's own, so that no scene's shaders can alter a metric.
 */
export function dispatchMetric(
  batch: Batch,
  entry: string,
  bindings: readonly Bindings[],
  [columns, rows]: Size,
  [groupWidth, groupHeight]: Size = [8, 8],
): void {
  const library = lastShaderLibrary();
  const program = programs.get(
    hashOf(library) + entry,
    () => new Program(modulesOf(library), [`package::metrics::${entry}`]),
  );
  batch.dispatch(program, bindings, Math.ceil(columns / groupWidth), Math.ceil(rows / groupHeight));
}
