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
  readonly #snapped: Float64Array;

  /** Each of `vertices` has four clip coordinates. */
  constructor(
    private readonly vertices: Float64Array,
    private readonly size: Size,
    private readonly among?: PixelSet,
  ) {
    this.#snapped = snapped(vertices, size, isInside);
  }

  /** Draws the triangle of three vertices. */
  draw(a: number, b: number, c: number, visit: FragmentVisitor): void {
    const all = this.#snapped, { size, among } = this;
    if (!Number.isNaN(all[3 * a] + all[3 * b] + all[3 * c])) {
      return fill(all, 3 * a, 3 * b, 3 * c, size, visit, among);
    }
    const corners = [a, b, c].map((
      vertex,
    ) => [...this.vertices.subarray(4 * vertex, 4 * vertex + 4)]);
    const polygon = snapped(
      Float64Array.from(PLANES.reduce(clip, corners).flat()),
      size,
      () => true,
    );
    for (let at = 6; at < polygon.length; at += 3) fill(polygon, 0, at - 3, at, size, visit, among);
  }
}

/** For each vertex, x and y on the grid of subpixels, and its depth. One that is not `isKept` has NaN for x. */
function snapped(
  vertices: Float64Array,
  [width, height]: Size,
  isKept: typeof isInside,
): Float64Array {
  const points = new Float64Array(vertices.length / 4 * 3);
  for (let vertex = 0; 4 * vertex < vertices.length; vertex++) {
    const at = 4 * vertex, w = vertices[at + 3];
    points[3 * vertex] = isKept(vertices, vertex)
      ? Math.round((vertices[at] / w + 1) / 2 * width * SUBPIXELS)
      : NaN;
    points[3 * vertex + 1] = Math.round((1 - vertices[at + 1] / w) / 2 * height * SUBPIXELS);
    points[3 * vertex + 2] = vertices[at + 2] / w;
  }
  return points;
}

/** Whether a vertex lies inside all of `PLANES`. */
function isInside(vertices: Float64Array, vertex: number): boolean {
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

/** `a`, `second` and `third` say where the corners start in `corners`. */
function fill(
  corners: Float64Array,
  a: number,
  second: number,
  third: number,
  size: Size,
  visit: FragmentVisitor,
  among?: PixelSet,
): void {
  const ax = corners[a], ay = corners[a + 1], az = corners[a + 2];
  const area = edge(
    ax,
    ay,
    corners[second],
    corners[second + 1],
    corners[third],
    corners[third + 1],
  );
  if (!(Math.abs(area) > 0)) return;
  // Rows run down the screen, so a triangle that looks counter-clockwise has a negative area.
  const isCounterClockwise = area < 0;
  const b = isCounterClockwise ? third : second, c = isCounterClockwise ? second : third;
  const bx = corners[b], by = corners[b + 1], bz = corners[b + 2];
  const cx = corners[c], cy = corners[c + 1], cz = corners[c + 2];
  const left = firstPixel(ax, bx, cx), right = lastPixel(ax, bx, cx, size[0]);
  const bottom = lastPixel(ay, by, cy, size[1]);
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
