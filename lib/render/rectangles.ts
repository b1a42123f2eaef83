import type { Size } from "../scene/camera.ts";
import type { Rectangle } from "../scene/frame_plan.ts";
import { roundUp } from "../wgsl/layout.ts";

export function wholeOf([width, height]: Size): Rectangle {
  return { x: 0, y: 0, width, height };
}

function spanning(left: number, top: number, right: number, bottom: number): Rectangle | undefined {
  if (right <= left || bottom <= top) return undefined;
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** What rectangles share. Undefined stands for an empty one. */
export function overlapOf(...all: (Rectangle | undefined)[]): Rectangle | undefined {
  return all.reduce((a, b) =>
    a && b && spanning(
      Math.max(a.x, b.x),
      Math.max(a.y, b.y),
      Math.min(a.x + a.width, b.x + b.width),
      Math.min(a.y + a.height, b.y + b.height),
    )
  );
}

/** The least rectangle that holds them all. */
export function hullOf(all: readonly Rectangle[]): Rectangle | undefined {
  const filled = all.filter(({ width, height }) => width > 0 && height > 0);
  return spanning(
    Math.min(...filled.map(({ x }) => x)),
    Math.min(...filled.map(({ y }) => y)),
    Math.max(...filled.map(({ x, width }) => x + width)),
    Math.max(...filled.map(({ y, height }) => y + height)),
  );
}

export function grown({ x, y, width, height }: Rectangle, by: number): Rectangle {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

/** Rounded outwards to multiples of `step`. */
export function aligned({ x, y, width, height }: Rectangle, step: number): Rectangle {
  const [left, top] = [x, y].map((edge) => Math.floor(edge / step) * step);
  return spanning(left, top, roundUp(x + width, step), roundUp(y + height, step))!;
}

/** The pixels of a picture that a rectangle of its supersampled frame touches. */
export function reduced(rectangle: Rectangle, by: number): Rectangle {
  const { x, y, width, height } = aligned(rectangle, by);
  return { x: x / by, y: y / by, width: width / by, height: height / by };
}
