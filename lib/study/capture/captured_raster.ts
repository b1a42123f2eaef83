// A capture's own triangles, drawn again from their clip positions.

import { mat3, vec3 } from "gl-matrix";
import { lastPlaceOf } from "../../assets/mesh_csv.ts";
import type { Size } from "../../scene/camera.ts";
import { Rasteriser } from "../../twin/rasteriser.ts";
import { type CapturedTriangle, clipOf, type MatchedDraw } from "./correspondence.ts";

/** A triangle's plane under one pixel centre. */
export interface PlaneSample {
  /** Perspective-correct. One is negative outside the triangle. */
  readonly weights: readonly number[];
  readonly nearness: number;
  /** How much that changes over a pixel. */
  readonly slope: number;
  /** How much of it the file's rounding leaves open. */
  readonly rounding: number;
}

/** Rows run from the top with clip Y up. Nearness is depth from 0 to 1, turned so that nearer is greater. */
export class CapturedRaster {
  /** For each pixel, an index into `triangles`, or −1. */
  readonly fronts: Int32Array;
  readonly triangles: CapturedTriangle[] = [];
  readonly #isReversed: boolean;
  readonly #lastPlace: number;

  /** `hides` says which triangles cover what lies behind them. */
  constructor(
    draws: readonly MatchedDraw[],
    readonly size: Size,
    hides: (one: CapturedTriangle) => boolean,
  ) {
    const [width, height] = size;
    this.#isReversed = hasReversedDepth(draws);
    this.#lastPlace = Math.max(...draws.map(({ clip }) => Math.max(lastPlaceOf(clip!), 1e-6)));
    this.fronts = new Int32Array(width * height).fill(-1);
    const nearest = new Float32Array(width * height).fill(-Infinity);
    for (const draw of draws) {
      draw.matches.forEach((_, triangle) => {
        const one = { draw, triangle };
        if (!hides(one)) return;
        const corners = clipOf(one);
        if (!corners.every((corner) => corner.every(Number.isFinite))) return;
        for (const corner of corners) {
          corner[2] = this.#isReversed ? corner[2] : (corner[3] - corner[2]) / 2;
        }
        const index = this.triangles.push(one) - 1;
        new Rasteriser(new Float64Array(corners.flat()), size).draw(0, 1, 2, (x, y, nearness) => {
          if (nearness < nearest[y * width + x]) return;
          nearest[y * width + x] = nearness;
          this.fronts[y * width + x] = index;
        });
      });
    }
  }

  /** From clip z over w. */
  nearnessOf(depth: number): number {
    return this.#isReversed ? depth : (1 - depth) / 2;
  }

  frontAt(x: number, y: number): CapturedTriangle | undefined {
    return this.triangles[this.fronts[y * this.size[0] + x]];
  }

  /** Undefined for a triangle that is seen edge-on. */
  sample(corners: readonly (readonly number[])[], x: number, y: number): PlaneSample | undefined {
    const inverse = mat3.invert([], corners.flatMap(([x, y, , w]) => [x, y, w]));
    if (!inverse) return undefined;
    const [width, height] = this.size;
    // Each screen weight over its corner's w. They sum to 1 / w.
    const overW = vec3.transformMat3(
      [],
      [2 * (x + 0.5) / width - 1, 1 - 2 * (y + 0.5) / height, 1],
      inverse,
    );
    const total = overW[0] + overW[1] + overW[2];
    const depths = corners.map(([, , z]) => z);
    const [perX, perY] = [0, 3].map((at) =>
      Math.abs(vec3.dot(depths, (inverse as number[]).slice(at)))
    );
    const [depth, scale] = [vec3.dot(depths, overW), this.#isReversed ? 1 : 0.5];
    return {
      weights: [overW[0] / total, overW[1] / total, overW[2] / total],
      nearness: this.nearnessOf(depth),
      slope: scale * 2 * (perX / width + perY / height),
      rounding: scale *
        (this.#lastPlace * Math.abs(total) * (1 + Math.abs(depth)) + 2 ** -22 * Math.abs(depth)),
    };
  }
}

/** Whether depth falls as w rises. An orthographic capture does not say, and is taken as not. */
function hasReversedDepth(draws: readonly MatchedDraw[]): boolean {
  let [near, far] = [[Infinity, 0], [0, 0]];
  for (const { clip } of draws) {
    clip![3].values.forEach((w, vertex) => {
      if (w > 0 && w < near[0]) near = [w, clip![2].values[vertex] / w];
      if (w > far[0]) far = [w, clip![2].values[vertex] / w];
    });
  }
  return far[0] > near[0] && far[1] < near[1];
}
