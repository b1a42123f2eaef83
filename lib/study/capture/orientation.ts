// How a capture's clip space lies on its targets, which differs between graphics APIs.

import type { FloatImage } from "../../assets/image.ts";
import type { Rectangle } from "../../scene/frame_plan.ts";
import { evenly } from "../../support/statistics.ts";
import type { CapturedRaster } from "./captured_raster.ts";
import { clipOf } from "./correspondence.ts";

/** A depth target. Its first channel is the depth. */
export interface DepthTarget {
  readonly image: FloatImage;
  /** The step of its format, if that is not a float's. */
  readonly step: number;
}

/** What a capture's images hold, and what its user has said of them. */
export interface Targets {
  readonly color: FloatImage;
  readonly depth?: DepthTarget;
  readonly viewport: Rectangle;
  readonly clipY?: "up" | "down";
}

export class Orientation {
  constructor(
    private readonly targets: Targets,
    readonly clipY: "up" | "down",
    /** Whether clip depth runs from −1, as OpenGL's does. */
    readonly isSigned: boolean,
  ) {}

  /** The target's pixel for one of the raster's. */
  pixelOf(x: number, y: number): [number, number] {
    const { viewport } = this.targets;
    return [viewport.x + x, viewport.y + (this.clipY === "up" ? y : viewport.height - 1 - y)];
  }

  /** Where that pixel's channels start in an image. */
  offsetOf(x: number, y: number): number {
    const [column, row] = this.pixelOf(x, y);
    return 4 * (row * this.targets.color.width + column);
  }

  /** The stored depth, as clip z over w. */
  depthAt(x: number, y: number): number {
    const stored = this.targets.depth!.image.data[this.offsetOf(x, y)];
    return this.isSigned ? 2 * stored - 1 : stored;
  }
}

/** About this many pixels are compared with the depth target. */
const DEPTHS_TRIED = 2000;
/** Other draws may hide most of the meshes, but not all but this share. */
const LEAST_AGREEMENT = 0.05;
/** Only an alpha test shows what lies behind a draw. Beyond this many times the pixels that agree, those agree by chance. */
const MOST_CUT_OUT = 5;
/** The right way up must score this many times the wrong one. */
const CLEAR_MARGIN = 1.5;

/** Finds which way up the meshes fit the depth target, or else the edges in the colour target. */
export function findOrientation(raster: CapturedRaster, targets: Targets): Orientation {
  const ways = targets.clipY ? [targets.clipY] : ["up", "down"] as const;
  const { fronts } = raster;
  const covered: number[] = [];
  for (let pixel = 0; pixel < fronts.length; pixel++) if (fronts[pixel] >= 0) covered.push(pixel);
  const usesDepth = targets.depth !== undefined;
  const score = usesDepth
    ? depthAgreement(raster, covered, targets.depth!)
    : edgeContrast(raster, covered, targets.color);
  const [best, ...others] = ways
    .flatMap((way) =>
      (usesDepth ? [false, true] : [false]).map((isSigned) =>
        new Orientation(targets, way, isSigned)
      )
    )
    .map((orientation) => ({ orientation, score: score(orientation) }))
    .sort((a, b) => b.score - a.score);
  if (usesDepth && !(best.score >= LEAST_AGREEMENT)) {
    throw new RangeError(
      "Cannot use the capture: its depth target does not fit its meshes. If they are blended or hidden, add a draw that is opaque and in view, or leave the depth out. Otherwise export both from one frame, and give the draw's viewport if that is not the whole target.",
    );
  }
  const rival = others.find(({ orientation }) => orientation.clipY !== best.orientation.clipY);
  if (!rival || best.score > CLEAR_MARGIN * rival.score) return best.orientation;
  throw new RangeError(
    'Cannot tell which way up the capture\'s meshes lie on its target. Give clipY: "up" for Direct3D, Metal and OpenGL, or "down" for Vulkan; and the viewport, if that is not the whole target.',
  );
}

/** The share of covered pixels whose stored depth is that of the front triangle. */
function depthAgreement(
  raster: CapturedRaster,
  covered: readonly number[],
  { step }: DepthTarget,
): (orientation: Orientation) => number {
  const tried = evenly(covered, DEPTHS_TRIED).map((pixel) => {
    const [x, y] = [pixel % raster.size[0], Math.floor(pixel / raster.size[0])];
    return { x, y, plane: raster.sample(clipOf(raster.frontAt(x, y)!), x, y) };
  });
  return (orientation) => {
    const { level = [], farther = [] } = Object.groupBy(tried, ({ x, y, plane }) => {
      if (!plane) return "edge-on";
      const gap = raster.nearnessOf(orientation.depthAt(x, y)) - plane.nearness;
      if (Math.abs(gap) <= plane.slope / 4 + plane.rounding + step) return "level";
      return gap > 0 ? "nearer" : "farther";
    });
    return farther.length > MOST_CUT_OUT * level.length ? 0 : level.length / tried.length;
  };
}

/** How much the colour changes across the meshes' silhouette. An outline may stand on it, so it looks a little way off. */
function edgeContrast(
  { fronts, size: [width, height] }: CapturedRaster,
  covered: readonly number[],
  { data }: FloatImage,
): (orientation: Orientation) => number {
  const REACH = 2;
  const crossings = covered.flatMap((pixel) => {
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    if (Math.min(x, y, width - 1 - x, height - 1 - y) < REACH) return [];
    return [[1, 0], [-1, 0], [0, 1], [0, -1]].filter(([dx, dy]) =>
      fronts[pixel + dx + dy * width] < 0
    )
      .map(([dx, dy]) => [x - dx, y - dy, x + REACH * dx, y + REACH * dy]);
  });
  return (orientation) =>
    crossings.reduce((sum, [x, y, outerX, outerY]) => {
      const [inside, outside] = [orientation.offsetOf(x, y), orientation.offsetOf(outerX, outerY)];
      let [apart, together] = [0, 0];
      for (let k = 0; k < 3; k++) {
        apart += Math.abs(data[inside + k] - data[outside + k]);
        together += Math.abs(data[inside + k]) + Math.abs(data[outside + k]);
      }
      return sum + ((apart / together) ** 2 || 0);
    }, 0);
}
