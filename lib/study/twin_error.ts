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
