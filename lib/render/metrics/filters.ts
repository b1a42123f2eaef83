// The metrics that look at a pixel's neighbours: their weights, and their passes.

import type { Rectangle } from "../../scene/frame_plan.ts";
import { RecentResults } from "../../support/memo.ts";
import type { Bindings } from "../../wgsl/link.ts";
import type { Batch } from "../batch.ts";
import { grown } from "../rectangles.ts";
import { areaOf, BLOCK, dispatchMetric, planeOf } from "./areas.ts";
import type { Pixels } from "./sides.ts";

/** An area of a tile, with both sides' pixels around it. */
export interface Work {
  readonly tile: Rectangle;
  readonly area: Rectangle;
  readonly reference: Pixels;
  readonly test: Pixels;
  /** All of those, as `tile.wgsl` names them. */
  readonly bindings: Bindings;
}

export interface FlipSettings {
  readonly pixelsPerDegree: number;
  /** In stops. Undefined for pictures. */
  readonly exposures?: readonly number[];
}

/** As in `ssim.wgsl`. */
export const SSIM_RADIUS = 5;
const SSIM_WEIGHTS = Float32Array.from(normalised(gaussian(SSIM_RADIUS, 1.5)));

/** FLIP's contrast sensitivity functions, as Gaussians a·√(π/b)·exp(−π²x²/b) with x in degrees. */
const ACHROMATIC = { a: 1, b: 0.0047 };
const RED_GREEN = { a: 1, b: 0.0053 };
const BLUE_YELLOW = [{ a: 34.1, b: 0.04 }, { a: 13.5, b: 0.025 }];
/** The width of the eye's edge detector, in degrees. */
const FEATURE_WIDTH = 0.082;
const FILTER_COUNT = 7;
/** A whole tile's filtered rows would take four times the memory of its colours. */
const BAND_ROWS = 45 * BLOCK;

function gaussian(radius: number, deviation: number): number[] {
  return Array.from(
    { length: 2 * radius + 1 },
    (_, i) => Math.exp(-0.5 * ((i - radius) / deviation) ** 2),
  );
}

function sumOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** The positive weights scaled to sum to 1, and the negative ones to −1. */
function normalised(weights: readonly number[]): number[] {
  const [above, below] = [1, -1].map((sign) => sumOf(weights.map((w) => Math.max(sign * w, 0))));
  return weights.map((weight) => weight && weight / (weight > 0 ? above : below));
}

function deviationOf({ b }: { b: number }, pixelsPerDegree: number): number {
  return Math.sqrt(b / 2) / Math.PI * pixelsPerDegree;
}

/** How far FLIP looks from a pixel: three deviations of its widest Gaussian. */
export function flipRadius(pixelsPerDegree: number): number {
  return Math.ceil(3 * deviationOf(BLUE_YELLOW[0], pixelsPerDegree));
}

/** Filters that serve rows and columns alike, in the order of the shader's `Filters`. */
function flipFilters(pixelsPerDegree: number): number[][] {
  const bell = (curve: { b: number }): number[] =>
    gaussian(flipRadius(pixelsPerDegree), deviationOf(curve, pixelsPerDegree));
  // Each pass takes the root of a Gaussian's share of the two-dimensional sum.
  const masses = BLUE_YELLOW.map((one) => one.a / Math.sqrt(one.b) * sumOf(bell(one)) ** 2);
  const blueYellow = BLUE_YELLOW.map((one, i) =>
    normalised(bell(one)).map((weight) => weight * Math.sqrt(masses[i] / sumOf(masses)))
  );
  const deviation = FEATURE_WIDTH / 2 * pixelsPerDegree;
  const radius = Math.ceil(3 * deviation);
  const features = [() => 1, (x: number) => -x, (x: number) => (x / deviation) ** 2 - 1]
    .map((shape) => normalised(gaussian(radius, deviation).map((g, i) => g * shape(i - radius))));
  return [normalised(bell(ACHROMATIC)), normalised(bell(RED_GREEN)), ...blueYellow, ...features];
}

const recentTaps = new RecentResults<Float32Array>(8);

/** For each pixel that a line of `BLOCK` results reads, each filter's weight in each result. */
function flipTaps(pixelsPerDegree: number): Float32Array {
  return recentTaps.get(`${pixelsPerDegree}`, () => {
    const [radius, filters] = [flipRadius(pixelsPerDegree), flipFilters(pixelsPerDegree)];
    const taps = Array.from(
      { length: BLOCK + 2 * radius },
      (_, i) =>
        filters.map((weights) =>
          Array.from(
            { length: BLOCK },
            (_, k) => weights[i - k - radius + (weights.length >> 1)] ?? 0,
          )
        ),
    );
    return Float32Array.from(taps.flat(2));
  });
}

/** The same work, with what `nearness.wgsl` needs for filters that look so far. */
export function withNearness(batch: Batch, work: Work, reach: number): Work {
  const blocksOf = ({ width, height }: Rectangle): [number, number] =>
    [width, height].map((side) => side / BLOCK + 2 * Math.ceil(reach / BLOCK)) as [number, number];
  const [columns, rows] = blocksOf(work.tile);
  const [blockDiffers, nearness] = ["differs", "nearness"].map((name) =>
    batch.scratch(4 * columns * rows, name)
  );
  const bindings = { ...work.bindings, reach, nearness };
  for (const entry of ["markDifferences", "markNearness"]) {
    dispatchMetric(batch, `nearness::${entry}`, [bindings, {
      blockDiffers,
      markedNearness: nearness,
    }], blocksOf(work.area));
  }
  return { ...work, bindings };
}

/** FLIP's error at each pixel of the area, in a plane of the tile. */
export function flipPlane(
  batch: Batch,
  { tile, area, reference, test, bindings }: Work,
  { pixelsPerDegree, exposures }: FlipSettings,
): GPUBuffer {
  const radius = flipRadius(pixelsPerDegree);
  const [referenceRows, testRows] = ["reference rows", "test rows"].map((name) =>
    planeOf(
      batch,
      name,
      { ...tile, height: Math.min(tile.height, BAND_ROWS) + 2 * radius },
      4 * FILTER_COUNT,
    )
  );
  const flipErrors = planeOf(batch, "flip", tile, 4);
  const shared = { ...bindings, radius, taps: flipTaps(pixelsPerDegree) };
  const sides = ([[reference, referenceRows], [test, testRows]] as const)
    .map(([{ colors, area }, rows]) => ({ sourceColors: colors, sourceArea: areaOf(area), rows }));

  batch.encoder.clearBuffer(flipErrors);
  for (let y = 0; y < area.height; y += BAND_ROWS) {
    const height = Math.min(BAND_ROWS, area.height - y);
    const inBand = { ...shared, band: areaOf({ ...area, y: area.y + y, height }) };
    for (const gain of exposures?.map((stops) => 2 ** stops) ?? [0]) {
      for (const side of sides) {
        dispatchMetric(batch, "flip_filters::flipRows", [inBand, side, { gain }], [
          area.width / BLOCK,
          height + 2 * radius,
        ]);
      }
      dispatchMetric(batch, "flip_filters::flipColumns", [inBand, {
        referenceRows,
        testRows,
        flipErrors,
      }], [area.width, height / BLOCK]);
    }
  }
  return flipErrors;
}

/** SSIM at each pixel of the area, in a plane of the tile. */
export function ssimPlane(batch: Batch, { tile, area, bindings }: Work): GPUBuffer {
  const own = {
    ssimWeights: SSIM_WEIGHTS,
    lumas: planeOf(batch, "lumas", grown(tile, SSIM_RADIUS), 8),
    rowMoments: planeOf(batch, "moments", grown(tile, SSIM_RADIUS), 16),
    ssimValues: planeOf(batch, "ssim", tile, 4),
  };
  const { width, height } = grown(area, SSIM_RADIUS);
  dispatchMetric(batch, "ssim::ssimLumas", [bindings, own], [width, height]);
  dispatchMetric(batch, "ssim::ssimRows", [bindings, own], [area.width, height]);
  dispatchMetric(batch, "ssim::ssimColumns", [bindings, own], [area.width, area.height]);
  return own.ssimValues;
}
