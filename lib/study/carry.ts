import type { Scene } from "../scene/scene.ts";
import { haveSameSize } from "./drawing.ts";
import { checkPoints, checkSameMeshes, type Point } from "./points.ts";
import type { Readings } from "./readings.ts";

/** One point in two frames. Positions are exact, with a pixel's centre at a half, and null behind the eye. */
export interface CarryRow {
  /** Counted from 1, in the order given. */
  readonly point: number;
  readonly part: string;
  readonly fromX: number | null;
  readonly fromY: number | null;
  readonly toX: number | null;
  readonly toY: number | null;
  /** In pixels. This and the next are null if the frames' sizes differ. */
  readonly drift: number | null;
  /** Whether it lies in another pixel. */
  readonly crossesPixel: boolean | null;
  /** In the second frame. */
  readonly visible: boolean;
  /** Why it is not. */
  readonly reason: string | null;
}

export async function carryPoints(
  readings: Readings,
  from: Scene,
  to: Scene,
  points: readonly Point[],
): Promise<CarryRow[]> {
  checkSameMeshes(from, to, "carry points between these frames");
  const surveyors = await Promise.all([readings.surveyor(from), readings.surveyor(to)]);
  const isSameSize = haveSameSize(from, to);
  return checkPoints(points).map((point, index) => {
    const [start, end] = surveyors.map((surveyor) => {
      const [x, y, distance] = surveyor.locate(point);
      return distance > 0 ? [x, y] : undefined;
    });
    const seen = surveyors[1].sight(point);
    const reason = seen.reason ??
      (surveyors[1].showsThrough(seen.face, seen.x, seen.y) ? null : "no part of its pixel");
    const isComparable = start && end && isSameSize;
    return {
      point: index + 1,
      part: point.part,
      fromX: start?.[0] ?? null,
      fromY: start?.[1] ?? null,
      toX: end?.[0] ?? null,
      toY: end?.[1] ?? null,
      drift: isComparable ? Math.hypot(end[0] - start[0], end[1] - start[1]) : null,
      crossesPixel: isComparable
        ? start.some((at, axis) => Math.floor(at) !== Math.floor(end[axis]))
        : null,
      visible: reason === null,
      reason,
    };
  });
}
