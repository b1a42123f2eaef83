// Runs several notebooks at once, each in its own kernel.

import { availableParallelism } from "node:os";
import { availableMemory } from "node:process";

const KERNEL_BYTES = 2 ** 31;
/** Each kernel has its own cache on the GPU, whose memory cannot be asked for. */
const MOST_KERNELS = 8;

/** How many kernels this machine has the cores and the free memory for. */
export function roomForKernels(): number {
  const fitting = Math.floor(availableMemory() / KERNEL_BYTES);
  return Math.max(1, Math.min(availableParallelism(), fitting, MOST_KERNELS));
}

/**
 * Gives each notebook's outcome in the order given, with at most `jobs` running at a time. Once one
 * has failed, or the caller has left, no other starts. Those that have started always finish.
 */
export async function* sideBySide<T>(
  paths: readonly string[],
  jobs: number,
  run: (path: string) => Promise<T>,
): AsyncGenerator<PromiseSettledResult<T>> {
  const outcomes = new Map(
    paths.map((path) => [path, Promise.withResolvers<PromiseSettledResult<T> | undefined>()]),
  );
  // A long notebook must not start last, and its stored outputs are a fair guide to its length.
  const sizeOf = (path: string): number => Deno.statSync(path).size;
  const waiting = jobs > 1 ? paths.toSorted((a, b) => sizeOf(b) - sizeOf(a)) : [...paths];
  const dropWaiting = (): void => {
    for (const path of waiting.splice(0)) outcomes.get(path)!.resolve(undefined);
  };
  const lanes = paths.slice(0, jobs).map(async () => {
    for (let path; (path = waiting.shift());) {
      const [outcome] = await Promise.allSettled([run(path)]);
      if (outcome.status === "rejected") dropWaiting();
      outcomes.get(path)!.resolve(outcome);
    }
  });
  try {
    for (const { promise } of outcomes.values()) {
      const outcome = await promise;
      if (outcome) yield outcome;
    }
  } finally {
    dropWaiting();
    await Promise.all(lanes);
  }
}
