import type { Gpu } from "../render/gpu.ts";
import { lookUpOnGpu } from "../render/gpu_lookups.ts";
import type { FrameTwin } from "../twin/frame_twin.ts";
import { type Lookup, MIP_TIE } from "../twin/lookup.ts";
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
  /** With the GPU's. */
  readonly result: T;
  /** The flags of both. */
  readonly caveats: number;
}

/** Sees the lookups that the item at an index made with the GPU's sampler. */
export type LookupListener = (index: number, lookups: readonly AnsweredLookup[]) => void;

/** A lookup that was made. `gpu` is empty until the GPU has answered it. */
interface Question extends AnsweredLookup {
  gpu: readonly number[];
}

const UNANSWERED: readonly number[] = [];

/** It bounds the memory that their lookups take. */
const ITEMS_AT_ONCE = 4096;

/**
 * Runs `work` on each item with the GPU's sampler in place of the twin's. A lookup may depend on an
 * earlier one, so an item goes round until the GPU has answered every lookup that it makes.
 */
export async function withGpuSampler<I, T>(
  gpu: Gpu,
  twin: FrameTwin,
  items: readonly I[],
  work: (item: I) => T,
  listener?: LookupListener,
): Promise<Sampled<T>[]> {
  const sampled = new Array<Sampled<T>>(items.length);
  const attempt = (index: number, earlier: readonly Question[]) => {
    const made: Question[] = [];
    const result = twin.watch((lookup, texel) => {
      const before = earlier.at(made.length);
      const answer = before && asksTheSame(before.lookup, lookup) ? before.gpu : UNANSWERED;
      made.push({ lookup, gpu: answer, twin: [texel[0], texel[1], texel[2], texel[3]] });
      for (let k = 0; k < answer.length; k++) texel[k] = answer[k];
    }, () => work(items[index]));
    return { result, made };
  };

  for (let first = 0; first < items.length; first += ITEMS_AT_ONCE) {
    let open = items.slice(first, first + ITEMS_AT_ONCE).map((_, i) => {
      const alone = attempt(first + i, []);
      return { index: first + i, alone, latest: alone };
    });
    while (open.length > 0) {
      const unanswered: Question[] = [];
      open = open.filter(({ index, alone, latest: { result, made } }) => {
        const count = unanswered.length;
        for (const question of made) if (question.gpu.length === 0) unanswered.push(question);
        if (unanswered.length > count) return true;
        sampled[index] = { alone: alone.result, result, caveats: caveatsOf(alone.made, made) };
        listener?.(index, made);
        return false;
      });
      if (open.length > 0) await answer(gpu, unanswered);
      for (const item of open) item.latest = attempt(item.index, item.latest.made);
    }
  }
  return sampled;
}

/** Whether the GPU, which takes float32, would be asked the same. */
function asksTheSame(a: Lookup, b: Lookup): boolean {
  const [one, other] = [a.request, b.request];
  return a.texture === b.texture && a.sampler === b.sampler && one.layer === other.layer &&
    isSameFloat(one.lod, other.lod) && areSameFloats(one.coordinate, other.coordinate) &&
    areSameFloats(one.gradients, other.gradients);
}

function isSameFloat(a: number, b: number): boolean {
  return Object.is(Math.fround(a), Math.fround(b));
}

function areSameFloats(a?: readonly number[], b?: readonly number[]): boolean {
  return a && b ? a.every((value, k) => isSameFloat(value, b[k])) : a === b;
}

/** It waits for the GPU once. */
async function answer(gpu: Gpu, questions: readonly Question[]): Promise<void> {
  const groups = [...Map.groupBy(questions, ({ lookup }) => lookup.texture).values()]
    .flatMap((ofTexture) => [...Map.groupBy(ofTexture, ({ lookup }) => lookup.sampler).values()]);
  const found = await lookUpOnGpu(
    gpu,
    groups.map((group) => {
      const { texture, sampler } = group[0].lookup;
      return { texture, sampler, requests: group.map(({ lookup }) => lookup.request) };
    }),
  );
  groups.forEach((group, g) =>
    group.forEach((question, i) => {
      const texels = found[g];
      question.gpu = [texels[4 * i], texels[4 * i + 1], texels[4 * i + 2], texels[4 * i + 3]];
    })
  );
}

/** Prepares and shades the fragment of each point that is seen. */
export function sampleSightings(
  gpu: Gpu,
  twin: FrameTwin,
  sightings: readonly Sighting[],
  listener?: LookupListener,
): Promise<Sampled<unknown>[]> {
  return withGpuSampler(gpu, twin, sightings, (seen) => {
    if (seen.reason !== undefined) return;
    twin.prepareFragment(seen.face, seen.x, seen.y);
    twin.shadeFragment(seen.face, seen.x, seen.y);
  }, listener);
}

/**
 * A level of detail that comes from another map may be far from a tie and still cross it, when the
 * GPU filters that map a little differently. That is a tie too.
 */
function caveatsOf(alone: readonly Question[], withGpu: readonly Question[]): number {
  return alone.reduce((flags, { lookup: { name, sampler, mip, caveats } }, i) => {
    const other = withGpu.at(i)?.lookup;
    const crosses = sampler.mipFilter === "nearest" && other?.name === name && other.mip !== mip;
    return flags | caveats | (other?.caveats ?? 0) | (crosses ? MIP_TIE : 0);
  }, 0);
}
