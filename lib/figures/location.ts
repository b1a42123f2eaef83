import type { Image } from "../assets/image.ts";
import type { Rectangle } from "../scene/frame_plan.ts";
import { svg } from "./markup.ts";
import { INK } from "./page.ts";
import { YELLOW } from "./palette.ts";
import { reduced } from "./reduce.ts";
import type { Panel } from "./sheet.ts";

/** A numbered pixel. */
export interface Marker {
  readonly label: string;
  readonly x: number;
  readonly y: number;
}

/** Where a label may go, from its ring, best first. */
const LABEL_OFFSETS = [[12, -10], [-12, -10], [12, 10], [-12, 10], [0, -14], [0, 14]];

/** Rings, with their labels, round pixels of a picture that is shown `scale` times its size. */
export function markerElements(
  markers: readonly Marker[],
  { width, height }: Pick<Image, "width" | "height">,
  scale: number,
): Element[] {
  const centres = markers.map(({ x, y }) => [(x + 0.5) * scale, (y + 0.5) * scale]);
  const taken = [...centres];
  const isFree = ([x, y]: number[]): boolean =>
    taken.every(([u, v]) => Math.abs(u - x) > 15 || Math.abs(v - y) > 9);
  // A label that the picture's edge cuts can read as another number.
  const isWhole = ([x, y]: number[]): boolean =>
    Math.min(x, y, width * scale - x, height * scale - y) >= 8;
  return markers.flatMap(({ label }, i) => {
    const [cx, cy] = centres[i];
    const places = LABEL_OFFSETS.map(([dx, dy]) => [cx + dx, cy + dy]);
    const [x, y] = places.filter(isWhole).find(isFree) ?? places.find(isWhole) ?? places[0];
    taken.push([x, y]);
    const text = { x, y: y + 4, "text-anchor": "middle", "font-size": 12, "font-weight": 600 };
    return [
      svg("circle", { cx, cy, r: 4, fill: "none", stroke: INK, "stroke-width": 3.5 }),
      svg("circle", { cx, cy, r: 4, fill: "none", stroke: YELLOW, "stroke-width": 1.5 }),
      svg("text", { ...text, stroke: INK, "stroke-width": 3, "stroke-linejoin": "round" }, label),
      svg("text", { ...text, fill: YELLOW }, label),
    ];
  });
}

/** A whole picture reduced to fit a square, with a box round one part of it. */
export function locationPanel(picture: Image, box: Rectangle, side: number): Panel {
  const scale = Math.min(1, side / Math.max(picture.width, picture.height));
  const [width, height] = [picture.width, picture.height].map((length) =>
    Math.max(1, Math.round(length * scale))
  );
  const outline = {
    x: box.x * scale,
    y: box.y * scale,
    width: box.width * scale,
    height: box.height * scale,
  };
  return {
    title: "Location",
    note:
      `${box.width}×${box.height} pixels at (${box.x}, ${box.y}) of ${picture.width}×${picture.height}`,
    image: reduced(picture, width, height),
    overlay: [svg("rect", { ...outline, fill: "none", stroke: YELLOW, "stroke-width": 2 })],
  };
}
