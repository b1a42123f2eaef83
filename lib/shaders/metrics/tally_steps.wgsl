// The sums of tally.wgsl, in the same order, for many steps. Each invocation of a workgroup has its
// own step, so all take the same branches. Blocks that no step touches have the frame's own sums.

import package::metrics::tally::{blockSlot, joined, pixelInBlock, pointTally, tallies, Tally};
import package::metrics::tile::{BLOCK, capped, testAt, tile};
import package::steps::{pixelOfSample, slice, stepColors, steps, stepSamples, stepSlot};

// The first sample of each touched block.
var<storage> blockStarts: array<u32>;
// For each block of the tile, one more than its place among the touched ones, or zero.
var<storage> blockRanks: array<u32>;
// Each holds a block's or a row's sums at every step of the span, and then the next one's.
var<storage, read_write> blockTallies: array<Tally>;
var<storage, read_write> rowTallies: array<Tally>;
// For every step of every span.
var<storage, read_write> stepTallies: array<Tally>;

@compute @workgroup_size(16)
fn sumBlockSteps(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let block = slice.blocks.x + group.x;
  let step = 16u * group.y + lane;
  var sample = blockStarts[block];
  let corner = vec2i(pixelOfSample(sample)) / BLOCK * BLOCK;
  var sum = Tally();
  for (var i = 0; i < BLOCK * BLOCK; i++) {
    let pixel = pixelInBlock(corner, i);
    var test: vec4f;
    if all(vec2i(pixelOfSample(sample)) == pixel) {
      test = capped(stepColors[stepSlot(sample, step)]);
      sample += stepSamples[sample].count;
    } else {
      test = testAt(pixel);
    }
    sum = joined(sum, pointTally(pixel, test));
  }
  blockTallies[block * steps.y + step] = sum;
}

@compute @workgroup_size(16)
fn sumRowSteps(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let step = 16u * group.y + lane;
  let columns = tile.size.x / BLOCK;
  var sum = Tally();
  for (var column = 0; column < columns; column++) {
    let rank = blockRanks[i32(group.x) * columns + column];
    if rank == 0u {
      sum = joined(sum, tallies[blockSlot(vec2i(column, i32(group.x)))]);
    } else {
      sum = joined(sum, blockTallies[(rank - 1u) * steps.y + step]);
    }
  }
  rowTallies[group.x * steps.y + step] = sum;
}

@compute @workgroup_size(16)
fn sumTileSteps(@builtin(global_invocation_id) id: vec3u) {
  var sum = Tally();
  for (var row = 0u; row < u32(tile.size.y / BLOCK); row++) {
    sum = joined(sum, rowTallies[row * steps.y + id.x]);
  }
  stepTallies[steps.x + id.x] = sum;
}
