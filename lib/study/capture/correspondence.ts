// Which of a capture's triangles is which of a model's.

import type { Column, Topology } from "../../assets/mesh_csv.ts";
import type { Model } from "../../assets/model.ts";
import {
  clipColumnsOf,
  type DrawLayout,
  type ExportedDraw,
  findLayouts,
  type VConvention,
} from "./draw_layout.ts";
import {
  type CornerOrder,
  cornerOrder,
  type Triplet,
  type UvIndex,
  uvIndexOf,
  uvsOf,
} from "./uv_index.ts";

/** One draw against the model. Its triangles are matched, unmatched or degenerate. */
export interface CorrespondenceRow {
  readonly file: string;
  /** The parts that its matches lie on. */
  readonly parts: string;
  readonly triangles: number;
  readonly matched: number;
  /** Of those matched: with one triangle of the model, and with several. */
  readonly unique: number;
  readonly ambiguous: number;
  /** Their UVs span no area, or are not numbers. */
  readonly degenerate: number;
  readonly unmatched: number;
  readonly uv: string;
  readonly v: VConvention;
  readonly topology: Topology;
  /** In UV units. */
  readonly tolerance: number;
  /** Null for an export of the vertex shader's input. */
  readonly position: string | null;
}

/** A draw as it has been read. */
export interface MatchedDraw {
  readonly layout: DrawLayout;
  readonly clip?: readonly Column[];
  /** For each triangle. Undefined if it is degenerate. */
  readonly matches: readonly (readonly Triplet[] | undefined)[];
}

/** One triangle of a capture. */
export interface CapturedTriangle {
  readonly draw: MatchedDraw;
  readonly triangle: number;
}

export class Correspondence {
  readonly draws: readonly MatchedDraw[];
  readonly #index: UvIndex;
  readonly #candidates = new Map<Triplet, CapturedTriangle[]>();

  constructor(readonly model: Model, draws: readonly ExportedDraw[], v?: VConvention) {
    this.#index = uvIndexOf(model);
    const scratch: number[] = [];
    this.draws = findLayouts(this.#index, draws, v).map((layout) => {
      const matches = Array.from(
        { length: layout.corners.length / 3 },
        (_, triangle) => layout.find(this.#index, triangle, scratch),
      );
      const draw = { layout, clip: clipColumnsOf(layout.draw), matches };
      refuseText(draw);
      matches.forEach((triplets, triangle) => {
        for (const triplet of triplets ?? []) {
          const others = this.#candidates.get(triplet);
          if (others) others.push({ draw, triangle });
          else this.#candidates.set(triplet, [{ draw, triangle }]);
        }
      });
      return draw;
    });
  }

  get rows(): CorrespondenceRow[] {
    return this.draws.map(({ layout, clip, matches }) => {
      const counts = { unique: 0, ambiguous: 0, degenerate: 0, unmatched: 0 };
      const parts = new Set<number>();
      for (const triplets of matches) {
        counts[
          !triplets
            ? "degenerate"
            : triplets.length === 0
            ? "unmatched"
            : isUnique(triplets)
            ? "unique"
            : "ambiguous"
        ]++;
        for (const { part } of triplets ?? []) parts.add(part);
      }
      return {
        file: layout.draw.csv.name,
        parts: [...parts].sort((a, b) => a - b).map((part) => this.model.meshes[part].name).join(
          ", ",
        ),
        triangles: matches.length,
        matched: counts.unique + counts.ambiguous,
        ...counts,
        uv: layout.uv.name,
        v: layout.v,
        topology: layout.topology,
        tolerance: layout.tolerance,
        position: clip?.[0].name.slice(0, -2) ?? null,
      };
    });
  }

  /** The capture's triangles that have the UVs of one of the model's. */
  candidatesFor(part: number, triangle: number): readonly CapturedTriangle[] {
    return this.#candidates.get(this.#index.tripletOf(part, triangle)) ?? [];
  }

  /** A captured triangle's clip positions, in the corner order of a model triangle that it matches. */
  clipAs(captured: CapturedTriangle, part: number, own: number): number[][] {
    const corners = clipOf(captured);
    return this.#orderOf(captured, part, own).map((corner) => corners[corner]);
  }

  /** Whether it goes round its UVs the same way as that triangle. */
  windsAs(captured: CapturedTriangle, part: number, own: number): boolean {
    const [first, second] = this.#orderOf(captured, part, own);
    return second === (first + 1) % 3;
  }

  #orderOf(
    { draw: { layout }, triangle }: CapturedTriangle,
    part: number,
    own: number,
  ): CornerOrder {
    return cornerOrder(uvsOf(this.model, part, own), layout.uvsOf(triangle), layout.tolerance)!;
  }
}

export function isUnique(triplets: readonly Triplet[] = []): boolean {
  return triplets.length === 1 && triplets[0].triangles.length === 1;
}

/** x, y, z and w of each corner. */
export function clipOf({ draw: { layout, clip }, triangle }: CapturedTriangle): number[][] {
  const [x, y, z, w] = clip!;
  return [0, 1, 2].map((corner) => {
    const vertex = layout.corners[3 * triangle + corner];
    return [x.values[vertex], y.values[vertex], z.values[vertex], w.values[vertex]];
  });
}

/** Text in a column that is used would otherwise pass for a missing value. */
function refuseText({ layout: { uv, draw }, clip = [] }: MatchedDraw): void {
  const spoiled = [uv.u, uv.v, ...clip].find(({ fault }) => fault);
  if (!spoiled) return;
  throw new RangeError(
    `Cannot read ${draw.csv.name}: ${spoiled.fault} for ${spoiled.name}, which is no number.`,
  );
}
