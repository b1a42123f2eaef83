// A helmet and a shoulder plate for the garment, in metres. Each piece is a plate over a rounded form.

import { vec3 } from "gl-matrix";
import type { PartialMesh } from "@twinshade/lab";
import { gridMesh } from "../grid_mesh.ts";
import { mix, smoothstep } from "../painting.ts";

/** A point of a form, by degrees round from its front and up from its middle, and a height above it. */
type Form = (round: number, up: number, lift: number) => vec3;

function onSphere(round: number, up: number): vec3 {
  const [a, b] = [round * Math.PI / 180, up * Math.PI / 180];
  return [Math.sin(a) * Math.cos(b), Math.sin(b), Math.cos(a) * Math.cos(b)];
}

/** An egg with a jaw that is drawn forwards and down, and a neck that stays wide. */
const skull: Form = (round, up, lift) => {
  const [x, y, z] = onSphere(round, up);
  const low = smoothstep(0.1, -0.85, y);
  const jaw = low * Math.max(z / Math.hypot(x, z), 0) ** 2;
  const point: vec3 = [
    x * (0.104 + 0.012 * low + lift),
    y * (0.118 + lift) - 0.03 * jaw,
    z * (0.124 + 0.01 * low + 0.042 * jaw + lift),
  ];
  return vec3.add([], vec3.rotateY([], point, [0, 0, 0], 0.12), [0, 0.768, 0.004]);
};

/** It looks outwards from the right shoulder, and its top leans towards the neck. */
const shoulder: Form = (round, up, lift) => {
  const [x, y, z] = onSphere(round, up);
  const ridge = 0.006 * Math.exp(-Math.abs(round) / 14);
  const point: vec3 = [-z * (0.084 + ridge + lift), y * (0.125 + lift), x * (0.094 + lift)];
  return vec3.add([], vec3.rotateZ([], point, [0, 0, 0], -0.82), [-0.196, 0.468, -0.002]);
};

interface Plate {
  readonly form: Form;
  /** Degrees round the form, at its left and right edges. */
  readonly span: readonly [number, number];
  /** Degrees up the form at its top and bottom edges, from −1 at the left to 1 at the right. */
  edges(across: number): readonly [number, number];
  /** Its height above the form. The rim is rolled down by `roll`. */
  lift(u: number, v: number): number;
  readonly roll: number;
}

function plate(name: string, { form, span, edges, lift, roll }: Plate): PartialMesh {
  return gridMesh(name, [96, 48], (u, v) => {
    const rim = Math.min(
      smoothstep(-0.02, 0.025, Math.min(u, 1 - u)),
      smoothstep(-0.05, 0.06, Math.min(v, 1 - v)),
    );
    return form(mix(...span, u), mix(...edges(2 * u - 1), v), lift(u, v) - roll * (1 - rim));
  });
}

/** Wide at the front, with a brow that dips in the middle, and drawn in towards the ears. */
function visorEdges(across: number, margin: number): [number, number] {
  const side = Math.abs(across);
  return [
    19 + 13 * Math.hypot(side, 0.12) - 24 * side ** 3 + margin,
    -31 + 10 * side ** 1.6 + 11 * side ** 4 - margin,
  ];
}

export const VISOR = plate("visor", {
  form: skull,
  span: [-84, 84],
  edges: (across) => visorEdges(across, 0),
  lift: (u, v) => 0.007 + 0.008 * Math.sin(Math.PI * u) * Math.sin(Math.PI * v),
  roll: 0.006,
});

export const SHELL = gridMesh(
  "helmet",
  [128, 64],
  (u, v) => skull(360 * u - 180, 89.9 - 148 * v, 0),
);

/** The dark seal round the visor, and the vent under it. */
export const TRIM = [
  plate("seal", {
    form: skull,
    span: [-88, 88],
    edges: (across) => visorEdges(across, 3.5),
    lift: () => 0.004,
    roll: 0.007,
  }),
  plate("vent", {
    form: skull,
    span: [-24, 24],
    edges: (across) => [-39 + 2 * across ** 2, -52 + 6 * across ** 4],
    lift: (u) => 0.003 + 0.001 * Math.cos(14 * Math.PI * u),
    roll: 0.005,
  }),
];

/** A stepped disc over each ear. */
export const EARS = [-1, 1].map((side) =>
  gridMesh(side < 0 ? "right ear" : "left ear", [48, 32], (u, v) => {
    const [angle, reach] = [2 * Math.PI * u, 0.01 + 19 * Math.min(1.15 * v, 1)];
    const lift = 0.013 + 0.004 * smoothstep(0.5, 0.4, v) + 0.002 * smoothstep(0.6, 0.7, v) -
      0.018 * smoothstep(0.76, 1, v);
    return skull(side * 93 + reach * Math.sin(angle), -3 - 1.1 * reach * Math.cos(angle), lift);
  })
);

/** Three lames, each lapping over the next one down. */
export const SHOULDER = [[58, -14, 0.016], [0, -34, 0.012], [-22, -50, 0.012]].map((
  [top, bottom, lift],
  i,
) =>
  plate(i === 0 ? "shoulder plate" : `shoulder lame ${i}`, {
    form: shoulder,
    span: [-104 + 6 * i, 104 - 6 * i],
    edges: (
      across,
    ) => [top - (i === 0 ? 24 : 0) * across ** 4, bottom + 16 * across ** 2 + 6 * across ** 8],
    lift: (_, v) => lift + (i === 0 ? 0.008 * v * v : (0.009 + 0.008 * i) * v - 0.008),
    roll: 0.007,
  })
);
