// How far a set may differ from itself on another adapter. docs/figures.md has the measurements.

/** Two numbers agree within a share of the greater, and a little more. */
export interface Tolerance {
  readonly share: number;
  readonly floor: number;
}

export const TOLERANCES = {
  /** Of 255. A pixel counts as different if any channel is further off. */
  pixelLevels: 4,
  /** The share of a picture's pixels that may be different. */
  differentPixels: 0.025,
  /** The mean, over a picture, of each pixel's greatest difference in a channel. */
  meanLevels: 1,
  /** The mean movement of a plot's mark, as a share of the plot's width. */
  markShift: 0.02,
  /** A named number, a number in a text, or the mean of a table's column. */
  measured: { share: 0.15, floor: 0.005 },
  /** A number in a change, which a fit or a measurement may have given. */
  fitted: { share: 0.03, floor: 0.001 },
} as const;

/**
 * Columns of our own tables that measure the adapter itself: the GPU against the twin, last places,
 * and verdicts that turn on a last place.
 */
export const ADAPTER_COLUMNS: RegExp =
  /^(difference|caveat|steps|\w+Steps|visibilityMismatches|equalPixels|(median|p99|max)Error|changedPixels|outcome|improved|worsened|unchanged)$/;

export const NUMBER = /[-−]?\d+(?:\.\d+)?(?:e[-−+]?\d+)?/g;
const HASH = /\b[0-9a-f]{12}(?:[0-9a-f]{20}|[0-9a-f]{52})?\b(?<![.\d]{13})/g;

export function isWithin(gap: number, size: number, { share, floor }: Tolerance): boolean {
  return gap <= floor + share * size;
}

export function numbersAgree(a: number, b: number, tolerance: Tolerance): boolean {
  return a === b ||
    isWithin(
      Math.abs(a - b),
      Math.min(Math.max(Math.abs(a), Math.abs(b)), Number.MAX_VALUE),
      tolerance,
    );
}

/** What a GPU has made, such as a baked map, has another hash on each adapter. */
export function withoutHashes(text: string): string {
  return text.replace(HASH, "#");
}

export function withoutNumbers(text: string): string {
  return withoutHashes(text).replace(NUMBER, "0");
}

/** Whether two texts have the same words, and numbers that agree. */
export function textsAgree(a: string, b: string, tolerance: Tolerance): boolean {
  const [first, second] = [a, b].map((text) =>
    (withoutHashes(text).match(NUMBER) ?? []).map((digits) => Number(digits.replaceAll("−", "-")))
  );
  return withoutNumbers(a) === withoutNumbers(b) &&
    first.every((value, i) => numbersAgree(value, second[i], tolerance));
}
