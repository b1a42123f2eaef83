// The toon look's maps. The coat has all five regions.

import { convertTexture, type Texture } from "@twinshade/lab";
import { vec3 } from "gl-matrix";
import { COAT_COLUMNS } from "../body/coat.ts";
import { bell, mix, noise, random, smoothstep } from "../tools/curves.ts";
import { byteMap, gradient, hex, layered, type Paint, within } from "../tools/painting.ts";
import { coat, SLATE, TEAL, YELLOW } from "./clothes.ts";

const [FACING, CLOTH, YOKE, QUILTING, METAL] = [0, 1, 2, 3, 4];

const isFacing = (u: number): boolean => u > COAT_COLUMNS.facing[0] - 0.01;
const isSleeve = (u: number): boolean => !isFacing(u) && u > COAT_COLUMNS.sleeve[0] - 0.01;

/** How nearly the coat has one of its colours at a texel. */
function shareOf(color: Paint, u: number, v: number): number {
  return smoothstep(0.14, 0.04, vec3.distance(coat(u, v)[0] as number[], color as number[]));
}

function isQuilted(u: number, v: number): boolean {
  return isSleeve(u) && v > 0.35 && v < 0.8;
}

/** The low id is a panel's, and the high one that of the trim on it, whose outline the type map holds. */
function regionByte(u: number, v: number): number {
  const panel = isQuilted(u, v) ? QUILTING : shareOf(SLATE, u, v) > 0.5 ? YOKE : CLOTH;
  const trim = isFacing(u) || (isSleeve(u) && v > 0.8) ? FACING : METAL;
  return 16 * trim + panel;
}

/** Its alpha is painted shadow: in the seams, and in folds at the waist and the elbow. */
function base(u: number, v: number): Paint {
  const [color, groove] = coat(u, v);
  const lattice = Math.max(
    ...[1, -1].map((sign) => within((30 * (u + sign * v) + 60) % 1 - 0.5, 0.05, 0.04)),
  );
  const folds = isFacing(u) ? 0 : smoothstep(
    0.3,
    0.5,
    Math.sin(v * 150 + 3 * Math.sin(u * 26)) *
      (isSleeve(u) ? bell((v - 0.21) / 0.06) + bell((v - 0.55) / 0.1) : bell((v - 0.56) / 0.1)) *
      Math.sin(u * 40 + v * 30),
  );
  return [
    ...layered(color, [hex(0x6878a8), isQuilted(u, v) ? 0.7 * lattice : 0]),
    mix(0.5, 0, Math.max(groove, folds)),
  ];
}

/** Opacity, metal, wear about a level ½, and the choice of the high id. */
function types(u: number, v: number): Paint {
  const metal = shareOf(YELLOW, u, v);
  const wear = Math.sin(u * 31 + 2 * noise(v * 24, 2)) * Math.sin(v * 17 + 2 * noise(u * 40, 3));
  const worn = 0.5 + 0.5 * smoothstep(0.72, 0.8, wear) -
    0.3 * smoothstep(0.2, 0.7, wear) * smoothstep(0.76, 0.72, wear);
  return [1, 0.85 * metal, worn, Math.max(metal, shareOf(TEAL, u, v))];
}

/** From shadow to light, with the terminator at ½: skin, hair, cloth, wool and metal. */
const RAMP_ROWS = [
  [0xf0a080, 0xffa078, 0xff9468],
  [0xa03858, 0xc04850, 0xf06848],
  [0x586098, 0x9878b8, 0xe8a0a0],
  [0xb08898, 0xd0a0a0, 0xf0b098],
  [0x784838, 0xc07840, 0xffc070],
].map(([dark, middle, edge]) =>
  gradient({
    0: hex(dark),
    0.3: hex(middle),
    0.46: hex(edge),
    1: layered(hex(edge), [[1, 1, 1], 0.2]),
  })
);

/** Pearl in colour, and in alpha a grey with a bright contour and a window. */
function matcap(u: number, v: number): Paint {
  const [x, y] = [2 * u - 1, 1 - 2 * v];
  const radius = Math.hypot(x, y);
  const pearl = [0, 2.1, 4.2].map((phase) => 0.72 + 0.28 * Math.sin(5 * radius + 2 * y + phase));
  const grey = 0.16 + 0.06 * y + 0.4 * smoothstep(0.78, 0.98, radius) +
    0.3 * within(y - 0.42 + 0.25 * x * x, 0.14, 0.04) -
    0.07 * within(y + 0.1 + 0.3 * x * x, 0.16, 0.04);
  return [...pearl, grey];
}

/** Scattered stars, which tile. */
function stars(u: number, v: number): Paint {
  const cells = 4;
  const cell = Math.floor(u * cells) + cells * Math.floor(v * cells);
  const [x, y] = [u, v].map((at, axis) =>
    Math.abs(at * cells % 1 - 0.3 - 0.4 * random(cell, axis))
  );
  const size = 0.2 * random(cell, 2) + 0.1;
  return Array(3).fill(0.55 * smoothstep(1, 0.85, Math.sqrt(x / size) + Math.sqrt(y / size)));
}

export function toonMaps(): Record<string, Texture> {
  const turn = 2 * Math.PI;
  return {
    "toon_coat_base.png": byteMap([1024, 1024], base),
    "toon_coat_types.png": byteMap([512, 512], types),
    "toon_coat_regions.dds": convertTexture(
      byteMap([64, 64], (u, v) => [regionByte(u, v) / 255, 0, 0]),
      "r8unorm",
    ),
    "toon_coat_effect.png": byteMap(
      [128, 128],
      (u, v) => [0, isSleeve(u) ? smoothstep(0.8, 0.86, v) : 0, 0],
    ),
    "toon_ramp.png": byteMap([128, 5], (u, v) => RAMP_ROWS[Math.floor(5 * v)](u)),
    "toon_matcap.png": byteMap([256, 256], matcap),
    "toon_flow.png": byteMap(
      [64, 64],
      (u, v) => [0.5 + 0.4 * Math.sin(4 * turn * v), 0.5 + 0.4 * Math.sin(4 * turn * u), 1],
    ),
    "toon_height.png": byteMap(
      [64, 64],
      (u, v) =>
        Array(3).fill(Math.abs(Math.cos(Math.PI * (u + v)) * Math.cos(Math.PI * (u - v))) ** 0.5),
    ),
    "toon_stars.png": byteMap([256, 256], stars),
  };
}
