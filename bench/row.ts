import { quantile } from "../lib/support/statistics.ts";

/** One job, timed beside a peer. A higher ratio is better. */
export interface Row {
  /** With the unit of `ours` and `peer`. */
  readonly name: string;
  readonly ours: number;
  readonly peer: number;
  readonly ratio: number;
  /** Null where the ratio is only reported. */
  readonly target: number | null;
}

/** A row of two times. */
export function timeRow(name: string, [ours, peer]: readonly number[], target: number | null): Row {
  return { name: `${name} (ms)`, ours, peer, ratio: peer / ours, target };
}

/** The median milliseconds of each job. They take turns for five rounds, after one to warm up. */
export async function timeInTurns(...jobs: (() => unknown)[]): Promise<number[]> {
  await timeRounds(1, jobs);
  return await timeRounds(5, jobs);
}

/** The same for so many rounds, with none to warm up. */
export async function timeRounds(
  rounds: number,
  jobs: readonly (() => unknown)[],
): Promise<number[]> {
  const times = jobs.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, job] of jobs.entries()) {
      const start = performance.now();
      await job();
      times[i].push(performance.now() - start);
    }
  }
  return times.map((samples) => quantile(samples, 0.5));
}
