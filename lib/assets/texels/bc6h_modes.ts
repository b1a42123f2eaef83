// BC6H's 14 modes, as the Khronos Data Format Specification lays them out.

/** Consecutive bits of a block that belong to one channel of one endpoint. */
export interface BitRun {
  /** Three times the endpoint, plus the channel. */
  readonly field: number;
  readonly shift: number;
  readonly count: number;
}

export interface Bc6hMode {
  readonly code: number;
  readonly codeBits: number;
  readonly runs: readonly BitRun[];
  readonly subsets: number;
  /** The first endpoint's precision. */
  readonly bits: number;
  /** The others', for each channel. If that is less, they are offsets from the first. */
  readonly laterBits: readonly number[];
}

const RGB = "rw0-9 gw0-9 bw0-9";
const FIVES = "rx0-4 gz4 gy0-3 gx0-4 bz0 gz0-3 bx0-4 bz1 by0-3 ry0-4 bz2 rz0-4 bz3";
const SIXES = "rx0-5 gy0-3 gx0-5 gz0-3 bx0-5 by0-3 ry0-5 rz0-5";

/** By code. `gy0-3` is bits 0 to 3 of the green of endpoint y, of the four w, x, y and z. */
const LAYOUTS: Readonly<Record<number, string>> = {
  0: `gy4 by4 bz4 ${RGB} ${FIVES}`,
  1: `gy5 gz4-5 rw0-6 bz0-1 by4 gw0-6 by5 bz2 gy4 bw0-6 bz3 bz5-4 ${SIXES}`,
  2: `${RGB} rx0-4 rw10 gy0-3 gx0-3 gw10 bz0 gz0-3 bx0-3 bw10 bz1 by0-3 ry0-4 bz2 rz0-4 bz3`,
  6: `${RGB} rx0-3 rw10 gz4 gy0-3 gx0-4 gw10 gz0-3 bx0-3 bw10 bz1 by0-3 ry0-3 bz0 bz2 rz0-3 gy4 bz3`,
  10: `${RGB} rx0-3 rw10 by4 gy0-3 gx0-3 gw10 bz0 gz0-3 bx0-4 bw10 by0-3 ry0-3 bz1-2 rz0-3 bz4-3`,
  14: `rw0-8 by4 gw0-8 gy4 bw0-8 bz4 ${FIVES}`,
  18: `rw0-7 gz4 by4 gw0-7 bz2 gy4 bw0-7 bz3-4 rx0-5 gy0-3 gx0-4 bz0 gz0-3 bx0-4 bz1 by0-3
       ry0-5 rz0-5`,
  22: `rw0-7 bz0 by4 gw0-7 gy5-4 bw0-7 gz5 bz4 rx0-4 gz4 gy0-3 gx0-5 gz0-3 bx0-4 bz1 by0-3
       ry0-4 bz2 rz0-4 bz3`,
  26: `rw0-7 bz1 by4 gw0-7 by5 gy4 bw0-7 bz5-4 rx0-4 gz4 gy0-3 gx0-4 bz0 gz0-3 bx0-5 by0-3
       ry0-4 bz2 rz0-4 bz3`,
  30: `rw0-5 gz4 bz0-1 by4 gw0-5 gy5 by5 bz2 gy4 bw0-5 gz5 bz3 bz5-4 ${SIXES}`,
  3: `${RGB} rx0-9 gx0-9 bx0-9`,
  7: `${RGB} rx0-8 rw10 gx0-8 gw10 bx0-8 bw10`,
  11: `${RGB} rx0-7 rw11-10 gx0-7 gw11-10 bx0-7 bw11-10`,
  15: `${RGB} rx0-3 rw15-10 gx0-3 gw15-10 bx0-3 bw15-10`,
};

function runsOf(text: string): BitRun[] {
  const field = 3 * "wxyz".indexOf(text[1]) + "rgb".indexOf(text[0]);
  const [from, to = from] = text.slice(2).split("-").map(Number);
  if (from <= to) return [{ field, shift: from, count: to - from + 1 }];
  return Array.from({ length: from - to + 1 }, (_, i) => ({ field, shift: from - i, count: 1 }));
}

/** By code. The four that are reserved are undefined. */
export const BC6H_MODES: readonly (Bc6hMode | undefined)[] = Array.from(
  { length: 32 },
  (_, code) => {
    const runs = LAYOUTS[code]?.split(/\s+/).flatMap(runsOf);
    if (!runs) return undefined;
    const widthOf = (wanted: number): number =>
      runs.reduce((sum, { field, count }) => field === wanted ? sum + count : sum, 0);
    return {
      code,
      codeBits: code < 2 ? 2 : 5,
      runs,
      subsets: widthOf(6) > 0 ? 2 : 1,
      bits: widthOf(0),
      laterBits: [3, 4, 5].map(widthOf),
    };
  },
);
