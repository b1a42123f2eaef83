import type { Lab } from "@twinshade/lab";

/** One operation that has no peer, timed at its usual size and at about ten times that. */
export interface Case {
  readonly name: string;
  /** What `sizes` count, in the plural. */
  readonly unit: string;
  readonly sizes: readonly [usual: number, large: number];
  /** Makes an input that nothing has seen yet, and gives the work to time. `folder` is removed afterwards. */
  prepare(size: number, lab: Lab, folder: string): Work | Promise<Work>;
}

export type Work = () => unknown;
