import type { Scene } from "../scene/scene.ts";
import { describeCaveats } from "../twin/lookup.ts";
import type { TwinOptions } from "../twin/twin.ts";
import type { ReadoutValues } from "../wgsl/readout.ts";
import { readTermsWithGpuLookups, sampleSightings } from "./gpu_sampled.ts";
import { checkPoints, type Point } from "./points.ts";
import type { Readings } from "./readings.ts";
import { findTerm, termsIn } from "./term_lookup.ts";

/** One number of one term at one point. A value is null where the term did not execute. */
export interface ProbeRow {
  /** Counted from 1, in the order given. */
  readonly point: number;
  readonly part: string;
  readonly x: number | null;
  readonly y: number | null;
  readonly term: string;
  readonly gpu: number | null;
  readonly twin: number | null;
  /** `gpu − twin`. */
  readonly difference: number | null;
  /** A tie, or anisotropy, in any lookup that shades the point. */
  readonly caveat: string | null;
  /** Why a value is null. */
  readonly reason: string | null;
}

/** How the twin computes its side of `frame.probe`. */
export interface ProbeOptions extends TwinOptions {
  /** Gives the twin the GPU's answer to each lookup, so that only their arithmetic differs. */
  readonly gpuLookups?: boolean;
}

/** Terms at points, from the GPU and from the twin. With no names, every term outside a loop. */
export async function probe(
  readings: Readings,
  scene: Scene,
  points: readonly Point[],
  names?: readonly string[],
  options?: ProbeOptions,
): Promise<ProbeRow[]> {
  points = checkPoints(points);
  if (names?.length === 0) throw new RangeError("Cannot probe an empty list of terms.");
  const [surveyor, twin] = await Promise.all([
    readings.surveyor(scene),
    readings.twin(scene, options),
  ]);
  const { plan } = twin;
  const wanted = names ??
    termsIn(plan).filter(({ loopDepth }) => loopDepth === 0).map(({ address }) => address);
  const terms = wanted.map((name) => findTerm(plan, name));
  const sightings = points.map((point) => surveyor.sight(point));

  const found = new Map<number, { sample: number; byLabel: Map<string, ReadoutValues[]> }>();
  await Promise.all(plan.runs.map(async (run) => {
    const here = [...sightings.keys()].filter((i) =>
      !sightings[i].reason && run.parts.includes(surveyor.partOf(sightings[i].face!))
    );
    const readouts = terms.flatMap((term) => term.readoutsIn(run) ?? []);
    if (here.length === 0 || readouts.length === 0) return;
    const samples = new Float64Array(
      here.flatMap((i) => [sightings[i].face!, sightings[i].x! + 0.5, sightings[i].y! + 0.5]),
    );
    const onGpu = await readings.readTerms(scene, run, readouts, samples);
    const onTwin = options?.gpuLookups
      ? await readTermsWithGpuLookups(readings.renderer.gpu, twin, run, readouts, samples)
      : twin.readTerms(run, readouts, samples);
    const byLabel = new Map(readouts.map(({ label }, c) => [label, [onGpu[c], onTwin[c]]]));
    here.forEach((index, sample) => found.set(index, { sample, byLabel }));
  }));

  const sampled = await sampleSightings(readings.renderer.gpu, twin, sightings);
  const leaves = terms.flatMap((term) => term.leaves);
  return points.flatMap(({ part }, index) => {
    const { x = null, y = null, reason } = sightings[index];
    const { sample = 0, byLabel } = found.get(index) ?? {};
    return leaves.flatMap(({ label, size }) =>
      Array.from({ length: size }, (_, k): ProbeRow => {
        const sides = byLabel?.get(label);
        const [gpu = null, twin = null] = sides?.map(({ values, executed }) =>
          executed[sample] ? values[sample * 4 + k] : null
        ) ?? [];
        const difference = gpu === null || twin === null ? null : gpu - twin;
        const why = difference !== null
          ? null
          : reason ?? (sides ? "did not execute" : "not in this material");
        return {
          point: index + 1,
          part,
          x,
          y,
          term: size === 1 ? label : `${label}.${"xyzw"[k]}`,
          gpu,
          twin,
          difference,
          caveat: describeCaveats(sampled[index].caveats),
          reason: why,
        };
      })
    );
  });
}
