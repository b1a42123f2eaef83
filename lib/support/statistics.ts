import { z } from "zod";
import { checked } from "./checked.ts";

/** Null for no values. */
export function mean(values: readonly number[]): number | null {
  return values.length === 0 ? null : values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** The least value that a share of them do not exceed. Undefined for no values. */
export function quantile(values: ArrayLike<number>, share: number): number {
  return Float64Array.from(values).sort()[Math.max(Math.ceil(share * values.length) - 1, 0)];
}

/** At most `count` items, evenly spaced. */
export function evenly<T>(items: ArrayLike<T>, count: number): T[] {
  const length = Math.min(items.length, count);
  return Array.from({ length }, (_, i) => items[Math.floor(i * items.length / length)]);
}

/** A well-mixed 32-bit number from three integers. */
export function scramble(seed: number, x: number, y: number): number {
  let h = Math.imul(seed, 0x9e3779b1) ^ Math.imul(x, 0x85ebca6b) ^ Math.imul(y, 0xc2b2ae35);
  h = Math.imul(h ^ h >>> 15, 0x7feb352d);
  h = Math.imul(h ^ h >>> 15, 0x846ca68b);
  return Math.imul(h ^ h >>> 15, 0x9e3779b1) >>> 0;
}

const BOOTSTRAP_SCHEMA = z.strictObject({
  level: z.number().gt(0).lt(1).default(0.95),
  resamples: z.int().min(100).default(2000),
  seed: z.int32().default(1),
});

/** How an interval is resampled, and its confidence level. */
export type BootstrapOptions = z.input<typeof BOOTSTRAP_SCHEMA>;

/** A mean, and how far other points like these might have put it. */
export interface Interval {
  /** The values that were not null. */
  readonly count: number;
  readonly mean: number | null;
  /** Null for fewer than two values. */
  readonly low: number | null;
  readonly high: number | null;
}

/** The percentile bootstrap interval of a mean. Nulls are left out, and a seed repeats it. */
export function bootstrapMean(
  given: Iterable<number | null>,
  options: BootstrapOptions = {},
): Interval {
  const { level, resamples, seed } = checked(BOOTSTRAP_SCHEMA, options, "bootstrap a mean");
  const values = checked(z.array(z.number().nullable()), [...given], "bootstrap a mean")
    .filter((value) => value !== null);
  const count = values.length;
  if (count < 2) return { count, mean: mean(values), low: null, high: null };
  const means = new Float64Array(resamples).map((_, resample) => {
    let sum = 0;
    for (let i = 0; i < count; i++) {
      sum += values[scramble(seed, resample, i) * 2 ** -32 * count | 0];
    }
    return sum / count;
  });
  const [low, high] = [1 - level, 1 + level].map((share) => quantile(means, share / 2));
  return { count, mean: mean(values), low, high };
}
