import { TARGET_NAMES, type TargetName, TARGETS } from "../scene/drawn_textures.ts";
import { targetOrder } from "../scene/draw_order.ts";
import type { FramePlan } from "../scene/frame_plan.ts";
import { roundUp } from "../wgsl/layout.ts";
import type { Batch } from "./batch.ts";
import { listPixels } from "./pixel_lists.ts";
import type { ViewedTexture } from "./resource_cache.ts";
import { dispatchRun } from "./run_dispatch.ts";
import { shadingInputs } from "./shared_inputs.ts";
import type { Visibility } from "./visibility_pass.ts";

/** The G-buffer of one region. */
export interface Targets {
  readonly textures: Readonly<Record<TargetName, ViewedTexture>>;
  /** How many pixels were given an infinite or NaN value. */
  readonly nonFinite: GPUBuffer;
}

/** A copy to a texture needs rows of a multiple of 256 bytes. */
const ROW_TEXELS = 64;
const TEXEL_WORDS = TARGET_NAMES.reduce((sum, name) => sum + TARGETS[name].words, 0);

export function drawTargets(batch: Batch, plan: FramePlan, visibility: Visibility): Targets {
  const { id, region, faces, fragments, heads } = visibility;
  return batch.cache.get(`targets ${id} ${plan.keys.targets}`, (allocator) => {
    const [width, height] = region.size;
    const rowTexels = roundUp(width, ROW_TEXELS);
    const [words, nonFinite] = [
      batch.scratch(4 * TEXEL_WORDS * rowTexels * height),
      allocator.buffer(4),
    ];
    const shared = {
      ...shadingInputs(batch, plan),
      lists: listPixels(batch, plan, visibility),
      region,
      faces: faces.view,
      fragments,
      heads,
      words,
      rowTexels,
      nonFinite,
    };
    batch.encoder.clearBuffer(words);
    batch.encoder.clearBuffer(nonFinite);
    const { surfaces, stamps } = targetOrder(plan.runs);
    for (const run of surfaces) dispatchRun(batch, plan, "targets::writeRun", run, shared, "shown");
    for (const run of stamps) dispatchRun(batch, plan, "targets::stampRun", run, shared, "bounds");

    let offset = 0;
    const textures = TARGET_NAMES.map((name) => {
      const { TEXTURE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
      const bytesPerRow = 4 * TARGETS[name].words * rowTexels;
      const target = allocator.texture(
        {
          format: TARGETS[name].format,
          size: [width, height],
          usage: TEXTURE_BINDING | COPY_SRC | COPY_DST,
        },
        bytesPerRow * height,
      );
      batch.encoder.copyBufferToTexture({ buffer: words, offset, bytesPerRow }, {
        texture: target.texture,
      }, [width, height]);
      offset += bytesPerRow * height;
      return [name, target];
    });
    return { textures: Object.fromEntries(textures), nonFinite };
  });
}
