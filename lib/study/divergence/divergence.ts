import { z } from "zod";
import type { Scene } from "../../scene/scene.ts";
import { checked } from "../../support/checked.ts";
import type { FrameTwin } from "../../twin/frame_twin.ts";
import { ILL_CONDITIONED } from "../../twin/lookup.ts";
import type { Sampling } from "../../twin/sampling.ts";
import { haveIdenticalInputs } from "../drawing.ts";
import { placeOfFace } from "../faces.ts";
import { checkPoints, checkSameMeshes, type Point } from "../points.ts";
import type { Readings } from "../readings.ts";
import { farthest, stepCounter } from "../steps.ts";
import { errorOf } from "../twin_error.ts";
import { MaterialPair } from "./materials.ts";
import { type Both, pairer, type Pairing } from "./pairing.ts";
import { type Colors, drawingDifferences, pixelDifference } from "./pixel.ts";
import { type DivergenceRow, rowOf } from "./rows.ts";
import { candidateOf, inOrder, type Layer } from "./verdict.ts";

/** When two values of a term count as different. */
export interface DivergenceOptions {
  /** The share of its value by which a term may differ. By default 1e-6 between frames, and 1e-4 against the GPU. */
  readonly tolerance?: number;
  /** Whose filter weights the twin uses. By default, the adapter's. */
  readonly sampling?: Sampling;
}

const OPTIONS = z.strictObject({
  tolerance: z.number().positive().optional(),
  sampling: z.custom<Sampling>().optional(),
});

/** It bounds the memory that their traces take. */
const POINTS_AT_ONCE = 2048;

/** What differs first at each point: between two scenes on the twin, or the first on the GPU and the second on the twin. */
export async function firstDivergences(
  readings: Readings,
  leader: "twin" | "gpu",
  scenes: Both<Scene>,
  points: readonly Point[],
  options: DivergenceOptions = {},
): Promise<DivergenceRow[]> {
  const isGpu = leader === "gpu";
  points = checkPoints(points);
  const { tolerance = isGpu ? 1e-4 : 1e-6, sampling } = checked(
    OPTIONS,
    options,
    "find the divergence",
  );
  checkSameMeshes(...scenes, "find where two frames diverge");
  const both = <T>(read: (scene: Scene) => Promise<T>): Promise<Both<T>> =>
    Promise.all([read(scenes[0]), read(scenes[1])]);
  const [surveyors, twins] = await Promise.all([
    both((scene) => readings.surveyor(scene)),
    both((scene) => readings.twin(scene, { sampling })),
  ]);
  const pairings = points.map(pairer(surveyors));
  const storedOn = (side: number) =>
    readings.colorsAt(scenes[side], pairings.map(({ pixels }) => pixels?.[side]));
  const stored = await Promise.all([storedOn(0), isGpu ? [] : storedOn(1)]);
  const sides = isGpu ? ["the GPU", "the twin"] as const : ["this frame", "the other"] as const;
  const shadePixel = twins[1].pixelShader(surveyors[1].layers);
  const countSteps = stepCounter(scenes[1]);
  const identicalInputs = haveIdenticalInputs(...scenes);

  const rowAt = (i: number, layers: readonly Layer[]): DivergenceRow => {
    const pairing = pairings[i], { pixels, unseen } = pairing;
    const where = { point: i + 1, part: points[i].part, pixel: pixels?.[0], identicalInputs };
    if (unseen[0] && unseen[1]) return rowOf({ ...where, unseen: unseen[0] }, [], leader);
    twins[1].watcher.caveats = 0;
    const colors = pixels?.map(([x, y], side) => {
      const isPredicted = isGpu && side === 1;
      return [
        ...isPredicted ? twins[1].store(shadePixel(y * scenes[1].size[0] + x)) : stored[side][i]!,
      ];
    }) as Colors | undefined;
    const isAllowed = (): boolean =>
      (twins[1].watcher.caveats & ILL_CONDITIONED) !== 0 ||
      (countSteps !== undefined && Math.abs(farthest(countSteps(...colors!))) <= 1);

    const candidates = [
      ...layers.flatMap((layer) =>
        layer.comparison.findings.map((finding) => candidateOf(finding, layer, sides))
      ),
      ...drawingDifferences(twins, pairing, layers, sides),
    ];
    if (colors && candidates.every(({ kind }) => kind === "sampler")) {
      const rest = pixelDifference(colors, layers, sides, isGpu ? isAllowed : undefined);
      if (rest) candidates.push(rest);
    }
    return rowOf(
      { ...where, pixelError: colors && errorOf(...colors) },
      inOrder(candidates),
      leader,
    );
  };

  const rows: DivergenceRow[] = [];
  while (rows.length < points.length) {
    const some = pairings.slice(rows.length, rows.length + POINTS_AT_ONCE);
    for (
      const layers of await compareLayers(twins, some, tolerance, isGpu ? readings : undefined)
    ) {
      rows.push(rowAt(rows.length, layers));
    }
  }
  return rows;
}

/** For each point, its layers. Fragments are compared a pair of materials at a time. */
async function compareLayers(
  twins: Both<FrameTwin>,
  pairings: readonly Pairing[],
  tolerance: number,
  gpu?: Readings,
): Promise<Layer[][]> {
  const jobs = pairings.flatMap(({ pairs, pixels }, point) =>
    pairs.map((faces, place) => {
      const fragmentOn = (side: number): Float64Array =>
        Float64Array.of(faces[side], pixels![side][0] + 0.5, pixels![side][1] + 0.5);
      const runs = [twins[0].runOf(faces[0]), twins[1].runOf(faces[1])] as const;
      return { point, place, faces, runs, fragments: [fragmentOn(0), fragmentOn(1)] as const };
    })
  );
  const groups = Map.groupBy(jobs, ({ runs }) => runs.map((run) => run.firstTriangle).join());
  const layers = pairings.map((): Layer[] => []);
  await Promise.all([...groups.values()].map(async (group) => {
    const materials = new MaterialPair(twins, group[0].runs);
    const compared = await materials.compare(group.map((job) => job.fragments), tolerance, gpu);
    group.forEach(({ point, place, faces, fragments }, i) => {
      const { part } = placeOfFace(twins[0].plan, faces[0]);
      layers[point][place] = {
        part,
        isOwn: place === 0,
        materials,
        fragments,
        comparison: compared[i],
      };
    });
  }));
  return layers;
}
