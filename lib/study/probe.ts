import type { Run } from "../scene/frame_plan.ts";
import type { Scene } from "../scene/scene.ts";
import { describeCaveats } from "../twin/lookup.ts";
import type { TwinOptions } from "../twin/twin.ts";
import type { ReadoutValues } from "../wgsl/readout.ts";
import type { Cells } from "./cells.ts";
import { sampleSightings, withGpuSampler } from "./gpu_sampled.ts";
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

/** What the GPU and the twin found for one readout. */
type Sides = readonly [gpu: ReadoutValues, twin: ReadoutValues];

/** What the rows of one point share. */
interface Probed extends Pick<ProbeRow, "part" | "x" | "y" | "caveat" | "reason"> {
  /** Its run's findings for each of its rows, and its own index in them. */
  readonly findings?: readonly (Sides | undefined)[];
  readonly sample: number;
}

/** Terms at points, from the GPU and from the twin. With no names, every term outside a loop. */
export async function probe(
  readings: Readings,
  scene: Scene,
  points: readonly Point[],
  names?: readonly string[],
  options?: ProbeOptions,
): Promise<Cells<ProbeRow>> {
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
  const numbers = terms.flatMap((term) => term.leaves).flatMap(({ label, size }) =>
    Array.from(
      { length: size },
      (_, k) => ({ label, k, term: size === 1 ? label : `${label}.${"xyzw"[k]}` }),
    )
  );

  const findings = new Array<(Sides | undefined)[] | undefined>(points.length);
  const sampleOf = new Uint32Array(points.length);
  const { gpu } = readings.renderer;
  const readRun = async (run: Run, here: readonly number[]): Promise<void> => {
    const readouts = terms.flatMap((term) => term.readoutsIn(run) ?? []);
    if (readouts.length === 0) return;
    const samples = new Float64Array(3 * here.length);
    here.forEach((index, sample) => {
      const { face, x, y } = sightings[index];
      samples.set([face!, x! + 0.5, y! + 0.5], 3 * sample);
      sampleOf[index] = sample;
    });
    const onGpu = await readings.readTerms(scene, run, readouts, samples);
    const { found: onTwin, read } = twin.termReader(run, readouts, samples);
    if (options?.gpuLookups) await withGpuSampler(gpu, twin, [...here.keys()], read);
    else for (const sample of here.keys()) read(sample);
    const byLabel = new Map(
      readouts.map(({ label }, c) => [label, [onGpu[c], onTwin[c]] as const]),
    );
    const own = numbers.map(({ label }) => byLabel.get(label));
    for (const index of here) findings[index] = own;
  };
  const byRun = Map.groupBy(
    sightings.keys().filter((i) => !sightings[i].reason),
    (i) => twin.runOf(sightings[i].face!),
  );
  const [sampled] = await Promise.all([
    sampleSightings(gpu, twin, sightings),
    ...byRun.entries().map(([run, here]) => readRun(run, here)),
  ]);
  const probed = sightings.map(({ x = null, y = null, reason = null }, i): Probed => {
    const caveat = describeCaveats(sampled[i].caveats);
    return {
      part: points[i].part,
      x,
      y,
      caveat,
      reason,
      findings: findings[i],
      sample: sampleOf[i],
    };
  });
  return cellsOf(probed, numbers);
}

/** A row for each point and each number, which is component `k` of a readout. */
function cellsOf(
  probed: readonly Probed[],
  numbers: readonly { term: string; k: number }[],
): Cells<ProbeRow> {
  const { length } = numbers;
  const pointOf = (row: number): Probed => probed[Math.floor(row / length)];
  const valuesOf = (side: 0 | 1) => (row: number): number | null => {
    const { findings, sample } = pointOf(row), found = findings?.[row % length]?.[side];
    return found?.executed[sample] ? found.values[4 * sample + numbers[row % length].k] : null;
  };
  const [gpu, twin] = [valuesOf(0), valuesOf(1)];
  const difference = (row: number): number | null => {
    const [a, b] = [gpu(row), twin(row)];
    return a === null || b === null ? null : a - b;
  };
  return {
    rowCount: probed.length * length,
    columns: {
      point: (row) => Math.floor(row / length) + 1,
      part: (row) => pointOf(row).part,
      x: (row) => pointOf(row).x,
      y: (row) => pointOf(row).y,
      term: (row) => numbers[row % length].term,
      gpu,
      twin,
      difference,
      caveat: (row) => pointOf(row).caveat,
      reason: (row) => {
        if (difference(row) !== null) return null;
        const { reason, findings } = pointOf(row);
        return reason ?? (findings?.[row % length] ? "did not execute" : "not in this material");
      },
    },
  };
}
