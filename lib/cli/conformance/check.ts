/** One entry of a corpus. With no `run`, nothing here can check it yet. */
export interface Check {
  readonly group: string;
  readonly name: string;
  /** Resolves to what is wrong, or to "skipped" if the entry turns out to need more than we read. */
  readonly run?: () => Promise<string[] | "skipped">;
}

/** What is wrong with `got`, if any number of it is not within `tolerance · max(1, |want|)`. */
export function mismatches(
  label: string,
  got: unknown,
  want: unknown,
  tolerance: number,
): string[] {
  const [found, expected] = [[got].flat(2), [want].flat(2)] as number[][];
  const agrees = found.length === expected.length &&
    expected.every((value, i) =>
      typeof value === "number" &&
      Math.abs(found[i] - value) <= tolerance * Math.max(1, Math.abs(value))
    );
  return agrees ? [] : [`${label} is ${JSON.stringify(got)}, not ${JSON.stringify(want)}`];
}
