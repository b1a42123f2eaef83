// Measures a side, alone or against a reference, tile by tile.

import { planFrame, type Rectangle } from "../../scene/frame_plan.ts";
import type { Scene } from "../../scene/scene.ts";
import { hashOf } from "../../support/hash.ts";
import { lastShaderLibrary } from "../../wgsl/modules.ts";
import type { Batch, Readback } from "../batch.ts";
import type { Painter } from "../painter.ts";
import { joinRegions } from "../regions.ts";
import type { Renderer } from "../renderer.ts";
import { Canvas, runKeysOf } from "../shading_pass.ts";
import type { Bindings } from "../../wgsl/link.ts";
import { aligned, grown, hullOf, overlapOf, reduced, wholeOf } from "../rectangles.ts";
import { areaOf, BLOCK, dispatchMetric, planeOf, tilesOf } from "./areas.ts";
import {
  flipPlane,
  flipRadius,
  type FlipSettings,
  SSIM_RADIUS,
  ssimPlane,
  withNearness,
} from "./filters.ts";
import {
  keptPixels,
  keyOf,
  maskOf,
  type PartChoice,
  passingPixels,
  regionsUnder,
  type Side,
  sizeOf,
} from "./sides.ts";

/** In the order of `mapErrors` in `tally.wgsl`. */
export const METRICS = [
  "luminanceRatio",
  "angle",
  "deltaE",
  "rmse",
  "psnr",
  "ssim",
  "flip",
] as const;

/** The name of an image metric. */
export type Metric = typeof METRICS[number];

/** The fields of the shader's `Tally`. */
const SUMS = [
  ...["pixels", "coverage", "anglePixels", "ssimPixels"],
  ...["red", "green", "blue", "luminance"],
  ...["referenceLuminance", "squaredError", "angle", "deltaE"],
  ...["ssim", "flip", "unused", "unused"],
] as const;
const PEAKS = ["maxLuminance", "maxAngle", "maxDeltaE", "maxFlip"] as const;
export const TALLY_BYTES = 4 * (SUMS.length + PEAKS.length);

export type Tally = Readonly<Record<typeof SUMS[number] | typeof PEAKS[number], number>>;

/** The greatest float32, since a shader need not honour infinity. */
export const NO_CEILING = 2 ** 128 - 2 ** 104;

/** What to measure. Both sides have one size, and one colour domain. */
export interface Measurement {
  readonly reference?: Side;
  readonly test: Side;
  readonly isDisplay: boolean;
  /** Both sides are clipped here. */
  readonly ceiling: number;
  readonly metrics: readonly Metric[];
  readonly flip: FlipSettings;
  readonly packedDirections: boolean;
  /** Inside the image. */
  readonly region: Rectangle;
  /** If there are any, only the pixels that show one of them count. */
  readonly parts: readonly PartChoice[];
}

/** How far beyond a pixel the metrics look. */
export function reachOf({ metrics, flip }: Pick<Measurement, "metrics" | "flip">): number {
  return Math.max(
    metrics.includes("ssim") ? SSIM_RADIUS : 0,
    metrics.includes("flip") ? flipRadius(flip.pixelsPerDegree) : 0,
  );
}

/** The sums, and for each side how many of its fragments and vertices are not finite. */
export async function tallyOf(
  renderer: Renderer,
  job: Measurement,
): Promise<{ tally: Tally; nonFinite: { reference: number; test: number } }> {
  const { result, painter } = await renderer.paint((painter) =>
    Promise.all(
      tilesOf(sizeOf(job.test)).map((tile) =>
        renderer.gpu.run((batch) =>
          batch.readBuffer(sumTile(batch, painter, job, tile), TALLY_BYTES)
        )
      ),
    )
  );
  return { tally: joinTiles(result), nonFinite: nonFiniteOf(painter, job) };
}

/** The tally at one place in each tile's readback, for all the tiles together. */
export function joinTiles(tiles: readonly Readback[], place = 0): Tally {
  const all = tiles.map(({ bytes }) =>
    new Float32Array(bytes, place * TALLY_BYTES, TALLY_BYTES / 4)
  );
  const tally: Record<string, number> = {};
  SUMS.forEach((name, i) => tally[name] = all.reduce((sum, one) => sum + one[i], 0));
  PEAKS.forEach((name, i) =>
    tally[name] = all.reduce((most, one) => Math.max(most, one[SUMS.length + i]), -Infinity)
  );
  return tally as Tally;
}

export function nonFiniteOf(
  painter: Painter,
  job: Measurement,
): { reference: number; test: number } {
  const [reference, test] = [job.reference, job.test].map((side) =>
    side && "scene" in side ? painter.nonFiniteIn(side.scene) : 0
  );
  return { reference, test };
}

/** One metric at every pixel of the image, and NaN where it has no value. */
export async function mapOf(
  renderer: Renderer,
  given: Measurement,
  metric: Metric,
): Promise<Float32Array> {
  const job = { ...given, metrics: [metric] };
  const size = sizeOf(job.test);
  const { result } = await renderer.paint((painter) =>
    Promise.all(
      tilesOf(size).map((tile) =>
        renderer.gpu.run((batch) => {
          const area = overlapOf(tile, wholeOf(size))!;
          const errorMap = planeOf(batch, "map", area, 4);
          dispatchMetric(batch, "tally::mapErrors", [
            prepare(batch, painter, job, tile, areaIn(tile, job.region)),
            { errorMap, mapped: METRICS.indexOf(metric), area: areaOf(area) },
          ], [area.width, area.height]);
          return { area, map: batch.readBuffer(errorMap) };
        })
      ),
    )
  );
  return new Float32Array(joinRegions(
    size,
    4,
    result.map(({ area: { x, y, width, height }, map }) => ({
      region: { origin: [x, y], size: [width, height] },
      bytes: map.bytes,
    })),
  ));
}

/** The whole blocks of a tile that hold what some rectangles share. */
function areaIn(tile: Rectangle, ...limits: (Rectangle | undefined)[]): Rectangle | undefined {
  const shared = overlapOf(tile, ...limits);
  return shared && aligned(shared, BLOCK);
}

/** Sums again only the blocks that may differ from the last like measurement's, which gives the same bits. */
export function sumTile(
  batch: Batch,
  painter: Painter,
  job: Measurement,
  tile: Rectangle,
): GPUBuffer {
  const [columns, rows] = [tile.width / BLOCK, tile.height / BLOCK];
  const canvas = batch.cache.get(
    `tallies ${Object.values(tile)}`,
    (allocator) => new Canvas(allocator.buffer(TALLY_BYTES * (1 + rows + rows * columns))),
  );
  const tallies = canvas.buffer;
  const { setting, runs } = dependenceOf(painter, job, tile);
  const held = canvas.exchange(batch, [setting, ...runs.keys()]);
  let stale: Rectangle | undefined = tile;
  if (held.has(setting)) {
    stale = hullOf([...runs].flatMap(([key, bounds]) => held.has(key) ? [] : bounds));
  } else batch.encoder.clearBuffer(tallies);

  const area = areaIn(tile, stale && grown(stale, reachOf(job)), job.region, boundsOfParts(job));
  const bindings = [prepare(batch, painter, job, tile, area), { tallies }];
  if (area) {
    const blocks = [area.width / BLOCK, area.height / BLOCK] as const;
    dispatchMetric(batch, "tally::sumBlocks", bindings, blocks, [8, 2]);
    dispatchMetric(batch, "tally::sumRows", bindings, [blocks[1], 1], [16, 1]);
    dispatchMetric(batch, "tally::sumTile", bindings, [1, 1]);
  }
  return tallies;
}

/** What all of a tile's sums depend on, and where each run of the test's shading can alter them. */
function dependenceOf(
  painter: Painter,
  { reference, test, parts, ...options }: Measurement,
  tile: Rectangle,
): { setting: string; runs: Map<string, Rectangle> } {
  const roomFor = (scene: Scene): unknown => regionsUnder(painter, scene, tile);
  const seen = (scene: Scene): unknown => [planFrame(scene).keys.visibility, roomFor(scene)];
  const setting = JSON.stringify([
    options,
    hashOf(lastShaderLibrary()),
    parts.map(({ scene, parts }) => [seen(scene), parts]),
    reference && [keyOf(reference), "scene" in reference && roomFor(reference.scene)],
    "image" in test ? keyOf(test) : [seen(test.scene), test.scene.target, test.scene.display],
  ]);
  if ("image" in test) return { setting, runs: new Map() };
  const plan = planFrame(test.scene);
  const runs = runKeysOf(plan).map((key, i) => [key, plan.runs[i].bounds] as const)
    .filter(([, { width, height }]) => width > 0 && height > 0)
    .map(([key, bounds]) => [key, reduced(bounds, test.scene.supersample ?? 1)] as const);
  return { setting, runs: new Map(runs) };
}

function boundsOfParts({ parts, region }: Measurement): Rectangle | undefined {
  if (parts.length === 0) return region;
  return hullOf(
    parts.flatMap(({ scene, parts }) =>
      planFrame(scene).runs.flatMap((run) =>
        run.parts.some((part) => parts.includes(part)) ? run.bounds : []
      )
    ),
  );
}

/** Draws both sides, filters `area` if there is one, and gives what `tallyAt` reads. */
export function prepare(
  batch: Batch,
  painter: Painter,
  job: Measurement,
  tile: Rectangle,
  area?: Rectangle,
): Bindings {
  const [imageSize, reach] = [sizeOf(job.test), reachOf(job)];
  const around = overlapOf(grown(tile, reach), wholeOf(imageSize))!;
  // The reference comes first, and is copied, because frames of one view are shaded in one buffer.
  const kept = job.reference && keptPixels(batch, painter, job.reference, around);
  const test = passingPixels(batch, painter, job.test, around, area && grown(area, reach));
  const reference = kept ?? test;
  const none = batch.scratch(4);
  const partMask = job.parts.length > 0 ? maskOf(batch, painter, job.parts, tile) : none;

  batch.binder.startSection("metrics");
  const bindings = {
    imageSize,
    tile: areaOf(tile),
    area: area && areaOf(area),
    isDisplay: Number(job.isDisplay),
    ceiling: job.ceiling,
    referenceColors: reference.colors,
    referenceArea: areaOf(reference.area),
    testColors: test.colors,
    testArea: areaOf(test.area),
  };
  const work = area && reach > 0 &&
    withNearness(batch, { tile, area, reference, test, bindings }, reach);
  const wanted = Object.fromEntries(
    METRICS.map((name) => [name, Number(job.metrics.includes(name))]),
  );
  return {
    ...bindings,
    scope: areaOf(job.region),
    wanted: {
      reference: Number(kept !== undefined),
      part: Number(job.parts.length > 0),
      packedDirections: Number(job.packedDirections),
      angle: wanted.angle,
      deltaE: wanted.deltaE,
      ssim: wanted.ssim,
      flip: wanted.flip,
    },
    partMask,
    ssimValues: work && wanted.ssim ? ssimPlane(batch, work) : none,
    flipErrors: work && wanted.flip ? flipPlane(batch, work, job.flip) : none,
  };
}
