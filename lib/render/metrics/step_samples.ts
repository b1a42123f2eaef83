// The samples of a tile that a sweep's steps touch, laid out as `steps.wgsl` reads them.

import type { FramePlan, Rectangle } from "../../scene/frame_plan.ts";
import type { Layers } from "../../scene/layers.ts";
import { trianglesOf } from "../../scene/part_pixels.ts";
import { isBlended } from "../../scene/render_state.ts";
import { memoByIdentity, RecentResults } from "../../support/memo.ts";
import { BLOCK } from "./areas.ts";

/** A start and a count in each of three lists. */
export type Slice = Readonly<Record<"samples" | "blocks" | "blended", readonly [number, number]>>;

export interface StepSamples {
  readonly bindings: Readonly<
    Record<"stepSamples" | "blockStarts" | "blockRanks" | "blendedSamples", Uint32Array>
  >;
  readonly blockCount: number;
  /** Whole blocks, with `SLICE_SAMPLES` at most unless one block has more. */
  readonly slices: readonly Slice[];
}

const SLICE_SAMPLES = 2 ** 15;
/** A sample on no pixel, which ends the list. */
const LAST_SAMPLE = [0xffffffff, 0, 0];

const recent = memoByIdentity((_: Layers) => new RecentResults<StepSamples>(16));

export function stepSamplesOf(
  layers: Layers,
  plan: FramePlan,
  parts: readonly number[],
  tile: Rectangle,
): StepSamples {
  return recent(layers).get(`${parts} ${Object.values(tile)}`, () => {
    const blendedParts = plan.runs.flatMap((run) => isBlended(run.state) ? run.parts : []);
    return listSamples(
      layers,
      trianglesOf(plan.geometry, parts),
      trianglesOf(plan.geometry, blendedParts),
      tile,
    );
  });
}

function listSamples(
  { width, height, starts, faces }: Layers,
  isTouched: Uint8Array,
  blends: Uint8Array,
  tile: Rectangle,
): StepSamples {
  const [samples, blockStarts, blended]: number[][] = [[], [], []];
  const addPixel = (x: number, y: number): void => {
    const first = samples.length, end = starts[y * width + x + 1];
    for (let at = starts[y * width + x]; at < end; at++) {
      if (isTouched[faces[at] >> 1]) samples.push(x + y * 2 ** 16, faces[at], 0);
    }
    if (samples.length === first) return;
    for (let at = first; at < samples.length; at += 3) samples[at + 2] = (samples.length - at) / 3;
    if (blends[faces[end - 1] >> 1]) blended.push(first / 3);
  };

  const columns = tile.width / BLOCK;
  const blockRanks = new Uint32Array(columns * tile.height / BLOCK);
  const counts = (): number[] => [samples.length / 3, blockStarts.length, blended.length];
  const cuts = [counts()];
  for (let block = 0; block < blockRanks.length; block++) {
    const left = tile.x + block % columns * BLOCK,
      top = tile.y + Math.floor(block / columns) * BLOCK;
    const before = counts();
    for (let y = top; y < Math.min(top + BLOCK, height); y++) {
      for (let x = left; x < Math.min(left + BLOCK, width); x++) addPixel(x, y);
    }
    if (samples.length / 3 === before[0]) continue;
    blockRanks[block] = blockStarts.push(before[0]);
    if (before[0] > 0 && samples.length / 3 - cuts.at(-1)![0] > SLICE_SAMPLES) cuts.push(before);
  }
  if (samples.length > 0) cuts.push(counts());
  return {
    bindings: {
      stepSamples: Uint32Array.from(samples.concat(LAST_SAMPLE)),
      blockStarts: Uint32Array.from(blockStarts),
      blockRanks,
      blendedSamples: Uint32Array.from(blended),
    },
    blockCount: blockStarts.length,
    slices: cuts.slice(1).map((end, i) => {
      const [samples, blocks, blended] = end.map((to, k) => [cuts[i][k], to - cuts[i][k]] as const);
      return { samples, blocks, blended };
    }),
  };
}
