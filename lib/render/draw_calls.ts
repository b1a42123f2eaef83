import type { Run } from "../scene/frame_plan.ts";

/**
 * Joins neighbouring runs that a raster pass draws alike, which saves a call for each. `likeness`
 * is undefined for a run whose own material takes part.
 */
export function joinRuns<R extends Run>(
  runs: readonly R[],
  likeness: (run: R) => string | undefined,
): R[] {
  const joined: R[] = [];
  for (const run of runs) {
    const last = joined.at(-1);
    const continues = last && last.firstTriangle + last.triangleCount === run.firstTriangle &&
      likeness(run) !== undefined && likeness(run) === likeness(last);
    if (continues) {
      joined[joined.length - 1] = {
        ...last,
        triangleCount: last.triangleCount + run.triangleCount,
      };
    } else joined.push(run);
  }
  return joined;
}
