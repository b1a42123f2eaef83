import { type Draw, drawOrder } from "../scene/draw_order.ts";
import type { FramePlan, Run } from "../scene/frame_plan.ts";
import { type BlendedFragments, type Layers, NO_FACE, stackLayers } from "../scene/layers.ts";
import { DEPTH_PASSES, type RenderState } from "../scene/render_state.ts";
import type { PixelSet } from "./pixel_set.ts";
import { type FragmentVisitor, Rasteriser } from "./rasteriser.ts";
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
  const rasteriser = new Rasteriser(clip, size, among);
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
    const [passesNearer, passesEqual, passesFarther] = DEPTH_PASSES[depthTest];
    const culledSide = ["front", "back"].indexOf(cull);
    let triangle = firstTriangle;
    const test: FragmentVisitor = (x, y, depth, isCounterClockwise) => {
      const side = isCounterClockwise === isMirrored ? 1 : 0;
      const pixel = among ? among.indexOf(x, y) : y * width + x;
      const face = triangle * 2 + side, stencilFace = stencilFaces[pixel], held = depths[pixel];
      const failure = side === culledSide
        ? "culled"
        : !(depth > held ? passesNearer : depth === held ? passesEqual : passesFarther)
        ? "failed depth"
        : passesStencil && !passesStencil.scalars(stencilFace)[0]
        ? "failed stencil"
        : passesAlpha && !passesAlpha.scalars(face, x + 0.5, y + 0.5)[0]
        ? "failed alpha"
        : undefined;
      watch?.onFragment(pixel, { pass, face, depth, failure, writesDepth, stencilFace });
      if (!failure) visit(pixel, face, depth);
    };
    for (; triangle < firstTriangle + triangleCount; triangle++) {
      const at = 3 * triangle;
      rasteriser.draw(indices[at], indices[at + 1], indices[at + 2], test);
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
