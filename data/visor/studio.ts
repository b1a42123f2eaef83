import { vec3 } from "gl-matrix";
import { convertTexture, cubeFromPanorama, type Texture, textureOf } from "@twinshade/lab";
import { mix, smoothstep } from "../painting.ts";

/** Towards the lamp, which is the scene's main light too. */
export const LAMP_DIRECTION = [-0.66, 0.5, 0.56] as const;

/** The cube is stored as a left-handed engine would store it. */
export const STUDIO_AXES = "-x +y +z";

/** Degrees round from +Z towards +X and up, at the centre and to the edges; then the radiance. */
const PANELS = [
  { at: [18, 42], reach: [26, 9], radiance: [7, 7.4, 8] },
  { at: [74, 4], reach: [6, 30], radiance: [2, 8, 10] },
  { at: [98, 4], reach: [2.5, 30], radiance: [2, 8, 10] },
  { at: [-84, -8], reach: [13, 16], radiance: [9, 3.2, 1.4] },
  { at: [170, 24], reach: [30, 12], radiance: [3, 2.2, 5] },
];

const LAMP = vec3.normalize([], LAMP_DIRECTION);

function radianceAt(round: number, up: number): number[] {
  const [a, b] = [round * Math.PI / 180, up * Math.PI / 180];
  const cosine = vec3.dot(LAMP, [
    Math.sin(a) * Math.cos(b),
    Math.sin(b),
    Math.cos(a) * Math.cos(b),
  ]);
  const lamp = 4500 * smoothstep(0.95, 0.55, Math.acos(Math.min(cosine, 1)) * 180 / Math.PI);
  const [isWall, glow] = [smoothstep(-13, -11, up), Math.exp(-Math.abs(up + 12) / 13)];
  const sums = [0, 1, 2].map((k) =>
    mix(
      [0.1, 0.09, 0.13][k] + [0.3, 0.2, 0.2][k] * glow,
      [0.14, 0.18, 0.34][k] + [1.5, 1.3, 1.4][k] * glow,
      isWall,
    ) + lamp * [1, 0.94, 0.84][k]
  );
  for (const { at, reach, radiance } of PANELS) {
    const outside = Math.max(
      Math.abs((round - at[0] + 540) % 360 - 180) - reach[0],
      Math.abs(up - at[1]) - reach[1],
    );
    if (outside < 1) radiance.forEach((value, k) => sums[k] += value * smoothstep(1, -1, outside));
  }
  return sums;
}

/** A made-up studio as a 128² BC6H cube with eight mips: soft panels, and one small lamp in the thousands. */
export function studioCube(): Texture {
  const [width, height] = [1024, 512];
  const data = new Float32Array(width * height * 4).fill(1);
  for (let i = 0; i < width * height; i++) {
    // The panorama's middle is +X, and it runs on towards +Z.
    const round = 90 - 360 * ((i % width + 0.5) / width - 0.5);
    data.set(radianceAt(round, 90 - 180 * (Math.floor(i / width) + 0.5) / height), 4 * i);
  }
  const panorama = textureOf({ width, height, data }, { mips: false });
  return convertTexture(cubeFromPanorama(panorama, { axes: STUDIO_AXES }), "bc6h-rgb-ufloat");
}
