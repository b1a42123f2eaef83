// What a study takes as right: a frame, a capture or a table of points.

import { type Change, change } from "../scene/change.ts";
import type { Scene } from "../scene/scene.ts";
import type { Drawing } from "./drawing.ts";
import { lumaOf } from "./luminance.ts";
import { checkSameMeshes, pixelOf, type Point } from "./points.ts";
import type { Readings } from "./readings.ts";
import { type Foreign, isForeign } from "./source.ts";

/** The scene-linear light at one point, or why there is none. */
export interface Observation {
  readonly x?: number;
  readonly y?: number;
  /** A table may have luminance alone. */
  readonly color?: ArrayLike<number>;
  readonly luminance?: number;
  /** From the point to the centre of the pixel that was read. */
  readonly snapTexels?: number;
  readonly reason?: string;
}

/** A reference that was not drawn here. */
export interface Measured extends Foreign {
  /** The only points at which it is known, if it is a table. */
  readonly points?: readonly Point[];
  observe(scene: Scene, points: readonly Point[]): Observation[];
  viewpoint?(scene: Scene): Viewpoint | undefined;
}

/** The change that looks at a scene as a reference does, and the pixels within which nine in ten vertices then lie. */
export interface Viewpoint {
  readonly change: Change;
  readonly residual: number;
}

/** A viewpoint that is farther off than this has met another pose. */
export const CLOSE_FIT = 1;

export type Reference = Drawing | Measured;

/** Reads a drawn frame at the pixel centres nearest to some points. `role` names it in reasons. */
export async function observeDrawing(
  readings: Readings,
  { scene, faults }: Pick<Drawing, "scene" | "faults">,
  points: readonly Point[],
  role: string,
): Promise<Observation[]> {
  const surveyor = await readings.surveyor(scene);
  const sightings = points.map((point) => surveyor.sight(point));
  const colors = await readings.colorsAt(scene, sightings.map(pixelOf));
  const luma = lumaOf(scene);
  return sightings.map((sighting, i) => {
    if (sighting.reason !== undefined) return { reason: `${sighting.reason} in ${role}` };
    const { x, y, face } = sighting;
    if (!surveyor.showsThrough(face, x, y)) {
      return { x, y, reason: `no part of its pixel in ${role}` };
    }
    if (faults.length > 0) return { x, y, reason: `${role} is invalid` };
    const color = colors[i]!.subarray(0, 3);
    return { x, y, color, luminance: luma(color) };
  });
}

/** Reads a reference at some points of a scene. Where it gives no reason, its luminance is positive. */
export async function observeReference(
  readings: Readings,
  reference: Reference,
  scene: Scene,
  points: readonly Point[],
): Promise<Observation[]> {
  const luma = lumaOf(scene);
  if (!isForeign(reference)) checkSameMeshes(reference.scene, scene, "compare with the reference");
  const seen = isForeign(reference)
    ? reference.observe(scene, points).map((
      { reason, color, luminance, ...rest },
    ): Observation => ({
      ...rest,
      color,
      luminance: luminance ?? (color && luma(color)),
      reason: reason && `${reason} in the reference`,
    }))
    : await observeDrawing(readings, reference, points, "the reference");
  return seen.map((one) =>
    one.reason || one.luminance! > 0 ? one : { ...one, reason: "the reference has no luminance" }
  );
}

export function viewpointOf(reference: Reference, scene: Scene): Viewpoint | undefined {
  if (isForeign(reference)) return reference.viewpoint?.(scene);
  const { camera, size } = reference.scene;
  const edits = [change.camera({ roll: 0, shift: [0, 0], ...camera }), change.size(...size)];
  return { change: change.group("the reference's camera", ...edits), residual: 0 };
}

/** The points that were given, or else a table's own. */
export function pointsFor(
  reference: Reference,
  given?: readonly Point[],
): readonly Point[] | undefined {
  return given ?? (isForeign(reference) ? reference.points : undefined);
}

export function faultsOf(reference: Reference): readonly string[] {
  return isForeign(reference) ? [] : reference.faults;
}

/** Less than this is the rounding of a capture's positions. */
const NEGLIGIBLE_TEXELS = 0.1;

/** A sentence if the reference was read away from the points. */
export function snapNote(truth: readonly Observation[]): string | undefined {
  const farthest = truth.reduce((most, { snapTexels = 0 }) => Math.max(most, snapTexels), 0);
  if (farthest < NEGLIGIBLE_TEXELS) return undefined;
  return `The reference is read up to ${
    farthest.toFixed(1)
  } texels from the points, so these are nearby samples.`;
}
