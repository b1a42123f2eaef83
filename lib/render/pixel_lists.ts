// A region's opaque pixels, sorted into bins by their part.

import { type FramePlan, type Run, sharedPass } from "../scene/frame_plan.ts";
import type { Geometry } from "../scene/geometry.ts";
import { NO_FACE } from "../scene/layers.ts";
import { isBlended } from "../scene/render_state.ts";
import { memoByIdentity } from "../support/memo.ts";
import { roundUp } from "../wgsl/layout.ts";
import type { Batch, Counts } from "./batch.ts";
import { hullOf, wholeOf } from "./rectangles.ts";
import { clipTo, type Region } from "./regions.ts";
import type { Visibility } from "./visibility_pass.ts";

/** As in `bins.wgsl`. */
const [BINS, GROUP, SPAN_BYTES, SHORT_STRIP] = [64, 64, 16, 16];
const FRAGMENT_BIN = BINS - 1;

/** A span of bins, and a dispatch over it. */
export interface Listed extends Counts {
  readonly span: number;
}

function binOf({ ranges }: Geometry, part: number): number {
  return Math.floor(part * Math.min(1, FRAGMENT_BIN / ranges.length));
}

const binEndsOf = memoByIdentity((geometry: Geometry) => {
  const binEnds = new Uint32Array(BINS).fill(NO_FACE);
  geometry.ranges.forEach(({ firstTriangle, triangleCount }, part) =>
    binEnds[binOf(geometry, part)] = 2 * (firstTriangle + triangleCount)
  );
  return binEnds;
});

/** Every blended fragment of a region. */
export function listedFragments(lists: GPUBuffer, { capacity }: Region): Listed {
  const span = FRAGMENT_BIN * BINS + FRAGMENT_BIN;
  return { span, buffer: lists, offset: SPAN_BYTES * span, most: capacity / GROUP };
}

/** What holds all that a run shows, and may hold more. */
export function listedOf(
  lists: GPUBuffer,
  { geometry }: FramePlan,
  region: Region,
  run: Run,
): Listed {
  if (isBlended(run.state)) return listedFragments(lists, region);
  const [first, last] = [binOf(geometry, run.parts[0]), binOf(geometry, run.parts.at(-1)!)];
  const isShared = geometry.ranges.length > FRAGMENT_BIN;
  const { width = 0, height = 0 } = isShared
    ? wholeOf(region.size)
    : clipTo(region, run.bounds) ?? {};
  const span = first * BINS + last;
  return {
    span,
    buffer: lists,
    offset: SPAN_BYTES * span,
    most: Math.ceil(width * height / GROUP) + last - first,
  };
}

export function listPixels(
  batch: Batch,
  plan: FramePlan,
  { id, region, faces, fragments }: Visibility,
): GPUBuffer {
  return batch.cache.get(`lists ${id}`, (allocator) => {
    const bytes = 4 * region.size[0] * region.size[1];
    const filling = allocator.buffer(
      SPAN_BYTES * BINS ** 2 + 4 * GROUP * BINS + roundUp(bytes, 16),
    );
    const { x = 0, y = 0, width = 1, height = 1 } = hullOf(plan.runs.flatMap(({ bounds }) =>
      clipTo(region, bounds) ?? []
    )) ?? {};
    // lavapipe's cube lookups round by what the other lanes read, so there the order must be fixed.
    const [strip, cellRows] = batch.isSoftware ? [width, 1] : [SHORT_STRIP, region.size[1]];
    const cells = batch.scratch(4 * BINS * region.size[1] / cellRows, "cells");
    const bindings = [{
      region,
      faces: faces.view,
      fragments,
      scan: { origin: [x, y], size: [width, height], strip, cellRows },
      binEnds: binEndsOf(plan.geometry),
      cells,
      stretches: batch.scratch(bytes, "stretches"),
      filling,
    }];
    const run = (entry: string, groupsX: number, groupsY: number): void =>
      batch.dispatch(sharedPass(plan.scene, `passes::bins::${entry}`), bindings, groupsX, groupsY);
    const groups = [Math.ceil(width / strip), Math.ceil(height / 32)] as const;
    batch.encoder.clearBuffer(cells);
    run("countPixels", ...groups);
    run("placeBins", 1, 1);
    run("listPixels", ...groups);
    return filling;
  });
}
