import { type Draw, drawOrder } from "../scene/draw_order.ts";
import type { FramePlan, Run } from "../scene/frame_plan.ts";
import { type BlendedFragments, type Layers, NO_FACE, stackLayers } from "../scene/layers.ts";
import { DEPTH_PASSES, type RenderState } from "../scene/render_state.ts";
import { rasterise } from "./rasteriser.ts";
import type { Twin } from "./twin.ts";

/** Which faces each pixel shows, from four clip coordinates for each vertex. `twinFor` gives a run's tests. */
export function rasteriseFrame(
  { runs, geometry, scene: { size } }: FramePlan,
  clip: Float64Array,
  twinFor: (run: Run, entry: string) => Twin,
): Layers {
  const [width, height] = size;
  const opaque = new Uint32Array(width * height).fill(NO_FACE);
  const depths = new Float32Array(width * height);
  const blended: BlendedFragments = { pixels: [], faces: [], depths: [] };
  let stencilFaces = opaque;

  /** Visits the fragments of a run that pass its culling and its depth and stencil tests. */
  function forEachFragment(
    run: Run,
    depthTest: RenderState["depthTest"],
    visit: (pixel: number, face: number, depth: number) => void,
  ): void {
    const { firstTriangle, triangleCount, isMirrored, state: { cull, stencilTest } } = run;
    const passesStencil = stencilTest !== "off" && twinFor(run, "tests::passesStencilTest");
    for (let triangle = firstTriangle; triangle < firstTriangle + triangleCount; triangle++) {
      const corners = [0, 1, 2].map((corner) => {
        const at = geometry.bindings.indices[triangle * 3 + corner] * 4;
        return [clip[at], clip[at + 1], clip[at + 2], clip[at + 3]];
      });
      rasterise(corners, size, (x, y, depth, isCounterClockwise) => {
        const isBack = isCounterClockwise === isMirrored;
        const pixel = y * width + x;
        if (cull === (isBack ? "back" : "front")) return;
        if (!DEPTH_PASSES[depthTest][1 - Math.sign(depth - depths[pixel])]) return;
        if (passesStencil && !passesStencil(stencilFaces[pixel])) return;
        visit(pixel, triangle * 2 + Number(isBack), depth);
      });
    }
  }

  function drawOpaque(draw: Draw): void {
    const passesAlpha = draw.state.alpha !== "opaque" && twinFor(draw, "raster::passesAlphaTest");
    forEachFragment(draw, draw.depthTest, (pixel, face, depth) => {
      if (
        passesAlpha && !passesAlpha(face, [pixel % width + 0.5, Math.floor(pixel / width) + 0.5])
      ) return;
      if (draw.depthWrite) depths[pixel] = depth;
      if (draw.recordsFace) opaque[pixel] = face;
    });
  }

  const order = drawOrder(runs);
  order.first.forEach(drawOpaque);
  if (order.second.length > 0) stencilFaces = opaque.slice();
  order.second.forEach(drawOpaque);
  for (const run of order.blended) {
    forEachFragment(run, run.state.depthTest, (pixel, face, depth) => {
      blended.pixels.push(pixel);
      blended.faces.push(face);
      blended.depths.push(depth);
    });
  }
  return stackLayers(width, height, opaque, blended);
}
