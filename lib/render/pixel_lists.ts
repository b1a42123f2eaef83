import { type FramePlan, type Run, sharedPass } from "../scene/frame_plan.ts";
import { NO_FACE } from "../scene/layers.ts";
import { isBlended } from "../scene/render_state.ts";
import type { Batch, Counts } from "./batch.ts";
import { hullOf } from "./rectangles.ts";
import { clipTo, type Region } from "./regions.ts";
import type { Visibility } from "./visibility_pass.ts";

/** As in `bins.wgsl`. */
const BINS = 64;
export const FRAGMENT_BIN = BINS - 1;
const STRIP = 16;
const BIN_BYTES = 32;

/** A region's opaque pixels, sorted into bins by their run. */
export interface PixelLists {
  readonly lists: GPUBuffer;
  readonly bins: ReadonlyMap<Run, number>;
  /** How many each bin can hold, by the bounds of its runs. */
  readonly mostPixels: readonly number[];
}

/** A dispatch over one bin, in workgroups of 64. */
export function countsOf(
  { lists, mostPixels, region }: PixelLists & { region: Region },
  bin: number,
): Counts {
  const most = bin === FRAGMENT_BIN ? region.capacity : mostPixels[bin];
  return { buffer: lists, offset: BIN_BYTES * bin, most: Math.ceil(most / 64) };
}

export function listPixels(batch: Batch, plan: FramePlan, visibility: Visibility): PixelLists {
  const { id, region, faces, fragments } = visibility;
  const opaque = plan.runs.filter(({ state }) => !isBlended(state));
  const share = Math.min(1, FRAGMENT_BIN / opaque.length);
  const bins = new Map(opaque.map((run, i) => [run, Math.floor(i * share)]));
  const binEnds = new Uint32Array(BINS).fill(NO_FACE);
  const boxes = opaque.map(({ bounds }) => clipTo(region, bounds));
  const mostPixels: number[] = [];
  opaque.forEach((run, i) => {
    const [bin, box] = [bins.get(run)!, boxes[i]];
    binEnds[bin] = 2 * (run.firstTriangle + run.triangleCount);
    const most = (mostPixels[bin] ?? 0) + (box ? box.width * box.height : 0);
    mostPixels[bin] = Math.min(most, region.size[0] * region.size[1]);
  });

  const lists = batch.cache.get(
    `lists ${id} ${binEnds.subarray(0, mostPixels.length).join()}`,
    (allocator) => {
      const bytes = 4 * region.size[0] * region.size[1];
      const filling = allocator.buffer(BIN_BYTES * BINS + 16 * Math.ceil(bytes / 16));
      const [stretches, binCounts] = [
        batch.scratch(bytes, "stretches"),
        batch.scratch(4 * BINS, "bins"),
      ];
      const { x = 0, y = 0, width = 0, height = 0 } =
        hullOf(boxes.filter((box) => box !== undefined)) ?? {};
      const covered = [x, y, width, height];
      const bindings = [{
        region,
        faces: faces.view,
        fragments,
        covered,
        binEnds,
        binCounts,
        stretches,
        filling,
      }];
      const run = (entry: string, groupsX: number, groupsY: number): void =>
        batch.dispatch(
          sharedPass(plan.scene, `passes::bins::${entry}`),
          bindings,
          groupsX,
          groupsY,
        );
      const groups = [Math.ceil(width / STRIP / 2), Math.ceil(height / 32)] as const;
      batch.encoder.clearBuffer(binCounts);
      run("countPixels", ...groups);
      run("placeBins", 1, 1);
      run("listPixels", ...groups);
      return filling;
    },
  );
  return { lists, bins, mostPixels };
}
