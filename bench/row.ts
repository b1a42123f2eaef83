/** One job, timed beside a peer. A higher ratio is better. */
export interface Row {
  /** With the unit of `ours` and `peer`. */
  readonly name: string;
  readonly ours: number;
  readonly peer: number;
  readonly ratio: number;
  readonly target: number;
}

const ROUNDS = 5;

/** The median milliseconds of each job. They take turns, after one round to warm up. */
export async function timeInTurns(...jobs: (() => unknown)[]): Promise<number[]> {
  const times = jobs.map((): number[] => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [i, job] of jobs.entries()) {
      const start = performance.now();
      await job();
      if (round > 0) times[i].push(performance.now() - start);
    }
  }
  return times.map((samples) => samples.sort((a, b) => a - b)[ROUNDS >> 1]);
}
