import { mat3 } from "gl-matrix";
import { z } from "zod";
import type { Vec3 } from "../assets/model.ts";
import { type FramePlan, partOfTriangle } from "../scene/frame_plan.ts";
import { facesAt, type Layers } from "../scene/layers.ts";
import { VEC3_SCHEMA } from "../scene/pose.ts";
import type { Scene } from "../scene/scene.ts";
import { checked } from "../support/checked.ts";
import { hashOf } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import { unknownName } from "../support/names.ts";
import type { FrameTwin } from "../twin/frame_twin.ts";
import type { Pixel } from "../twin/pixel_set.ts";

/** A place on the surface. It means the same place in every frame of the same mesh. */
export interface Point {
  readonly part: string;
  /** Counted within the part. */
  readonly triangle: number;
  /** The weights of the triangle's three corners. */
  readonly barycentrics: Vec3;
}

/** Where a frame shows a point, or why it does not. */
export type Sighting =
  | { readonly x: number; readonly y: number; readonly face: number; readonly reason?: undefined }
  | {
    readonly x?: undefined;
    readonly y?: undefined;
    readonly face?: undefined;
    readonly reason: string;
  };

export function pixelOf(seen: Sighting): Pixel | undefined {
  return seen.reason === undefined ? [seen.x, seen.y] : undefined;
}

/** Weights that were copied from a table are rounded. */
const WEIGHTS = VEC3_SCHEMA.refine(
  ([a, b, c]) => Math.abs(a + b + c - 1) < 2e-3,
  "they must sum to 1",
);

const POINTS = z.array(
  z.object({ part: z.string(), triangle: z.int().min(0), barycentrics: WEIGHTS }),
)
  .min(
    1,
    "give at least one point. A live view has none when its cell runs again: paste its code to keep them",
  );

/** Surfaces that are this many pixel widths apart in depth, for each pixel between, are not one. */
const STEEPEST_SLOPE = 4;

/** Rasterisers differ by a 256th of a pixel, so all agree on a centre this far from an edge. */
const EDGE_MARGIN = 0.03;

/** One step of an 8-bit alpha. */
const FAINTEST_SHARE = 1 / 256;

export function checkPoints(points: readonly Point[]): readonly Point[] {
  return checked(POINTS, points, "use these points");
}

const partsByName = memoByIdentity((parts: Scene["parts"]) =>
  new Map(parts.map(({ name }, i) => [name, i]))
);

/** The index of a point's part, if that has its triangle. */
export function partOfPoint(
  { scene, geometry }: FramePlan,
  { part: name, triangle }: Point,
): number {
  const part = partsByName(scene.parts).get(name);
  if (part === undefined) throw unknownName("part", name, scene.parts.map(({ name }) => name));
  const { triangleCount } = geometry.ranges[part];
  if (triangle < triangleCount) return part;
  throw new RangeError(`No triangle ${triangle} in ${name}, which has ${triangleCount}.`);
}

/** Whether two scenes' triangles correspond. Outline shells and redraws do not count. */
export function haveSameMeshes(a: Scene, b: Scene): boolean {
  const [first, second] = [a, b].map(({ model }) =>
    hashOf(
      model.meshes.filter(({ copy }) => !copy).map((
        { name, indices, uv0 },
      ) => [name, indices, uv0]),
    )
  );
  return first === second;
}

export function checkSameMeshes(a: Scene, b: Scene, action: string): void {
  if (haveSameMeshes(a, b)) return;
  throw new RangeError(`Cannot ${action}: their meshes differ, so triangles do not correspond.`);
}

/** Moves between one frame's pixels and its surface. */
export class Surveyor {
  constructor(readonly twin: FrameTwin, readonly layers: Layers) {}

  partOf(face: number): number {
    return partOfTriangle(this.twin.plan.geometry, face >>> 1);
  }

  /** The front face at a pixel among those of some parts. */
  faceAt(x: number, y: number, parts: readonly number[]): number | undefined {
    if (x < 0 || y < 0 || x >= this.layers.width || y >= this.layers.height) return undefined;
    const { width, starts, faces } = this.layers, pixel = y * width + x;
    for (let layer = starts[pixel + 1] - 1; layer >= starts[pixel]; layer--) {
      if (parts.includes(this.partOf(faces[layer]))) return faces[layer];
    }
  }

  /** The front face at a pixel, among those of some parts, that can be seen there. */
  visibleFaceAt(x: number, y: number, parts: readonly number[]): number | undefined {
    if (this.faceAt(x, y, parts) === undefined) return undefined;
    return facesAt(this.layers, x, y).findLast((face) =>
      parts.includes(this.partOf(face)) && this.showsThrough(face, x, y)
    );
  }

  /** False for a fragment that is clear, or lies under blended ones that are solid. */
  showsThrough(face: number, x: number, y: number): boolean {
    const faces = facesAt(this.layers, x, y);
    const share = faces.subarray(faces.indexOf(face) + 1).reduce(
      (rest, above) => rest * (1 - this.twin.hiding(above, x, y)),
      this.twin.opacity(face, x, y),
    );
    return !(share < FAINTEST_SHARE);
  }

  /** The point of a face that lies under a pixel's centre. A redraw that took its part's place goes by that part's name. */
  pointAt(face: number, x: number, y: number): Point {
    const { scene, geometry } = this.twin.plan;
    const part = this.partOf(face);
    const triangle = (face >>> 1) - geometry.ranges[part].firstTriangle;
    const original = this.#originalOf(part);
    const isApart = this.faceAt(x, y, [original]) !== undefined;
    return {
      part: scene.parts[isApart ? part : original].name,
      triangle,
      barycentrics: this.#barycentrics(face, x, y).slice(0, 3) as unknown as Vec3,
    };
  }

  /** The front point under a pixel, among those of some parts. */
  frontPointAt(x: number, y: number, parts: readonly number[]): Point {
    const face = Number.isInteger(x) && Number.isInteger(y)
      ? this.visibleFaceAt(x, y, parts)
      : undefined;
    if (face === undefined) throw new RangeError(`No surface is at pixel (${x}, ${y}).`);
    return this.pointAt(face, x, y);
  }

  /** A point's exact pixel position, and its distance before the eye. */
  locate(point: Point): Vec3 {
    return this.#project(this.#triangleOf(point), point.barycentrics);
  }

  /** Finds a point on its own part, or else on another drawing of that part with the same material. */
  sight(point: Point): Sighting {
    const { scene, geometry } = this.twin.plan;
    const triangle = this.#triangleOf(point);
    const part = partOfTriangle(geometry, triangle);
    let seen = this.#sightOn(triangle, point);
    for (const other of scene.parts.keys()) {
      if (seen.reason !== "hidden") break;
      if (other === part || this.#originalOf(other) !== this.#originalOf(part)) continue;
      seen = this.#sightOn(geometry.ranges[other].firstTriangle + point.triangle, point);
    }
    return seen;
  }

  /** The part that a redraw with no material of its own repeats. Any other is its own original. */
  #originalOf(part: number): number {
    const { copy } = this.twin.plan.scene.model.meshes[part];
    return copy?.isAlike ? copy.of : part;
  }

  /** Looks at the pixel centre nearest to a point, on one triangle or one beside it. */
  #sightOn(triangle: number, point: Point): Sighting {
    const { scene, geometry } = this.twin.plan;
    const part = partOfTriangle(geometry, triangle);
    const [across, down, distance] = this.#project(triangle, point.barycentrics);
    const [x, y] = [Math.floor(across), Math.floor(down)];
    if (!(distance > 0 && x >= 0 && y >= 0 && x < scene.size[0] && y < scene.size[1])) {
      return { reason: "off screen" };
    }
    const faces = facesAt(this.layers, x, y);
    // Another triangle stands in only past the edge of its own, and never from a thin part's far side.
    const isBeside = (face: number): boolean =>
      this.partOf(face) === part && this.#isNear(distance, face, x, y, 1) &&
      !this.#covers(triangle, x, y) && this.#winding(face >>> 1) === this.#winding(triangle);
    const face = faces.find((face) => face >>> 1 === triangle) ?? faces.findLast(isBeside);
    return face === undefined ? { reason: "hidden" } : { x, y, face };
  }

  /** Whether a pixel is clear of silhouettes, of other parts, and of its own triangle's edges. */
  isInterior(face: number, x: number, y: number): boolean {
    const REACH = 2;
    if (!this.#covers(face >>> 1, x, y)) return false;
    const distance = this.distanceOf(face, x, y);
    return [[-REACH, 0], [REACH, 0], [0, -REACH], [0, REACH]].every(([stepX, stepY]) => {
      const neighbour = this.faceAt(x + stepX, y + stepY, [this.partOf(face)]);
      return neighbour !== undefined &&
        this.#isNear(distance, neighbour, x + stepX, y + stepY, REACH);
    });
  }

  #triangleOf(point: Point): number {
    const { plan } = this.twin;
    return plan.geometry.ranges[partOfPoint(plan, point)].firstTriangle + point.triangle;
  }

  /** Whether a pixel's centre lies inside a triangle, clear of its edges. */
  #covers(triangle: number, x: number, y: number): boolean {
    const at = this.#barycentrics(2 * triangle, x, y);
    return [0, 1, 2].every((i) => at[i] > EDGE_MARGIN * Math.hypot(at[3 + i], at[6 + i]));
  }

  /** Which side of a triangle is towards the eye, as a sign. It holds with corners behind the eye. */
  #winding(triangle: number): number {
    const corners = ([[1, 0, 0], [0, 1, 0], [0, 0, 1]] as const).flatMap((weights) => {
      const [x, y, distance] = this.#project(triangle, weights);
      return [x * distance, y * distance, distance];
    });
    return Math.sign(mat3.determinant(corners));
  }

  #isNear(distance: number, face: number, x: number, y: number, pixelsApart: number): boolean {
    const { camera, size } = this.twin.plan.scene;
    const pixelWidth = 2 * distance * Math.tan(camera.fieldOfView * Math.PI / 360) / size[1];
    const other = this.distanceOf(face, x, y);
    return Math.abs(other - distance) <= STEEPEST_SLOPE * pixelsApart * pixelWidth;
  }

  /** How far before the eye a face lies under a pixel's centre. */
  distanceOf(face: number, x: number, y: number): number {
    return this.#project(face >>> 1, this.#barycentrics(face, x, y))[2];
  }

  /** The three weights under a pixel's centre, then their changes for a step in x, and in y. */
  #barycentrics(face: number, x: number, y: number): number[] {
    return this.twin.shared("surface::barycentricsAt", face >>> 1).scalars(
      face >>> 1,
      x + 0.5,
      y + 0.5,
    );
  }

  #project(triangle: number, [a, b, c]: readonly number[]): Vec3 {
    return this.twin.shared("surface::pixelOf", triangle).scalars(
      triangle,
      a,
      b,
      c,
    ) as unknown as Vec3;
  }
}
