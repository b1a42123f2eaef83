// The passes whose results every pixel shares: posed vertices and the shadow maps.

import { type FramePlan, sharedPass } from "../scene/frame_plan.ts";
import { castsDisplaced, type ShadowPlan } from "../scene/shadow_plan.ts";
import { strideOf } from "../wgsl/layout.ts";
import { type Bindings, link } from "../wgsl/link.ts";
import type { Batch } from "./batch.ts";
import { cornerIndicesOf } from "./corner_indices.ts";
import { joinRuns } from "./draw_calls.ts";
import { DEPTH_FORMAT } from "./pipelines.ts";
import type { Allocator, ViewedTexture } from "./resource_cache.ts";

/** A texture of 4-byte texels that a pass draws to, and that later ones read. */
export function allocateTarget(
  allocator: Allocator,
  format: GPUTextureFormat,
  [width, height]: readonly number[],
): ViewedTexture {
  const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
  return allocator.texture({
    format,
    size: [width, height],
    usage: RENDER_ATTACHMENT | TEXTURE_BINDING | COPY_SRC | COPY_DST,
  }, 4 * width * height);
}

export function clearedDepth({ view }: ViewedTexture): GPURenderPassDepthStencilAttachment {
  return { view, depthClearValue: 0, depthLoadOp: "clear", depthStoreOp: "store" };
}

export function posedVertices(batch: Batch, plan: FramePlan): GPUBuffer {
  return batch.cache.get(`vertices ${plan.keys.vertices}`, (allocator) => {
    const program = sharedPass(plan.scene, "passes::pose::poseVertices");
    const { type } = link(program).groups.flat().find(({ name }) => name === "posed")!;
    const { vertexCount } = plan.geometry;
    const posed = allocator.buffer(vertexCount * strideOf(type) * 4);
    batch.dispatch(program, [plan.bindings, { posed }], Math.ceil(vertexCount / 64));
    return posed;
  });
}

/** The vertices as they are drawn, and a count of those that a material made infinite or NaN. */
export function displacedVertices(
  batch: Batch,
  plan: FramePlan,
): { vertices: GPUBuffer; nonFinite?: GPUBuffer } {
  if (plan.keys.displaced === plan.keys.vertices) return { vertices: posedVertices(batch, plan) };
  return batch.cache.get(`displaced ${plan.keys.displaced}`, (allocator) => {
    const undisplaced = posedVertices(batch, plan);
    const [displaced, nonFinite] = [allocator.buffer(undisplaced.size), allocator.buffer(4)];
    batch.encoder.copyBufferToBuffer(undisplaced, 0, displaced, 0, undisplaced.size);
    batch.encoder.clearBuffer(nonFinite);
    for (const { displacement, shader, bindings, firstVertex, vertexCount } of plan.runs) {
      if (!displacement) continue;
      const own = { undisplaced, displaced, nonFinite, span: [firstVertex, vertexCount] };
      batch.dispatch(
        shader.pass("displace::displaceVertices"),
        [plan.bindings, bindings, own],
        Math.ceil(vertexCount / 64),
      );
    }
    return { vertices: displaced, nonFinite };
  });
}

export function shadowMap(
  batch: Batch,
  plan: FramePlan,
  { view, casters, key }: ShadowPlan,
): ViewedTexture {
  return batch.cache.get(`shadow ${key}`, (allocator) => {
    const vertices = castsDisplaced(casters)
      ? displacedVertices(batch, plan).vertices
      : posedVertices(batch, plan);
    const { corners, vertexTriangles } = cornerIndicesOf(plan.geometry);
    const fromLight = { vertices, vertexTriangles, view };
    const target = allocateTarget(allocator, DEPTH_FORMAT, view.size);
    const pass = batch.encoder.beginRenderPass({
      label: "shadow",
      colorAttachments: [],
      depthStencilAttachment: clearedDepth(target),
    });
    const region = { crop: [1, 1, 0, 0], origin: [0, 0], size: view.size, capacity: 0 };

    for (
      const run of joinRuns(casters, ({ state }) => state.alpha === "opaque" ? "solid" : undefined)
    ) {
      const isSolid = run.state.alpha === "opaque";
      const program = isSolid
        ? sharedPass(plan.scene, "passes::raster::placeVertex")
        : run.shader.pass("raster::placeCorner", "raster::castMasked");
      const state = {
        depthCompare: "greater",
        depthWrite: true,
        cullMode: "none",
        frontFace: run.isMirrored ? "cw" : "ccw",
      } as const;
      batch.prepareDraw(pass, program, state, [plan.bindings, run.bindings, fromLight, { region }]);
      pass.setIndexBuffer(
        batch.binder.upload(isSolid ? plan.geometry.bindings.indices : corners),
        "uint32",
      );
      pass.drawIndexed(run.triangleCount * 3, 1, run.firstTriangle * 3);
    }
    pass.end();
    return target;
  });
}

/** What a material may read, beyond its own inputs and the G-buffer. */
export function shadingInputs(batch: Batch, plan: FramePlan): Bindings {
  const maps = Object.entries(plan.shadows).map((
    [source, shadow],
  ) => [`${source}Map`, shadowMap(batch, plan, shadow).view]);
  return {
    ...plan.bindings,
    vertices: displacedVertices(batch, plan).vertices,
    ...Object.fromEntries(maps),
  };
}
