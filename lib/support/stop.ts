// How the library hears Stop in Twinshade's kernel. The request is a file, because code that never
// yields can see one, and cannot hear a signal.

import { existsSync } from "node:fs";

/** The variable that names the file. */
export const STOP_VARIABLE = "TWINSHADE_STOP_FILE";

/** Dispatched after a cell was broken off, which leaves promises that will never settle. */
export const BREAK_EVENT = "twinshadebreak";

/** Dispatched when a cell ends. Its detail is a list, for promises that the cell must outlast. */
export const CELL_END_EVENT = "twinshadecellend";

const FILE = Deno.env.get(STOP_VARIABLE);

/** Shared by all that must answer to Stop. */
export const stopping = {
  /** How many cells have been broken off. */
  breaks: 0,
  /** How much work is running that will end by itself on Stop, and keep what it has finished. */
  supervised: 0,
};

addEventListener(BREAK_EVENT, () => {
  stopping.breaks++;
  stopping.supervised = 0;
  unfinished.clear();
});

const unfinished = new Set<Promise<unknown>>();

addEventListener(CELL_END_EVENT, (event) => (event as CustomEvent).detail.push(...unfinished));

/** Keeps the cell from ending before some work that writes files, even if it is not awaited. */
export function outlastedByCell<T>(work: Promise<T>): Promise<T> {
  unfinished.add(work);
  return work.finally(() => unfinished.delete(work));
}

/** Whether Stop has been pressed during this cell. */
export function isStopRequested(): boolean {
  return FILE !== undefined && existsSync(FILE);
}

export function throwIfStopped(): void {
  if (stopping.supervised === 0 && isStopRequested()) throw new Error("Stopped.");
}
