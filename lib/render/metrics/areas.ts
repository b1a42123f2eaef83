// Rectangles of an image, and the dispatches that work on them.

import type { Size } from "../../scene/camera.ts";
import type { Rectangle } from "../../scene/frame_plan.ts";
import { hashOf } from "../../support/hash.ts";
import { RecentResults } from "../../support/memo.ts";
import { roundUp } from "../../wgsl/layout.ts";
import type { Bindings } from "../../wgsl/link.ts";
import { lastShaderLibrary, modulesOf } from "../../wgsl/modules.ts";
import { Program } from "../../wgsl/program.ts";
import type { Batch } from "../batch.ts";

/** As in `tile.wgsl`. */
export const BLOCK = 8;
/** With the widest filter's margin, FLIP's rows of a tile still fit in 128 MiB. */
const TILE_SIDE = 1920;

export function wholeOf([width, height]: Size): Rectangle {
  return { x: 0, y: 0, width, height };
}

function spanning(left: number, top: number, right: number, bottom: number): Rectangle | undefined {
  if (right <= left || bottom <= top) return undefined;
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** What rectangles share. Undefined stands for an empty one. */
export function overlapOf(...all: (Rectangle | undefined)[]): Rectangle | undefined {
  return all.reduce((a, b) =>
    a && b && spanning(
      Math.max(a.x, b.x),
      Math.max(a.y, b.y),
      Math.min(a.x + a.width, b.x + b.width),
      Math.min(a.y + a.height, b.y + b.height),
    )
  );
}

/** The least rectangle that holds them all. */
export function hullOf(all: readonly Rectangle[]): Rectangle | undefined {
  const filled = all.filter(({ width, height }) => width > 0 && height > 0);
  return spanning(
    Math.min(...filled.map(({ x }) => x)),
    Math.min(...filled.map(({ y }) => y)),
    Math.max(...filled.map(({ x, width }) => x + width)),
    Math.max(...filled.map(({ y, height }) => y + height)),
  );
}

export function grown({ x, y, width, height }: Rectangle, by: number): Rectangle {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

/** Rounded outwards to multiples of `step`. */
export function aligned({ x, y, width, height }: Rectangle, step: number): Rectangle {
  const [left, top] = [x, y].map((edge) => Math.floor(edge / step) * step);
  return spanning(left, top, roundUp(x + width, step), roundUp(y + height, step))!;
}

/** The pixels of a picture that a rectangle of its supersampled frame touches. */
export function reduced(rectangle: Rectangle, by: number): Rectangle {
  const { x, y, width, height } = aligned(rectangle, by);
  return { x: x / by, y: y / by, width: width / by, height: height / by };
}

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
  const size = width * height * pixelBytes;
  return batch.cache.get(`plane ${name} ${size}`, (allocator) => allocator.buffer(size));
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
