// A capture's projection, fitted to the triangles whose match is certain.

import { mat3, vec3, vec4 } from "gl-matrix";
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import type { Vec3 } from "../../assets/model.ts";
import { type Camera, screenAxes, type Size, unit, type View } from "../../scene/camera.ts";
import { quantile } from "../../support/statistics.ts";

/** One vertex in the model's world, and in the capture's clip space. */
export interface VertexPair {
  readonly world: readonly number[];
  readonly clip: readonly number[];
}

/** A shape that is thinner than this, for its length, is too flat to fix a camera. */
const FLATTEST = 1e-3;
/** Vertices this many times the median from the fit are posed otherwise, or wrongly matched. */
const OUTLYING = 3;

/** A map from the model's world to a capture's clip space, whatever its units and axes. */
export class Lens {
  private constructor(
    /** For each of x, y, z and w: three factors and an offset. */
    private readonly rows: readonly number[][],
    private readonly pairs: readonly VertexPair[],
  ) {}

  /** Undefined if the vertices lie in a plane. */
  static fit(pairs: readonly VertexPair[]): Lens | undefined {
    let lens: Lens | undefined;
    for (let round = 0, kept = pairs; round < 4; round++) {
      const rows = leastSquares(kept);
      if (!rows) break;
      const fitted = lens = new Lens(rows, pairs);
      const misses = pairs.map(({ world, clip }) => fitted.miss(world, clip));
      const limit = OUTLYING * quantile(misses, 0.5);
      kept = pairs.filter((_, i) => misses[i] <= limit);
    }
    return lens;
  }

  project([x, y, z]: readonly number[]): number[] {
    return this.rows.map((row) => row[0] * x + row[1] * y + row[2] * z + row[3]);
  }

  /** How far a world position lands from a clip position. */
  miss(world: readonly number[], clip: readonly number[]): number {
    const own = this.project(world);
    return Math.hypot(own[0] - clip[0], own[1] - clip[1], own[2] - clip[2], own[3] - clip[3]);
  }

  get medianMiss(): number {
    return quantile(this.pairs.map(({ world, clip }) => this.miss(world, clip)), 0.5);
  }

  /** Nine in ten captured vertices lie within this many pixels of where the fit puts them. */
  residual(size: Size): number {
    return quantile(
      this.pairs.map(({ world, clip }) => pixelsApart(this.project(world), clip, size)),
      0.9,
    );
  }

  /** The median distance, in pixels, between where this and one of our views put a vertex. */
  offsetFrom({ worldToClip, size }: View): number {
    const sign = this.isMirrored ? -1 : 1;
    return quantile(
      this.pairs.map(({ world }) => {
        const [x, y, z, w] = this.project(world);
        return pixelsApart(
          [x, sign * y, z, w],
          vec4.transformMat4([], [...world, 1], worldToClip),
          size,
        );
      }),
      0.5,
    );
  }

  /** Whether it turns the picture over, as a clip space with Y down does. Undefined if orthographic. */
  get isMirrored(): boolean | undefined {
    const [x, y, , w] = this.rows.map((row) => row.slice(0, 3));
    if (vec3.length(w) < 1e-4 * vec3.length(y)) return undefined;
    return mat3.determinant([...x, ...y, ...w]) > 0;
  }

  /** The camera that sees the same, upright, and its frame's width over its height. */
  camera(): { camera: Required<Camera>; aspect: number } | undefined {
    if (this.isMirrored === undefined) return undefined;
    const scale = vec3.length(this.rows[3]);
    const [x, y, w] = [0, 1, 3].map((k) =>
      this.rows[k].map((value) => value / scale * (k === 1 && this.isMirrored ? -1 : 1))
    );
    const inverse = mat3.invert(
      [],
      mat3.transpose([], [x, y, w].flatMap((row) => row.slice(0, 3))),
    )!;
    const position = vec3.transformMat3([], [-x[3], -y[3], -w[3]], inverse) as unknown as Vec3;
    const shift = [vec3.dot(x, w), vec3.dot(y, w)] as const;
    const [right, up] = [x, y].map((row, k) => vec3.scaleAndAdd([], row, w, -shift[k]));
    const level = screenAxes(unit(vec3.negate([], w)));
    const distance = quantile(this.pairs.map(({ clip }) => clip[3] / scale), 0.5);
    const degrees = 180 / Math.PI;
    return {
      camera: {
        position,
        target: vec3.scaleAndAdd([], position, w, distance) as unknown as Vec3,
        fieldOfView: 2 * Math.atan(1 / vec3.length(up)) * degrees,
        roll: Math.atan2(vec3.dot(right, level.up), vec3.dot(right, level.right)) * degrees,
        shift,
      },
      aspect: vec3.length(up) / vec3.length(right),
    };
  }
}

function pixelsApart(a: ArrayLike<number>, b: ArrayLike<number>, [width, height]: Size): number {
  const [x, y] = [0, 1].map((k) => a[k] / a[3] - b[k] / b[3]);
  return Math.hypot(x * width, y * height) / 2;
}

function leastSquares(pairs: readonly VertexPair[]): number[][] | undefined {
  if (pairs.length < 4) return undefined;
  const [world, clip] = (["world", "clip"] as const).map((side) =>
    new Matrix(pairs.map((pair) => pair[side] as number[]))
  );
  const [worldMean, clipMean] = [world, clip].map((matrix) => matrix.mean("column"));
  const shape = new SingularValueDecomposition(world.subRowVector(worldMean));
  if (!(shape.diagonal[2] > FLATTEST * shape.diagonal[0])) return undefined;
  const factors = shape.inverse().mmul(clip.subRowVector(clipMean)).transpose().to2DArray();
  return factors.map((row, k) => [...row, clipMean[k] - vec3.dot(row, worldMean)]);
}
