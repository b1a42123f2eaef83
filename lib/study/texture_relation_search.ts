import type { FloatImage } from "../assets/image.ts";
import { decodeSrgb, encodeSrgb } from "../assets/srgb.ts";
import {
  type ChannelRule,
  combined,
  copied,
  type Misfit,
  misfit,
  ORIENTATIONS,
  type Pair,
  type Place,
  type Relation,
  sameness,
} from "./texture_relation.ts";

/** Every way but copying in which a channel may have changed, simplest first. */
function changesOf(k: number, isSigned: boolean, gain: number): ChannelRule[] {
  const inverted = (from: number): ChannelRule => ({
    from,
    effect: "inverted",
    apply: (x) => isSigned ? -x : 1 - x,
  });
  const others = [0, 1, 2, 3].filter((other) => other !== k);
  return [
    { from: k, effect: "lost (all 0)", apply: () => 0 },
    { from: k, effect: "lost (all 1)", apply: () => 1 },
    inverted(k),
    { from: k, effect: "decoded from sRGB once more", apply: decodeSrgb },
    { from: k, effect: "encoded as sRGB once more", apply: encodeSrgb },
    { from: k, effect: "stretched from 0..1 to −1..1", apply: (x) => 2 * x - 1 },
    { from: k, effect: "squeezed from −1..1 to 0..1", apply: (x) => 0.5 + 0.5 * x },
    ...others.map(copied),
    ...others.map(inverted),
    { from: k, effect: `scaled by ${Number(gain.toPrecision(2))}`, apply: (x) => gain * x },
  ];
}

const SAMPLES = 2048;

/** Texels spread over a layer, and as many of those that differ, which may be few. */
function samplesOf(a: FloatImage, b: FloatImage): Int32Array {
  const count = a.width * a.height;
  if (count <= 2 * SAMPLES) return new Int32Array(count).map((_, i) => i);
  const differs = (texel: number): boolean => {
    for (let at = 4 * texel; at < 4 * texel + 4; at++) if (a.data[at] !== b.data[at]) return true;
    return false;
  };
  const differing = new Int32Array(count);
  let found = 0;
  for (let texel = 0; texel < count; texel++) if (differs(texel)) differing[found++] = texel;
  // Multiples of the golden ratio fall into step with no image's rows.
  const spread = (i: number, among: number): number =>
    Math.floor(i * 0.6180339887498949 % 1 * among);
  return new Int32Array(2 * SAMPLES).map((_, i) =>
    i % 2 ? differing[spread(i, found)] : spread(i, count)
  );
}

/** To beat no change, a candidate must leave this many times less, in mean square. To beat a simpler change, 2. */
const MARGIN = 9;
/** And what it explains must be more than a byte's rounding, or than 2% of a dim texture's values. */
const [BYTE, SHARE] = [1 / 255, 0.02];

/** The best fit among some candidates, of which the first is no change and the rest come simplest first. */
function simplestFit<T>(candidates: readonly T[], misfitOf: (candidate: T) => Misfit): T {
  const [unchanged, ...changed] = candidates.map(misfitOf);
  const least = Math.min(...changed.map(({ squares }) => squares));
  const negligible = Math.min(BYTE ** 2, SHARE ** 2 * unchanged.signal);
  if (unchanged.squares <= MARGIN * least + negligible) return candidates[0];
  return candidates[1 + changed.findIndex(({ squares }) => squares <= 2 * least + 1e-13)];
}

/** The relation that fits a sample of the texels best. Whether it fits well is for the caller to measure. */
export function findRelation(pair: Pair, isCube: boolean, isSigned: boolean): Relation {
  const [first, second] = pair;
  const samples = second.map((image, layer) => samplesOf(first[layer], image));
  const same = sameness(second.length);
  const orientations = ORIENTATIONS.filter(({ needsSquare }) =>
    !needsSquare || first[0].width === first[0].height
  );
  const inChannel = (layers: readonly Place[], rule: ChannelRule, k: number): Misfit =>
    combined(layers.map((place, layer) => misfit(pair, layer, k, place, rule, samples[layer])));

  const layouts = orientations.map((orientation) =>
    same.layers.map(({ from }) => ({ from, orientation }))
  );
  if (isCube && second.length === 6) {
    layouts.push(same.layers.map((_, face) => {
      const places = orientations.flatMap((orientation) =>
        [0, 1, 2, 3, 4, 5].map((step) => ({ from: (face + step) % 6, orientation }))
      );
      return simplestFit(
        places,
        (place) =>
          combined(
            same.channels.map((rule, k) => misfit(pair, face, k, place, rule, samples[face])),
          ),
      );
    }));
  }
  const relations = layouts.map((layers) => ({
    layers,
    channels: same.channels.map((copy, k) => {
      const [before, after] = inChannel(layers, copy, k).sums;
      return simplestFit(
        [copy, ...changesOf(k, isSigned, before > 0 ? after / before : 1)],
        (rule) => inChannel(layers, rule, k),
      );
    }),
  }));
  return simplestFit(
    relations,
    ({ layers, channels }) => combined(channels.map((rule, k) => inChannel(layers, rule, k))),
  );
}
