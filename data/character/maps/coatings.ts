import type { Texture } from "@twinshade/lab";
import { bell, mix, smoothstep } from "../tools/curves.ts";
import { byteMap, hex, layered, type Paint, reliefMap, within } from "../tools/painting.ts";

function finish(metallic: number, roughness: number, occlusion = 1): Paint {
  return [metallic, 1, occlusion, 1 - roughness];
}

/** How far a texel of the armour is from its plate's free edges. The cap lies above V = 0.71. */
function inset(u: number, v: number): number {
  return Math.min((v < 0.71 ? 0.7 : 1) - v, 0.9 * (1 - u));
}

const border = (u: number, v: number): number => smoothstep(0.047, 0.043, inset(u, v));
const groove = (u: number, v: number): number =>
  Math.max(bell((inset(u, v) - 0.047) / 0.005), bell((v - 0.27 + 0.08 * u) / 0.005));

function armourPaint(u: number, v: number): Paint {
  const chevrons = within(u - 0.42, 0.2, 0.002) * within(v - 0.56, 0.035, 0.002) *
    within((u + 0.7 * v) * 11 % 1 - 0.5, 0.25, 0.02);
  return layered(
    hex(0xf5b71e),
    [hex(0xf0ece2), smoothstep(0.002, -0.002, v - 0.27 + 0.08 * u)],
    [hex(0x2a2d38), Math.max(border(u, v), chevrons)],
    [hex(0xffe9a0), 0.8 * within(inset(u, v) - 0.06, 0.004, 0.002)],
  );
}

function armourHeight(u: number, v: number): number {
  const rivet = smoothstep(0.016, 0.006, Math.hypot((u * 6 % 1 - 0.5) / 6, v - 0.9));
  return 1.1 * border(u, v) - 0.8 * groove(u, v) + rivet + 0.25 * Math.sin(v * 40);
}

/** The distance from a point to the nearest edge of a honeycomb whose cells are 1 wide. */
function honeycomb(x: number, y: number): number {
  const inside = (shift: number): number => {
    const [a, b] = [x + shift, y + shift].map((at) => Math.abs(at - Math.round(at)));
    return 0.5 - Math.max(a, a / 2 + 1.5 * b);
  };
  return Math.max(inside(0), inside(0.5));
}

export function coatingMaps(): Record<string, Texture> {
  return {
    "armour_base.png": byteMap([512, 512], armourPaint),
    "armour_normal.dds": reliefMap([512, 512], [140, 160], armourHeight),
    "armour_packed.png": byteMap(
      [256, 256],
      (u, v) => layered(finish(0.45, 0.26, 1 - groove(u, v)), [finish(0.2, 0.45), border(u, v)]),
    ),
    // Brushed metal with a honeycomb, polished at the brow and frosted towards the nose.
    "visor_base.png": byteMap([4, 64], (_, v) => layered(hex(0x8cc8f0), [hex(0xb8a0ec), v])),
    "visor_normal.dds": reliefMap(
      [512, 512],
      [512, 512],
      (u, v) =>
        0.3 * smoothstep(0, 0.25, honeycomb(12 * u, 7 * v)) + 0.09 * Math.sin(128 * Math.PI * u),
    ),
    "visor_packed.png": byteMap(
      [4, 64],
      (_, v) => finish(0.94, mix(0.12, 0.66, smoothstep(0.15, 1.05, v))),
    ),
  };
}
