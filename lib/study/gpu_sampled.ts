import type { Gpu } from "../render/gpu.ts";
import { lookUpOnGpu } from "../render/gpu_lookups.ts";
import type { Run } from "../scene/frame_plan.ts";
import { hashOf } from "../support/hash.ts";
import type { FrameTwin } from "../twin/frame_twin.ts";
import { type Lookup, MIP_TIE } from "../twin/lookup.ts";
import type { Readout, ReadoutValues, Samples } from "../wgsl/readout.ts";
import type { Sighting } from "./points.ts";

/** One lookup, answered by both samplers from the same inputs. */
export interface AnsweredLookup {
  readonly lookup: Lookup;
  readonly gpu: readonly number[];
  readonly twin: readonly number[];
}

/** One piece of work, done with each sampler. */
export interface Sampled<T> {
  /** With the twin's own. */
  readonly alone: T;
  /** With the GPU's, and the lookups that it then made. */
  readonly result: T;
  readonly lookups: readonly AnsweredLookup[];
  /** The flags of both. */
  readonly caveats: number;
}

/**
 * Runs `work` on each item with the GPU's sampler in place of the twin's. A lookup may depend on an
 * earlier one, so it goes round until the GPU has answered every lookup that is made.
 */
export async function withGpuSampler<I, T>(
  gpu: Gpu,
  twin: FrameTwin,
  items: readonly I[],
  work: (item: I) => T,
): Promise<Sampled<T>[]> {
  const answers = new Map<string, number[]>();
  // Nothing is answered in the first round, so that one is the twin alone.
  let first: { result: T; made: Lookup[] }[] | undefined;
  for (;;) {
    const unanswered = new Map<string, Lookup>();
    const outcomes = items.map((item) => {
      const made: Lookup[] = [];
      const lookups: AnsweredLookup[] = [];
      const result = twin.watch((lookup, texel) => {
        made.push(lookup);
        const { coordinate, layer, lod, gradients = [] } = lookup.request;
        const key = `${resourceKey(lookup)} ${
          Float32Array.of(...coordinate, layer, lod, ...gradients)
        }`;
        const answer = answers.get(key);
        if (!answer) return void unanswered.set(key, lookup);
        lookups.push({ lookup, gpu: answer, twin: [...texel] });
        texel.set(answer);
      }, () => work(item));
      return { result, made, lookups };
    });
    const alone = first ??= outcomes;
    if (unanswered.size === 0) {
      return outcomes.map(({ result, made, lookups }, i) => ({
        alone: alone[i].result,
        result,
        lookups,
        caveats: caveatsOf(alone[i].made, made),
      }));
    }

    const groups = Map.groupBy(unanswered, ([, lookup]) => resourceKey(lookup));
    await Promise.all([...groups.values()].map(async (group) => {
      const [[, { texture, sampler }]] = group;
      const texels = await lookUpOnGpu(
        gpu,
        texture,
        sampler,
        group.map(([, { request }]) => request),
      );
      group.forEach(([key], i) => answers.set(key, [...texels.subarray(4 * i, 4 * i + 4)]));
    }));
  }
}

/** `FrameTwin.readTerms`, with the GPU's sampler. */
export async function readTermsWithGpuLookups(
  gpu: Gpu,
  twin: FrameTwin,
  run: Run,
  readouts: readonly Readout[],
  samples: Samples,
): Promise<ReadoutValues[]> {
  const [{ result }] = await withGpuSampler(
    gpu,
    twin,
    [samples],
    (all) => twin.readTerms(run, readouts, all),
  );
  return result;
}

/** Prepares and shades the fragment of each point that is seen. */
export function sampleSightings(
  gpu: Gpu,
  twin: FrameTwin,
  sightings: readonly Sighting[],
): Promise<Sampled<unknown>[]> {
  return withGpuSampler(
    gpu,
    twin,
    sightings,
    (seen) => {
      if (seen.reason !== undefined) return;
      twin.prepareFragment(seen.face, seen.x, seen.y);
      twin.shadeFragment(seen.face, seen.x, seen.y);
    },
  );
}

/**
 * A level of detail that comes from another map may be far from a tie and still cross it, when the
 * GPU filters that map a little differently. That is a tie too.
 */
function caveatsOf(alone: readonly Lookup[], withGpu: readonly Lookup[]): number {
  return alone.reduce((flags, { name, sampler, mip, caveats }, i) => {
    const other = withGpu.at(i);
    const crosses = sampler.mipFilter === "nearest" && other?.name === name && other.mip !== mip;
    return flags | caveats | (other?.caveats ?? 0) | (crosses ? MIP_TIE : 0);
  }, 0);
}

function resourceKey({ texture, sampler }: Lookup): string {
  return hashOf(texture) + hashOf(sampler);
}
