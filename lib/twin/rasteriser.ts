import type { Size } from "../scene/camera.ts";
import type { PixelSet } from "./pixel_set.ts";

/** Called for each pixel that a triangle covers. Depth is reversed: nearer is greater. */
export type FragmentVisitor = (
  x: number,
  y: number,
  depth: number,
  isCounterClockwise: boolean,
) => void;

/** Hardware snaps corners to this many steps in a pixel. */
const SUBPIXELS = 256;
/** How far outside the frame a corner may lie, in half frames, and keep edge tests exact. */
const GUARD_BAND = 8;

/** Each gives a clip position's distance inside one plane: the near one, then the guard band. */
const PLANES: readonly ((v: readonly number[]) => number)[] = [
  ([, , z, w]) => w - z,
  ([x, , , w]) => GUARD_BAND * w - x,
  ([x, , , w]) => GUARD_BAND * w + x,
  ([, y, , w]) => GUARD_BAND * w - y,
  ([, y, , w]) => GUARD_BAND * w + y,
];

/** Visits the pixel centres inside a triangle of clip positions, by the top-left rule: all, or those `among` a set. */
export function rasterise(
  corners: readonly (readonly number[])[],
  [width, height]: Size,
  visit: FragmentVisitor,
  among?: PixelSet,
): void {
  const polygon = PLANES.reduce(clip, corners).map(([x, y, z, w]) => [
    Math.round((x / w + 1) / 2 * width * SUBPIXELS),
    Math.round((1 - y / w) / 2 * height * SUBPIXELS),
    z / w,
  ]);
  for (let i = 2; i < polygon.length; i++) {
    fill(polygon[0], polygon[i - 1], polygon[i], width, height, visit, among);
  }
}

function clip(
  polygon: readonly (readonly number[])[],
  inside: (v: readonly number[]) => number,
): readonly (readonly number[])[] {
  if (polygon.every((corner) => inside(corner) >= 0)) return polygon;
  return polygon.flatMap((from, i) => {
    const to = polygon[(i + 1) % polygon.length];
    const [a, b] = [inside(from), inside(to)];
    const crossing = a >= 0 === b >= 0 ? [] : [from.map((x, k) => x + (to[k] - x) * a / (a - b))];
    return a >= 0 ? [from, ...crossing] : crossing;
  });
}

function fill(
  a: number[],
  b: number[],
  c: number[],
  width: number,
  height: number,
  visit: FragmentVisitor,
  among?: PixelSet,
): void {
  const area = edge(a, b, c[0], c[1]);
  if (area === 0) return;
  // Rows run down the screen, so a triangle that looks counter-clockwise has a negative area.
  const isCounterClockwise = area < 0;
  if (isCounterClockwise) [b, c] = [c, b];
  const first = (axis: number): number =>
    Math.max(Math.ceil(Math.min(a[axis], b[axis], c[axis]) / SUBPIXELS - 0.5), 0);
  const last = (axis: number, size: number): number =>
    Math.min(Math.floor(Math.max(a[axis], b[axis], c[axis]) / SUBPIXELS - 0.5), size - 1);
  const [left, right, bottom] = [first(0), last(0, width), last(1, height)];
  const [leastA, leastB, leastC] = [leastInside(b, c), leastInside(c, a), leastInside(a, b)];

  for (let y = first(1); y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      if (among && (x = among.nextInRow(x, y)) > right) break;
      const px = (x + 0.5) * SUBPIXELS, py = (y + 0.5) * SUBPIXELS;
      const wa = edge(b, c, px, py), wb = edge(c, a, px, py), wc = edge(a, b, px, py);
      if (wa < leastA || wb < leastB || wc < leastC) continue;
      visit(
        x,
        y,
        Math.fround((wa * a[2] + wb * b[2] + wc * c[2]) / Math.abs(area)),
        isCounterClockwise,
      );
    }
  }
}

function edge(from: number[], to: number[], x: number, y: number): number {
  return (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]);
}

/** A centre exactly on an edge belongs to the triangle only if that is a top or a left edge. */
function leastInside(from: number[], to: number[]): number {
  return to[1] < from[1] || (to[1] === from[1] && to[0] > from[0]) ? 0 : 1;
}
