// A model's triangles, found by their three UV coordinates.

import KDBush from "kdbush";
import type { Model } from "../../assets/model.ts";
import { memoByIdentity } from "../../support/memo.ts";
import { scramble } from "../../support/statistics.ts";
import type { Point } from "../points.ts";

/** The triangles of one part that have the same three UVs, in any order. */
export interface Triplet {
  readonly part: number;
  /** Counted within the part. */
  readonly triangles: number[];
}

/** For each of our corners, which of theirs it is. */
export type CornerOrder = readonly [number, number, number];

const ORDERS: readonly CornerOrder[] = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [2, 1, 0], [
  1,
  0,
  2,
]];

/** Copies one triangle's u, v, u, v, u, v. */
export function uvsOf(model: Model, part: number, triangle: number, into: number[] = []): number[] {
  const { indices, uv0 } = model.meshes[part];
  for (let k = 0; k < 6; k++) into[k] = uv0[2 * indices[3 * triangle + (k >> 1)] + (k & 1)];
  return into;
}

/** The order in which two triplets agree, if there is one. */
export function cornerOrder(
  ours: readonly number[],
  theirs: readonly number[],
  tolerance: number,
): CornerOrder | undefined {
  const agree = (a: number, b: number): boolean =>
    Math.abs(ours[2 * a] - theirs[2 * b]) <= tolerance &&
    Math.abs(ours[2 * a + 1] - theirs[2 * b + 1]) <= tolerance;
  return ORDERS.find((order) => agree(0, order[0]) && agree(1, order[1]) && agree(2, order[2]));
}

/** Whether UVs span no area, or have corners that rounding could exchange. */
export function isDegenerate(uvs: readonly number[], tolerance: number): boolean {
  const au = uvs[2] - uvs[0], av = uvs[3] - uvs[1], bu = uvs[4] - uvs[0], bv = uvs[5] - uvs[1];
  const apart = (u: number, v: number): boolean =>
    Math.abs(u) > 2 * tolerance || Math.abs(v) > 2 * tolerance;
  return !(apart(au, av) && apart(bu, bv) && apart(au - bu, av - bv) &&
    Math.abs(au * bv - av * bu) > tolerance ** 2);
}

/** Weights this far below zero still count as inside. */
const SLACK = 1e-6;

/** By the index of each of some UVs, the points of a part that have it. A shell or a redraw has none of its own. */
export function pointsAtUvs(
  model: Model,
  part: number,
  wanted: readonly (readonly number[])[],
): Map<number, Point[]> {
  const { name, indices, copy } = model.meshes[part];
  const entries = [...wanted.entries()].filter(([, uv]) => uv.every(Number.isFinite));
  const index = new KDBush(entries.length);
  for (const [, [u, v]] of entries) index.add(u, v);
  index.finish();
  const points = new Map<number, Point[]>();
  for (let triangle = 0, uvs = [0]; !copy && triangle < indices.length / 3; triangle++) {
    const [au, av, bu, bv, cu, cv] = uvsOf(model, part, triangle, uvs);
    const area = (bu - au) * (cv - av) - (bv - av) * (cu - au);
    const [left, right] = [Math.min(au, bu, cu), Math.max(au, bu, cu)];
    const [top, bottom] = [Math.min(av, bv, cv), Math.max(av, bv, cv)];
    const margin = 2 * SLACK * (right - left + bottom - top);
    for (const i of index.range(left - margin, top - margin, right + margin, bottom + margin)) {
      const [key, [u, v]] = entries[i];
      const b = ((u - au) * (cv - av) - (v - av) * (cu - au)) / area;
      const c = ((bu - au) * (v - av) - (bv - av) * (u - au)) / area;
      if (!(Math.min(b, c, 1 - b - c) > -SLACK)) continue;
      points.getOrInsert(key, []).push({ part: name, triangle, barycentrics: [1 - b - c, b, c] });
    }
  }
  return points;
}

/** Searches within a distance, since rounding can put any key's boundary between two equal UVs. */
export class UvIndex {
  readonly #triplets: Triplet[] = [];
  readonly #ofTriangles: Triplet[][];
  readonly #centres: KDBush;
  readonly #uvs: number[] = [];

  constructor(private readonly model: Model) {
    const uvs = this.#uvs;
    const centres: number[] = [];
    this.#ofTriangles = model.meshes.map(({ copy, indices }, part) => {
      // Hair cards repeat one triplet thousands of times, and must be searched as one.
      const known = new Map<number, Triplet>();
      return Array.from({ length: copy ? 0 : indices.length / 3 }, (_, triangle) => {
        uvsOf(model, part, triangle, uvs);
        const key = cornerHash(uvs, 0) + cornerHash(uvs, 2) + cornerHash(uvs, 4);
        let triplet = known.get(key);
        if (!triplet || !cornerOrder(uvsOf(model, part, triplet.triangles[0]), uvs, 0)) {
          known.set(key, triplet = { part, triangles: [] });
          this.#triplets.push(triplet);
          centres.push((uvs[0] + uvs[2] + uvs[4]) / 3 || 0, (uvs[1] + uvs[3] + uvs[5]) / 3 || 0);
        }
        triplet.triangles.push(triangle);
        return triplet;
      });
    });
    this.#centres = new KDBush(this.#triplets.length, 16);
    for (let at = 0; at < centres.length; at += 2) this.#centres.add(centres[at], centres[at + 1]);
    this.#centres.finish();
  }

  tripletOf(part: number, triangle: number): Triplet {
    return this.#ofTriangles[part][triangle];
  }

  /** The triplets whose every coordinate lies within `tolerance` of these. */
  find(uvs: readonly number[], tolerance: number): Triplet[] {
    const u = (uvs[0] + uvs[2] + uvs[4]) / 3, v = (uvs[1] + uvs[3] + uvs[5]) / 3;
    const found: Triplet[] = [];
    for (
      const i of this.#centres.range(u - tolerance, v - tolerance, u + tolerance, v + tolerance)
    ) {
      const triplet = this.#triplets[i];
      const ours = uvsOf(this.model, triplet.part, triplet.triangles[0], this.#uvs);
      if (cornerOrder(ours, uvs, tolerance)) found.push(triplet);
    }
    return found;
  }
}

function cornerHash(uvs: readonly number[], at: number): number {
  return scramble(0, uvs[at] * 2 ** 22 | 0, uvs[at + 1] * 2 ** 22 | 0) >>> 4;
}

export const uvIndexOf: (model: Model) => UvIndex = memoByIdentity((model) => new UvIndex(model));
