// Runs several notebooks at once, each in its own kernel.

import { availableParallelism } from "node:os";
import { availableMemory } from "node:process";
import { readNotebook } from "./runner.ts";

const KERNEL_BYTES = 2 ** 31;
/** A GPU's memory cannot be asked for. It is taken to hold a few kernels, or to be an eighth of ours. */
const GPU_ROOM = { kernels: 4, share: 1 / 8, bytesEach: 2 ** 30 };

/** How many kernels this machine has the cores and the free memory for. */
export function roomForKernels(): number {
  const free = availableMemory();
  const onGpu = Math.max(GPU_ROOM.kernels, free * GPU_ROOM.share / GPU_ROOM.bytesEach);
  return Math.max(1, Math.floor(Math.min(availableParallelism(), free / KERNEL_BYTES, onGpu)));
}

/** A slow notebook should not start last, and the length of its code is a rough guide. */
function longestFirst(paths: readonly string[]): string[] {
  const lengthOf = (path: string): number =>
    readNotebook(path).cells.filter(({ cell_type }) => cell_type === "code")
      .flatMap(({ source }) => source).join("").length;
  return paths.map((path) => ({ path, length: lengthOf(path) }))
    .sort((a, b) => b.length - a.length).map(({ path }) => path);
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
  const waiting = jobs > 1 ? longestFirst(paths) : [...paths];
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
