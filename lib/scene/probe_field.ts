import { vec3 } from "gl-matrix";
import KDBush from "kdbush";
import { z } from "zod";
import type { Vec3 } from "../assets/model.ts";
import {
  DEFAULT_ROWS,
  type Probe,
  PROBE_SCHEMA,
  type Rows,
  ROWS_SCHEMA,
} from "../assets/probes.ts";
import { checked } from "../support/checked.ts";
import { frozen } from "../support/hash.ts";
import { VEC3_SCHEMA } from "./pose.ts";

const FIELD_SCHEMA = z.strictObject({
  /** For a place with no probe in its neighbourhood. */
  defaultRows: ROWS_SCHEMA.default(DEFAULT_ROWS),
  /** How far the neighbourhood reaches along X and along Z, in metres. */
  margin: z.number().positive().default(15),
});

export type ProbeFieldOptions = z.input<typeof FIELD_SCHEMA>;

/** Probes, indexed by where they lie on the ground. */
export class ProbeField {
  readonly probes: readonly Probe[];
  readonly defaultRows: Rows;
  readonly #margin: number;
  readonly #index: KDBush;
  readonly #positions: Float64Array;

  constructor(probes: readonly Probe[], options: ProbeFieldOptions = {}) {
    const { defaultRows, margin } = checked(FIELD_SCHEMA, options, "make a probe field");
    this.probes = frozen(checked(z.array(PROBE_SCHEMA), probes, "make a probe field"));
    this.defaultRows = defaultRows;
    this.#margin = margin;
    this.#positions = new Float64Array(this.probes.flatMap(({ position }) => position));
    this.#index = new KDBush(probes.length);
    for (const { position: [x, , z] } of this.probes) this.#index.add(x, z);
    this.#index.finish();
  }

  /** The index of the probe that is nearest in three dimensions, or null. The first of equals wins. */
  nearest(position: Vec3): number | null {
    const [x, y, z] = checked(VEC3_SCHEMA, position, "find a probe here");
    const [margin, at] = [this.#margin, this.#positions];
    let [best, least]: [number | null, number] = [null, Infinity];
    for (const i of this.#index.range(x - margin, z - margin, x + margin, z + margin)) {
      const squared = (at[3 * i] - x) ** 2 + (at[3 * i + 1] - y) ** 2 + (at[3 * i + 2] - z) ** 2;
      if (squared < least || (squared === least && i < best!)) [best, least] = [i, squared];
    }
    return best;
  }

  squaredDistance(probe: number, position: Vec3): number {
    return vec3.squaredDistance(this.probes[probe].position, position);
  }

  /** A probe's rows, or for null the default ones. */
  rowsOf(probe: number | null): Rows {
    return probe === null ? this.defaultRows : this.probes[probe].rows;
  }

  [Symbol.for("Deno.customInspect")](): string {
    return `ProbeField of ${this.probes.length} probes`;
  }
}
