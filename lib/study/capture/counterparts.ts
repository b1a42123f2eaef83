// The one captured triangle that each of a posed model's triangles became.

import type { FramePlan } from "../../scene/frame_plan.ts";
import { evenly, mean } from "../../support/statistics.ts";
import { displacedVertices, posedVertices } from "../../twin/vertices.ts";
import { type CapturedTriangle, type Correspondence, isUnique } from "./correspondence.ts";
import { Lens, type VertexPair } from "./lens.ts";
import { isDegenerate, uvsOf } from "./uv_index.ts";

/** A triangle's clip positions in the capture, in our corner order, or why it has none. */
export type Counterpart =
  | (CapturedTriangle & {
    readonly clip: number[][];
    readonly match: "unique" | "by position";
    readonly reason?: undefined;
  })
  | { readonly reason: string };

/** The lens is fitted to at most this many triangles. */
const MOST_ANCHORS = 1000;
/** A rival that lands this many times farther off is not the one. */
const CLEAR_MARGIN = 2;
/** Of clip positions that are printed to five decimals. */
const ROUNDING = 1e-5;

export class Counterparts {
  /** Undefined if the matches that are certain lie in a plane, or there are none. */
  readonly lens?: Lens;
  readonly #positions: ArrayLike<number>;
  readonly #found = new Map<number, Counterpart>();

  constructor(readonly correspondence: Correspondence, private readonly plan: FramePlan) {
    const vertices = hasDisplacedHost(plan) ? displacedVertices(plan, {}) : posedVertices(plan, {});
    this.#positions = vertices.members.position;
    const matched = correspondence.draws.flatMap((draw) =>
      draw.matches.flatMap((triplets, triangle) => triplets?.length ? { draw, triangle } : [])
    );
    const unique = matched.filter(({ draw, triangle }) => isUnique(draw.matches[triangle]));
    const isAlike = this.#windingOf(unique);
    this.lens = this.#lensFrom(matched, isAlike) ??
      (unique.length === 0 ? this.#lensOfMirrored(matched) : undefined);
  }

  /** Whether the capture winds its triangles as the model does. Undefined if these do not agree. */
  #windingOf(unique: readonly CapturedTriangle[]): boolean | undefined {
    const share = mean(
      evenly(unique, MOST_ANCHORS).map((one) => {
        const [{ part, triangles: [own] }] = one.draw.matches[one.triangle]!;
        return Number(this.correspondence.windsAs(one, part, own));
      }),
    );
    return share === null || Math.abs(share - 0.5) < 0.4 ? undefined : share > 0.5;
  }

  /** Fitted to the unique triangles, and to mirrored twins if the winding is known: they go round their UVs opposite ways. */
  #lensFrom(matched: readonly CapturedTriangle[], isAlike?: boolean): Lens | undefined {
    const mostRivals = isAlike === undefined ? 1 : 2;
    const anchors = matched.filter(({ draw, triangle }) =>
      draw.matches[triangle]!.reduce((sum, { triangles }) => sum + triangles.length, 0) <=
        mostRivals
    );
    return Lens.fit(
      evenly(anchors, MOST_ANCHORS).flatMap((anchor) => {
        const rivals = anchor.draw.matches[anchor.triangle]!
          .flatMap(({ part, triangles }) => triangles.map((own) => [part, own] as const));
        const matches = rivals.filter((rival) =>
          rivals.length === 1 || this.correspondence.windsAs(anchor, ...rival) === isAlike
        );
        return matches.length === 1 ? this.#pairs(anchor, ...matches[0]) : [];
      }).filter(({ clip }) => clip.every(Number.isFinite)),
    );
  }

  /** Tries both windings. Where the halves are symmetric both fit, but the wrong one stands the camera on its head. */
  #lensOfMirrored(anchors: readonly CapturedTriangle[]): Lens | undefined {
    const lenses = [true, false].flatMap((isAlike) => this.#lensFrom(anchors, isAlike) ?? []);
    const least = Math.min(...lenses.map(({ medianMiss }) => medianMiss));
    const close = lenses.filter(({ medianMiss }) => medianMiss <= CLEAR_MARGIN * least + ROUNDING);
    const chosen = close.length > 1
      ? close.filter((lens) => Math.abs(lens.camera()?.camera.roll ?? NaN) < 90)
      : close;
    return chosen.length === 1 ? chosen[0] : undefined;
  }

  of(part: number, triangle: number): Counterpart {
    const key = this.plan.geometry.ranges[part].firstTriangle + triangle;
    if (!this.#found.has(key)) this.#found.set(key, this.#find(part, triangle));
    return this.#found.get(key)!;
  }

  #find(part: number, triangle: number): Counterpart {
    const { correspondence } = this;
    const candidates = correspondence.candidatesFor(part, triangle);
    if (candidates.length === 0) {
      const { tolerance } = correspondence.draws[0].layout;
      const hasNoArea = isDegenerate(uvsOf(correspondence.model, part, triangle), tolerance);
      return { reason: hasNoArea ? "on degenerate UVs" : "on no matching triangle" };
    }
    const rivalsOf = (one: CapturedTriangle) => one.draw.matches[one.triangle]!;
    const isCertain = candidates.length === 1 && isUnique(rivalsOf(candidates[0]));
    const chosen = isCertain ? candidates[0] : this.#settle(candidates, part, triangle);
    if (!chosen) return { reason: "on ambiguous UVs" };
    const clip = correspondence.clipAs(chosen, part, triangle);
    return { ...chosen, clip, match: isCertain ? "unique" : "by position" };
  }

  /** Mirrored and repeated UVs are told apart by where the lens puts each, if that is clear both ways. */
  #settle(
    candidates: readonly CapturedTriangle[],
    part: number,
    triangle: number,
  ): CapturedTriangle | undefined {
    const { lens } = this;
    if (!lens) return undefined;
    const distance = (pairs: VertexPair[]): number =>
      pairs.reduce((sum, { world, clip }) => sum + lens.miss(world, clip), 0);
    const theirs = candidates.map((one) => this.#pairs(one, part, triangle));
    const distances = theirs.map(distance);
    const least = distances.reduce((a, b) => b < a ? b : a, Infinity);
    const nearest = distances.indexOf(least);
    if (nearest < 0) return undefined;
    const chosen = candidates[nearest];
    const ours = chosen.draw.matches[chosen.triangle]!
      .flatMap(({ part, triangles }) => triangles.map((own) => this.#pairs(chosen, part, own)));
    // A card's two sides lie in one place, so either will do.
    const isClear = (rivals: VertexPair[][], side: keyof VertexPair): boolean =>
      rivals.every((rival) =>
        distance(rival) > CLEAR_MARGIN * least || coincide(rival, theirs[nearest], side)
      );
    return isClear(theirs, "clip") && isClear(ours, "world") ? chosen : undefined;
  }

  #pairs(captured: CapturedTriangle, part: number, triangle: number): VertexPair[] {
    const { ranges, bindings: { indices } } = this.plan.geometry;
    return this.correspondence.clipAs(captured, part, triangle).map((clip, corner) => {
      const at = 3 * indices[3 * (ranges[part].firstTriangle + triangle) + corner];
      return {
        world: [this.#positions[at], this.#positions[at + 1], this.#positions[at + 2]],
        clip,
      };
    });
  }
}

/** A capture holds vertices as they were displaced. Shells have no counterparts, so theirs are not needed. */
export function hasDisplacedHost({ scene }: FramePlan): boolean {
  return scene.parts.some(({ material }, part) =>
    material.displace && !scene.model.meshes[part].copy
  );
}

function coincide(
  a: readonly VertexPair[],
  b: readonly VertexPair[],
  side: keyof VertexPair,
): boolean {
  return a.every((one) =>
    b.some((other) => one[side].every((value, k) => Math.abs(value - other[side][k]) < 1e-6))
  );
}
