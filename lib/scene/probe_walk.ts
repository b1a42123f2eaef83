// The probe cache and the easing of its light, as a fold over a path.

import { vec3 } from "gl-matrix";
import { z } from "zod";
import type { Vec3 } from "../assets/model.ts";
import type { Rows } from "../assets/probes.ts";
import { checked } from "../support/checked.ts";
import type { Loose } from "../support/types.ts";
import { VEC3_SCHEMA } from "./pose.ts";
import { ProbeField } from "./probe_field.ts";

const PATH_SCHEMA = z.array(z.object({ time: z.number(), position: VEC3_SCHEMA }))
  .refine(
    (path) => path.every(({ time }, i) => i === 0 || time >= path[i - 1].time),
    "time cannot run backwards",
  );

/** Where the character is at each frame. Times are seconds. */
export type Path = readonly { readonly time: number; readonly position: Vec3 }[];

/** The defaults are the published ones. */
const WALK_SCHEMA = z.strictObject({
  cacheSize: z.int().min(0).default(6),
  /** A cached probe serves while its squared distance is under this. */
  threshold: z.number().min(0).default(6.25),
  /** The time in which the light covers all but 1/e of a change. Zero steps it. */
  easeSeconds: z.number().min(0).default(0.35),
  /** The most that one frame counts for, so that a hitch makes no jump. */
  longestStep: z.number().positive().or(z.literal(Infinity)).default(0.05),
});

/** The cache and the easing of `walkProbes`. */
export type WalkOptions = z.input<typeof WALK_SCHEMA>;

/** One frame of a walk. */
export interface WalkStep {
  readonly time: number;
  readonly position: Vec3;
  /** Null where the default rows serve. */
  readonly probe: number | null;
  readonly source: "cache" | "search" | "default";
  /** The cached probes after this frame, the most recently used first. */
  readonly cache: readonly number[];
  /** That probe's rows. */
  readonly stepped: Rows;
  /** Those rows eased, for a light's `irradiance`. The first is the floor of a shadow on the ground. */
  readonly eased: Rows;
}

/** The probe and the light at each frame of a path. The first frame takes its probe's rows as they are. */
export function walkProbes(
  field: ProbeField,
  path: Loose<Path>,
  options: WalkOptions = {},
): WalkStep[] {
  if (!(field instanceof ProbeField)) {
    throw new TypeError("Cannot walk these probes: give new ProbeField(probes).");
  }
  const { cacheSize, threshold, easeSeconds, longestStep } = checked(
    WALK_SCHEMA,
    options,
    "walk these probes",
  );
  let last: WalkStep | undefined;
  return checked(PATH_SCHEMA, path, "walk this path").map(({ time, position }) => {
    const held = last?.cache ?? [];
    const cached = held.find((probe) => field.squaredDistance(probe, position) < threshold);
    const probe = cached ?? field.nearest(position);
    const stepped = field.rowsOf(probe);
    const kept = last && easeSeconds > 0
      ? Math.exp(-Math.min(time - last.time, longestStep) / easeSeconds)
      : 0;
    return last = {
      time,
      position,
      probe,
      source: cached !== undefined ? "cache" : probe === null ? "default" : "search",
      cache: probe === null
        ? held
        : [probe, ...held.filter((other) => other !== probe)].slice(0, cacheSize),
      stepped,
      eased: stepped.map((row, i) =>
        vec3.lerp([], row, last?.eased[i] ?? row, kept) as unknown as Vec3
      ),
    };
  });
}
