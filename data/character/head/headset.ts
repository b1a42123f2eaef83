import type { vec3 } from "gl-matrix";
import { bell, curve, DEGREE, mix, superellipse } from "../tools/curves.ts";
import { bothSides, joined, lathe, type Patch, slab } from "../tools/patch.ts";
import { hex, linear } from "../tools/painting.ts";

/** The visor turns about the line through this point, from ear to ear. */
export const HINGE: vec3 = [0, -6, -6];

const [CHARCOAL, IVORY, YELLOW, TEAL, STEEL] = [0x2a2d38, 0xe6e4de, 0xf2b21c, 0x35d0c8, 0x8a92a2]
  .map(hex).map(linear);

const upperEdge = curve({ 0: 13, 0.5: 15, 0.8: 13, 1: 6 });
const lowerEdge = curve({ 0: -36, 0.3: -38, 0.6: -31, 0.85: -20, 1: -15 });

/** `v` runs from the upper edge to the lower. */
function onVisor(u: number, v: number, lift = 0): vec3 {
  const side = Math.abs(2 * u - 1);
  const y = mix(upperEdge(side), lowerEdge(side) + 9 * bell(side / 0.1), v);
  const bulge = lift - 0.008 * (y + 8) ** 2;
  const [x, z] = superellipse((2 * u - 1) * 90 * DEGREE, 2.05);
  return [x * (108 + bulge), y, HINGE[2] + z * (116 + bulge)];
}

export function visor(): Patch {
  return slab([64, 14], 1.5, (u, v) => ({ position: onVisor(u, v) }));
}

/** The bar along the visor's upper edge, and the thin one along its lower. */
export function visorFrame(): Patch {
  const bar = (
    from: number,
    to: number,
    lift: number,
    color: readonly number[],
    reach = 0.5,
  ): Patch =>
    slab([48, 2], lift + 2, (u, v) => ({
      position: onVisor(
        0.5 + reach * (2 * u - 1),
        mix(from, to, v),
        lift + 0.6 * Math.sin(Math.PI * v),
      ),
      color,
    }));
  return joined(
    bar(-0.1, 0.05, 2, IVORY),
    bar(-0.13, 0.085, 3.4, YELLOW, 0.06),
    bar(0.975, 1.015, 0.8, CHARCOAL),
  );
}

export function earpieces(): Patch {
  return bothSides(lathe([88, HINGE[1], HINGE[2]], [1, 0, 0], 28, [
    [0, 27, CHARCOAL],
    [7, 27, STEEL],
    [8, 25.5, CHARCOAL],
    [11, 25.5, TEAL],
    [12, 27, CHARCOAL],
    [19, 26, YELLOW],
    [22, 23, YELLOW],
    [22, 19, CHARCOAL],
    [27, 17, IVORY],
    [29, 13, IVORY],
    [29, 6, IVORY],
    [26, 4, CHARCOAL],
    [25, -12, CHARCOAL],
  ]));
}
