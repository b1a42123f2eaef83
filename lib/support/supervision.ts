import { setImmediate } from "node:timers/promises";

/** What long work may be given: somewhere to report, and a way to be stopped. */
export interface Supervision {
  /** `isLimit` says that the work may well end before `total`. */
  readonly onProgress?: (done: number, total: number, isLimit?: boolean) => void;
  readonly signal?: AbortSignal;
}

/** Reports, and throws if the work was stopped. Work on the twin never waits, so this lets Stop be heard. */
export async function checkpoint(
  { onProgress, signal }: Supervision,
  done: number,
  total: number,
  isLimit?: boolean,
): Promise<void> {
  onProgress?.(done, total, isLimit);
  await setImmediate();
  signal?.throwIfAborted();
}
