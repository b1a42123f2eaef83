// The exposures at which HDR FLIP looks at a pair, from the reference's luminances.

import type { Bindings } from "../../wgsl/link.ts";
import type { Renderer } from "../renderer.ts";
import { grown, overlapOf, wholeOf } from "../rectangles.ts";
import { areaOf, dispatchMetric, tilesOf } from "./areas.ts";
import { keptPixels, type Side, sizeOf } from "./sides.ts";

/** `count` evenly spaced exposures, in stops. */
export interface Exposures {
  readonly start: number;
  readonly stop: number;
  readonly count: number;
}

const HALVES = 2 ** 16;
/** The light that `toneMapped` in `flip.wgsl` takes to 0.85, the paper's threshold. */
const WELL_EXPOSED = 2.1188723;

export function stopsOf({ start, stop, count }: Exposures): number[] {
  if (start === stop) return [start];
  return Array.from({ length: count }, (_, i) => start + (stop - start) * i / (count - 1));
}

/**
 * From the exposure that shows the brightest pixel to the one that shows the median. Where black
 * reaches the middle, the paper's range has no end, so the median is that of the lit pixels.
 */
export async function findExposures(
  renderer: Renderer,
  reference: Side,
  ceiling: number,
  margin: number,
): Promise<Exposures> {
  const count = (entry: string, length: number, bindings = {}): Promise<Uint32Array> =>
    histogramOf(renderer, reference, margin, entry, length, { ...bindings, ceiling });
  const high = await count("countHighHalves", HALVES / 2);
  const lit = high.reduce((sum, n) => sum + n, 0);
  if (lit === 0) return { start: 0, stop: 0, count: 2 };

  const [width, height] = sizeOf(reference);
  const middlesOf = (n: number): number[] => [n - 1 >> 1, n >> 1];
  const black = width * height - lit;
  const middles = black < lit ? middlesOf(black + lit).map((rank) => rank - black) : middlesOf(lit);
  const places = [...middles, lit - 1].map((rank) => placeOf(high, rank));
  const low = await count("countLowHalves", 3 * HALVES, {
    highHalves: places.map(({ bin }) => bin),
  });
  const bits = places.map(({ bin, rank }, k) =>
    bin * HALVES + placeOf(low.subarray(k * HALVES), rank).bin
  );
  const [lower, upper, brightest] = new Float32Array(Uint32Array.from(bits).buffer);
  const [start, stop] = [brightest, (lower + upper) / 2].map((y) => Math.log2(WELL_EXPOSED / y));
  return { start, stop, count: Math.max(2, Math.ceil(stop - start)) };
}

/** The bin that holds the value of some rank, and its rank in there. */
function placeOf(bins: Uint32Array, rank: number): { bin: number; rank: number } {
  let bin = 0;
  while (rank >= bins[bin]) rank -= bins[bin++];
  return { bin, rank };
}

async function histogramOf(
  renderer: Renderer,
  side: Side,
  margin: number,
  entry: string,
  length: number,
  bindings: Bindings,
): Promise<Uint32Array> {
  const imageSize = sizeOf(side);
  const { result } = await renderer.paint((painter) =>
    Promise.all(
      tilesOf(imageSize).map((tile) =>
        renderer.gpu.run((batch) => {
          const [area, around] = [tile, grown(tile, margin)].map((one) =>
            overlapOf(one, wholeOf(imageSize))!
          );
          const { colors } = keptPixels(batch, painter, side, around);
          const bins = batch.scratch(4 * length);
          batch.encoder.clearBuffer(bins);
          dispatchMetric(batch, `histogram::${entry}`, [
            { ...bindings, bins, imageSize, area: areaOf(area) },
            { referenceColors: colors, referenceArea: areaOf(around) },
          ], [area.width, area.height]);
          return batch.readBuffer(bins);
        })
      ),
    )
  );
  return result.map(({ bytes }) => new Uint32Array(bytes))
    .reduce((sum, bins) => sum.map((n, i) => n + bins[i]));
}
