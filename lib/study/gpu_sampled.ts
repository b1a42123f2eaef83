import type { Gpu } from "../render/gpu.ts";
import { lookUpOnGpu } from "../render/gpu_lookups.ts";
import { hashOf } from "../support/hash.ts";
import type { FrameTwin } from "../twin/frame_twin.ts";
import { type Lookup, MIP_TIE } from "../twin/lookup.ts";

/** One lookup, answered by both samplers from the same inputs. */
export interface AnsweredLookup {
  readonly lookup: Lookup;
  readonly gpu: readonly number[];
  readonly twin: readonly number[];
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
): Promise<{ result: T; lookups: AnsweredLookup[] }[]> {
  const answers = new Map<string, number[]>();
  for (;;) {
    const unanswered = new Map<string, Lookup>();
    const outcomes = items.map((item) => {
      const lookups: AnsweredLookup[] = [];
      const result = twin.watch((lookup, texel) => {
        const { coordinate, layer, lod, gradients = [] } = lookup.request;
        const key = `${resourceKey(lookup)} ${
          Float32Array.of(...coordinate, layer, lod, ...gradients)
        }`;
        const answer = answers.get(key);
        if (!answer) return void unanswered.set(key, lookup);
        lookups.push({ lookup, gpu: answer, twin: [...texel] });
        texel.set(answer);
      }, () => work(item));
      return { result, lookups };
    });
    if (unanswered.size === 0) return outcomes;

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

/**
 * The caveats of each item's lookups. A level of detail that comes from another map may be far from
 * a tie and still cross it, when the GPU filters that map a little differently. That is a tie too.
 */
export async function caveatsOf<I>(
  gpu: Gpu,
  twin: FrameTwin,
  items: readonly I[],
  work: (item: I) => unknown,
): Promise<number[]> {
  const sampled = await withGpuSampler(gpu, twin, items, work);
  return items.map((item, i) => {
    let [flags, count] = [0, 0];
    twin.watch(({ name, sampler, mip, caveats }) => {
      const other = sampled[i].lookups[count++]?.lookup;
      flags |= caveats | (other?.caveats ?? 0);
      if (sampler.mipFilter === "nearest" && other?.name === name && other.mip !== mip) {
        flags |= MIP_TIE;
      }
    }, () => work(item));
    return flags;
  });
}

function resourceKey({ texture, sampler }: Lookup): string {
  return hashOf(texture) + hashOf(sampler);
}
