import { type FramePlan, type Run, sharedPass } from "../scene/frame_plan.ts";
import { NO_FACE } from "../scene/layers.ts";
import type { Batch } from "./batch.ts";
import { joinRuns } from "./draw_calls.ts";
import { DEPTH_FORMAT } from "./pipelines.ts";
import { clipTo, type Region } from "./regions.ts";
import type { ViewedTexture } from "./resource_cache.ts";
import { allocateTarget, clearedDepth, posedVertices } from "./shared_inputs.ts";

/** Which faces one region shows. */
export interface Visibility {
  /** Unique to this drawing of it, since another lists its blended fragments in another order. */
  readonly id: number;
  readonly region: Region;
  /** The nearest opaque face at each pixel. */
  readonly faces: ViewedTexture;
  /** A count, then every blended fragment in front of those. */
  readonly fragments: GPUBuffer;
  readonly heads: GPUBuffer;
  /** The last shading of it that was found finite. Another may start from that. */
  lastShading?: { readonly key: string; readonly partKeys: readonly string[] };
}

/** The words in a `Fragment`: pixel, face, depth and next. */
export const FRAGMENT_WORDS = 4;
const FACE_FORMAT = "r32uint";

let drawings = 0;

export function drawVisibility(batch: Batch, plan: FramePlan, region: Region): Visibility {
  const key =
    `visibility ${plan.keys.visibility} ${region.origin} ${region.size} ${region.capacity}`;
  return batch.cache.get(key, (allocator) => {
    const faces = allocateTarget(allocator, FACE_FORMAT, region.size);
    const depth = allocateTarget(allocator, DEPTH_FORMAT, region.size);
    const fragments = allocator.buffer(4 * (1 + FRAGMENT_WORDS * Math.max(region.capacity, 1)));
    const heads = allocator.buffer(region.capacity > 0 ? 4 * region.size[0] * region.size[1] : 4);
    const shared = {
      vertices: posedVertices(batch, plan),
      region,
      fragments,
      heads,
      opaqueDepth: depth.view,
    };
    const runs = joinRuns(
      plan.runs.filter(({ bounds }) => clipTo(region, bounds)),
      ({ state, isMirrored }) =>
        state.alpha === "mask" ? undefined : [state.alpha, state.doubleSided, isMirrored].join(),
    );

    function draw(descriptor: GPURenderPassDescriptor, drawn: Run[]): void {
      const pass = batch.encoder.beginRenderPass(descriptor);
      for (const { state, shader, bindings, isMirrored, firstTriangle, triangleCount } of drawn) {
        const isBlended = state.alpha === "blend";
        const program = state.alpha === "mask"
          ? shader.pass("raster::placeCorner", "raster::recordMasked")
          : sharedPass(
            plan.scene,
            "passes::raster::placeCorner",
            `passes::raster::${isBlended ? "recordBlended" : "recordOpaque"}`,
          );
        batch.prepareDraw(pass, program, {
          target: isBlended ? undefined : FACE_FORMAT,
          hasDepth: !isBlended,
          cullMode: state.doubleSided ? "none" : "back",
          frontFace: isMirrored ? "cw" : "ccw",
        }, [plan.bindings, bindings, shared, { cutoff: state.cutoff }]);
        pass.draw(triangleCount * 3, 1, firstTriangle * 3);
      }
      pass.end();
    }

    batch.encoder.clearBuffer(fragments, 0, 4);
    batch.encoder.clearBuffer(heads);
    draw({
      colorAttachments: [{
        view: faces.view,
        clearValue: [NO_FACE, 0, 0, 0],
        loadOp: "clear",
        storeOp: "store",
      }],
      depthStencilAttachment: clearedDepth(depth),
    }, runs.filter(({ state }) => state.alpha !== "blend"));
    const blended = runs.filter(({ state }) => state.alpha === "blend");
    if (blended.length > 0) {
      draw({
        colorAttachments: [],
        depthStencilAttachment: { view: depth.view, depthReadOnly: true },
      }, blended);
    }
    return { id: ++drawings, region, faces, fragments, heads };
  });
}
