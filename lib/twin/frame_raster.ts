import type { Size } from "../scene/camera.ts";
import { type Draw, drawOrder } from "../scene/draw_order.ts";
import type { FramePlan, Run } from "../scene/frame_plan.ts";
import { type BlendedFragments, type Layers, NO_FACE, stackLayers } from "../scene/layers.ts";
import { DEPTH_PASSES, type RenderState } from "../scene/render_state.ts";
import type { PixelSet } from "./pixel_set.ts";
import { rasterise } from "./rasteriser.ts";
import type { Twin } from "./twin.ts";

/** The first test that a fragment failed. They are made in this order. */
export type Failure = "culled" | "failed depth" | "failed stencil" | "failed alpha";

/** A fragment of one drawing, after its tests. */
export interface TestedFragment {
  readonly pass: "prepass" | "opaque" | "blended";
  readonly face: number;
  readonly depth: number;
  readonly failure?: Failure;
  /** Whether it writes its depth if it passes. */
  readonly writesDepth: boolean;
  /** The face that gives its pixel a stencil value. */
  readonly stencilFace: number;
}

/** Draws only some pixels, and sees every fragment over them, by the pixel's index in the set. */
export interface RasterWatch {
  readonly among: PixelSet;
  onFragment(pixel: number, fragment: TestedFragment): void;
}

/** Which faces each pixel shows, from four clip coordinates for each vertex. `twinFor` gives a run's tests. */
export function rasteriseFrame(
  { runs, geometry: { bindings: { indices } }, scene: { size } }: FramePlan,
  clip: Float64Array,
  twinFor: (run: Run, entry: string) => Twin,
  watch?: RasterWatch,
): Layers {
  const among = watch?.among;
  const [width, height] = among ? [among.pixels.length, 1] : size;
  const mayCover = among && boxTest(indices, clip, size, among);
  const opaque = new Uint32Array(width * height).fill(NO_FACE);
  const depths = new Float32Array(width * height);
  const blended: BlendedFragments = { pixels: [], faces: [], depths: [] };
  let stencilFaces = opaque;

  /** Visits the fragments of a run that pass its tests. */
  function forEachFragment(
    run: Run,
    pass: TestedFragment["pass"],
    { depthTest, depthWrite: writesDepth }: Pick<RenderState, "depthTest" | "depthWrite">,
    visit: (pixel: number, face: number, depth: number) => void,
  ): void {
    const { firstTriangle, triangleCount, isMirrored, state: { alpha, cull, stencilTest } } = run;
    const passesStencil = stencilTest !== "off" && twinFor(run, "tests::passesStencilTest");
    const passesAlpha = pass !== "blended" && alpha !== "opaque" &&
      twinFor(run, "raster::passesAlphaTest");
    for (let triangle = firstTriangle; triangle < firstTriangle + triangleCount; triangle++) {
      if (mayCover && !mayCover(triangle)) continue;
      const corners = [0, 1, 2].map((corner) => {
        const at = indices[triangle * 3 + corner] * 4;
        return [clip[at], clip[at + 1], clip[at + 2], clip[at + 3]];
      });
      rasterise(corners, size, (x, y, depth, isCounterClockwise) => {
        const isBack = isCounterClockwise === isMirrored;
        const pixel = among ? among.indexOf(x, y) : y * width + x;
        const face = triangle * 2 + Number(isBack), stencilFace = stencilFaces[pixel];
        const failure = cull === (isBack ? "back" : "front")
          ? "culled"
          : !DEPTH_PASSES[depthTest][1 - Math.sign(depth - depths[pixel])]
          ? "failed depth"
          : passesStencil && !passesStencil(stencilFace)
          ? "failed stencil"
          : passesAlpha && !passesAlpha(face, [x + 0.5, y + 0.5])
          ? "failed alpha"
          : undefined;
        watch?.onFragment(pixel, { pass, face, depth, failure, writesDepth, stencilFace });
        if (!failure) visit(pixel, face, depth);
      }, among);
    }
  }

  function drawOpaque(draw: Draw): void {
    forEachFragment(draw, draw.recordsFace ? "opaque" : "prepass", draw, (pixel, face, depth) => {
      if (draw.depthWrite) depths[pixel] = depth;
      if (draw.recordsFace) opaque[pixel] = face;
    });
  }

  const order = drawOrder(runs);
  order.first.forEach(drawOpaque);
  if (order.second.length > 0) stencilFaces = opaque.slice();
  order.second.forEach(drawOpaque);
  for (const run of order.blended) {
    forEachFragment(run, "blended", { ...run.state, depthWrite: false }, (pixel, face, depth) => {
      blended.pixels.push(pixel);
      blended.faces.push(face);
      blended.depths.push(depth);
    });
  }
  return stackLayers(width, height, opaque, blended);
}

/** A test that is false only for triangles which cover none of some pixels. */
function boxTest(
  indices: ArrayLike<number>,
  clip: Float64Array,
  [width, height]: Size,
  among: PixelSet,
): (triangle: number) => boolean {
  return (triangle) => {
    let left = Infinity, top = Infinity, right = -Infinity, bottom = -Infinity;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      const at = 4 * indices[corner], w = clip[at + 3];
      // A corner behind the eye bounds nothing.
      if (!(w > 0)) return true;
      const x = (1 + clip[at] / w) / 2 * width, y = (1 - clip[at + 1] / w) / 2 * height;
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
    }
    return among.touches(left, top, right, bottom);
  };
}
