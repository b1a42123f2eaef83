// Levenberg–Marquardt within bounds, for residuals that have to be awaited.

import { Matrix, SingularValueDecomposition, solve } from "ml-matrix";

/** One number to find. */
export interface Unknown {
  readonly start: number;
  readonly low: number;
  readonly high: number;
}

export interface Solution {
  readonly values: number[];
  readonly residuals: Float64Array;
  /** A row for each residual, and a column for each unknown. */
  readonly jacobian: Matrix;
  readonly iterations: number;
  readonly hasConverged: boolean;
}

export const MOST_ITERATIONS = 60;
/**
 * Of an unknown's size. The first steps over 8-bit filter weights and G-buffers. The wider ones are
 * tried when it stalls, as it does among a shadow map's steps.
 */
const PROBE_STEPS = [0.01, 0.05, 0.25];
const LEAPS = [0.1, -0.1, 0.3, -0.3, 0.6, -0.6];
/** An unknown that is smaller than this is taken to be this large. */
const LEAST_SIZE = 0.05;
/** A step that removes less than this share of the sum of squares has stalled. */
const LEAST_GAIN = 1e-3;
const [LEAST_DAMPING, MOST_DAMPING] = [1e-4, 1e4];

export async function minimise(
  unknowns: readonly Unknown[],
  residualsAt: (values: number[]) => Promise<Float64Array>,
  onIteration: (iteration: number) => Promise<void>,
): Promise<Solution> {
  const bounded = (value: number, i: number): number =>
    Math.min(Math.max(value, unknowns[i].low), unknowns[i].high);
  const costOf = (residuals: Float64Array): number => residuals.reduce((sum, r) => sum + r * r, 0);
  let values = unknowns.map(({ start }, i) => bounded(start, i));
  let residuals = await residualsAt(values);
  if (!Number.isFinite(costOf(residuals))) {
    throw new RangeError("Cannot fit from these values: some points are not finite.");
  }

  const sizeOf = (i: number): number =>
    Math.max(Math.abs(values[i]), Math.abs(unknowns[i].start), LEAST_SIZE);

  async function slopesAlong(i: number, reach: number): Promise<Float64Array> {
    const step = reach * sizeOf(i);
    const ends: [number, Float64Array][] = [];
    for (const end of [bounded(values[i] - step, i), bounded(values[i] + step, i)]) {
      const there = await residualsAt(values.with(i, end));
      ends.push(Number.isFinite(costOf(there)) ? [end, there] : [values[i], residuals]);
    }
    const [[from, before], [to, after]] = ends;
    return after.map((r, n) => (r - before[n]) / (to - from) || 0);
  }

  /** Slopes do not see a hard edge that lies some way off, so it looks along each unknown before it stops. */
  async function leap(): Promise<boolean> {
    for (const i of unknowns.keys()) {
      for (const reach of LEAPS) {
        const moved = values.with(i, bounded(values[i] + reach * sizeOf(i), i));
        const there = await residualsAt(moved);
        if (!(costOf(there) < (1 - LEAST_GAIN) * costOf(residuals))) continue;
        [values, residuals] = [moved, there];
        return true;
      }
    }
    return false;
  }

  const jacobians: Matrix[] = [];
  for (let iterations = 1, damping = LEAST_DAMPING, probe = 0, stalls = 0;; iterations++) {
    await onIteration(iterations);
    const columns: Float64Array[] = [];
    for (const i of unknowns.keys()) columns.push(await slopesAlong(i, PROBE_STEPS[probe]));
    const transposed = new Matrix(columns);
    const gradient = transposed.mmul(Matrix.columnVector(residuals)).to1DArray();
    // An unknown that presses on its bound stays there, and the rest move as if it were fixed.
    const isFree = gradient.map((slope, i) =>
      slope !== 0 && values[i] !== (slope > 0 ? unknowns[i].low : unknowns[i].high)
    );
    const jacobian = jacobians[probe] = transposed.transpose();
    const normal = transposed.mmul(jacobian);
    const cost = costOf(residuals);
    for (; damping < MOST_DAMPING && isFree.includes(true); damping *= 8) {
      const damped = normal.to2DArray().map((row, i) =>
        row.map((entry, j) =>
          isFree[i] && isFree[j] ? entry * (i === j ? 1 + damping : 1) : Number(i === j)
        )
      );
      const step = solve(damped, gradient.map((slope, i) => [isFree[i] ? -slope : 0])).to1DArray();
      const moved = values.map((value, i) => bounded(value + step[i], i));
      const there = await residualsAt(moved);
      if (!(costOf(there) < cost)) continue;
      [values, residuals, damping] = [moved, there, Math.max(damping / 8, LEAST_DAMPING)];
      break;
    }
    stalls = cost - costOf(residuals) <= LEAST_GAIN * cost ? stalls + 1 : 0;
    if (stalls > 0) [probe, damping] = [(probe + 1) % PROBE_STEPS.length, LEAST_DAMPING];
    if (stalls === PROBE_STEPS.length && await leap()) stalls = 0;
    const hasConverged = stalls === PROBE_STEPS.length;
    if (hasConverged || iterations === MOST_ITERATIONS) {
      // Slopes over the finest step would take a stair for a steep hill, and claim too much.
      return { values, residuals, jacobian: jacobians[1] ?? jacobian, iterations, hasConverged };
    }
  }
}

/** A mix of unit effects that is this small cancels out. For two unknowns it is a correlation of 0.9995. */
const LEAST_DISTINCT = 0.022;
/** An unknown with less weight than this in such a mix is no part of it. */
const LEAST_WEIGHT = 0.1;

/** What the residuals can say of each unknown. `freedom` is how many of them are independent. */
export function identify({ jacobian, residuals }: Solution, freedom: number): {
  /** Unknowns that no residual depends on. */
  idle: number[];
  /** Groups whose effects cancel out. */
  confounded: number[][];
  /** Null for one that is idle or confounded. */
  standardErrors: (number | null)[];
} {
  const lengths = Array.from(
    { length: jacobian.columns },
    (_, i) => jacobian.getColumnVector(i).norm(),
  );
  const { idle = [], active = [] } = Object.groupBy(
    lengths.keys(),
    (i) => lengths[i] > 1e-9 ? "active" : "idle",
  );
  const standardErrors: (number | null)[] = lengths.map(() => null);
  if (active.length === 0) return { idle, confounded: [], standardErrors };
  const { diagonal, rightSingularVectors: mixes } = new SingularValueDecomposition(
    jacobian.subMatrixColumn(active).divRowVector(active.map((i) => lengths[i])),
  );
  const confounded = diagonal.flatMap((size, k) =>
    size < LEAST_DISTINCT ? [active.filter((_, n) => Math.abs(mixes.get(n, k)) > LEAST_WEIGHT)] : []
  );
  const variance = residuals.reduce((sum, r) => sum + r * r, 0) / (freedom - active.length);
  active.forEach((i, n) => {
    if (confounded.flat().includes(i) || freedom <= active.length) return;
    const spread = diagonal.reduce(
      (sum, size, k) => size < LEAST_DISTINCT ? sum : sum + (mixes.get(n, k) / size) ** 2,
      0,
    );
    standardErrors[i] = Math.sqrt(variance * spread) / lengths[i];
  });
  return { idle, confounded, standardErrors };
}
