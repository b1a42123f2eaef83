// The axes of a sweep, and the grid of steps that they span.

import { vec3 } from "gl-matrix";
import { z } from "zod";
import type { Vec3 } from "../assets/model.ts";
import { applyChanges } from "../scene/apply.ts";
import { type Change, change } from "../scene/change.ts";
import type { PartOptions } from "../scene/edit.ts";
import type { Parameter } from "../scene/material.ts";
import type { Scene } from "../scene/scene.ts";
import { checked } from "../support/checked.ts";

const VALUE = z.union([z.number(), z.string(), z.boolean(), z.array(z.number()).readonly()]);
const MOST_STEPS = 1_000_000;

export const AXIS_VALUES_SCHEMA = z.array(VALUE).min(1).readonly();

/** What one axis of a sweep sets at one step. */
export type AxisValue = z.infer<typeof VALUE>;

/** Values, and the change that each stands for. `scene` has had the earlier axes' changes. */
export interface Axis<V extends AxisValue = AxisValue> {
  readonly values: readonly V[];
  change(value: V, scene: Scene): Change | readonly Change[];
}

/** A list alone gives the values of the parameter that the axis is named after. */
export type Axes = Readonly<Record<string, Axis | readonly Parameter[]>>;

/** Each axis's values, by its name. The last axis varies fastest. */
export type Grid = readonly (readonly [name: string, values: readonly AxisValue[]])[];

/** One point of the grid. */
export interface Step {
  readonly index: number;
  /** By the axes' names. */
  readonly values: Readonly<Record<string, AxisValue>>;
  readonly changes: readonly Change[];
  /** The swept scene after those. */
  readonly scene: Scene;
}

function turned(point: Vec3, centre: Vec3, degrees: number): Vec3 {
  return [...vec3.rotateY([], point, centre, degrees * Math.PI / 180)] as unknown as Vec3;
}

const parametersSet = new WeakMap<Axis["change"], { name: string; options?: PartOptions }>();

/** The parameter that an axis sets, if `axis.parameter` made it. */
export function parameterOf({ change }: Axis): { name: string; options?: PartOptions } | undefined {
  return parametersSet.get(change);
}

/** Makers of axes. */
export const axis = {
  /** `count` evenly spaced numbers, with both ends. */
  range(from: number, to: number, count: number): number[] {
    checked(
      z.object({ from: z.number(), to: z.number(), count: z.int().min(2).max(MOST_STEPS) }),
      { from, to, count },
      "make a range",
    );
    // Rounding keeps 0.3 from reading 0.30000000000000004 in tables and titles.
    const at = (i: number): number => (from * (count - 1 - i) + to * i) / (count - 1);
    return Array.from({ length: count }, (_, i) => Number(at(i).toPrecision(15)));
  },
  /** A parameter, of some parts or under another name than the axis's. */
  parameter(name: string, values: readonly Parameter[], options?: PartOptions): Axis {
    const set = (value: AxisValue): Change => change.parameter(name, value as Parameter, options);
    parametersSet.set(set, { name, options });
    return { values, change: set };
  },
  /** Turns the main light about the vertical, anticlockwise from above, by so many degrees from where it is. */
  lightOrbit(degrees: readonly number[]): Axis<number> {
    return {
      values: degrees,
      change: (by, { light }) =>
        change.light({ direction: turned(light.direction, [0, 0, 0], by) }),
    };
  },
  /** Carries the camera round its target in the same way. */
  cameraOrbit(degrees: readonly number[]): Axis<number> {
    return {
      values: degrees,
      change: (by, { camera }) =>
        change.camera({ position: turned(camera.position, camera.target, by) }),
    };
  },
  /** Times in one of the model's animations, in seconds. */
  time(animation: string, seconds: readonly number[]): Axis<number> {
    return { values: seconds, change: (time) => change.animation(animation, time) };
  },
};

export const AXES_SCHEMA = z.record(
  z.string(),
  z.union([
    AXIS_VALUES_SCHEMA,
    z.strictObject({
      values: AXIS_VALUES_SCHEMA,
      change: z.custom<Axis["change"]>((given) => typeof given === "function"),
    }),
  ], "give at least one value, as a list or as { values, change }"),
).transform((axes) =>
  Object.entries(axes).map((
    [name, given],
  ): [string, Axis] => [
    name,
    "change" in given ? given : axis.parameter(name, given as Parameter[]),
  ])
).refine((axes) => axes.length > 0, "give at least one axis")
  .refine(
    (axes) => stepCount(gridOf(axes)) <= MOST_STEPS,
    `a sweep has ${MOST_STEPS} steps at most`,
  );

export type NamedAxes = readonly (readonly [name: string, axis: Axis])[];

export function gridOf(axes: NamedAxes): Grid {
  return axes.map(([name, { values }]) => [name, values]);
}

export function stepCount(grid: Grid): number {
  return grid.reduce((count, [, values]) => count * values.length, 1);
}

export function valuesAt(grid: Grid, index: number): Record<string, AxisValue> {
  return Object.fromEntries(grid.map(([name, values], i) => [
    name,
    values[Math.floor(index / stepCount(grid.slice(i + 1))) % values.length],
  ]));
}

/** Throws what the step's changes do. */
export function stepAt(start: Scene, axes: NamedAxes, index: number): Step {
  const values = valuesAt(gridOf(axes), index);
  let scene = start;
  const changes = axes.flatMap(([name, one]) => {
    const own = [one.change(values[name], scene)].flat();
    scene = applyChanges(scene, ...own);
    return own;
  });
  return { index, values, changes, scene };
}

/** The first step whose changes apply. An axis with no value that does is a mistake, and its first error is thrown. */
export function firstValidStep(start: Scene, axes: NamedAxes): Step {
  let step: Step | undefined;
  for (let depth = 1; depth <= axes.length; depth++) {
    const { length } = axes[depth - 1][1].values;
    const first = (step?.index ?? 0) * length;
    const errors: unknown[] = [];
    for (step = undefined; !step;) {
      try {
        step = stepAt(start, axes.slice(0, depth), first + errors.length);
      } catch (error) {
        if (errors.push(error) === length) throw errors[0];
      }
    }
  }
  return step!;
}
