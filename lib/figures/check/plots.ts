// A plot is mostly white, and its ticks may jump, so its marks are compared and not its pixels.

import { mean } from "../../support/statistics.ts";
import { PLACES } from "../chart.ts";
import { percent } from "../markup.ts";
import { parseSvg } from "../plot_figure.ts";
import { NUMBER, TOLERANCES, withoutNumbers } from "./tolerances.ts";

/** What Plot calls the parts of an axis that follow from its range. */
const TICKS = /^f?[xy]-(axis tick|grid)/;

interface Contents {
  readonly width: number;
  /** Without their numbers, which the marks show. */
  readonly words: string;
  /** For each of Plot's marks, all its coordinates. */
  readonly marks: readonly { readonly name: string; readonly places: readonly number[] }[];
}

function contentsOf(source: string): Contents {
  const root = parseSvg(source);
  const groups = [...root.querySelectorAll("g[aria-label]")];
  const nameOf = (group: Element): string => group.getAttribute("aria-label")!;
  for (const group of groups) if (TICKS.test(nameOf(group))) group.remove();
  const texts = [...root.querySelectorAll("text")].map(({ textContent }) => textContent);
  return {
    width: Number(root.getAttribute("width")),
    words: withoutNumbers(texts.join("")).replace(/\s/g, ""),
    marks: groups.filter((group) => !TICKS.test(nameOf(group))).map((group) => ({
      name: nameOf(group),
      places: [...group.querySelectorAll("*")].flatMap((element) =>
        PLACES.flatMap((name) => element.getAttribute(name)?.match(NUMBER)?.map(Number) ?? [])
      ),
    })),
  };
}

/** How two SVG plots differ beyond the tolerances. */
export function plotDifferences(sources: readonly string[]): string[] {
  const [stored, fresh] = sources.map(contentsOf);
  if (stored.words !== fresh.words) return ["its words differ"];
  const [was, is] = [stored, fresh].map(({ marks }) =>
    marks.map(({ name, places }) => `${name} ${places.length}`).join()
  );
  if (was !== is) return ["it has other marks"];
  const shift = Math.max(
    ...stored.marks.map(({ places }, i) =>
      mean(places.map((place, k) => Math.abs(place - fresh.marks[i].places[k]))) ?? 0
    ),
  ) / stored.width;
  return shift > TOLERANCES.markShift ? [`a mark moved by ${percent(shift)} of its width`] : [];
}
