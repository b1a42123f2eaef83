/** The largest `|gpu − twin| / max(1, |twin|)` over one value, by default RGBA. Infinite if either is not finite. */
export function twinError(
  gpu: ArrayLike<number>,
  twin: ArrayLike<number>,
  at = 0,
  size = 4,
): number {
  let error = 0;
  for (let k = at; k < at + size; k++) {
    error = Math.max(error, Math.abs(gpu[k] - twin[k]) / Math.max(1, Math.abs(twin[k])));
  }
  return Number.isNaN(error) ? Infinity : error;
}

/** NaN equals NaN, and is infinitely far from any number. */
export function distance(a: number, b: number): number {
  if (a === b || Object.is(a, b)) return 0;
  return Number.isNaN(a - b) ? Infinity : Math.abs(a - b);
}

/** The error of `checkTwin`, but sides that are alike in not being finite, or in not executing, agree. */
export function errorOf(a?: readonly number[], b?: readonly number[]): number {
  if (!a || !b) return a === b ? 0 : Infinity;
  return a.every((value, k) => distance(value, b[k]) === 0) ? 0 : twinError(a, b, 0, a.length);
}
