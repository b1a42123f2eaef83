import { type FramePlan, partOfTriangle } from "../scene/frame_plan.ts";

/** A face as users name it, which holds in any frame of that mesh. */
export interface FacePlace {
  readonly part: string;
  /** Counted within the part. */
  readonly triangle: number;
  readonly side: "front" | "back";
}

export function placeOfFace({ scene, geometry }: FramePlan, face: number): FacePlace {
  const part = partOfTriangle(geometry, face >>> 1);
  return {
    part: scene.parts[part].name,
    triangle: (face >>> 1) - geometry.ranges[part].firstTriangle,
    side: face & 1 ? "back" : "front",
  };
}

/** Undefined if the frame does not draw that part. */
export function faceOfPlace(
  { scene, geometry, runs }: FramePlan,
  { part: name, triangle, side }: FacePlace,
): number | undefined {
  const part = scene.parts.findIndex((candidate) => candidate.name === name);
  if (!runs.some(({ parts }) => parts.includes(part))) return undefined;
  return 2 * (geometry.ranges[part].firstTriangle + triangle) + Number(side === "back");
}
