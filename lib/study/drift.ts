import { vec3, vec4 } from "gl-matrix";
import { z } from "zod";
import { planFrame } from "../scene/frame_plan.ts";
import { hostsOf, PART_NAMES_SCHEMA } from "../scene/parts.ts";
import type { Scene } from "../scene/scene.ts";
import { checked } from "../support/checked.ts";
import { posedVertices } from "../twin/vertices.ts";
import { haveSameSize } from "./drawing.ts";
import { checkSameMeshes } from "./points.ts";

const DRIFT_SCHEMA = z.strictObject({
  /** Names of parts, of their materials or of nodes above them. By default, all but outlines and redraws. */
  part: PART_NAMES_SCHEMA,
});

/** The parts that `frame.drift` measures. */
export type DriftOptions = z.input<typeof DRIFT_SCHEMA>;

/** How one part's vertices differ between two frames, whether they are visible or not. */
export interface DriftRow {
  readonly part: string;
  readonly vertices: number;
  /** Between normals. A vertex that has none in either frame is left out. */
  readonly meanDegrees: number | null;
  readonly maxDegrees: number | null;
  readonly meanMetres: number | null;
  readonly maxMetres: number | null;
  /** Between projections. A vertex behind either eye is left out, and all are if the sizes differ. */
  readonly meanPixels: number | null;
  readonly maxPixels: number | null;
}

/** The angle between two directions. Unlike an arc cosine, it keeps its digits when that is small. */
export function degreesBetween(a: ArrayLike<number>, b: ArrayLike<number>): number {
  const [first, second] = [a as vec3, b as vec3];
  const [sine, cosine] = [vec3.length(vec3.cross([], first, second)), vec3.dot(first, second)];
  return sine === 0 && cosine === 0 ? NaN : Math.atan2(sine, cosine) * 180 / Math.PI;
}

/** Compares the twin's float64 vertices, before any displacement. */
export function driftBetween(from: Scene, to: Scene, options: DriftOptions = {}): DriftRow[] {
  checkSameMeshes(from, to, "measure drift between these frames");
  const { part } = checked(DRIFT_SCHEMA, options, "measure drift");
  const [before, after] = [from, to].map(vertexReader);
  const isSameSize = haveSameSize(from, to);
  return hostsOf(from.model, part).map((index) => {
    const { firstVertex, vertexCount } = planFrame(from).geometry.ranges[index];
    const [degrees, metres, pixels]: number[][] = [[], [], []];
    for (let vertex = firstVertex; vertex < firstVertex + vertexCount; vertex++) {
      const [a, b] = [before(vertex), after(vertex)];
      degrees.push(degreesBetween(a.normal, b.normal));
      metres.push(vec3.distance(a.position, b.position));
      if (isSameSize) pixels.push(Math.hypot(a.x - b.x, a.y - b.y));
    }
    const [[meanDegrees, maxDegrees], [meanMetres, maxMetres], [meanPixels, maxPixels]] = [
      degrees,
      metres,
      pixels,
    ].map(meanAndMax);
    return {
      part: from.parts[index].name,
      vertices: vertexCount,
      meanDegrees,
      maxDegrees,
      meanMetres,
      maxMetres,
      meanPixels,
      maxPixels,
    };
  });
}

function meanAndMax(all: number[]): (number | null)[] {
  const values = all.filter((value) => !Number.isNaN(value));
  if (values.length === 0) return [null, null];
  return [values.reduce((a, b) => a + b) / values.length, values.reduce((a, b) => Math.max(a, b))];
}

/** `x` and `y` are pixels from the frame's middle, and NaN behind the eye. */
function vertexReader(
  scene: Scene,
): (vertex: number) => { position: vec3; normal: vec3; x: number; y: number } {
  const plan = planFrame(scene);
  const { members } = posedVertices(plan, {});
  return (vertex) => {
    const [position, normal] = [members.position, members.normal].map((
      all,
    ) => [all[3 * vertex], all[3 * vertex + 1], all[3 * vertex + 2]]);
    const [x, y, , w] = vec4.transformMat4([], [...position, 1], plan.view.worldToClip as number[]);
    const scale = w > 0 ? 0.5 / w : NaN;
    return { position, normal, x: x * scale * scene.size[0], y: y * scale * scene.size[1] };
  };
}
