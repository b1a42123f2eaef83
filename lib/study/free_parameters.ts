// How a fit or a slider names what it varies.

import { z } from "zod";
import { type Change, change } from "../scene/change.ts";
import type { Parameter } from "../scene/material.ts";
import { PART_NAMES_SCHEMA, selectParts } from "../scene/parts.ts";
import type { Scene } from "../scene/scene.ts";
import { checked } from "../support/checked.ts";
import { hashOf } from "../support/hash.ts";
import { unknownName } from "../support/names.ts";
import { RANGE_SCHEMA } from "../support/ranges.ts";

const FREE_SCHEMA = z.strictObject({
  /** The parameter, if the key is only a label. */
  name: z.string().optional(),
  parts: PART_NAMES_SCHEMA,
  /** By default, its value in the scene. */
  start: z.union([z.number(), z.array(z.number()).min(1)]).optional(),
  /** For each of its numbers. */
  range: RANGE_SCHEMA.optional(),
  /** For anything but a material's parameter, such as a light or a bias. It needs `start`. */
  // deno-lint-ignore no-explicit-any
  change: z.custom<(value: any) => Change>((given) => typeof given === "function").optional(),
}).refine(({ change, start }) => !change || start !== undefined, "a change needs a start");

/** One thing to vary: a material's parameter, or whatever `change` sets. */
export type FreeParameter = z.input<typeof FREE_SCHEMA>;

/** Names of parameters, or what to vary under each label. */
export type FreeParameters = readonly string[] | Readonly<Record<string, FreeParameter>>;

/** A free parameter in one scene. */
export interface Freed {
  readonly label: string;
  readonly start: Parameter;
  readonly range?: readonly [number, number];
  changeTo(value: Parameter): Change;
  /** Its value in a scene. Undefined if parts differ in it, or only a function knows what it sets. */
  valueIn(scene: Scene): Parameter | undefined;
}

/** Checks what a user asked to vary. `verb` is what errors say cannot be done. */
export function freeParameters(scene: Scene, parameters: FreeParameters, verb: string): Freed[] {
  const given = Array.isArray(parameters)
    ? Object.fromEntries(parameters.map((name) => [name, {}]))
    : parameters;
  const all = checked(z.record(z.string(), FREE_SCHEMA), given, `${verb} these parameters`);
  return Object.entries(all).map(([label, { name = label, parts, range, ...one }]) => {
    const valueIn = (scene: Scene): Parameter | undefined =>
      one.change ? undefined : sharedValue(parametersOf(scene, parts), name);
    const start = one.start ?? valueIn(scene);
    if (start === undefined) {
      const names = parametersOf(scene, parts).flatMap(Object.keys);
      if (!names.includes(name)) throw unknownName("parameter", name, names);
      throw new RangeError(
        `Cannot ${verb} ${name}: parts differ in it. Give { parts }, or a start for them all.`,
      );
    }
    const changeTo = one.change ?? ((value: Parameter) => change.parameter(name, value, { parts }));
    return { label, start, range, changeTo, valueIn };
  });
}

type Parameters = Readonly<Record<string, Parameter>>;

/** The parameters of each of some parts. */
export function parametersOf(scene: Scene, parts?: string | string[]): Parameters[] {
  return selectParts(scene, parts).map((part) => scene.parts[part].material.parameters);
}

/** A parameter's value, if it is the same in all that have it. */
export function sharedValue(all: readonly Parameters[], name: string): Parameter | undefined {
  const values = all.filter((own) => Object.hasOwn(own, name)).map((own) => own[name]);
  return new Set(values.map(hashOf)).size === 1 ? values[0] : undefined;
}
