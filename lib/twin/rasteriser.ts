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

/** Visits the pixel centres inside triangles, by the top-left rule: all, or those `among` a set. */
export class Rasteriser {
  /** Three corners on the grid of subpixels: x, y and depth in turn. */
  readonly #corners = new Float64Array(9);

  constructor(private readonly size: Size, private readonly among?: PixelSet) {}

  /** Draws the triangle of vertices `a`, `b` and `c`, which have four clip coordinates each. */
  draw(vertices: ArrayLike<number>, a: number, b: number, c: number, visit: FragmentVisitor): void {
    if (isInside(vertices, a) && isInside(vertices, b) && isInside(vertices, c)) {
      return this.#drawUnclipped(vertices, a, b, c, visit);
    }
    const corners = [a, b, c].map((vertex) => [0, 1, 2, 3].map((k) => vertices[4 * vertex + k]));
    const polygon = Float64Array.from(PLANES.reduce(clip, corners).flat());
    for (let i = 2; i < polygon.length / 4; i++) this.#drawUnclipped(polygon, 0, i - 1, i, visit);
  }

  #drawUnclipped(
    vertices: ArrayLike<number>,
    a: number,
    b: number,
    c: number,
    visit: FragmentVisitor,
  ): void {
    const corners = this.#corners, width = this.size[0], height = this.size[1];
    for (let corner = 0; corner < 3; corner++) {
      const at = 4 * (corner === 0 ? a : corner === 1 ? b : c), w = vertices[at + 3];
      corners[3 * corner] = Math.round((vertices[at] / w + 1) / 2 * width * SUBPIXELS);
      corners[3 * corner + 1] = Math.round((1 - vertices[at + 1] / w) / 2 * height * SUBPIXELS);
      corners[3 * corner + 2] = vertices[at + 2] / w;
    }
    fill(corners, width, height, visit, this.among);
  }
}

/** Whether a vertex lies inside all of `PLANES`. */
function isInside(vertices: ArrayLike<number>, vertex: number): boolean {
  const at = 4 * vertex, w = vertices[at + 3];
  return w - vertices[at + 2] >= 0 &&
    GUARD_BAND * w - Math.max(Math.abs(vertices[at]), Math.abs(vertices[at + 1])) >= 0;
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
  corners: Float64Array,
  width: number,
  height: number,
  visit: FragmentVisitor,
  among?: PixelSet,
): void {
  const ax = corners[0], ay = corners[1], az = corners[2];
  const area = edge(ax, ay, corners[3], corners[4], corners[6], corners[7]);
  if (!(Math.abs(area) > 0)) return;
  // Rows run down the screen, so a triangle that looks counter-clockwise has a negative area.
  const isCounterClockwise = area < 0;
  const b = isCounterClockwise ? 6 : 3, c = 9 - b;
  const bx = corners[b], by = corners[b + 1], bz = corners[b + 2];
  const cx = corners[c], cy = corners[c + 1], cz = corners[c + 2];
  const left = firstPixel(ax, bx, cx), right = lastPixel(ax, bx, cx, width);
  const bottom = lastPixel(ay, by, cy, height);
  const leastA = leastInside(cx - bx, cy - by), leastB = leastInside(ax - cx, ay - cy);
  const leastC = leastInside(bx - ax, by - ay);

  for (let y = firstPixel(ay, by, cy); y <= bottom; y++) {
    let hasEntered = false;
    for (let x = left; x <= right; x++) {
      if (among && (x = among.nextInRow(x, y)) > right) break;
      const px = (x + 0.5) * SUBPIXELS, py = (y + 0.5) * SUBPIXELS;
      const wa = edge(bx, by, cx, cy, px, py), wb = edge(cx, cy, ax, ay, px, py);
      const wc = edge(ax, ay, bx, by, px, py);
      if (wa >= leastA && wb >= leastB && wc >= leastC) {
        hasEntered = true;
        visit(
          x,
          y,
          Math.fround((wa * az + wb * bz + wc * cz) / Math.abs(area)),
          isCounterClockwise,
        );
      } else if (hasEntered) break;
    }
  }
}

function firstPixel(a: number, b: number, c: number): number {
  return Math.max(Math.ceil(Math.min(a, b, c) / SUBPIXELS - 0.5), 0) | 0;
}

function lastPixel(a: number, b: number, c: number, size: number): number {
  return Math.min(Math.floor(Math.max(a, b, c) / SUBPIXELS - 0.5), size - 1) | 0;
}

function edge(
  fromX: number,
  fromY: number,
  toX: number,
  toY: number,
  x: number,
  y: number,
): number {
  return (toX - fromX) * (y - fromY) - (toY - fromY) * (x - fromX);
}

/** A centre exactly on an edge belongs to the triangle only if that is a top or a left edge. */
function leastInside(across: number, down: number): number {
  return down < 0 || (down === 0 && across > 0) ? 0 : 1;
}
