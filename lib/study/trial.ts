// One scene held against a reference at fixed pixels, so that many changes can be tried on the twin.

import { z } from "zod";
import { applyChanges } from "../scene/apply.ts";
import { planFrame } from "../scene/frame_plan.ts";
import { facesAt } from "../scene/layers.ts";
import { PART_NAMES_SCHEMA, selectParts } from "../scene/parts.ts";
import type { Scene } from "../scene/scene.ts";
import { checked } from "../support/checked.ts";
import { mean, quantile } from "../support/statistics.ts";
import { FrameTwin } from "../twin/frame_twin.ts";
import { displacedBuffer } from "../twin/vertices.ts";
import { hasDisplacedHost } from "./capture/counterparts.ts";
import type { Drawing } from "./drawing.ts";
import { lumaOf } from "./luminance.ts";
import { pickOnEachPart } from "./pick.ts";
import { checkPoints, type Point } from "./points.ts";
import type { Readings } from "./readings.ts";
import {
  CLOSE_FIT,
  type Observation,
  observeDrawing,
  observeReference,
  pointsFor,
  type Reference,
  snapNote,
  viewpointOf,
} from "./reference.ts";

const TRIAL_SCHEMA = z.strictObject({
  /** By default a table's own, or else `count` on each of the parts that `part` names. */
  points: z.custom<readonly Point[]>().optional(),
  part: PART_NAMES_SCHEMA,
  count: z.int().min(1).default(48),
  seed: z.int32().default(1),
  /** Highlights and mips depend on the view, so by default the baseline is seen as the reference is. */
  camera: z.enum(["reference", "own"]).default("reference"),
});

export interface TrialPlan<F = Drawing, R = Reference> extends z.input<typeof TRIAL_SCHEMA> {
  readonly reference: R;
  readonly baseline: F;
}

/** A point before and after a change. Errors are the mean of a point's absolute residuals. */
export interface ResidualRow {
  readonly point: number;
  readonly part: string;
  readonly referenceLuminance: number | null;
  readonly errorBefore: number | null;
  readonly errorAfter: number | null;
  /** After: scene-linear colour less the reference's, over the reference's luminance. */
  readonly r: number | null;
  readonly g: number | null;
  readonly b: number | null;
  /** Why it is excluded. */
  readonly reason: string | null;
}

/** Luminances under this share of the median are mostly noise, and weigh as if they had it. */
const DARKEST_SHARE = 0.1;

export class Trial {
  /** The baseline's on the twin: three for each point that counts. */
  residuals!: Float64Array;
  readonly #kept: number[];
  readonly #darkest: number;
  /** The reference's colours, in the residuals' units. */
  readonly #wanted: number[];

  private constructor(
    private readonly readings: Readings,
    /** The baseline's, after any change of camera. */
    readonly scene: Scene,
    readonly points: readonly Point[],
    private readonly truth: readonly Observation[],
    private readonly own: readonly Observation[],
    /** For each point, the parts over its pixel. */
    private readonly stacks: readonly (readonly number[])[],
    readonly notes: readonly string[],
  ) {
    this.#kept = [...points.keys()].filter((i) => !truth[i].reason && !own[i].reason);
    this.#darkest = DARKEST_SHARE * quantile(this.#kept.map((i) => truth[i].luminance!), 0.5);
    this.#wanted = this.#kept.flatMap((i) => this.#residualOf(i, [0, 0, 0], () => 0)).map((x) =>
      -x
    );
  }

  static async of(
    readings: Readings,
    { reference, baseline, ...options }: TrialPlan,
    action: string,
  ): Promise<Trial> {
    const { points: given, part, count, seed, camera } = checked(TRIAL_SCHEMA, options, action);
    const viewpoint = camera === "reference" ? viewpointOf(reference, baseline.scene) : undefined;
    const scene = viewpoint ? applyChanges(baseline.scene, viewpoint.change) : baseline.scene;
    const surveyor = await readings.surveyor(scene);
    const chosen = pointsFor(reference, given) ??
      pickOnEachPart(surveyor, selectParts(scene, part), count, seed);
    if (chosen.length === 0) {
      throw new RangeError(`Cannot ${action}: no point is visible and away from edges.`);
    }
    const points = checkPoints(chosen);
    const truth = await observeReference(readings, reference, scene, points);
    const own = await observeDrawing(
      readings,
      { scene, faults: baseline.faults },
      points,
      "the baseline",
    );
    const stacks = own.map(({ x, y, reason }) =>
      reason ? [] : [...facesAt(surveyor.layers, x!, y!)].map((face) => surveyor.partOf(face))
    );
    const notes = [
      !viewpoint &&
      "The baseline keeps its own camera, so whatever depends on the view may differ from the reference.",
      viewpoint && viewpoint.residual > CLOSE_FIT &&
      `No camera puts nine in ten of the baseline's vertices nearer than ${
        viewpoint.residual.toFixed(1)
      } pixels to the capture's, so their poses differ.`,
      snapNote(truth),
    ].filter((note) => typeof note === "string");
    const trial = new Trial(readings, scene, points, truth, own, stacks, notes);
    if (trial.count === 0) {
      throw new RangeError(
        `Cannot ${action}: no point can be measured. The first is ${
          truth[0].reason ?? own[0].reason
        }.`,
      );
    }
    trial.residuals = await trial.residualsOf(scene);
    return trial;
  }

  /** The points that count. */
  get count(): number {
    return this.#kept.length;
  }

  /** The parts over the pixels of those. */
  get parts(): Set<number> {
    return new Set(this.#kept.flatMap((i) => this.stacks[i]));
  }

  /** Whether a changed scene differs in what is visible or in shadow, and so needs the GPU. */
  #redraws(changed: Scene): boolean {
    const [before, after] = [this.scene, changed].map((scene) => {
      const { keys, shadows } = planFrame(scene);
      return keys.visibility + Object.values(shadows).map(({ key }) => key);
    });
    return before !== after;
  }

  /** A changed scene's residuals on the twin. With `keepsDrawing`, visibility and shadows stay the baseline's. */
  async residualsOf(scene: Scene, keepsDrawing = false): Promise<Float64Array> {
    const [start, plan] = [this.scene, planFrame(scene)];
    const moved = !keepsDrawing && hasDisplacedHost(plan) ? "displaced" : "vertices";
    if (
      scene.camera !== start.camera || scene.size !== start.size ||
      plan.keys[moved] !== planFrame(start).keys[moved]
    ) {
      throw new RangeError(
        "Cannot try a change of camera, size, pose or displacement: the points would leave their pixels.",
      );
    }
    const drawn = !keepsDrawing && this.#redraws(scene) ? scene : start;
    const isLitAlike = this.residuals && drawn === start && scene.light === start.light &&
      scene.localLights === start.localLights;
    const stale = [...this.#kept.entries()].filter(([, i]) =>
      !isLitAlike ||
      this.stacks[i].some((part) => scene.parts[part].material !== start.parts[part].material)
    );
    const [lent, layers] = await Promise.all([
      this.readings.lent(drawn),
      this.readings.layers(drawn),
    ]);
    const pixelOf = (i: number): number => this.own[i].y! * layers.width + this.own[i].x!;
    const options = { sampling: this.readings.renderer.gpu.sampling };
    let twin = new FrameTwin(plan, {
      ...lent,
      vertices: displacedBuffer(planFrame(drawn), options),
    }, options);
    if (plan.hasTargets) {
      const fill = twin.targetsShader(layers);
      const texels = stale.map(([, i]) => [pixelOf(i), fill(pixelOf(i))!] as const);
      twin = twin.withTargets(new Map(texels.filter(([, words]) => words)));
    }
    const [shade, luma] = [twin.pixelShader(layers), lumaOf(scene)];
    const residuals = this.residuals?.slice() ?? new Float64Array(3 * this.count);
    for (const [n, i] of stale) residuals.set(this.#residualOf(i, shade(pixelOf(i)), luma), 3 * n);
    return residuals;
  }

  /** The residuals of the pixels that the GPU draws for a scene. */
  async drawnResidualsOf(scene: Scene): Promise<Float64Array> {
    const pixels = this.own.map(({ x, y }) => x === undefined ? x : [x, y!] as const);
    const [colors, luma] = [await this.readings.colorsAt(scene, pixels), lumaOf(scene)];
    return Float64Array.from(this.#kept.flatMap((i) => this.#residualOf(i, colors[i]!, luma)));
  }

  #residualOf(
    point: number,
    color: ArrayLike<number>,
    luma: (color: ArrayLike<number>) => number,
  ): number[] {
    const { color: wanted, luminance } = this.truth[point];
    const scale = Math.max(luminance!, this.#darkest);
    return [0, 1, 2].map((k) => (wanted ? color[k] - wanted[k] : luma(color) - luminance!) / scale);
  }

  /** The one factor on every colour that leaves the least mean error, and the residuals after it. */
  regained(residuals: Float64Array): { gain: number; residuals: Float64Array } {
    const wanted = this.#wanted;
    const own = residuals.map((residual, n) => residual + wanted[n]);
    // The median of the ratios, each weighed by its colour.
    const lit = [...own.keys()].filter((n) => own[n] > 0)
      .sort((a, b) => wanted[a] / own[a] - wanted[b] / own[b]);
    let rest = lit.reduce((sum, n) => sum + own[n], 0) / 2;
    const middle = lit.find((n) => (rest -= own[n]) <= 0);
    const gain = middle === undefined ? 1 : wanted[middle] / own[middle];
    return { gain, residuals: own.map((color, n) => gain * color - wanted[n]) };
  }

  /** Every point, before and after some change. */
  rows(earlier: Float64Array, residuals: Float64Array): ResidualRow[] {
    const [before, after] = [earlier, residuals].map(pointErrors);
    const places = new Map(this.#kept.map((i, n) => [i, n]));
    return this.points.map(({ part }, i) => {
      const n = places.get(i) ?? NaN;
      const [r = null, g = null, b = null] = places.has(i)
        ? residuals.subarray(3 * n, 3 * n + 3)
        : [];
      return {
        point: i + 1,
        part,
        referenceLuminance: this.truth[i].luminance ?? null,
        errorBefore: before[n] ?? null,
        errorAfter: after[n] ?? null,
        r,
        g,
        b,
        reason: this.truth[i].reason ?? this.own[i].reason ?? null,
      };
    });
  }
}

export function pointErrors(residuals: Float64Array): number[] {
  return Array.from(
    { length: residuals.length / 3 },
    (_, n) =>
      (Math.abs(residuals[3 * n]) + Math.abs(residuals[3 * n + 1]) +
        Math.abs(residuals[3 * n + 2])) / 3,
  );
}

export function meanError(residuals: Float64Array): number {
  return mean(pointErrors(residuals))!;
}
