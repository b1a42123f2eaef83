// A paved square with a shelter on it, and their baked light. Lengths are metres.

import type { Texture } from "@twinshade/lab";
import { vec3 } from "gl-matrix";
import { GROUND } from "./body/legs.ts";
import { clamp, moved, random, unit } from "./tools/curves.ts";
import { byteMap, hex, layered, linear, type Paint, within } from "./tools/painting.ts";
import { grid, joined, type Patch } from "./tools/patch.ts";

export const SUN = [-0.5, 0.72, 0.48] as const;
const [SUNLIGHT, SKYLIGHT, BOUNCE] = [[1.02, 0.92, 0.74], [0.24, 0.3, 0.4], [0.15, 0.145, 0.14]];

const FLOOR = GROUND / 1000;
const ROOF = FLOOR + 2.5;

interface Box {
  readonly min: vec3;
  readonly max: vec3;
  readonly color: number;
}

const SHELTER: readonly Box[] = [
  { min: [0, ROOF, -3], max: [9, ROOF + 0.16, 3.2], color: 0x3f8f94 },
  { min: [0.2, FLOOR, -3], max: [8.8, ROOF, -2.8], color: 0xe0d4c0 },
  { min: [2.2, FLOOR, -2.8], max: [6.8, FLOOR + 0.42, -2.3], color: 0xb07848 },
  ...[5.2, 8.66].map((x): Box => ({
    min: [x, FLOOR, 2.86],
    max: [x + 0.14, ROOF, 3],
    color: 0x5a6070,
  })),
];

/** A rectangle. Seen from its front, `right` and `down` run from its corner. */
interface Face {
  readonly corner: vec3;
  readonly right: vec3;
  readonly down: vec3;
  readonly color: number;
}

function facesOf({ min, max, color }: Box): Face[] {
  const edge = (axis: number): vec3 => [0, 1, 2].map((k) => k === axis ? max[k] - min[k] : 0);
  return [0, 1, 2].flatMap((axis) => {
    const [a, b] = [edge((axis + 1) % 3), edge((axis + 2) % 3)];
    return [{ corner: min, right: a, down: b, color }, {
      corner: moved(min, [edge(axis), 1]),
      right: b,
      down: a,
      color,
    }];
  });
}

const FACES = SHELTER.flatMap(facesOf);
/** The shelter's lightmap has a square cell for each face. */
const [CELLS, CELL_TEXELS] = [6, 72];
/** What the floor's lightmap covers. Beyond it the last texels go on. */
const BAKED: Face = { corner: [-7, FLOOR, -11], right: [23, 0, 0], down: [0, 0, 20], color: 0 };

function pointOn({ corner, right, down }: Face, u: number, v: number): vec3 {
  return moved(corner, [right, u], [down, v]);
}

const millimetres = (point: vec3): vec3 => vec3.scale([], point, 1000);

export function floor(): Patch {
  const SLABS_METRES = 2.4;
  return grid([1, 1], (u, v) => {
    const [x, z] = [u, v].map((at) => 300 * at - 150);
    return {
      position: millimetres([x, FLOOR, z]),
      uv: [x / SLABS_METRES, z / SLABS_METRES],
      uv1: [(x - BAKED.corner[0]) / BAKED.right[0], (z - BAKED.corner[2]) / BAKED.down[2]],
    };
  });
}

export function shelter(): Patch {
  const inCell = (at: number, cell: number): number =>
    (cell + (1 + at * (CELL_TEXELS - 2)) / CELL_TEXELS) / CELLS;
  return joined(...FACES.map((face, i) =>
    grid([1, 1], (u, v) => ({
      position: millimetres(pointOn(face, u, v)),
      uv1: [inCell(u, i % CELLS), inCell(v, Math.floor(i / CELLS))],
      color: linear(hex(face.color)),
    }))
  ));
}

function isBlocked(from: vec3, direction: vec3): boolean {
  return SHELTER.some(({ min, max }) => {
    let [enters, leaves] = [0, Infinity];
    for (let k = 0; k < 3; k++) {
      const [a, b] = [(min[k] - from[k]) / direction[k], (max[k] - from[k]) / direction[k]];
      enters = Math.max(enters, Math.min(a, b));
      leaves = Math.min(leaves, Math.max(a, b));
    }
    return enters < leaves;
  });
}

const SKY_RAYS = Array.from({ length: 192 }, (_, i): vec3 => {
  const y = (i + 0.5) / 192;
  return [
    Math.sqrt(1 - y * y) * Math.cos(2.39996 * i),
    y,
    Math.sqrt(1 - y * y) * Math.sin(2.39996 * i),
  ];
});
const SUN_RAYS = SKY_RAYS.filter((_, i) => i % 4 === 0).map((ray) =>
  unit(moved([...SUN], [ray, 0.014]))
);

/** The square root of the light on a face, as the shader wants it. */
function bakedAt(face: Face, u: number, v: number, texel: number): Paint {
  const normal = unit(vec3.cross([], face.down, face.right));
  // Rays start all over the texel, so that a shadow's edge has no steps.
  const start = (i: number): vec3 => {
    const [across, down] = [u, v].map((at, axis) =>
      clamp(at + 1.5 * texel * (i * [0.7549, 0.5698][axis] % 1 - 0.5), 0.001, 0.999)
    );
    return moved(pointOn(face, across, down), [normal, 0.002]);
  };
  const middle = moved(pointOn(face, clamp(u, 0.001, 0.999), clamp(v, 0.001, 0.999)), [
    normal,
    0.002,
  ]);
  const seen = (rays: readonly vec3[]): number =>
    rays.reduce((sum, ray, i) => {
      const cosine = vec3.dot(normal, ray);
      return sum +
        (cosine > 0 && !isBlocked(rays === SUN_RAYS ? start(i) : middle, ray) ? cosine : 0);
    }, 0) / rays.length;
  const [sun, sky] = [seen(SUN_RAYS), 2 * seen(SKY_RAYS)];
  const bounce = 1 - 0.5 * sky * normal[1];
  return BOUNCE.map((light, k) =>
    Math.sqrt(Math.min(0.82 * (sun * SUNLIGHT[k] + sky * SKYLIGHT[k]) + bounce * light, 1))
  );
}

function paving(u: number, v: number): Paint {
  const shade = random(Math.floor(4 * u) + 4 * Math.floor(4 * v));
  const joint = Math.max(...[u, v].map((at) => within((4 * at + 0.5) % 1 - 0.5, 0.008, 0.01)));
  return layered(hex(0xd0c8bc), [hex(0xbcb6b0), shade], [hex(0x8c8680), joint]);
}

export function streetMaps(): Record<string, Texture> {
  const onFace = (at: number): number => (at * CELLS % 1 * CELL_TEXELS - 1) / (CELL_TEXELS - 2);
  return {
    "floor_base.png": byteMap([512, 512], paving),
    "floor_lightmap.png": byteMap([384, 384], (u, v) => bakedAt(BAKED, u, v, 1 / 384)),
    "shelter_lightmap.png": byteMap([CELLS * CELL_TEXELS, CELLS * CELL_TEXELS], (u, v) => {
      const face = FACES[Math.floor(u * CELLS) + CELLS * Math.floor(v * CELLS)];
      return face ? bakedAt(face, onFace(u), onFace(v), 1 / CELL_TEXELS) : [0, 0, 0];
    }),
  };
}
