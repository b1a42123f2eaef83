import { z } from "zod";
import type { Run } from "../scene/frame_plan.ts";
import { coveredPixels, type Layers } from "../scene/layers.ts";
import { PART_NAMES_SCHEMA, selectParts } from "../scene/parts.ts";
import type { Scene } from "../scene/scene.ts";
import { checked } from "../support/checked.ts";
import { memoByIdentity } from "../support/memo.ts";
import { scramble } from "../support/statistics.ts";
import type { Loose } from "../support/types.ts";
import type { Point, Surveyor } from "./points.ts";
import type { Readings } from "./readings.ts";
import { findTerm } from "./term_lookup.ts";

const PICK_SCHEMA = z.strictObject({
  /** Names of parts or of their materials. By default, all. */
  part: PART_NAMES_SCHEMA,
  count: z.int().min(1).default(8),
  seed: z.int32().default(1),
  /** Keeps points at which each scalar term lies from the first number to the second. */
  where: z.record(z.string(), z.tuple([z.number(), z.number()])).default({}),
});

/** How many points `frame.pick` takes, and where. */
export type PickOptions = Loose<z.input<typeof PICK_SCHEMA>>;

const PIXEL_RANGE = 2 ** 26;

/** The covered pixels in an order that depends on nothing but the seed and their positions. */
function* shuffledPixels(layers: Layers, seed: number): Generator<[number, number]> {
  const { width } = layers;
  // A rank of 26 bits and a pixel's index fit one double exactly.
  const order = coveredPixels(layers).map((pixel) =>
    (scramble(seed, pixel % width, Math.floor(pixel / width)) >>> 6) * PIXEL_RANGE + pixel
  );
  // Most picks end early, so the order is sorted in stretches that grow.
  for (let low = 0, high = 2 ** 44; low < PIXEL_RANGE ** 2; low = high, high *= 16) {
    const stretch = new Float64Array(order.filter((ranked) => ranked >= low && ranked < high));
    for (const ranked of stretch.sort()) {
      yield [ranked % PIXEL_RANGE % width, Math.floor(ranked % PIXEL_RANGE / width)];
    }
  }
}

/** As many as `count` points on each of some parts, so that a small part weighs as much as a large one. */
export function pickOnEachPart(
  surveyor: Surveyor,
  parts: readonly number[],
  count: number,
  seed: number,
): Point[] {
  const picked = new Map(parts.map((part): [number, Point[]] => [part, []]));
  let wanting = parts;
  for (const [x, y] of shuffledPixels(surveyor.layers, seed)) {
    const face = surveyor.visibleFaceAt(x, y, wanting);
    if (face === undefined || !surveyor.isInterior(face, x, y)) continue;
    const part = surveyor.partOf(face);
    if (picked.get(part)!.push(surveyor.pointAt(face, x, y)) === count) {
      wanting = wanting.filter((one) => one !== part);
      if (wanting.length === 0) break;
    }
  }
  return [...picked.values()].flat();
}

/** Visible points away from edges, chosen by a hash of seed and position, so the same on any adapter. */
export async function pickPoints(
  readings: Readings,
  scene: Scene,
  options: PickOptions = {},
): Promise<Point[]> {
  const { part, count, seed, where } = checked(PICK_SCHEMA, options, "pick points");
  const parts = selectParts(scene, part);
  const surveyor = await readings.surveyor(scene);
  const conditions = Object.entries(where).map(([name, range]) => condition(surveyor, name, range));
  const points: Point[] = [];
  for (const [x, y] of shuffledPixels(surveyor.layers, seed)) {
    const face = surveyor.visibleFaceAt(x, y, parts);
    if (
      face === undefined || !conditions.every((holds) => holds(face, x, y)) ||
      !surveyor.isInterior(face, x, y)
    ) continue;
    if (points.push(surveyor.pointAt(face, x, y)) === count) return points;
  }
  const among = `${part ?? "the frame"}${
    conditions.length > 0 ? ` where ${JSON.stringify(where)}` : ""
  }`;
  throw new RangeError(
    `Cannot pick ${count} points on ${among}: only ${points.length} are visible and away from edges.`,
  );
}

function condition(
  surveyor: Surveyor,
  name: string,
  [low, high]: [number, number],
): (face: number, x: number, y: number) => boolean {
  const { twin } = surveyor;
  const term = findTerm(twin.plan, name);
  if (term.leaves.length > 1 || term.leaves[0].size > 1) {
    throw new TypeError(`Cannot pick by "${name}": it is not a scalar.`);
  }
  const sample = new Float64Array(3);
  const readerOf = memoByIdentity((run: Run) => {
    const readouts = term.readoutsIn(run);
    return readouts && twin.termReader(run, readouts, sample);
  });
  return (face, x, y) => {
    const reader = readerOf(twin.runOf(face));
    if (!reader) return false;
    sample.set([face, x + 0.5, y + 0.5]);
    reader.read(0);
    const [{ values, executed }] = reader.found;
    return executed[0] === 1 && values[0] >= low && values[0] <= high;
  };
}
