import { vec3 } from "gl-matrix";
import { bell, clamp, curve, DEGREE, mix, moved, smoothstep } from "../tools/curves.ts";
import { bothSides, grid, type Patch } from "../tools/patch.ts";
import { angleAt, CHIN, CROWN, EYE, headAt, headNormal } from "./skull.ts";

/** The row that splits to make the lids, and the heights at which the rows round it are level again. */
const [EYE_LINE, BROW, CHEEK] = [-11, 26, -42];

interface Row {
  readonly y: number;
  readonly lid: "upperLid" | "lowerLid";
  /** How far it sinks into the head inside the opening. */
  readonly depth: number;
}

function steps(from: number, to: number, count: number): number[] {
  return Array.from({ length: count }, (_, i) => mix(from, to, (i + 1) / count));
}

const ROWS: readonly Row[] = [
  ...[CROWN, 114, 109, 101, 90, 77, 63, 50, 38, ...steps(38, EYE_LINE, 12)]
    .map((y): Row => ({ y, lid: "upperLid", depth: 0 })),
  { y: EYE_LINE, lid: "upperLid", depth: 9 },
  { y: EYE_LINE, lid: "lowerLid", depth: 9 },
  ...[
    EYE_LINE,
    ...steps(EYE_LINE, -35, 7),
    ...steps(-35, -70, 24),
    ...steps(-70, -89, 9),
    -90.5,
    -91.5,
    CHIN,
  ]
    .map((y): Row => ({ y, lid: "lowerLid", depth: 0 })),
];

/** The head. Its rows bend round the eyes and turn inwards there, which makes lids and sockets. */
export function face(): Patch {
  return grid([104, ROWS.length - 1], (u, _, row) => {
    const { y: level, lid, depth } = ROWS[row];
    const angle = angleAt(u);
    const pull = clamp(1 - (level - EYE_LINE) / ((lid === "upperLid" ? BROW : CHEEK) - EYE_LINE));
    let [y, beyond] = [level, 0];
    // The head narrows downwards, so moving a point changes which part of the lid it meets.
    for (let round = 0; round < 4; round++) {
      const x = Math.abs(angle) < 90 * DEGREE ? Math.abs(headAt(angle, y)[0]) : Infinity;
      beyond = Math.max(EYE.inner - x, x - EYE.outer);
      y = level + pull * (EYE[lid](x) - EYE_LINE) * smoothstep(14, 0, beyond);
    }
    const [x, , z] = headAt(angle, y);
    const isInked = 1 - Math.max(
      smoothstep(32, 24, Math.hypot(Math.abs(x) - 36, y + 11)) * smoothstep(20, 30, z),
      smoothstep(0.2, 0.6, bell(x / 20, (y + 63) / 12)) * 0.6,
    );
    return {
      position: [x, y, z - (beyond < 0 ? depth : 0)],
      normal: headNormal(angle, y),
      uv: [u, (y - CROWN) / (CHIN - CROWN)],
      color: [1, 1, 1, isInked],
    };
  });
}

/** From the ear's middle to its edge and round the back: the share of its radius, and its height off the head. */
const earRadius = curve({ 0: 0, 0.25: 0.42, 0.42: 0.68, 0.55: 0.8, 0.68: 0.97, 0.8: 1, 1: 0.6 });
const earHeight = curve({
  0: -2.5,
  0.25: -1,
  0.33: 1.6,
  0.44: 0.2,
  0.55: 2.6,
  0.68: 2.8,
  0.8: -0.6,
  1: -9,
});

/** Each has a bowl, a ridge and a rolled rim, and narrows to the lobe. */
export function ears(): Patch {
  const [back, up, out]: vec3[] = [[0.5, 0, -0.86], [0.1, 0.98, -0.16], [0.86, 0, 0.5]];
  return bothSides(grid([24, 14], (u, v) => {
    const [across, along] = [Math.cos(2 * Math.PI * u), Math.sin(2 * Math.PI * u)];
    const radius = earRadius(v);
    const hollow = bell(v / 0.22) + 0.7 * bell((v - 0.45) / 0.06);
    return {
      position: moved([77, -20, -2], [back, 12 * radius * across * (1 + 0.25 * along)], [
        up,
        21 * radius * along,
      ], [out, earHeight(v)]),
      color: [1, 1 - 0.36 * hollow, 1 - 0.38 * hollow],
      uv: [0.04, 0.04],
    };
  }));
}
