import type { Texture } from "@twinshade/lab";
import { COAT_COLUMNS } from "../body/coat.ts";
import { KNIT_ROWS } from "../body/sweater.ts";
import { bell, mix, smoothstep } from "../tools/curves.ts";
import {
  byteMap,
  hex,
  layered,
  type Paint,
  rampMap,
  reliefMap,
  within,
} from "../tools/painting.ts";

/** The knit's height in millimetres, and how open it is to light. */
function knit(u: number, v: number): [height: number, openness: number] {
  const isRibbing = v > KNIT_ROWS.ribbing[0] - 0.01;
  const rib = Math.abs(Math.sin(Math.PI * u * (isRibbing ? 48 : 56)));
  const seam = isRibbing ? 0 : Math.max(
    0.8 * bell((v - 0.02 - 1.1 * (Math.abs(u - 0.5) - 0.13)) / 0.004),
    bell((Math.abs(u - 0.5) - 0.036) / 0.002),
  );
  const across = (u - 0.5) / 0.03;
  if (isRibbing || Math.abs(across) > 1.1) {
    return [
      (isRibbing ? 0.7 : 0.75) * rib ** 0.8 - 0.9 * seam,
      (1 - 0.5 * (1 - rib) ** 3) * (1 - 0.8 * seam),
    ];
  }
  // One cable runs down the front. Of its two strands, the one that moves right lies on top.
  const strands = [0, Math.PI].map((offset) => {
    const phase = v * 62 + offset;
    return Math.sqrt(Math.max(1 - ((across - 0.5 * Math.sin(phase)) / 0.56) ** 2, 0)) *
      (0.72 + 0.28 * Math.cos(phase));
  });
  const crease = Math.min(...strands) > 0 ? Math.abs(strands[0] - strands[1]) : 1;
  return [
    2 * Math.max(...strands),
    0.4 + 0.6 * Math.min(1, 2.4 * Math.max(...strands), 3.5 * crease),
  ];
}

export const [NAVY, SLATE, TEAL, YELLOW, THREAD] = [
  0x3a4462,
  0x566282,
  0x2a9c9e,
  0xf0b020,
  0x8c96b0,
].map(
  hex,
);

/** The coat's colour, and its grooves from 0 to 1. */
export function coat(u: number, v: number): [Paint, number] {
  const share = ([from, to]: readonly number[]): number => (u - from) / (to - from);
  const stitches = (offset: number, along: number): number =>
    within(offset, 0.001, 0.0008) * within(along * 110 % 1 - 0.5, 0.3, 0.1);
  if (u > COAT_COLUMNS.facing[0] - 0.01) {
    const across = share(COAT_COLUMNS.facing);
    return [
      layered(TEAL, [NAVY, smoothstep(0.76, 0.78, across)], [
        hex(0xe8e6e0),
        within(across - 0.72, 0.035, 0.01),
      ]),
      bell((across - 0.78) / 0.02),
    ];
  }
  if (u > COAT_COLUMNS.sleeve[0] - 0.01) {
    const across = share(COAT_COLUMNS.sleeve);
    const seam = Math.max(
      bell((v - 0.13) / 0.003),
      bell((Math.abs(across - 0.5) - 0.09) / 0.006),
      bell((v - 0.86) / 0.003),
    );
    return [
      layered(
        NAVY,
        [SLATE, smoothstep(0.132, 0.128, v)],
        [YELLOW, within(v - 0.3, 0.014, 0.001)],
        [hex(0xe8e6e0), within(v - 0.328, 0.004, 0.001)],
        [TEAL, smoothstep(0.858, 0.862, v)],
        [NAVY, smoothstep(0.955, 0.958, v)],
        [THREAD, stitches(v - 0.14, u * 1.5)],
      ),
      seam,
    ];
  }
  const across = share(COAT_COLUMNS.body);
  const [yoke, dart] = [
    v - 0.17 - 0.06 * Math.abs(across - 0.4),
    across - 0.24 - 0.08 * Math.sin(v * 6),
  ];
  const pocket = Math.max(
    Math.abs(across - 0.17) / 0.09,
    Math.abs(v - 0.72 - 0.3 * across) / 0.012,
  );
  // Half an emblem, which the mirrored UVs complete across the back.
  const fromSpine = 1 - across;
  const wings = Math.max(
    ...[0, 1, 2].map((i) =>
      within(v - 0.33 - 0.045 * i + 0.42 * fromSpine, 0.014, 0.001) *
      within(fromSpine, 0.22 - 0.06 * i, 0.002)
    ),
  );
  const color = layered(
    NAVY,
    [YELLOW, wings],
    [SLATE, smoothstep(0.001, -0.001, yoke)],
    [THREAD, stitches(yoke - 0.007, u)],
    [THREAD, stitches(0.45 * dart - 0.006, v) * smoothstep(0, 0.01, yoke)],
    [YELLOW, within(pocket, 1, 0.05)],
  );
  return [color, Math.max(bell(yoke / 0.0025), bell(dart / 0.005) * smoothstep(0, 0.01, yoke))];
}

const CLOTH_RAMP = rampMap({
  0: [0.52, 0.56, 1, 0.2],
  0.3: [0.54, 0.56, 1, 0.24],
  0.48: [0.62, 0.58, 1, 0.3],
  0.56: [0.98, 0.72, 0.76, 0.52],
  0.64: [0.94, 0.86, 0.86, 0.82],
  0.88: [0.9, 0.9, 0.9, 1],
});

/** A highlight is cool at its edge and warm in its core, and has a step if it is smooth. */
function specularRamp(u: number, v: number): Paint {
  const soft = 0.03 + 0.5 * v;
  return layered([0.47, 0.57, 0.78], [[1, 0.96, 0.9], smoothstep(0.3 - soft, 0.3 + soft, u)]);
}

export function clothesMaps(): Record<string, Texture> {
  return {
    "knit_base.png": byteMap(
      [512, 512],
      (u, v) => layered(hex(0xc4bcc4), [hex(0xf6f2ea), knit(u, v)[1]]),
    ),
    "knit_normal.dds": reliefMap([512, 512], [330, 420], (u, v) => knit(u, v)[0]),
    // The knit is no metal and has no gloss, so its file holds occlusion alone.
    "knit_occlusion.png": byteMap([512, 512], (u, v) => Array(3).fill(knit(u, v)[1])),
    "coat_base.png": byteMap([1024, 1024], (u, v) => coat(u, v)[0]),
    "coat_normal.dds": reliefMap([512, 512], [650, 500], (u, v) => -0.8 * coat(u, v)[1]),
    "coat_packed.png": byteMap([512, 512], (u, v) => [0.12, 1, mix(1, 0.1, coat(u, v)[1]), 0.5]),
    "cloth_ramp.png": CLOTH_RAMP,
    "cloth_specular_ramp.png": byteMap([64, 64], specularRamp),
  };
}
