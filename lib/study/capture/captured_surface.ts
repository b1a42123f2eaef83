// Carries a scene's surface points to a capture's pixels.

import { mat3 } from "gl-matrix";
import type { Size } from "../../scene/camera.ts";
import type { FramePlan } from "../../scene/frame_plan.ts";
import { isBlended } from "../../scene/render_state.ts";
import { partOfPoint, type Point } from "../points.ts";
import { CapturedRaster, type PlaneSample } from "./captured_raster.ts";
import { clipOf, type Correspondence } from "./correspondence.ts";
import { Counterparts } from "./counterparts.ts";
import { findOrientation, type Orientation, type Targets } from "./orientation.ts";
import { uvsOf } from "./uv_index.ts";

/** Where a point lands in a capture. A field is missing where it did not get that far. */
export interface Landing {
  readonly file?: string;
  /** Counted within that file. */
  readonly triangle?: number;
  readonly match?: "unique" | "by position";
  /** The target's pixel. */
  readonly x?: number;
  readonly y?: number;
  /** From the point to that pixel's centre, in UV units. */
  readonly snap?: readonly [number, number];
  /** Why the pixel does not show it. */
  readonly reason?: string;
}

/** The share of a pixel's change in depth by which a surface may differ from its own stored depth. */
const OWN_SLOPES = 0.25;
/** The same for a surface that carries on beyond a triangle's edge. */
const BESIDE_SLOPES = 2;

export class CapturedSurface {
  readonly counterparts: Counterparts;
  readonly orientation: Orientation;
  readonly size: Size;
  readonly #raster: CapturedRaster;

  constructor(
    correspondence: Correspondence,
    private readonly plan: FramePlan,
    private readonly targets: Targets,
  ) {
    const input = correspondence.draws.find(({ clip }) => !clip);
    if (input) {
      throw new RangeError(
        `Cannot find pixels from ${input.layout.draw.csv.name}: it has no clip position, so it seems to be the vertex shader's input. Export the output, or name the attribute with position.`,
      );
    }
    if (correspondence.rows.every(({ matched }) => matched === 0)) {
      throw new RangeError(
        "Cannot use the capture: none of its triangles has the UVs of one of the model's.",
      );
    }
    this.size = [targets.viewport.width, targets.viewport.height];
    this.counterparts = new Counterparts(correspondence, plan);
    const { draws } = correspondence;
    const blends = ({ part }: { part: number }): boolean =>
      isBlended(plan.scene.parts[part].material.state);
    // A triangle with no match is taken to blend if all the rest of its draw does.
    const blended = new Set(draws.filter(({ matches }) => {
      const found = matches.flatMap((triplets) => triplets?.[0] ?? []);
      return found.length > 0 && found.every(blends);
    }));
    this.#raster = new CapturedRaster(draws, this.size, ({ draw, triangle }) => {
      const triplet = draw.matches[triangle]?.[0];
      return triplet ? !blends(triplet) : !blended.has(draw);
    });
    // Blended draws leave no depth, but do leave edges in the colour.
    const needsBlended = !targets.depth && this.#raster.triangles.length === 0;
    this.orientation = findOrientation(
      needsBlended ? new CapturedRaster(draws, this.size, () => true) : this.#raster,
      targets,
    );
  }

  land(point: Point): Landing {
    const { model } = this.plan.scene;
    const own = partOfPoint(this.plan, point);
    const { copy } = model.meshes[own];
    if (copy && !copy.isAlike) return { reason: "on a shell or redraw, which has no counterpart" };
    const part = copy?.of ?? own;
    const found = this.counterparts.of(part, point.triangle);
    if (found.reason !== undefined) return found;
    const { clip, match, triangle, draw } = found;
    const matched = { file: draw.layout.draw.csv.name, triangle, match };
    const [across, up, w] = [0, 1, 3].map((k) =>
      clip.reduce((sum, corner, i) => sum + corner[k] * point.barycentrics[i], 0)
    );
    const [width, height] = this.size;
    const [x, y] = [
      Math.floor((1 + across / w) / 2 * width),
      Math.floor((1 - up / w) / 2 * height),
    ];
    if (!(w > 0 && x >= 0 && y >= 0 && x < width && y < height)) {
      return { ...matched, reason: "off screen" };
    }
    const plane = this.#raster.sample(clip, x, y);
    if (!plane) return { ...matched, reason: "edge-on" };
    const uvs = uvsOf(model, part, point.triangle);
    const [u, v] = [0, 1].map((k) =>
      plane.weights.reduce(
        (sum, weight, i) => sum + (weight - point.barycentrics[i]) * uvs[2 * i + k],
        0,
      )
    );
    const [column, row] = this.orientation.pixelOf(x, y);
    const reason = this.#isCulled(own, clip) ? "culled" : this.#concealment(own, part, plane, x, y);
    return { ...matched, x: column, y: row, snap: [u, v], reason };
  }

  #isCulled(part: number, clip: readonly number[][]): boolean {
    const run = this.plan.runs.find(({ parts }) => parts.includes(part));
    const isMirrored = this.counterparts.lens?.isMirrored;
    if (!run || isMirrored === undefined) return false;
    const isAnticlockwise = mat3.determinant(clip.flatMap(([x, y, , w]) => [x, y, w])) > 0;
    return run.state.cull ===
      (isAnticlockwise === (isMirrored === run.isMirrored) ? "front" : "back");
  }

  /** Tests a plane against the depth target, or without one against the capture's other triangles. */
  #concealment(
    own: number,
    part: number,
    plane: PlaneSample,
    x: number,
    y: number,
  ): string | undefined {
    const raster = this.#raster;
    const { depth } = this.targets;
    const front = raster.frontAt(x, y);
    const frontPlane = front && raster.sample(clipOf(front), x, y);
    const stored = depth
      ? raster.nearnessOf(this.orientation.depthAt(x, y))
      : frontPlane?.nearness ?? -Infinity;
    const covers = plane.weights.every((weight) => weight >= 0);
    // A steep plane must not vouch for what lies far beyond its edge.
    const slack = plane.rounding + (depth?.step ?? 0) +
      (covers
        ? OWN_SLOPES * plane.slope
        : BESIDE_SLOPES * (frontPlane?.slope ?? 0) + Math.min(plane.slope, frontPlane?.slope ?? 0));
    if (stored > plane.nearness + slack) return "hidden";
    const isLevel = stored >= plane.nearness - slack;
    if (covers) {
      return isLevel || isBlended(this.plan.scene.parts[own].material.state)
        ? undefined
        : "cut out";
    }
    const isSamePart = front?.draw.matches[front.triangle]?.some((triplet) =>
      triplet.part === part
    );
    return isLevel && isSamePart ? undefined : "no part of its pixel";
  }
}
