// Which blocks lie near a pixel that differs. Elsewhere a filter's result is known, and it is not run.

import package::metrics::tile::{area, Area, BLOCK, grown, holds, indexIn, referenceAt, testAt};

// How far the filters look, in pixels.
var<uniform> reach: i32;
var<storage, read_write> blockDiffers: array<u32>;
var<storage, read_write> markedNearness: array<u32>;
// For each block, one of the levels below, or zero.
var<storage> nearness: array<u32>;

// A pass along rows must also serve the pass down columns, which reads further above and below.
const FEEDS_FILTER = 1u;
const IS_FILTERED = 2u;

fn reachInBlocks() -> i32 {
  return (reach + BLOCK - 1) / BLOCK;
}

// The area and its margin, in blocks.
fn blockGrid() -> Area {
  return grown(Area(area.origin / BLOCK, area.size / BLOCK), vec2i(reachInBlocks()));
}

fn nearnessAt(pixel: vec2i) -> u32 {
  return nearness[indexIn(blockGrid(), pixel >> vec2u(3u))];
}

@compute @workgroup_size(8, 8)
fn markDifferences(@builtin(global_invocation_id) id: vec3u) {
  let block = blockGrid().origin + vec2i(id.xy);
  if !holds(blockGrid(), block) {
    return;
  }
  let seen = grown(area, vec2i(reach));
  var differs = false;
  for (var i = 0; i < BLOCK * BLOCK && !differs; i++) {
    let pixel = clamp(BLOCK * block + vec2i(i & (BLOCK - 1), i / BLOCK), seen.origin, seen.origin + seen.size - 1);
    differs = any(referenceAt(pixel).rgb != testAt(pixel).rgb);
  }
  blockDiffers[indexIn(blockGrid(), block)] = u32(differs);
}

@compute @workgroup_size(8, 8)
fn markNearness(@builtin(global_invocation_id) id: vec3u) {
  let grid = blockGrid();
  let block = grid.origin + vec2i(id.xy);
  if !holds(grid, block) {
    return;
  }
  let span = reachInBlocks() * vec2i(1, 2);
  let first = max(block - span, grid.origin);
  let last = min(block + span, grid.origin + grid.size - 1);
  var level = 0u;
  for (var y = first.y; y <= last.y; y++) {
    for (var x = first.x; x <= last.x; x++) {
      level = max(level, blockDiffers[indexIn(grid, vec2i(x, y))] * select(FEEDS_FILTER, IS_FILTERED, abs(y - block.y) <= span.x));
    }
  }
  markedNearness[indexIn(grid, block)] = level;
}
