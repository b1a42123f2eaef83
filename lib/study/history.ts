import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import type { Gpu } from "../render/gpu.ts";
import { TARGET_NAMES, type TargetName } from "../scene/drawn_textures.ts";
import { facesAt, type Layers } from "../scene/layers.ts";
import type { Scene } from "../scene/scene.ts";
import { checked } from "../support/checked.ts";
import type { FrameTwin } from "../twin/frame_twin.ts";
import { describeCaveats } from "../twin/lookup.ts";
import {
  composite,
  EMPTY_PIXEL,
  type Outcome,
  pixelHistories,
  shadeTurn,
  targetsOf,
  type Turn,
} from "../twin/pixel_history.ts";
import { type Pixel, PixelSet } from "../twin/pixel_set.ts";
import type { TwinOptions } from "../twin/twin.ts";
import { placeOfFace } from "./faces.ts";
import { withGpuSampler } from "./gpu_sampled.ts";
import { checkPoints, type Point, Surveyor } from "./points.ts";
import type { Readings } from "./readings.ts";
import { errorOf } from "./twin_error.ts";

type Channels = "R" | "G" | "B" | "A";

/** One fragment over a pixel, or the pixel as it is stored, which ends its history. Colours are scene-linear. */
export interface HistoryRow
  extends Readonly<Record<`${"after" | "gpu"}${Channels}`, number | null>> {
  /** Counted from 1, in the order given. */
  readonly point: number;
  readonly x: number | null;
  readonly y: number | null;
  /** `prepass`, the part's `alpha` mode, or `store`. */
  readonly pass: string | null;
  readonly part: string | null;
  /** Counted within the part. */
  readonly triangle: number | null;
  readonly side: "front" | "back" | null;
  /** Before the eye, along the camera's axis. */
  readonly distance: number | null;
  readonly outcome: Outcome | "stored" | "off screen";
  /** What overwrote it, or left the depth or the stencil value that stopped it. */
  readonly byPart: string | null;
  readonly byTriangle: number | null;
  readonly coverage: number | null;
  /** Its own colour, not multiplied by its coverage. */
  readonly r: number | null;
  readonly g: number | null;
  readonly b: number | null;
  /** The largest `|gpu − after| / max(1, |after|)`. */
  readonly error: number | null;
  /** Whether the GPU's rasteriser left the same faces. */
  readonly sameVisibility: boolean | null;
  readonly note: string | null;
}

// deno-fmt-ignore
const BLANK: HistoryRow = {
  point: 0, x: null, y: null, pass: null, part: null, triangle: null, side: null, distance: null,
  outcome: "off screen", byPart: null, byTriangle: null, coverage: null, r: null, g: null, b: null,
  afterR: null, afterG: null, afterB: null, afterA: null, gpuR: null, gpuG: null, gpuB: null, gpuA: null,
  error: null, sameVisibility: null, note: null,
};

/** The twin judges their values, and suggests names. */
const OPTIONS = z.strictObject({ precision: z.string(), sampling: z.string() }).partial();

/** The history of some pixels, or of those that some points lie in, whether or not they are seen there. */
export async function history(
  readings: Readings,
  scene: Scene,
  places: readonly Point[] | readonly Pixel[],
  options: TwinOptions = {},
): Promise<HistoryRow[]> {
  checked(OPTIONS, options, "give a history");
  const [surveyor, twin] = await Promise.all([
    readings.surveyor(scene),
    readings.twin(scene, options),
  ]);
  const pixels = pixelsOf(surveyor, scene, places);
  const among = new PixelSet(pixels.filter((pixel) => pixel !== undefined), scene.size[1]);
  const histories = pixelHistories(twin, among);
  const allTurns = histories.flatMap(({ turns }) => turns);
  const [onGpu, caveatsOf] = await Promise.all([
    readings.colorsAt(scene, pixels),
    shadeTurns(readings.renderer.gpu, twin, allTurns, surveyor.layers),
  ]);
  for (const { turns } of histories) composite(twin, turns);

  const own = new Surveyor(twin, surveyor.layers);
  return pixels.flatMap((pixel, i): HistoryRow[] => {
    if (!pixel) return [{ ...BLANK, point: i + 1 }];
    const [x, y] = pixel, blank = { ...BLANK, point: i + 1, x, y };
    const { turns, faces } = histories[among.indexOf(x, y)];
    const caveats = turns.filter(({ face }) => faces.includes(face))
      .reduce((flags, turn) => flags | (caveatsOf.get(turn) ?? 0), 0);
    const stored = twin.store(Float64Array.from(turns.at(-1)?.after ?? EMPTY_PIXEL));
    const [afterR, afterG, afterB, afterA] = stored;
    const [gpuR, gpuG, gpuB, gpuA] = onGpu[i]!;
    const gpuFaces = facesAt(surveyor.layers, x, y);
    const sameVisibility = faces.join() === gpuFaces.join();
    const notes = [sameVisibility ? null : disagreement(twin, gpuFaces), describeCaveats(caveats)];
    // deno-fmt-ignore
    return [...turns.map((turn) => rowOf(own, turn, blank)), {
      ...blank, pass: "store", outcome: "stored", afterR, afterG, afterB, afterA, gpuR, gpuG, gpuB, gpuA,
      error: errorOf([gpuR, gpuG, gpuB, gpuA], [...stored]), sameVisibility, note: notes.filter(Boolean).join("; ") || null,
    }];
  });
}

/**
 * What reaches the pixel gets the GPU's answers to its lookups, so that the sum is the GPU's pixel.
 * The rest keep the twin's, by which they were tested. It gives the caveats of the former.
 */
async function shadeTurns(
  gpu: Gpu,
  twin: FrameTwin,
  turns: readonly Turn[],
  lent: Layers,
): Promise<Map<Turn, number>> {
  const shade = (turn: Turn): number[] => shadeTurn(twin, turn, lent);
  const { laid = [], others = [] } = Object.groupBy(
    turns.filter(({ outcome }) => outcome !== "culled"),
    ({ outcome }) => ["written", "overwritten", "blended"].includes(outcome) ? "laid" : "others",
  );
  // The others are shaded while the GPU is waited for.
  const [sampled] = await Promise.all([
    withGpuSampler(gpu, twin, laid, shade),
    setImmediate().then(() => others.forEach((turn) => turn.shaded = shade(turn))),
  ]);
  laid.forEach((turn, i) => turn.shaded = sampled[i].result);
  return new Map(laid.map((turn, i) => [turn, sampled[i].caveats]));
}

/** Undefined for a point that is off screen. */
function pixelsOf(
  surveyor: Surveyor,
  { size }: Scene,
  places: readonly Point[] | readonly Pixel[],
): (Pixel | undefined)[] {
  if (!(places?.[0] as Point | undefined)?.part) {
    const [column, row] = size.map((extent, axis) =>
      z.int(`${"xy"[axis]} must be a whole number from 0 to ${extent - 1}`).min(0).lt(extent)
    );
    const wanted = "give x and y, or a list of pixels as [x, y], or a list of points";
    const pixels = z.array(z.tuple([column, row], wanted), wanted).min(1);
    return checked(pixels, places, "give a history");
  }
  return checkPoints(places as Point[]).map((point) => {
    const [x, y, distance] = surveyor.locate(point);
    const isOnScreen = distance > 0 && x >= 0 && y >= 0 && x < size[0] && y < size[1];
    return isOnScreen ? [Math.floor(x), Math.floor(y)] : undefined;
  });
}

function rowOf(
  surveyor: Surveyor,
  { pass, face, outcome, by, shaded, after: [afterR, afterG, afterB, afterA] }: Turn,
  blank: HistoryRow & { x: number; y: number },
): HistoryRow {
  const { twin } = surveyor;
  const { alpha, cutoff } = twin.runOf(face).state;
  const hasColor = shaded && pass !== "prepass" && alpha !== "stamp";
  const [r, g, b] = hasColor ? shaded : [null, null, null];
  const { part, triangle, side } = placeOfFace(twin.plan, face);
  const other = by === undefined ? undefined : placeOfFace(twin.plan, by);
  // deno-fmt-ignore
  return {
    point: blank.point, x: blank.x, y: blank.y, pass: pass === "prepass" ? pass : alpha, part, triangle, side,
    distance: surveyor.distanceOf(face, blank.x, blank.y),
    outcome, byPart: other?.part ?? null, byTriangle: other?.triangle ?? null,
    coverage: shaded?.[3] ?? null, r, g, b, afterR, afterG, afterB, afterA,
    gpuR: null, gpuG: null, gpuB: null, gpuA: null, error: null, sameVisibility: null,
    note: outcome === "stamped" ? stampOf(twin, face, blank.x, blank.y)
      : outcome === "failed alpha" ? `its coverage is under the cutoff of ${cutoff}` : null,
  };
}

/** Such as `rt1.b = 128/255`. */
function stampOf(twin: FrameTwin, face: number, x: number, y: number): string {
  const texels = targetsOf(twin, face, [x, y]);
  return twin.runOf(face).state.stampChannels.map((channel) => {
    const [target, letter] = channel.split(".") as [TargetName, string];
    const value = texels[TARGET_NAMES.indexOf(target)]["rgba".indexOf(letter)];
    return `${channel} = ${Math.round(255 * value)}/255`;
  }).join(", ");
}

function disagreement({ plan }: FrameTwin, gpuFaces: Uint32Array): string {
  const names = [...gpuFaces].map((face) => placeOfFace(plan, face))
    .map(({ part, triangle, side }) => `${part} triangle ${triangle} (${side})`);
  return `the GPU's rasteriser disagrees, and leaves ${names.join(" under ") || "nothing"}`;
}
