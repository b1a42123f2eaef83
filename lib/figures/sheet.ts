import { encodePng } from "../assets/files/png.ts";
import type { Image } from "../assets/image.ts";
import { collage, type Pasted } from "./collage.ts";
import { svg } from "./markup.ts";
import { FAINT_INK, wrap } from "./page.ts";

/** A strip of colours, with evenly spaced labels from one end to the other. */
export interface Legend {
  readonly strip: Image;
  readonly labels: readonly string[];
}

/** One labelled picture of a sheet. */
export interface Panel {
  readonly title: string;
  readonly note: string;
  readonly image: Image;
  /** A whole number, so that each pixel becomes a square of the same colour. */
  readonly zoom?: number;
  /** The width and height to enlarge it to, in place of a zoom. */
  readonly shown?: readonly number[];
  /** Drawn over the picture, in its zoomed pixels. */
  readonly overlay?: readonly Element[];
  readonly legend?: Legend;
}

interface SheetOptions {
  readonly heading?: string;
  readonly footnote?: string;
  /** The least width of a column. */
  readonly narrowest?: number;
}

const MOST_PIXELS = 2 ** 27;
const GAP = 16;
const NARROWEST = 200;
const TITLE = { size: 15, leading: 20 };
const NOTE = { size: 12, leading: 16 };
const LEGEND_HEIGHT = 34;

function shownSize({ image, zoom = 1, shown }: Panel): readonly number[] {
  return shown ?? [image.width * zoom, image.height * zoom];
}

function legendLabels({ labels }: Legend, y: number, width: number): Element[] {
  return labels.map((label, i) => {
    const anchor = i === 0 ? "start" : i === labels.length - 1 ? "end" : "middle";
    return svg("text", {
      x: width * i / (labels.length - 1),
      y: y + 32,
      "font-size": NOTE.size,
      "text-anchor": anchor,
    }, label);
  });
}

/** A picture under its title, with room for the longest of `titles`, so that all come out one size. */
export function labelled(image: Image, title: string, titles: readonly string[]): Promise<Image> {
  const INSET = 6;
  const width = Math.max(image.width, NARROWEST);
  const linesOf = (text: string): string[] => wrap(text, width - 2 * INSET, NOTE.size);
  const top = 2 * INSET + NOTE.leading * Math.max(...titles.map((one) => linesOf(one).length));
  const lines = linesOf(title).map((line, i) =>
    svg("text", { x: INSET, y: INSET + 12 + i * NOTE.leading, "font-size": NOTE.size }, line)
  );
  const picture = { image, x: 0, y: top, width: image.width, height: image.height };
  return collage(width, top + image.height, [picture], lines);
}

/** Lays panels out in rows, as a PNG. Their pixels are copied, never resampled. */
export async function sheet(
  panels: readonly Panel[],
  columns: number,
  { heading, footnote, narrowest = NARROWEST }: SheetOptions = {},
): Promise<Uint8Array> {
  const cell = Math.max(narrowest, ...panels.map((panel) => shownSize(panel)[0]));
  const pageWidth = GAP + Math.min(columns, panels.length) * (cell + GAP);
  const tallest = Math.max(...panels.map((panel) => shownSize(panel)[1]));
  if (pageWidth * tallest * Math.ceil(panels.length / columns) > MOST_PIXELS) {
    throw new RangeError(
      `Cannot lay out ${panels.length} pictures ${cell} pixels wide: a figure holds ${MOST_PIXELS} pixels. Show fewer, or smaller.`,
    );
  }
  const elements = (heading ? wrap(heading, pageWidth - 2 * GAP, TITLE.size) : []).map((line, i) =>
    svg("text", { x: GAP, y: GAP + 14 + i * TITLE.leading, "font-size": TITLE.size }, line)
  );
  const pictures: Pasted[] = [];
  let top = heading ? 1.5 * GAP + elements.length * TITLE.leading : GAP;
  for (let first = 0; first < panels.length; first += columns) {
    const row = panels.slice(first, first + columns)
      .map((panel) => ({
        ...panel,
        titles: wrap(panel.title, cell, TITLE.size),
        notes: panel.note ? wrap(panel.note, cell, NOTE.size) : [],
      }));
    const titleHeight = Math.max(...row.map(({ titles }) => titles.length)) * TITLE.leading;
    const header = titleHeight + Math.max(...row.map(({ notes }) => notes.length)) * NOTE.leading +
      4;
    const heights = row.map((panel, column) => {
      const { titles, notes, image, overlay = [], legend } = panel;
      const [width, height] = shownSize(panel);
      const [x, y] = [GAP + column * (cell + GAP), top + header];
      const legendWidth = Math.max(width, NARROWEST);
      pictures.push({ image, x, y, width, height });
      if (legend) {
        pictures.push({
          image: legend.strip,
          x,
          y: y + height + 6,
          width: legendWidth,
          height: 10,
        });
      }
      elements.push(svg(
        "g",
        { transform: `translate(${x} ${top})` },
        ...titles.map((line, i) =>
          svg(
            "text",
            { y: 14 + i * TITLE.leading, "font-size": TITLE.size, "font-weight": 600 },
            line,
          )
        ),
        ...notes.map((line, i) =>
          svg("text", {
            y: titleHeight + 11 + i * NOTE.leading,
            "font-size": NOTE.size,
            fill: FAINT_INK,
          }, line)
        ),
        ...overlay.length > 0 ? [svg("svg", { y: header, width, height }, ...overlay)] : [],
        ...legend ? legendLabels(legend, header + height, legendWidth) : [],
      ));
      return height + (legend ? LEGEND_HEIGHT : 0);
    });
    top += header + Math.max(...heights) + GAP;
  }
  for (const line of footnote ? wrap(footnote, pageWidth - 2 * GAP, NOTE.size) : []) {
    elements.push(
      svg("text", { x: GAP, y: top + 2, "font-size": NOTE.size, fill: FAINT_INK }, line),
    );
    top += NOTE.leading;
  }
  return encodePng(await collage(pageWidth, top, pictures, elements));
}
