import type { PlainValue } from "../../../wgsl/values.ts";

export type Fields = Readonly<Record<string, PlainValue>>;

/** How a formula's cases map on to a function of the shader library. */
export interface Formula {
  readonly fn: string;
  args(input: Fields): PlainValue[];
  outputs(result: PlainValue): Fields;
}

/** The formulas of one shading system. */
export interface Formulas {
  /** Where a case spans several of the library's functions, the calls that the material makes. */
  readonly compositions: string;
  readonly byName: Readonly<Record<string, Formula>>;
}

/** The outputs of a function that returns its results in one vector, in this order. */
export function named(...names: string[]): Formula["outputs"] {
  return (result) => Object.fromEntries(names.map((name, i) => [name, (result as number[])[i]]));
}

/** The vectors have Z up. */
export function toYUp(direction: PlainValue): number[] {
  const [x, y, z] = direction as number[];
  return [x, z, -y];
}

export function toZUp(direction: PlainValue): number[] {
  const [x, y, z] = direction as number[];
  return [x, -z, y];
}
