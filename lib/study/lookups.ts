// Texture lookups as tables: where each one read, and the GPU's answer beside the twin's.

import { z } from "zod";
import { FACE_NAMES } from "../assets/cube.ts";
import { effectiveSampler, type Sampler } from "../assets/sampler.ts";
import { checkTexture, isCube, type Texture } from "../assets/texture.ts";
import type { Gpu } from "../render/gpu.ts";
import { lookUpOnGpu } from "../render/gpu_lookups.ts";
import type { Scene } from "../scene/scene.ts";
import { checked } from "../support/checked.ts";
import { unknownName } from "../support/names.ts";
import { describeCaveats, idleWatcher, type LookupRequest } from "../twin/lookup.ts";
import { TwinTexture } from "../twin/sampler.ts";
import { twinSamplerOf } from "../twin/sampler_state.ts";
import type { Sampling } from "../twin/sampling.ts";
import type { TwinOptions } from "../twin/twin.ts";
import { type AnsweredLookup, sampleSightings } from "./gpu_sampled.ts";
import { checkPoints, type Point } from "./points.ts";
import type { Readings } from "./readings.ts";
import { slotOf } from "./resources.ts";
import { twinError } from "./twin_error.ts";

/** One lookup. */
export interface LookupRow
  extends Readonly<Record<`${"gpu" | "twin"}${"R" | "G" | "B" | "A"}`, number>> {
  /** In the cube's own axes. Null for a 2D texture, as is `face`. */
  readonly directionX: number | null;
  readonly directionY: number | null;
  readonly directionZ: number | null;
  readonly face: string | null;
  /** The element of an array. */
  readonly layer: number;
  readonly u: number;
  readonly v: number;
  /** With the bias, and before the clamps. */
  readonly lod: number;
  readonly mip: number;
  /** How much of the next mip is blended in. */
  readonly nextMipShare: number;
  /** The largest `|gpu − twin| / max(1, |twin|)`. */
  readonly error: number;
  /** A tie, or anisotropy. */
  readonly caveat: string | null;
}

/** One lookup at one point. A point that has none keeps one row, which gives the reason. */
export type PointLookupRow =
  & {
    readonly point: number;
    readonly part: string;
    readonly slot: string | null;
    readonly reason: string | null;
  }
  & { readonly [Column in keyof LookupRow]: LookupRow[Column] | null };

function lookupRow({ lookup, gpu, twin }: AnsweredLookup): LookupRow {
  const { face, request: { coordinate, layer }, u, v, lod, mip, nextMipShare, caveats } = lookup;
  const [directionX, directionY, directionZ] = face === undefined ? [null, null, null] : coordinate;
  const [[gpuR, gpuG, gpuB, gpuA], [twinR, twinG, twinB, twinA]] = [gpu, twin];
  // deno-fmt-ignore
  return {
    directionX, directionY, directionZ, face: FACE_NAMES[face!] ?? null, layer, u, v,
    lod, mip, nextMipShare,
    gpuR, gpuG, gpuB, gpuA, twinR, twinG, twinB, twinA,
    error: twinError(gpu, twin), caveat: describeCaveats(caveats),
  };
}

// deno-fmt-ignore
const NO_LOOKUP: Readonly<Record<keyof LookupRow, null>> = {
  directionX: null, directionY: null, directionZ: null, face: null, layer: null, u: null, v: null,
  lod: null, mip: null, nextMipShare: null,
  gpuR: null, gpuG: null, gpuB: null, gpuA: null, twinR: null, twinG: null, twinB: null, twinA: null,
  error: null, caveat: null,
};

/** The filtered lookups that displace and shade some points, in the order in which they are made. */
export async function lookupsAt(
  readings: Readings,
  scene: Scene,
  points: readonly Point[],
  slots?: readonly string[],
  options?: TwinOptions,
): Promise<PointLookupRow[]> {
  const known = scene.parts.flatMap(({ material }) => Object.keys(material.slots));
  for (const slot of slots ?? []) if (!known.includes(slot)) throw unknownName("slot", slot, known);
  const [surveyor, twin] = await Promise.all([
    readings.surveyor(scene),
    readings.twin(scene, options),
  ]);
  const sightings = checkPoints(points).map((point) => surveyor.sight(point));
  const byPoint = new Array<PointLookupRow[]>(points.length);
  await sampleSightings(readings.renderer.gpu, twin, sightings, (i, lookups) => {
    const where = { point: i + 1, part: points[i].part };
    const rows = lookups
      .filter(({ lookup }) => slots?.includes(slotOf(lookup.name)) ?? true)
      .map((found) =>
        Object.assign(
          { point: i + 1, part: where.part, slot: slotOf(found.lookup.name) },
          lookupRow(found),
          { reason: null },
        )
      );
    const reason = sightings[i].reason ?? "no such lookup is made there";
    byPoint[i] = rows.length > 0 ? rows : [{ ...where, slot: null, ...NO_LOOKUP, reason }];
  });
  return byPoint.flat();
}

/** A lookup at a level of detail. `at` is U and V, or a direction in a cube's own axes. */
export interface LookupQuery {
  readonly at: readonly number[];
  readonly lod?: number;
  readonly layer?: number;
}

/** Makes the same lookups with the GPU's sampler and the twin's, outside any frame. */
export async function lookUp(
  gpu: Gpu,
  given: Texture,
  sampler: Sampler,
  lookups: readonly LookupQuery[],
  sampling: Sampling = gpu.sampling,
): Promise<LookupRow[]> {
  const texture = checkTexture(given, "look up");
  const { bias } = effectiveSampler(sampler);
  const watcher = idleWatcher();
  const twin = new TwinTexture(texture, sampling, "", watcher);
  const at = z.array(z.number()).length(isCube(texture) ? 3 : 2)
    .refine((at) => at.length === 2 || at.some((x) => x !== 0), "a direction cannot be all zeros");
  const schema = z.strictObject({
    at,
    lod: z.number().default(0),
    layer: z.int().min(0).lt(twin.elements).default(0),
  });
  // Both samplers get the float32 numbers that the GPU would.
  const requests = checked(z.array(schema).min(1), lookups, "look up").map((
    { at, lod, layer },
  ): LookupRequest => (
    { coordinate: [at[0], at[1], at[2] ?? 0].map(Math.fround), layer, lod: Math.fround(lod + bias) }
  ));

  const [texels] = await lookUpOnGpu(gpu, [{ texture, sampler, requests }]);
  const rows: LookupRow[] = [];
  watcher.onLookup = (lookup, texel) => {
    const from = 4 * rows.length;
    rows.push(lookupRow({ lookup, gpu: [...texels.subarray(from, from + 4)], twin: [...texel] }));
  };
  const twinSampler = twinSamplerOf(sampler);
  for (const { coordinate: [x, y, z], layer, lod } of requests) {
    twin.sampleLevel(twinSampler, x, y, z, layer, lod);
  }
  return rows;
}
