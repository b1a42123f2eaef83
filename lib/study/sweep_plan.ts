// What a sweep is: its options, its columns and its hash.

import { z } from "zod";
import { METRICS } from "../render/metrics/tally.ts";
import { type Scene, sceneId } from "../scene/scene.ts";
import { checked, messageOf } from "../support/checked.ts";
import { hashOf } from "../support/hash.ts";
import type { Supervision } from "../support/supervision.ts";
import {
  checkComparable,
  type Comparable,
  COMPARE_SCHEMA,
  type CompareOptions,
  type CompareSettings,
  type Metric,
  pair,
  type Pairing,
  pixelsOf,
  refuseInvalid,
} from "./comparison.ts";
import {
  type Axes,
  AXES_SCHEMA,
  firstValidStep,
  gridOf,
  type NamedAxes,
  type Step,
  stepAt,
  stepCount,
} from "./sweep_axes.ts";
import { SHARD_SCHEMA } from "./sweep_file.ts";

/** What a step is compared with. A scene is drawn only as the step needs it, which is quicker than a frame. */
export type StepReference = (step: Step) => Comparable | Scene | Promise<Comparable | Scene>;

/** An aborted `signal` ends the sweep early, with the rows that have finished. */
export interface SweepOptions extends CompareOptions, Supervision {
  readonly axes: Axes;
  /** With none, each step's own statistics are reported. */
  readonly reference?: Comparable | StepReference;
  /** Rows are appended here as they finish, and those that are there already are not run again. */
  readonly file?: string;
  /** Runs only the steps whose index is `i` modulo `n`. */
  readonly shard?: readonly [i: number, n: number];
}

const SWEEP_SCHEMA = COMPARE_SCHEMA.extend({
  axes: AXES_SCHEMA,
  reference: z.unknown().optional(),
  file: z.string().min(1).optional(),
  shard: SHARD_SCHEMA.default([0, 1]),
  signal: z.instanceof(AbortSignal).optional(),
  onProgress: z.custom((given) => typeof given === "function").optional(),
});

/** The filters take many times as long as a step, so they have to be asked for. */
const DEFAULT_METRICS: Metric[] = ["luminanceRatio", "rmse"];
export const STATISTICS = [
  "luminance",
  "maxLuminance",
  "red",
  "green",
  "blue",
  "coverage",
] as const;

export interface SweepPlan {
  readonly scene: Scene;
  readonly axes: NamedAxes;
  readonly settings: CompareSettings;
  readonly shard: readonly [number, number];
  readonly file?: string;
  readonly referenceAt: (step: Step) => Promise<Comparable | undefined>;
  /** False if a function gives each step its own. */
  readonly hasOneReference: boolean;
  /** How its first step is measured. */
  readonly firstPairing: Pairing;
  readonly columns: readonly string[];
  /** It is worked out on demand, since it reads every pixel of a foreign reference. */
  readonly hash: () => Promise<string>;
}

/** A hash of all that one side brings to a measurement. */
export function sideId(side?: Comparable): string | undefined {
  if (!side || !("color" in side)) return side && sceneId(side.scene);
  return hashOf([pixelsOf(side), side.color.domain, side.color.ceiling]);
}

/** Checks a sweep's options, and throws what would spoil every step. */
export async function planSweep(scene: Scene, options: SweepOptions): Promise<SweepPlan> {
  const { axes, file, shard, signal: _, onProgress: __, reference: ___, ...given } = checked(
    SWEEP_SCHEMA,
    options,
    "sweep",
  );
  const { reference } = options;
  if (reference === undefined && given.metrics) {
    throw new TypeError("Cannot sweep these metrics: they need a reference.");
  }
  const settings = {
    ...given,
    metrics: METRICS.filter((name) => (given.metrics ?? DEFAULT_METRICS).includes(name)),
  };
  const referenceAt = async (step: Step): Promise<Comparable | undefined> => {
    if (reference === undefined) return undefined;
    const found = typeof reference === "function" ? await reference(step) : reference;
    const isScene = Array.isArray((found as Scene)?.parts);
    return checkComparable(isScene ? { scene: found } : found, "reference");
  };

  const first = firstValidStep(scene, axes);
  const firstReference = await referenceAt(first);
  if (typeof reference === "object") refuseInvalid(reference, "reference");
  const firstPairing = pair(firstReference, first, settings);
  const { domain, metrics } = firstPairing;
  const columns = [...reference === undefined ? STATISTICS : metrics, "pixels"];
  const taken = axes.find(([name]) => ["step", "valid", "reason", ...columns].includes(name));
  if (taken) {
    throw new RangeError(
      `Cannot name an axis "${
        taken[0]
      }": the table has such a column. Give it another name, with axis.parameter(…) for a parameter.`,
    );
  }

  const hash = async (): Promise<string> => {
    const attempt = <T>(make: () => T): T | string => {
      try {
        return make();
      } catch (error) {
        return messageOf(error);
      }
    };
    // A function cannot be hashed, so what it gives is: along each axis, and for a reference at both ends.
    const grid = gridOf(axes);
    const changes = axes.map(([, one]) =>
      one.values.map((value) =>
        attempt(() => hashOf([one.change(value, scene)].flat().map(({ edits }) => edits)))
      )
    );
    const last = attempt(() => stepAt(scene, axes, stepCount(grid) - 1));
    const references = [
      firstReference,
      typeof last === "string" ? undefined : await referenceAt(last),
    ]
      .map(sideId);
    return hashOf({ scene: sceneId(scene), grid, changes, references, settings });
  };
  return {
    scene,
    axes,
    settings: { ...settings, domain },
    shard,
    file,
    referenceAt,
    hasOneReference: typeof reference !== "function",
    firstPairing,
    columns,
    hash,
  };
}
