// Progress and interruption for long work, in a notebook or on a terminal.

import { isStopRequested, STOP_VARIABLE, stopping } from "../support/stop.ts";
import type { Supervision } from "../support/supervision.ts";
import { SIGNALS } from "./jupyter/signals.ts";

/** Work that is over sooner than this shows nothing. It is also the time between updates. */
const PAUSE_MILLISECONDS = 250;
const BAR_LENGTH = 20;

/** Replaces the line of progress, on a terminal only. Empty text clears it. */
export function showProgress(text: string): void {
  if (!Deno.stderr.isTerminal()) return;
  // A line that wrapped could not be replaced. A terminal of no known size has 0 columns.
  const line = text.slice(0, (Deno.consoleSize().columns || Infinity) - 1);
  Deno.stderr.writeSync(new TextEncoder().encode(`\r\x1b[K${line}`));
}

/**
 * Runs work under a progress bar, which is gone when it ends. Meanwhile Stop in Jupyter, or Ctrl+C,
 * aborts the signal and leaves the process alive; a second Ctrl+C on a terminal ends it.
 */
export async function withProgress<T>(
  label: string,
  work: (progress: Supervision) => Promise<T>,
  outer: Supervision = {},
): Promise<T> {
  const jupyter = kernel();
  const stop = new AbortController();
  const interrupt = (): void => {
    if (stop.signal.aborted && !jupyter) Deno.exit(130);
    stop.abort(new Error(`${label} was stopped.`));
  };
  const bar = jupyter ? notebookBar(jupyter) : terminalBar();
  let shownAt = performance.now();
  let first: { time: number; done: number } | undefined;
  const onProgress = (done: number, total: number, isLimit = false): void => {
    outer.onProgress?.(done, total, isLimit);
    if (isStopRequested()) interrupt();
    const now = performance.now();
    first ??= { time: now, done };
    if (now - shownAt < PAUSE_MILLISECONDS) return;
    shownAt = now;
    const seconds = (now - first.time) / 1000 * (total - done) / (done - first.done);
    const left = Number.isFinite(seconds) && !isLimit ? `, about ${duration(seconds)} left` : "";
    const filled = "█".repeat(Math.floor(BAR_LENGTH * Math.min(done / total, 1)));
    bar.show(
      `${filled.padEnd(BAR_LENGTH, "░")} ${label}: ${done} of ${
        isLimit ? "at most " : ""
      }${total}${left}`,
    );
  };

  const signal = AbortSignal.any([stop.signal, ...outer.signal ? [outer.signal] : []]);
  const release = listenForStop(interrupt);
  try {
    if (isStopRequested()) throw new Error(`${label} was stopped.`);
    return await work({ signal, onProgress });
  } finally {
    await bar.remove().finally(release);
  }
}

/** In Twinshade's kernel, keeps Stop from breaking the work off. Elsewhere, Stop is SIGINT. */
function listenForStop(interrupt: () => void): () => void {
  if (!Deno.env.has(STOP_VARIABLE) || !kernel()) {
    Deno.addSignalListener("SIGINT", interrupt);
    return () => Deno.removeSignalListener("SIGINT", interrupt);
  }
  const count = (step: number): void => {
    stopping.supervised = Math.max(0, stopping.supervised + step);
    Deno.jupyter.broadcast(SIGNALS.supervised, { count: stopping.supervised });
  };
  const poll = setInterval(() => isStopRequested() && interrupt(), PAUSE_MILLISECONDS);
  count(1);
  return () => {
    clearInterval(poll);
    count(-1);
  };
}

interface Bar {
  show(text: string): void;
  remove(): Promise<void>;
}

function terminalBar(): Bar {
  return { show: showProgress, remove: () => Promise.resolve(showProgress("")) };
}

/** One output that is updated in place, and emptied at the end. */
function notebookBar(jupyter: typeof Deno.jupyter): Bar {
  const transient = { display_id: crypto.randomUUID() };
  let sent: Promise<void> | undefined;
  const send = (data: Record<string, string>): Promise<void> => {
    const type = sent ? "update_display_data" : "display_data";
    // Work is not lost for the sake of its bar.
    return sent = Promise.resolve(sent)
      .then(() => jupyter.broadcast(type, { data, metadata: {}, transient })).catch(() => {});
  };
  return {
    show: (text) => void send({ "text/plain": text }),
    remove: async () => sent && await send({}),
  };
}

/** Outside a kernel, even looking at `Deno.jupyter` throws. */
export function kernel(): typeof Deno.jupyter | undefined {
  try {
    return Deno.jupyter;
  } catch {
    return undefined;
  }
}

function duration(seconds: number): string {
  return seconds < 100 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}
