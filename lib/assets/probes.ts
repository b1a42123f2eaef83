// Light probes, and the big-endian records that they are stored as.

import { z } from "zod";
import { checked, messageOf } from "../support/checked.ts";
import { frozen } from "../support/hash.ts";
import type { Vec3 } from "./model.ts";

const TRIPLE = z.tuple([z.number(), z.number(), z.number()]).readonly();

export const ROWS_SCHEMA = z.array(TRIPLE).length(9).readonly();

/** Linear RGB factors of 1, x, y, z, xz, yz, xy, 3z² − 1 and x² − y², with no constants of their own. */
export type Rows = readonly Vec3[];

export const PROBE_SCHEMA = z.object({ position: TRIPLE, rows: ROWS_SCHEMA });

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

const RECORD_BYTES = 160;
const ROW_BYTES = 16;
/** The last word of a record is a link that only a running game fills in. */
const POSITION_AT = 144;
const HEADER_BYTES = 8;

/** Probes from a section, which starts with a count and an offset, or from bare records. */
export function decodeProbes(bytes: Uint8Array): Probe[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const { start, count } = recordsIn(view);
  return Array.from({ length: count }, (_, i) => {
    const tripleAt = (offset: number): Vec3 => {
      const at = start + i * RECORD_BYTES + offset;
      const triple = [
        view.getFloat32(at),
        view.getFloat32(at + 4),
        view.getFloat32(at + 8),
      ] as const;
      if (triple.every(Number.isFinite)) return triple;
      throw new RangeError(`probe ${i} holds a number that is not finite, at byte ${at}`);
    };
    return {
      position: tripleAt(POSITION_AT),
      rows: Array.from({ length: 9 }, (_, row) => tripleAt(row * ROW_BYTES)),
    };
  });
}

function recordsIn(view: DataView): { start: number; count: number } {
  const size = view.byteLength;
  if (size < HEADER_BYTES) throw new RangeError(`${size} bytes are too few to hold probes`);
  const isHeader = (count: number, start: number): boolean =>
    // As floats, words this small are denormal, so no record starts with them.
    count < 2 ** 23 && start < 2 ** 23 && start >= HEADER_BYTES;
  const [count, start] = [view.getUint32(0), view.getUint32(4)];
  if (isHeader(count, start)) {
    if (start + count * RECORD_BYTES <= size) return { start, count };
    throw new RangeError(
      `it is cut short: ${count} probes from byte ${start} need more than its ${size} bytes`,
    );
  }
  const [swappedCount, swappedStart] = [view.getUint32(0, true), view.getUint32(4, true)];
  if (isHeader(swappedCount, swappedStart) && swappedStart + swappedCount * RECORD_BYTES === size) {
    throw new RangeError("it is little-endian, and probes are big-endian");
  }
  if (size % RECORD_BYTES === 0) return { start: 0, count: size / RECORD_BYTES };
  throw new RangeError(
    `it has no count and offset, and ${size} bytes are not whole records of ${RECORD_BYTES}`,
  );
}

/** Probes as a section, in float32. */
export function encodeProbes(probes: readonly Probe[]): Uint8Array {
  const START = 16;
  const view = new DataView(new ArrayBuffer(START + probes.length * RECORD_BYTES));
  view.setUint32(0, probes.length);
  view.setUint32(4, START);
  checked(z.array(PROBE_SCHEMA), probes, "encode probes").forEach(({ position, rows }, i) =>
    [...rows, position].forEach((triple, row) =>
      triple.forEach((x, k) =>
        view.setFloat32(START + i * RECORD_BYTES + row * ROW_BYTES + 4 * k, x)
      )
    )
  );
  return new Uint8Array(view.buffer);
}

/** The probes of a file. */
export async function readProbes(path: string | URL): Promise<Probe[]> {
  const bytes = await Deno.readFile(path);
  try {
    return decodeProbes(bytes);
  } catch (cause) {
    throw new Error(`Cannot read ${path}: ${messageOf(cause)}.`, { cause });
  }
}
