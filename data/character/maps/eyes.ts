import type { Texture } from "@twinshade/lab";
import { EYE_MAP_SPAN } from "../head/eyes.ts";
import { bell, noise, smoothstep } from "../tools/curves.ts";
import { byteMap, gradient, hex, layered, type Paint, within } from "../tools/painting.ts";

/** A texel's place, with y up, in radii of the iris. */
function onIris(u: number, v: number): [x: number, y: number, radius: number] {
  const [x, y] = [(u - 0.5) * EYE_MAP_SPAN / 12.4, (0.5 - v) * EYE_MAP_SPAN / 14.6];
  return [x, y, Math.hypot(x, y)];
}

const irisShade = gradient({
  [-1]: hex(0x9cf5dc),
  [-0.55]: hex(0x3cc8c0),
  0: hex(0x1a7f9a),
  0.5: hex(0x153f6a),
  1: hex(0x12224a),
});

function eyePaint(u: number, v: number): Paint {
  const [x, y, radius] = onIris(u, v);
  const fibres = noise(Math.atan2(x, -y) * 13, 5) * bell((radius - 0.66) / 0.2);
  const iris = layered(
    irisShade(y + 0.16 * fibres),
    [hex(0x124a70), 0.5 * within(radius - 0.58, 0.02, 0.03)],
    [hex(0xd8ffe8), 0.55 * bell((radius - 0.74) / 0.12) * smoothstep(-0.45, -0.7, y)],
    [hex(0x0e1634), within(Math.hypot(x / 0.33, (y - 0.04) / 0.4), 1, 0.07)],
    [hex(0x101c3c), smoothstep(0.86, 0.96, radius)],
  );
  return layered(hex(0xfbf8f8), [hex(0xd8d4e4), smoothstep(1.2, 2, radius)], [
    iris,
    within(radius, 1, 0.018),
  ]);
}

function glints(u: number, v: number): Paint {
  const [x, y] = onIris(u, v);
  const spot = (atX: number, atY: number, width: number, height: number): number =>
    within(Math.hypot((x - atX) / width, (y - atY) / height), 1, 0.1);
  return layered([0, 0, 0], [[1, 1, 1], spot(-0.44, 0.34, 0.27, 0.19)], [
    [0.8, 0.85, 0.9],
    spot(0.5, -0.36, 0.11, 0.085),
  ], [[0.75, 0.5, 0.6], spot(-0.62, 0.02, 0.08, 0.06)]);
}

/** A cool pool of light, which the iris's bowl shows low down. */
function matcap(u: number, v: number): Paint {
  const [x, y] = [2 * u - 1, 1 - 2 * v];
  return layered([0, 0, 0], [hex(0x58b8b0), bell((x + 0.15) / 0.34, (y - 0.6) / 0.13)], [
    hex(0x584890),
    bell((x + 0.35) / 0.2, (y + 0.45) / 0.1),
  ]);
}

export function eyeMaps(): Record<string, Texture> {
  return {
    "eye_base.png": byteMap([512, 512], eyePaint),
    "eye_highlight.png": byteMap([256, 256], glints),
    "eye_matcap.png": byteMap([64, 64], matcap),
  };
}
