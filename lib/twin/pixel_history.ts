// Every fragment over some pixels, with what became of it.

import { isTargetMap } from "../scene/drawn_textures.ts";
import { facesAt, type Layers, NO_FACE, stackLayers } from "../scene/layers.ts";
import { blendingOf } from "../scene/render_state.ts";
import type { Failure, TestedFragment } from "./frame_raster.ts";
import { texelsOfWords } from "./frame_targets.ts";
import type { FrameTwin } from "./frame_twin.ts";
import type { Pixel, PixelSet } from "./pixel_set.ts";

export type Outcome = Failure | "wrote depth" | "overwritten" | "written" | "blended" | "stamped";

/** One fragment's turn at a pixel. Colours are scene-linear RGBA. */
export interface Turn {
  readonly pixel: Pixel;
  readonly pass: TestedFragment["pass"];
  readonly face: number;
  outcome: Outcome;
  /** The face that overwrote it, or whose depth or stencil value stopped it. */
  by?: number;
  /** Its own colour and coverage. A culled fragment has none. */
  shaded?: readonly number[];
  /** The pixel after it, with the colour multiplied by the coverage. */
  after: readonly number[];
}

export interface PixelHistory {
  readonly turns: readonly Turn[];
  /** The faces that are left, from the back. */
  readonly faces: Uint32Array;
}

export const EMPTY_PIXEL: readonly number[] = [0, 0, 0, 0];

/** A history for each pixel of a set, with no colours yet. */
export function pixelHistories(twin: FrameTwin, among: PixelSet): PixelHistory[] {
  const { pixels } = among;
  const fragments = pixels.map((): TestedFragment[] => []);
  const left = twin.rasterise({ among, onFragment: (at, one) => fragments[at].push(one) });
  return pixels.map((pixel, i) => ({
    turns: turnsOf(twin, pixel, inOrderLaid(fragments[i])),
    faces: facesAt(left, i, 0),
  }));
}

/** A fragment's colour and coverage. `lent` are the faces from which the twin's G-buffer was filled. */
export function shadeTurn(twin: FrameTwin, turn: Turn, lent: Layers): number[] {
  const { face, pixel } = turn;
  return isDeferred(twin, turn) && face !== facesAt(lent, ...pixel)[0]
    ? shadeFromOwnTargets(twin, face, pixel)
    : twin.shadeFragment(face, ...pixel);
}

/** What a fragment gives each target of the G-buffer. */
export function targetsOf(twin: FrameTwin, face: number, [x, y]: Pixel): number[][] {
  const texelOf = twin.material(twin.runOf(face), "targets::texelOf");
  return texelsOfWords(texelOf.scalars(face, x + 0.5, y + 0.5));
}

/** The lent G-buffer holds one surface at a pixel. Any other has to be shaded from what it would have put there. */
function shadeFromOwnTargets(twin: FrameTwin, face: number, at: Pixel): number[] {
  const own = targetsOf(twin, face, at);
  twin.watcher.onLoad = (texel, texture, x, y) => {
    const target = twin.gBuffer.indexOf(texture);
    if (target >= 0 && x === at[0] && y === at[1]) texel.set(own[target]);
  };
  try {
    return twin.shadeFragment(face, ...at);
  } finally {
    twin.watcher.onLoad = undefined;
  }
}

function isDeferred(twin: FrameTwin, { face, pass }: Turn): boolean {
  const { roles, reads } = twin.runOf(face).shader;
  return pass === "opaque" && roles.includes("targets") && reads.some(isTargetMap);
}

/** Blended fragments are tested part by part, but laid from the back. Those that failed take their place too. */
function inOrderLaid(fragments: readonly TestedFragment[]): TestedFragment[] {
  const blended = fragments.filter(({ pass }) => pass === "blended");
  if (blended.length < 2) return [...fragments];
  const { faces } = stackLayers(1, 1, Uint32Array.of(NO_FACE), {
    pixels: blended.map(() => 0),
    faces: blended.map(({ face }) => face),
    depths: blended.map(({ depth }) => depth),
  });
  blended.sort((a, b) => faces.indexOf(a.face) - faces.indexOf(b.face));
  return [...fragments.filter(({ pass }) => pass !== "blended"), ...blended];
}

function turnsOf(twin: FrameTwin, pixel: Pixel, fragments: readonly TestedFragment[]): Turn[] {
  const [x, y] = pixel;
  let depthFace: number | undefined, written: Turn | undefined;
  return fragments.map(({ pass, face, failure, writesDepth, stencilFace }) => {
    const turn: Turn = { pixel, pass, face, outcome: failure ?? PASSED[pass], after: EMPTY_PIXEL };
    if (failure === "failed depth") turn.by = depthFace;
    if (failure === "failed stencil" && stencilFace !== NO_FACE) turn.by = stencilFace;
    if (failure) return turn;
    if (writesDepth) depthFace = face;
    const run = twin.runOf(face);
    if (pass === "opaque") {
      if (written) Object.assign(written, { outcome: "overwritten", by: face });
      written = turn;
    } else if (pass === "blended" && run.state.alpha === "stamp") {
      const [passes] = twin.material(run, "raster::passesAlphaTest").scalars(
        face,
        x + 0.5,
        y + 0.5,
      );
      turn.outcome = passes ? "stamped" : "failed alpha";
    }
    return turn;
  });
}

const PASSED = { prepass: "wrote depth", opaque: "written", blended: "blended" } as const;

/** Fills in `after`, once the turns are shaded. */
export function composite(twin: FrameTwin, turns: readonly Turn[]): void {
  const blend = twin.shared("passes::composite::blend");
  let color = EMPTY_PIXEL;
  for (const turn of turns) {
    const { outcome, shaded, face } = turn;
    if (outcome === "written" || outcome === "overwritten") color = shaded!.with(3, 1);
    if (outcome === "blended") {
      color = blend.scalars(...color, ...shaded!, blendingOf(twin.runOf(face).state));
    }
    turn.after = color;
  }
}
