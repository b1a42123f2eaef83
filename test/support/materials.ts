import assert from "node:assert/strict";
import { change, FAMILIES } from "@twinshade/lab";
import type { Frame, Material, RenderState, Texture } from "@twinshade/lab";
import { floats } from "./textures.ts";

export type Family = keyof typeof FAMILIES;

export interface Overrides {
  readonly slots?: Record<string, Texture>;
  readonly parameters?: Material["parameters"];
  readonly state?: Partial<RenderState>;
  readonly bone?: string;
}

/** A family's material. Each slot keeps the family's sampler and mapping. */
export function material(
  family: Family,
  { slots = {}, parameters, state, ...rest }: Overrides = {},
): Material {
  const base = FAMILIES[family];
  const bound = Object.entries(slots).map(([slot, texture]) => [slot, {
    ...base.slots[slot],
    texture,
  }]);
  return {
    ...base,
    ...rest,
    slots: { ...base.slots, ...Object.fromEntries(bound) },
    parameters: { ...base.parameters, ...parameters },
    state: { ...base.state, ...state },
  };
}

/** A material that shows one colour under a light of 1, whichever way that comes from. */
export function paint(tint: number[], state: Partial<RenderState> = {}, opacity = 1): Material {
  return material("simpleEye", { parameters: { tint, opacity, shadeTint: [1, 1, 1] }, state });
}

/** One float texel, which every adapter reads exactly. */
export function flat(...rgba: number[]): Texture {
  return floats(1, 1, () => rgba);
}

/** A texture of a function of U and V. It is fine enough that 8-bit weights cost under 1e-4 of a slope. */
export function painted(rgbaAt: (u: number, v: number) => number[]): Texture {
  return floats(64, 64, (x, y) => rgbaAt((x + 0.5) / 64, (y + 0.5) / 64));
}

/** Red is U and green is V. */
export const COORDINATES: Texture = painted((u, v) => [u, v, 0, 1]);

/** Frames a stage as its own camera does, from so far that the view is +Z to within 1e-3. */
export const FROM_AFAR = change.camera({
  position: [0, 0, 1000],
  fieldOfView: 2 * Math.atan(0.001) * 180 / Math.PI,
});

/** The light's share that the fixed sky adds to a lit, upright surface. */
export const UPRIGHT_SKY = 1.05 * (1 + 0.725 * 0.287722468 / 1.624386787);

/** A term over a frame, as a function of the pixel. It is null where the term did not execute. */
export async function fieldOf(
  frame: Frame,
  term: string,
): Promise<(x: number, y: number) => number[] | null> {
  const [{ width, size, values, executed }] = await frame.termFields(term);
  return (x, y) => {
    const at = y * width + x;
    return executed[at] ? [...values.subarray(at * size, (at + 1) * size)] : null;
  };
}

/** Every value that a term takes in a frame. */
export async function valuesOf(frame: Frame, term: string): Promise<number[][]> {
  const [{ size, values, executed }] = await frame.termFields(term);
  return [...executed.keys()].filter((at) => executed[at]).map((at) => [
    ...values.subarray(at * size, (at + 1) * size),
  ]);
}

/**
 * Checks a whole frame against the twin. By default the errors allow for 8-bit weights in
 * `painted` textures, and `mismatches` counts the pixel centres that may lie on an edge.
 */
export async function assertTwinAgrees(
  frame: Frame,
  { median = 1e-4, most = 2e-3, mismatches = 0, label = "" } = {},
): Promise<void> {
  const check = await frame.checkTwin();
  assert(
    frame.valid && check.visibilityMismatches <= mismatches && check.medianError! <= median &&
      check.maxError! <= most && check.illConditionedPixels < check.coveredPixels / 10 &&
      (check.targets?.p99Steps ?? 0) <= 1,
    `${label} ${JSON.stringify(check)}`,
  );
}
