import type { Texture } from "@twinshade/lab";
import { HAIR_STRIPS } from "../head/hair_card.ts";
import { bell, mix, noise, smoothstep } from "../tools/curves.ts";
import {
  byteMap,
  gradient,
  hex,
  layered,
  packedSlopes,
  type Paint,
  rampMap,
} from "../tools/painting.ts";

/** A texel's place on its card: across it from −1 to 1, along it from root to tip, and its strand. */
function onCard(u: number, v: number): { across: number; along: number; strand: number } {
  return { across: 2 * (u * HAIR_STRIPS % 1) - 1, along: 1 - v, strand: u * HAIR_STRIPS * 7 };
}

/** From 0 to 1: the thin partings between strands, which open towards the tip. */
function parting(strand: number, along: number): number {
  const opens = 0.5 + 0.3 * noise(Math.round(strand / 2) * 3, 6);
  return bell((strand / 2 - Math.round(strand / 2)) / 0.05) *
    smoothstep(opens - 0.2, opens + 0.2, along);
}

const dye = gradient({
  0: hex(0xb4504a),
  0.3: hex(0xd86c54),
  0.7: hex(0xe07a5a),
  1: hex(0xf29c6c),
});

function hairPaint(u: number, v: number): Paint {
  const { across, along, strand } = onCard(u, v);
  const color = layered(
    dye(along),
    [hex(0xf08e68), 0.14 * smoothstep(0.1, 0.7, noise(strand * 1.3, 1))],
    [hex(0x8c3238), 0.22 * parting(strand, along) + 0.3 * smoothstep(0.6, 1, Math.abs(across))],
  );
  return [...color, 1 - 0.3 * smoothstep(0.76, 0.95, along)];
}

/** N1 has each strand's roll and wave. N2 is smoother, and its steps break up the ring. Green points down. */
function dualNormals(u: number, v: number): Paint {
  const { along, strand } = onCard(u, v);
  const wave = 0.2 * noise(strand * 0.9, 2) +
    0.12 * Math.sin(along * 9 + 3 * noise(strand * 0.5, 3));
  return [
    ...packedSlopes(0.2 * noise(strand * 1.6, 4), wave),
    ...packedSlopes(
      0.03 * noise(strand, 5),
      0.05 * noise(strand * 1.5, 7) + 0.022 * noise(strand * 4, 8),
    ),
  ];
}

function packed(u: number, v: number): Paint {
  const { across, along, strand } = onCard(u, v);
  const shine = smoothstep(1, 0.7, Math.abs(across)) *
    mix(0.62, 1, smoothstep(-0.5, 0.1, noise(strand * 2.2, 9)));
  return [
    0.35 + 0.5 * smoothstep(0.4, 0.9, along),
    shine,
    mix(0.3, 1, smoothstep(0.02, 0.16, along)) * (1 - 0.3 * parting(strand, along)),
    0.9,
  ];
}

/** Along U the lobe gains a crisp, pale core. Its upper side, at V = 0, is warmer. */
function highlightRamp(u: number, v: number): Paint {
  const tint = layered([1, 0.42, 0.2], [[1, 0.86, 0.7], smoothstep(0, 0.5, v)]);
  return tint.map((channel) => channel * mix(0.25, 1, smoothstep(0.3, 0.42, u)));
}

const HAIR_RAMP = rampMap({
  0: [0.8, 0.76, 0.95, 0],
  0.42: [0.85, 0.8, 0.92, 0.1],
  0.54: [0.95, 0.75, 0.8, 0.2],
  0.6: [1, 0.7, 0.66, 0.55],
  0.66: [0.92, 0.88, 0.88, 0.84],
  0.88: [0.9, 0.9, 0.9, 1],
});

export function hairMaps(): Record<string, Texture> {
  return {
    "hair_base.png": byteMap([512, 256], hairPaint),
    "hair_hn.png": byteMap([512, 256], dualNormals),
    "hair_packed.png": byteMap([512, 256], packed),
    "hair_rs.png": byteMap([256, 256], highlightRamp),
    "hair_st.png": byteMap(
      [256, 4],
      (u) =>
        Array(3).fill(
          smoothstep(0, 0.6, noise(u * 14, 10)) * smoothstep(0.5, 0.46, Math.abs(u - 0.5)),
        ),
    ),
    "hair_ramp.png": HAIR_RAMP,
    // An outline thins towards a lock's root, and towards its tip.
    "hair_outline.png": byteMap(
      [4, 64],
      (_, v) => [smoothstep(0.85, 0.4, v) * mix(0.4, 1, smoothstep(0, 0.25, v)), 1, 1],
    ),
  };
}
