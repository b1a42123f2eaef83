// Runs inside the kernel, before the first cell.

import { readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import { BREAK_EVENT, CELL_END_EVENT, isStopRequested, STOP_VARIABLE } from "../../support/stop.ts";
import { BREAK, SIGNALS } from "./signals.ts";

const POLL_MILLISECONDS = 100;
const MOST_DEAD_BYTES = 2 ** 26;
const STOP_FILE = Deno.env.get(STOP_VARIABLE)!;

/** The timers that this cell has set. */
const timers = new Set<ReturnType<typeof setTimeout>>();

/** Ends the wait for a promise that is being shown. */
let abandonValue = (): void => {};

/** The least that typed arrays have held since the last collection. */
let leastArrayBytes = 0;

export function install(folder: string): void {
  Deno.chdir(folder);
  // Ten frames seldom reach the cell.
  Error.stackTraceLimit = 50;
  reportStrayErrors();
  showPromisedValues();
  answerBreaks();
  endWithParent();
}

/** Lets the errors of work that the cell did not await come out, and then marks its end. */
export async function endCell(wasBroken: boolean): Promise<void> {
  if (wasBroken) dispatchEvent(new Event(BREAK_EVENT));
  timers.clear();
  await setImmediate();
  const unfinished: Promise<unknown>[] = [];
  dispatchEvent(new CustomEvent(CELL_END_EVENT, { detail: unfinished }));
  await Promise.allSettled(unfinished);
  await setImmediate();
  await Deno.jupyter.broadcast(SIGNALS.endOfCell, {});
  freeDeadPixels();
}

/** V8 lets hundreds of megabytes of dead arrays pile up, since its own heap hardly grows. */
function freeDeadPixels(): void {
  const { external } = Deno.memoryUsage();
  leastArrayBytes = Math.min(leastArrayBytes, external);
  if (external - leastArrayBytes < MOST_DEAD_BYTES) return;
  collectGarbage();
  leastArrayBytes = Deno.memoryUsage().external;
}

function collectGarbage(): void {
  (globalThis as unknown as { gc(): void }).gc();
}

/** Left alone, the kernel hangs on a throw in a timer, and says nothing of a stray rejection. */
function reportStrayErrors(): void {
  const report = (event: Event, cause: unknown): void => {
    event.preventDefault();
    const traceback = `Uncaught ${Deno.inspect(cause)}`.split("\n");
    Deno.jupyter.broadcast("error", {
      ename: "Uncaught",
      evalue: (cause as Error | undefined)?.message ?? String(cause),
      traceback,
    });
  };
  addEventListener("error", (event) => report(event, event.error));
  addEventListener("unhandledrejection", (event) => report(event, event.reason));
}

/** A cell that ends in a promise shows its value or its error, as if it had been awaited. */
function showPromisedValues(): void {
  Object.defineProperty(Promise.prototype, Symbol.for("Jupyter.display"), {
    async value(this: Promise<unknown>): Promise<object> {
      // The kernel holds a cell's value, so this promise is never collected.
      const abandoned = new Promise<void>((resolve) => abandonValue = resolve);
      const value = await Promise.race([this, abandoned]);
      return value === undefined ? {} : Deno.jupyter.format(value);
    },
  });
}

/**
 * The kernel waits on a cell's promise, even one that can no longer settle, until it is collected.
 * So a cell is broken off by taking away what would wake it, and collecting garbage.
 */
function answerBreaks(): void {
  globalThis.setTimeout = new Proxy(setTimeout, {
    apply(original, _, args): unknown {
      const timer = Reflect.apply(original, globalThis, args);
      timers.add(timer);
      return timer;
    },
  });
  setInterval(() => {
    if (!isBreakRequested()) return;
    for (const timer of timers) clearTimeout(timer);
    timers.clear();
    abandonValue();
    Deno.jupyter.broadcast(SIGNALS.notBusy, {});
    collectGarbage();
  }, POLL_MILLISECONDS);
}

/** A supervisor that is killed cannot end its kernel, which would hold the GPU for ever. */
function endWithParent(): void {
  const parent = Deno.ppid;
  setInterval(() => {
    if (Deno.ppid === parent) return;
    rmSync(dirname(STOP_FILE), { recursive: true, force: true });
    Deno.exit(1);
  }, POLL_MILLISECONDS);
}

function isBreakRequested(): boolean {
  try {
    return isStopRequested() && readFileSync(STOP_FILE, "utf8") === BREAK;
  } catch {
    // The cell has just ended, and the file with it.
    return false;
  }
}
