// Three made-up surroundings, as prefiltered BC6H cubes.

import { convertTexture, cubeFromPanorama, type Texture } from "@twinshade/lab";
import { vec3 } from "gl-matrix";
import { DEGREE, smoothstep, unit } from "../tools/curves.ts";
import { floatMap, layered, type Paint } from "../tools/painting.ts";

/** The cubes are stored as a left-handed engine would store them. */
export const CUBE_AXES = "-x +y +z";

/** Degrees round from +Z towards +X and up, at the centre and to the edges; then the radiance. */
interface Panel {
  readonly at: readonly number[];
  readonly reach: readonly number[];
  readonly radiance: Paint;
}

interface Surroundings {
  /** Towards one small lamp, which is the rig's main light too. */
  readonly lamp: readonly [number, number, number];
  readonly lampRadiance: Paint;
  readonly floor: Paint;
  readonly sky: Paint;
  /** What the sky gains at the horizon. */
  readonly glow: Paint;
  readonly panels: readonly Panel[];
}

export const SURROUNDINGS = {
  studio: {
    lamp: [-0.64, 0.52, 0.56],
    lampRadiance: [4500, 4230, 3780],
    floor: [0.3, 0.26, 0.34],
    sky: [0.4, 0.5, 0.8],
    glow: [2, 1.8, 1.9],
    panels: [
      { at: [-25, 68], reach: [34, 5], radiance: [6, 7.5, 9] },
      { at: [18, 42], reach: [26, 9], radiance: [7, 7.4, 8] },
      { at: [74, 4], reach: [6, 30], radiance: [2, 8, 10] },
      { at: [98, 4], reach: [2.5, 30], radiance: [2, 8, 10] },
      { at: [-84, -8], reach: [13, 16], radiance: [9, 3.2, 1.4] },
      { at: [170, 24], reach: [30, 12], radiance: [3, 2.2, 5] },
    ],
  },
  outdoor: {
    lamp: [0.62, 0.62, 0.48],
    lampRadiance: [6000, 5400, 4400],
    floor: [0.7, 0.75, 0.45],
    sky: [0.9, 1.7, 3.6],
    glow: [3.2, 2.8, 1.6],
    panels: [
      { at: [-30, 30], reach: [22, 5], radiance: [4, 3.4, 2] },
      { at: [120, 20], reach: [30, 4], radiance: [4, 3.4, 2] },
    ],
  },
  night: {
    lamp: [-0.75, 0.5, 0.3],
    lampRadiance: [260, 340, 520],
    floor: [0.03, 0.03, 0.06],
    sky: [0.04, 0.06, 0.18],
    glow: [0.5, 0.2, 0.5],
    panels: [
      { at: [80, 8], reach: [4, 26], radiance: [12, 1.5, 6] },
      { at: [-110, 5], reach: [5, 22], radiance: [1, 8, 11] },
      { at: [35, -6], reach: [8, 5], radiance: [8, 4, 1.2] },
    ],
  },
} as const satisfies Record<string, Surroundings>;

const HORIZON = -12;

function radianceAt(place: Surroundings, round: number, up: number): Paint {
  const level = Math.cos(up * DEGREE);
  const direction = [
    Math.sin(round * DEGREE) * level,
    Math.sin(up * DEGREE),
    Math.cos(round * DEGREE) * level,
  ];
  const haze = Math.exp(-Math.abs(up - HORIZON) / 13);
  const isSky = smoothstep(HORIZON - 1, HORIZON + 1, up);
  const lights: (readonly [Paint, number])[] = [
    [place.glow, haze * (0.2 + 0.8 * isSky)],
    [place.lampRadiance, smoothstep(0.95, 0.55, vec3.angle(unit(place.lamp), direction) / DEGREE)],
    ...place.panels.map(({ at, reach, radiance }) => {
      const outside = Math.max(
        Math.abs((round - at[0] + 540) % 360 - 180) - reach[0],
        Math.abs(up - at[1]) - reach[1],
      );
      return [radiance, smoothstep(1, -1, outside)] as const;
    }),
  ];
  return layered(place.floor, [place.sky, isSky])
    .map((ground, k) =>
      lights.reduce((sum, [radiance, share]) => sum + radiance[k] * share, ground)
    );
}

/** Each is 128², with eight mips. */
export function environmentMaps(): Record<string, Texture> {
  return Object.fromEntries(
    Object.entries(SURROUNDINGS).map(([name, place]) => {
      // A panorama's middle is +X, and it runs on towards +Z.
      const panorama = floatMap(
        [1024, 512],
        (u, v) => radianceAt(place, 270 - 360 * u, 90 - 180 * v),
      );
      return [
        `${name}.dds`,
        convertTexture(cubeFromPanorama(panorama, { axes: CUBE_AXES }), "bc6h-rgb-ufloat"),
      ];
    }),
  );
}
