// SSIM and FLIP as their papers state them: float64, with two-dimensional filters and no shortcuts.

import type { FloatImage } from "@twinshade/lab";

type Color = number[];
type Kernel = (x: number, y: number) => number;

export function colorAt({ width, height, data }: FloatImage, x: number, y: number): Color {
  const at = 4 *
    (Math.min(Math.max(y, 0), height - 1) * width + Math.min(Math.max(x, 0), width - 1));
  return [data[at], data[at + 1], data[at + 2]];
}

export function luminance([r, g, b]: Color): number {
  return 0.2126729 * r + 0.7151522 * g + 0.072175 * b;
}

/** Convolves about (0, 0), with the positive weights scaled to 1 and the negative ones to −1. */
function filter(radius: number, kernel: Kernel): (valueAt: Kernel) => number {
  const offsets = Array.from({ length: 2 * radius + 1 }, (_, i) => i - radius);
  const taps = offsets.flatMap((y) => offsets.map((x) => ({ x, y, w: kernel(x, y) })));
  const [above, below] = [1, -1].map((sign) =>
    taps.reduce((sum, { w }) => sum + Math.max(sign * w, 0), 0)
  );
  return (valueAt) =>
    taps.reduce((sum, { x, y, w }) => sum + (w && w / (w > 0 ? above : below)) * valueAt(x, y), 0);
}

export function directSsim(a: Kernel, b: Kernel, x: number, y: number): number {
  const mean = filter(5, (i, j) => Math.exp(-(i * i + j * j) / (2 * 1.5 ** 2)));
  const [first, second] = [a, b].map((image): Kernel => (i, j) => image(x + i, y + j));
  const [ma, mb] = [mean(first), mean(second)];
  const va = mean((i, j) => first(i, j) ** 2) - ma ** 2;
  const vb = mean((i, j) => second(i, j) ** 2) - mb ** 2;
  const covariance = mean((i, j) => first(i, j) * second(i, j)) - ma * mb;
  return (2 * ma * mb + 1e-4) * (2 * covariance + 9e-4) /
    ((ma ** 2 + mb ** 2 + 1e-4) * (va + vb + 9e-4));
}

const TO_XYZ = [[0.412391, 0.357584, 0.180481], [0.212639, 0.715169, 0.072192], [
  0.019331,
  0.119195,
  0.950532,
]];
const TO_RGB = [[3.24097, -1.537383, -0.498611], [-0.969244, 1.875968, 0.041555], [
  0.05563,
  -0.203977,
  1.056972,
]];
const times = (matrix: Color[], v: Color) =>
  matrix.map((row) => row[0] * v[0] + row[1] * v[1] + row[2] * v[2]);
const WHITE = times(TO_XYZ, [1, 1, 1]);
const relative = (color: Color) => times(TO_XYZ, color).map((value, k) => value / WHITE[k]);
const clamp = (color: Color) => color.map((value) => Math.min(Math.max(value, 0), 1));

export function directLab(color: Color): Color {
  const [x, y, z] = relative(color).map((t) =>
    t > 216 / 24389 ? Math.cbrt(t) : t * 841 / 108 + 4 / 29
  );
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

function distance(first: Color, second: Color): number {
  const [a, b] = [first, second].map(directLab).map(([l, a, b]) => [l, 0.01 * l * a, 0.01 * l * b]);
  return (Math.abs(a[0] - b[0]) + Math.hypot(a[1] - b[1], a[2] - b[2])) ** 0.7;
}

/** The error at a pixel: of pictures, or of light at one exposure. */
export function directFlip(
  images: FloatImage[],
  x: number,
  y: number,
  ppd: number,
  stops?: number,
): number {
  const toneMap = (v: number) => (0.9036 * v * v + 0.018 * v) / (0.8748 * v * v + 0.354 * v + 0.14);
  const sensitivity = (...terms: number[][]) =>
    filter(
      Math.ceil(3 * Math.sqrt(0.04 / (2 * Math.PI ** 2)) * ppd),
      (i, j) =>
        terms.reduce(
          (sum, [a, b]) =>
            sum +
            a * Math.sqrt(Math.PI / b) * Math.exp(-(Math.PI ** 2) * (i * i + j * j) / ppd ** 2 / b),
          0,
        ),
    );
  const filters = [
    sensitivity([1, 0.0047]),
    sensitivity([1, 0.0053]),
    sensitivity([34.1, 0.04], [13.5, 0.025]),
  ];
  const sd = 0.041 * ppd;
  const detectors = [(i: number) => -i, (i: number) => i * i / sd ** 2 - 1].map((shape) =>
    filter(Math.ceil(3 * sd), (i, j) => shape(i) * Math.exp(-(i * i + j * j) / (2 * sd ** 2)))
  );
  const [a, b] = images.map((image) => {
    const opponentAt = (i: number, j: number) => {
      const color = colorAt(image, x + i, y + j).map((v) =>
        stops === undefined ? v : toneMap(v * 2 ** stops)
      );
      const [cx, cy, cz] = relative(clamp(color));
      return [116 * cy - 16, 500 * (cx - cy), 200 * (cy - cz)];
    };
    const [l, cx, cz] = filters.map((one, k) => one((i, j) => opponentAt(i, j)[k]));
    const cy = (l + 16) / 116;
    const grey: Kernel = (i, j) => (opponentAt(i, j)[0] + 16) / 116;
    return {
      color: clamp(times(TO_RGB, [cy + cx / 500, cy, cy - cz / 200].map((v, k) => v * WHITE[k]))),
      features: detectors.map((one) => Math.hypot(one(grey), one((i, j) => grey(j, i)))),
    };
  });
  const [gap, most] = [distance(a.color, b.color), distance([0, 1, 0], [0, 0, 1])];
  const color = gap < 0.4 * most
    ? 0.95 * gap / (0.4 * most)
    : 0.95 + 0.05 * (gap - 0.4 * most) / (0.6 * most);
  return color **
    (1 -
      Math.sqrt(Math.max(...a.features.map((f, k) => Math.abs(f - b.features[k]))) / Math.SQRT2));
}
