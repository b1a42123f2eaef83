import { setImmediate } from "node:timers/promises";

/** How many items a wave may have. */
export interface WaveSizes {
  readonly first: number;
  readonly multiple: number;
  readonly largest: number;
}

/** A wave is sized to take about this long, so that a stop is soon seen. */
const WAVE_MILLISECONDS = 400;

/** Does some work in waves that each wait for the GPU once, until it is done or the signal aborts. */
export async function inWaves<T>(
  items: readonly T[],
  { first, multiple, largest }: WaveSizes,
  signal: AbortSignal | undefined,
  work: (wave: readonly T[]) => Promise<void>,
): Promise<void> {
  for (let done = 0, size = first; done < items.length && !signal?.aborted;) {
    const start = performance.now();
    await work(items.slice(done, done += size));
    const fitting = size * WAVE_MILLISECONDS / (performance.now() - start);
    size = multiple * Math.max(1, Math.round(Math.min(fitting, 4 * size, largest) / multiple));
    // Work that fails before it reaches the GPU never yields, and a signal is heard only between tasks.
    await setImmediate();
  }
}
