// The shapes of the sweater, in metres, with the hem at y = 0. Each tube runs from top to bottom.

import type { Fold, Tube } from "./tube.ts";

/** Short folds that gather loose cloth into a band. */
function gathers(count: number, from: number, to: number, width: number, height: number): Fold[] {
  return Array.from({ length: count }, (_, i) => {
    const [u, lean] = [(i + 0.35 * Math.sin(i * 2.4)) / count, 0.3 * Math.sin(i * 1.7) / count];
    return [
      u - lean,
      from + 0.03 * Math.sin(i * 3.9),
      u + lean,
      to,
      width,
      height * (0.75 + 0.25 * Math.cos(i * 5.1)),
    ];
  });
}

/** Folds that zigzag across a tube where it is bent or pushed up. */
function creases(count: number, from: number, to: number, around: number, height: number): Fold[] {
  return Array.from({ length: count }, (_, i) => {
    const [v, slant] = [from + (to - from) * i / (count - 1), i % 2 ? 0.035 : -0.03];
    const u = around + 0.13 * Math.sin(i * 2.7);
    return [u + 0.34, v - slant, u - 0.34, v + slant, 0.011, height];
  });
}

export const BODY: Tube = {
  name: "body",
  spine: [[0, 0.6, -0.012], [0.006, 0.4, 0.004], [0, 0.2, 0.004], [-0.008, 0, 0]],
  profile: [
    [0.0, 0.058, 0.058],
    [0.035, 0.118, 0.074],
    [0.085, 0.172, 0.088],
    [0.19, 0.186, 0.108],
    [0.31, 0.182, 0.124],
    [0.43, 0.176, 0.124],
    [0.55, 0.172, 0.118],
    [0.67, 0.176, 0.119],
    [0.79, 0.186, 0.128],
    [0.885, 0.178, 0.122],
    [0.92, 0.16, 0.105],
    [1.02, 0.16, 0.105],
  ],
  extent: [0.96, 0.72],
  segments: [176, 120],
  folds: [
    ...gathers(17, 0.62, 0.93, 0.014, 0.007),
    [0.74, 0.3, 0.44, 0.74, 0.02, 0.012],
    [0.76, 0.44, 0.5, 0.8, 0.016, 0.01],
    [0.26, 0.36, 0.46, 0.72, 0.018, 0.01],
    [0.24, 0.28, 0.42, 0.46, 0.014, 0.007],
    [0.2, 0.6, 0.44, 0.8, 0.014, 0.009],
    [0.74, 0.26, 0.58, 0.42, 0.013, 0.006],
    [0.8, 0.4, 1.02, 0.74, 0.02, 0.011],
  ],
};

/** It rises inside, rolls over at the top and falls outside. */
export const COLLAR: Tube = {
  name: "collar",
  spine: [[0, 0.675, 0.004], [0, 0.575, -0.008]],
  profile: [
    [0.95, 0.052, 0.052],
    [0.5, 0.05, 0.051],
    [0.08, 0.052, 0.053],
    [0.0, 0.061, 0.062],
    [0.22, 0.068, 0.069],
    [0.55, 0.072, 0.073],
    [0.86, 0.081, 0.081],
    [1.0, 0.074, 0.074],
  ],
  extent: [0.44, 0.24],
  segments: [96, 42],
  folds: [[0.8, 0.62, 0.3, 0.78, 0.011, 0.004], [0.5, 0.55, 0.05, 0.7, 0.01, 0.003]],
};

/** It starts closed inside the shoulder, and ends in a cuff that turns inwards. */
const SLEEVE_PROFILE = [
  [-0.01, 0.01, 0.01],
  [0.04, 0.052, 0.062],
  [0.15, 0.064, 0.071],
  [0.27, 0.063, 0.067],
  [0.39, 0.06, 0.062],
  [0.51, 0.057, 0.059],
  [0.62, 0.056, 0.058],
  [0.73, 0.056, 0.057],
  [0.83, 0.054, 0.054],
  [0.885, 0.036, 0.036],
  [0.955, 0.033, 0.033],
  [1.0, 0.031, 0.031],
  [0.93, 0.024, 0.024],
];

const SLEEVE = { profile: SLEEVE_PROFILE, extent: [0.37, 0.78], segments: [80, 150] } as const;

/** Bent across the body, so that it casts a shadow there. */
export const RIGHT_SLEEVE: Tube = {
  ...SLEEVE,
  name: "right sleeve",
  spine: [[-0.1, 0.522, -0.008], [-0.212, 0.462, 0], [-0.27, 0.325, 0.03], [-0.245, 0.235, 0.115], [
    -0.15,
    0.235,
    0.195,
  ], [-0.04, 0.285, 0.235]],
  folds: [...creases(6, 0.34, 0.58, 0.35, 0.009), ...gathers(7, 0.58, 0.78, 0.01, 0.006), [
    0.6,
    0.14,
    0.35,
    0.34,
    0.014,
    0.007,
  ]],
};

export const LEFT_SLEEVE: Tube = {
  ...SLEEVE,
  name: "left sleeve",
  spine: [
    [0.105, 0.522, -0.008],
    [0.216, 0.462, -0.012],
    [0.268, 0.325, -0.022],
    [0.298, 0.205, -0.018],
    [0.315, 0.085, 0.012],
    [0.322, -0.03, 0.05],
  ],
  folds: [
    ...creases(4, 0.36, 0.52, 0.55, 0.005),
    ...creases(3, 0.58, 0.69, 0.45, 0.006),
    ...gathers(7, 0.62, 0.78, 0.009, 0.004),
    [0.4, 0.14, 0.66, 0.36, 0.014, 0.007],
  ],
};
