// What a notebook keeps of a live view.

import { Figure } from "../../figures/figure.ts";
import { type Marker, markerElements } from "../../figures/location.ts";
import { formatNumber } from "../../figures/markup.ts";
import { reduced } from "../../figures/reduce.ts";
import { type Panel, sheet } from "../../figures/sheet.ts";
import type { Painting } from "./painting.ts";

/** The longer side of a picture that is alone, and of one of two. */
const LONGEST = [560, 440];

/** Each side that shows, reduced to fit a page, with the kept points marked. */
export async function stillOf(
  { images, smoothed, picture }: Painting,
  markers: readonly Marker[],
  against: string,
): Promise<Figure> {
  const { sides, width, height, domain, legend, faults, notes } = picture;
  const scale = Math.min(1, LONGEST[sides.length - 1] / Math.max(width, height));
  const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side * scale)));
  // Reducing a large frame smooths its edges enough.
  const smooth = smoothed && scale > 1 / 1.5 ? await smoothed() : images;
  const panels = smooth.map((image, i): Panel => ({
    title: sides[i] === "A" ? `A: ${against}` : sides.length > 1 ? "B: this view" : "Live view",
    note: legend ? `${legend.channel} (${legend.provenance})` : "",
    image: reduced(image, across, down),
    overlay: i === sides.length - 1 ? markerElements(markers, image, scale) : [],
    legend: legend && {
      strip: { width: legend.strip.length / 4, height: 1, data: Uint8Array.from(legend.strip) },
      labels: legend.range.map((end) => formatNumber(end, 3)),
    },
  }));
  const footnote = [...faults, domain, ...notes].join(" ");
  return new Figure(
    `A still of a live view. ${footnote}`,
    {},
    await sheet(panels, 2, { footnote }),
  );
}
