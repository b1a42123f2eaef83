// Light probes, and the big-endian records that they are stored as.

import { z } from "zod";
import { checked, messageOf } from "../support/checked.ts";
import { frozen } from "../support/hash.ts";
import type { Loose } from "../support/types.ts";
import type { Vec3 } from "./model.ts";

const TRIPLE = z.tuple([z.number(), z.number(), z.number()]).readonly();

export const ROWS_SCHEMA = z.array(TRIPLE).length(9).readonly();

/** Linear RGB factors of 1, x, y, z, xz, yz, xy, 3z² − 1 and x² − y², with no constants of their own. */
export type Rows = readonly Vec3[];

const PROBE_SCHEMA = z.object({ position: TRIPLE, rows: ROWS_SCHEMA });

/** The ambient light at one place. */
export interface Probe {
  readonly position: Vec3;
  readonly rows: Rows;
}

/** Our own plain sky, for where no probe is near. */
export const DEFAULT_ROWS: Rows = frozen([
  [0.34, 0.37, 0.44],
  [0, 0, 0],
  [0.08, 0.11, 0.17],
  ...Array(6).fill([0, 0, 0]),
]);

/** Nine rows and then the position, in a record and in a table alike. */
const TRIPLES = 10;
const POSITION_TRIPLE = 9;
/** Each is padded to four words. The last is a link that only a running game fills in. */
const TRIPLE_BYTES = 16;
const RECORD_BYTES = TRIPLES * TRIPLE_BYTES;
const HEADER_BYTES = 8;

/** Probes as one list of numbers, which is far quicker to check and keep than many small arrays. */
export class ProbeTable {
  constructor(readonly numbers: Float64Array) {}

  /** Copies probes that a user gave. `action` is for the error if one is malformed. */
  static of(probes: readonly Loose<Probe>[], action: string): ProbeTable {
    if (!Array.isArray(probes)) checked(z.array(PROBE_SCHEMA), probes, action);
    const numbers = new Float64Array(3 * TRIPLES * probes.length);
    for (let i = 0, at = 0; i < probes.length; i++) {
      const probe: Loose<Probe> | undefined = probes[i];
      let isSound = Array.isArray(probe?.rows) && probe.rows.length === 9;
      for (let t = 0; isSound && t < TRIPLES; t++) {
        const triple = t === POSITION_TRIPLE ? probe!.position : probe!.rows[t];
        isSound = Array.isArray(triple) && triple.length === 3;
        for (let k = 0; isSound && k < 3; k++) {
          isSound = Number.isFinite(triple[k]);
          if (isSound) numbers[at++] = triple[k];
        }
      }
      // The schema is too slow to run on every probe, but words the fault well.
      if (!isSound) checked(PROBE_SCHEMA, probe, `${action}, at probe ${i}`);
    }
    return new ProbeTable(numbers);
  }

  get count(): number {
    return this.numbers.length / (3 * TRIPLES);
  }

  /** One coordinate of a probe's position. */
  coordinate(probe: number, axis: number): number {
    return this.numbers[3 * (TRIPLES * probe + POSITION_TRIPLE) + axis];
  }

  probe(index: number): Probe {
    const { numbers } = this;
    const triples: Vec3[] = [];
    for (let at = 3 * TRIPLES * index; triples.length < TRIPLES; at += 3) {
      triples.push([numbers[at], numbers[at + 1], numbers[at + 2]]);
    }
    return { position: triples.pop()!, rows: triples };
  }
}

/** Where the nth number of a table lies, from the first record. */
function byteOf(n: number): number {
  return TRIPLE_BYTES * Math.floor(n / 3) + 4 * (n % 3);
}

/** Probes from a section, which starts with a count and an offset, or from bare records. */
export function decodeProbes(bytes: Uint8Array, name = "these probes"): Probe[] {
  if (!(bytes instanceof Uint8Array)) {
    throw new TypeError(`Cannot read ${name}: give a Uint8Array.`);
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  try {
    if (isLittleEndian(view)) {
      throw new RangeError("it is little-endian, and probes are big-endian");
    }
    const { start, count } = recordsIn(view);
    const numbers = new Float64Array(3 * TRIPLES * count);
    for (let n = 0; n < numbers.length; n++) {
      numbers[n] = view.getFloat32(start + byteOf(n));
      if (Number.isFinite(numbers[n])) continue;
      const probe = Math.floor(n / (3 * TRIPLES));
      throw new RangeError(`probe ${probe} holds ${numbers[n]}, at byte ${start + byteOf(n)}`);
    }
    const table = new ProbeTable(numbers);
    return Array.from({ length: count }, (_, i) => table.probe(i));
  } catch (cause) {
    throw new RangeError(`Cannot read ${name}: ${messageOf(cause)}.`, { cause });
  }
}

interface Records {
  readonly start: number;
  readonly count: number;
}

function headerOf(view: DataView, isLittle: boolean): Records | undefined {
  if (view.byteLength < HEADER_BYTES) return undefined;
  const [count, start] = [view.getUint32(0, isLittle), view.getUint32(4, isLittle)];
  // As floats, words this small are denormal, so no record starts with them.
  return count < 2 ** 23 && start < 2 ** 23 && start >= HEADER_BYTES ? { start, count } : undefined;
}

function fitsIn({ byteLength }: DataView, { start, count }: Records): boolean {
  return start + count * RECORD_BYTES <= byteLength;
}

function recordsIn(view: DataView): Records {
  const size = view.byteLength;
  if (size < HEADER_BYTES) throw new RangeError(`${size} bytes are too few to hold probes`);
  const header = headerOf(view, false);
  if (header && fitsIn(view, header)) return header;
  if (header) {
    throw new RangeError(
      `it is cut short: ${header.count} probes from byte ${header.start} need more than its ${size} bytes`,
    );
  }
  if (size % RECORD_BYTES === 0) return { start: 0, count: size / RECORD_BYTES };
  throw new RangeError(
    `it has no count and offset, and ${size} bytes are not whole records of ${RECORD_BYTES}`,
  );
}

/** Nothing marks the byte order, so this asks in which the first probes hold fewer absurd numbers. */
function isLittleEndian(view: DataView): boolean {
  const SAMPLED_PROBES = 64;
  const [big, little] = [false, true].map((isLittle) => {
    const header = headerOf(view, isLittle);
    const bare = { start: 0, count: view.byteLength / RECORD_BYTES };
    const records = header ?? bare;
    if (!Number.isInteger(records.count) || !fitsIn(view, records)) return undefined;
    const sampled = 3 * TRIPLES * Math.min(records.count, SAMPLED_PROBES);
    let absurd = 0;
    for (let n = 0; n < sampled; n++) {
      const size = Math.abs(view.getFloat32(records.start + byteOf(n), isLittle));
      // Swapping a float's bytes makes its exponent zero, or random.
      if (!(size === 0 || (size > 1e-24 && size < 1e9))) absurd++;
    }
    return { sampled, share: absurd / Math.max(sampled, 1) };
  });
  if (!little) return false;
  if (big?.sampled) return little.sampled > 0 && little.share < big.share;
  return little.share === 0 && (!big || little.sampled > 0);
}

/** Probes as a section, in float32. */
export function encodeProbes(probes: readonly Loose<Probe>[]): Uint8Array {
  const START = 16;
  const { numbers, count } = ProbeTable.of(probes, "encode probes");
  const view = new DataView(new ArrayBuffer(START + count * RECORD_BYTES));
  view.setUint32(0, count);
  view.setUint32(4, START);
  numbers.forEach((x, n) => {
    if (!Number.isFinite(Math.fround(x))) {
      throw new RangeError(`Cannot encode probes: ${x} is too large for float32.`);
    }
    view.setFloat32(START + byteOf(n), x);
  });
  return new Uint8Array(view.buffer);
}

/** The probes of a file. */
export async function readProbes(path: string | URL): Promise<Probe[]> {
  return decodeProbes(await Deno.readFile(path), String(path));
}
