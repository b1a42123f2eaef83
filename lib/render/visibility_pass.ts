import { type Draw, drawOrder } from "../scene/draw_order.ts";
import { type FramePlan, type Run, sharedPass } from "../scene/frame_plan.ts";
import { NO_FACE } from "../scene/layers.ts";
import { hashOf } from "../support/hash.ts";
import type { Batch } from "./batch.ts";
import { cornerIndicesOf } from "./corner_indices.ts";
import { joinRuns } from "./draw_calls.ts";
import { DEPTH_FORMAT, type RasterState } from "./pipelines.ts";
import { clipTo, type Region } from "./regions.ts";
import type { ViewedTexture } from "./resource_cache.ts";
import { allocateTarget, clearedDepth, displacedVertices } from "./shared_inputs.ts";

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
}

/** The words in a `Fragment`: pixel, face, depth, next and blending. */
export const FRAGMENT_WORDS = 5;
const FACE_FORMAT = "r32uint";

/** Depth is reversed. */
const DEPTH_COMPARES = {
  nearer: "greater",
  nearerOrEqual: "greater-equal",
  equal: "equal",
  always: "always",
} as const;

let drawings = 0;

export function drawVisibility(batch: Batch, plan: FramePlan, region: Region): Visibility {
  const key =
    `visibility ${plan.keys.visibility} ${region.origin} ${region.size} ${region.capacity}`;
  return batch.cache.get(key, (allocator) => {
    const faces = allocateTarget(allocator, FACE_FORMAT, region.size);
    const depth = scratchTarget(batch, DEPTH_FORMAT, region.size);
    const fragments = allocator.buffer(4 * (1 + FRAGMENT_WORDS * Math.max(region.capacity, 1)));
    const heads = allocator.buffer(region.capacity > 0 ? 4 * region.size[0] * region.size[1] : 4);
    const order = drawOrder(plan.runs.filter(({ bounds }) => clipTo(region, bounds)));
    // A pass cannot read the faces that it draws to, so the second one gets a copy of the first's.
    const stencilFaces = scratchTarget(
      batch,
      FACE_FORMAT,
      order.second.length > 0 ? region.size : [1, 1],
    );
    const { corners, vertexTriangles } = cornerIndicesOf(plan.geometry);
    const shared = {
      ...plan.bindings,
      vertexTriangles,
      vertices: displacedVertices(batch, plan).vertices,
      region,
      fragments,
      heads,
      opaqueDepth: depth.view,
      stencilFaces: stencilFaces.view,
    };

    batch.encoder.clearBuffer(fragments, 0, 4);
    batch.encoder.clearBuffer(heads);
    const drawOpaque = (draws: readonly Draw[], loadOp: GPULoadOp): void => {
      const pass = batch.encoder.beginRenderPass({
        label: "visibility",
        colorAttachments: [{
          view: faces.view,
          clearValue: [NO_FACE, 0, 0, 0],
          loadOp,
          storeOp: "store",
        }],
        depthStencilAttachment: { ...clearedDepth(depth), depthLoadOp: loadOp },
      });
      pass.setIndexBuffer(batch.binder.upload(corners), "uint32");
      for (
        const draw of joinRuns(
          draws,
          (one) => one.isTested ? undefined : Object.values(opaqueState(one)).join(),
        )
      ) {
        const program = draw.isTested
          ? draw.shader.pass("raster::placeCorner", "raster::recordTested")
          : sharedPass(plan.scene, "passes::raster::placeCorner", "passes::raster::recordOpaque");
        batch.prepareDraw(pass, program, opaqueState(draw), [shared, draw.bindings]);
        pass.drawIndexed(draw.triangleCount * 3, 1, draw.firstTriangle * 3);
      }
      pass.end();
    };
    drawOpaque(order.first, "clear");
    if (order.second.length > 0) {
      batch.encoder.copyTextureToTexture({ texture: faces.texture }, {
        texture: stencilFaces.texture,
      }, [...region.size]);
      drawOpaque(order.second, "load");
    } else shared.stencilFaces = faces.view;

    if (order.blended.length > 0) {
      const pass = batch.encoder.beginRenderPass({
        label: "blended",
        colorAttachments: [],
        depthStencilAttachment: { view: depth.view, depthReadOnly: true },
      });
      pass.setIndexBuffer(batch.binder.upload(corners), "uint32");
      const program = sharedPass(
        plan.scene,
        "passes::raster::placeCorner",
        "passes::raster::recordBlended",
      );
      for (const run of joinRuns(order.blended, (one) => hashOf(one.state) + one.isMirrored)) {
        // The shader tests depth itself, since a late test would not undo what it has stored.
        const state = { ...facing(run), depthCompare: "always", depthWrite: false } as const;
        batch.prepareDraw(pass, program, state, [shared, run.bindings]);
        pass.drawIndexed(run.triangleCount * 3, 1, run.firstTriangle * 3);
      }
      pass.end();
    }
    return { id: ++drawings, region, faces, fragments, heads };
  });
}

function scratchTarget(
  batch: Batch,
  format: GPUTextureFormat,
  size: readonly number[],
): ViewedTexture {
  return batch.cache.get(
    `target ${format} ${size}`,
    (allocator) => allocateTarget(allocator, format, size),
  );
}

function facing({ state, isMirrored }: Run): Pick<RasterState, "cullMode" | "frontFace"> {
  return { cullMode: state.cull, frontFace: isMirrored ? "cw" : "ccw" };
}

function opaqueState(draw: Draw): RasterState {
  const { recordsFace: writesTarget, depthTest, depthWrite } = draw;
  return {
    ...facing(draw),
    target: FACE_FORMAT,
    writesTarget,
    depthCompare: DEPTH_COMPARES[depthTest],
    depthWrite,
  };
}
