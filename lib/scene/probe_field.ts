import KDBush from "kdbush";
import { z } from "zod";
import type { Vec3 } from "../assets/model.ts";
import { DEFAULT_ROWS, type Probe, ProbeTable, type Rows, ROWS_SCHEMA } from "../assets/probes.ts";
import { checked } from "../support/checked.ts";
import { frozen } from "../support/hash.ts";
import type { Loose } from "../support/types.ts";
import { VEC3_SCHEMA } from "./pose.ts";

const FIELD_SCHEMA = z.strictObject({
  /** For a place with no probe in its neighbourhood. */
  defaultRows: ROWS_SCHEMA.default(DEFAULT_ROWS),
  /** How far the neighbourhood reaches along X and along Z, in metres. */
  margin: z.number().positive().default(15),
});

/** How far a field looks for a probe, and what serves if it finds none. */
export type ProbeFieldOptions = z.input<typeof FIELD_SCHEMA>;

/** Probes, indexed by where they lie on the ground. */
export class ProbeField {
  /** The light where no probe is near. */
  readonly defaultRows: Rows;
  readonly #margin: number;
  readonly #table: ProbeTable;
  readonly #index: KDBush;
  /** A walk meets few of the probes, so each becomes an object only when it is asked for. */
  readonly #met = new Map<number, Probe>();
  #all?: readonly Probe[];

  constructor(probes: readonly Loose<Probe>[], options: ProbeFieldOptions = {}) {
    const { defaultRows, margin } = checked(FIELD_SCHEMA, options, "make a probe field");
    this.defaultRows = defaultRows;
    this.#margin = margin;
    this.#table = ProbeTable.of(probes, "make a probe field");
    this.#index = new KDBush(probes.length);
    for (const { position } of probes) this.#index.add(position[0], position[2]);
    this.#index.finish();
  }

  /** The probes as they were given. */
  get probes(): readonly Probe[] {
    return this.#all ??= frozen(
      Array.from({ length: this.#table.count }, (_, i) => this.#table.probe(i)),
    );
  }

  /** The index of the probe that is nearest in three dimensions, or null. The first of equals wins. */
  nearest(position: Vec3): number | null {
    const [x, , z] = checked(VEC3_SCHEMA, position, "find a probe here");
    const margin = this.#margin;
    let [best, least]: [number | null, number] = [null, Infinity];
    for (const i of this.#index.range(x - margin, z - margin, x + margin, z + margin)) {
      const squared = this.squaredDistance(i, position);
      if (squared < least || (squared === least && i < best!)) [best, least] = [i, squared];
    }
    return best;
  }

  /** From a probe, by its index, to a position, in square metres. */
  squaredDistance(probe: number, position: Vec3): number {
    this.#check(probe);
    let sum = 0;
    for (let axis = 0; axis < 3; axis++) {
      sum += (this.#table.coordinate(probe, axis) - position[axis]) ** 2;
    }
    return sum;
  }

  /** A probe's rows, or for null the default ones. */
  rowsOf(probe: number | null): Rows {
    if (probe === null) return this.defaultRows;
    this.#check(probe);
    if (!this.#met.has(probe)) this.#met.set(probe, frozen(this.#table.probe(probe)));
    return this.#met.get(probe)!.rows;
  }

  #check(probe: number): void {
    if (Number.isInteger(probe) && probe >= 0 && probe < this.#table.count) return;
    throw new RangeError(`Cannot find probe ${probe}: the field has ${this.#table.count}.`);
  }

  [Symbol.for("Deno.customInspect")](): string {
    return `ProbeField of ${this.#table.count} probes`;
  }
}
