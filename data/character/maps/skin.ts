import { convertTexture, type Texture } from "@twinshade/lab";
import { FINGERS, palmTexel } from "../body/hand.ts";
import { angleAt, EYE, halfWidth, headTexel, MOUTH_HALF_WIDTH, mouthLine } from "../head/skull.ts";
import { bell, clamp, DEGREE, mix, smoothstep } from "../tools/curves.ts";
import {
  byteMap,
  floatMap,
  hex,
  layered,
  type Paint,
  rampMap,
  reliefMap,
  within,
} from "../tools/painting.ts";

const [SKIN, BLUSH, LIP, LINE] = [0xffe3d3, 0xf9a49c, 0xf0968e, 0x8c3f3c].map(hex);

function facePaint(u: number, v: number): Paint {
  const [x, y, z] = headTexel(u, v);
  if (z < 20) return SKIN;
  const side = Math.abs(x);
  const overLid = y - EYE.upperLid(side);
  const alongEye = smoothstep(19, 27, side) * smoothstep(60, 50, side);
  const fromLips = y - mouthLine(x);
  const alongMouth = side / MOUTH_HALF_WIDTH;
  const lineWidth = (0.32 + 0.3 * bell((alongMouth - 0.85) / 0.2)) *
    smoothstep(1.1, 0.95, alongMouth);
  const hatching = within((side + 0.5 * y + 100) % 4.5 - 2, 0.25, 0.25) *
    smoothstep(0.45, 0.8, bell((side - 43) / 11, (y + 33) / 4.5));
  return layered(
    SKIN,
    [BLUSH, 0.5 * bell((side - 44) / 17, (y + 34) / 9) + 0.25 * hatching],
    [BLUSH, 0.55 * bell((overLid - 3) / 5, (side - 45) / 17) + 0.3 * bell(x / 5, (y + 39) / 5)],
    [LINE, 0.5 * within(overLid - 6, 0.28 * alongEye, 0.25) * alongEye * smoothstep(52, 42, side)],
    [LIP, 0.7 * bell(x / 8.5, (fromLips + 2) / 2.7) + 0.4 * bell(x / 9, (fromLips - 0.8) / 1.4)],
    [
      LINE,
      within(fromLips, lineWidth, 0.2) * smoothstep(1.12, 1, alongMouth) *
      (1 - 0.45 * bell(x / 2.5)),
    ],
    [
      hex(0xfff6f0),
      0.8 * bell((x + 2.5) / 1.8, (fromLips + 3.2) / 0.7) +
      0.8 * bell((x + 0.4) / 1, (y + 38) / 1.5),
    ],
    [LINE, 0.6 * bell((x - 0.6) / 1.5, (y + 44) / 0.9)],
  );
}

/** Degrees from the front that a light on her left can go round before a point falls into shade. */
function lastLitAt(u: number, v: number): number {
  const [x, y] = headTexel(u, v);
  const angle = Math.abs(angleAt(u)) / DEGREE;
  const bearing = angle > 90
    ? Math.sign(x) * angle
    : Math.asin(clamp(x / (halfWidth(y) + 0.01), -1, 1)) / DEGREE;
  // The far cheekbone keeps a patch of light after the skin round it has lost it.
  const cheek = 30 * bell((x + 37) / 15, (y + 31) / (y > -31 ? 7 : 14));
  const noseSide = smoothstep(0.8, -0.6, x) *
    smoothstep(1.3, 0.2, -x / 6 + Math.abs(y + 39.5) / (y > -39.5 ? 20 : 7));
  const plain = 90 + bearing + 5 * bell((y + 40) / 14) * bell(bearing / 50) -
    5 * bell((y + 8) / 14);
  return clamp(mix(plain + cheek, 24, noseSide), 1, 179);
}

/** The field's value that puts the ramp's coordinate at one half for a light at some bearing. */
function fieldValue(degrees: number): number {
  const forward = Math.cos(degrees * DEGREE);
  if (forward < 0) return 0.5 - 0.5 * forward;
  const unsmoothed = 0.5 - Math.sin(Math.asin(forward) / 3);
  return unsmoothed * (1 - forward);
}

function faceControl(u: number, v: number): Paint {
  const [x, y] = headTexel(u, v);
  const behind = smoothstep(84, 104, Math.abs(angleAt(u)) / DEGREE);
  // Only the temples take the hair's cast shadow. The forehead has a card instead.
  return [
    0.55,
    behind,
    smoothstep(56, 70, Math.abs(x)) * smoothstep(-50, -20, y),
    1 - behind * smoothstep(-30, -50, y),
  ];
}

/** From 0 to 1: the lines of the palm and of the fingers' joints. */
function creases(u: number, v: number): number {
  const [x, y] = palmTexel(u, v);
  const joints = FINGERS.flatMap(({ joints }) =>
    [1, 2].map((i) => {
      const [dx, dy] = [x - joints[i][0], y - joints[i][1]];
      const [ax, ay] = [joints[i + 1][0] - joints[i][0], joints[i + 1][1] - joints[i][1]];
      return bell((dx * ax + dy * ay) / Math.hypot(ax, ay) / 0.55, Math.hypot(dx, dy) / 4.2);
    })
  );
  const life = bell((Math.hypot(x - 30, y - 24) - 28) / 0.7) * bell((y - 34) / 16) *
    smoothstep(28, 18, x);
  const heart = bell((y - 56 - 0.006 * (x + 20) ** 2) / 0.6, (x + 6) / 15);
  return Math.max(life, heart, ...joints);
}

/** The neck takes the strip at the left, with the jaw at its top. */
const isNeck = (u: number): boolean => u < 0.1;

function bodyPaint(u: number, v: number): Paint {
  if (isNeck(u)) return SKIN;
  const [x, y] = palmTexel(u, v);
  const tips = Math.max(
    ...FINGERS.map(({ joints }) => bell((x - joints[3][0]) / 13, (y - joints[3][1]) / 15)),
  );
  return layered(SKIN, [
    BLUSH,
    0.55 * tips + 0.25 * bell((x - 20) / 14, (y - 26) / 16) + 0.22 * bell(x / 30, (y - 68) / 9),
  ], [hex(0xd08878), 0.55 * creases(u, v)]);
}

/** Shade is warmer and richer than the colour that it comes from. */
function shadeGrade(u: number, v: number): Paint {
  const column = Math.floor(u * 1024);
  const [red, green, blue] = [column % 32 / 31, (31 - Math.floor(v * 32)) / 31, (column >> 5) / 31];
  return [red ** 0.92, 0.915 * green ** 1.15, 0.05 + 0.885 * blue ** 1.1];
}

const SKIN_RAMP = rampMap({
  0: [0.9, 0.9, 0.9, 0],
  0.4: [0.9, 0.9, 0.9, 0],
  0.46: [0.95, 0.8, 0.78, 0],
  0.5: [1, 0.66, 0.6, 0.45],
  0.54: [0.95, 0.86, 0.84, 1],
  0.6: [0.9, 0.9, 0.9, 1],
});

export function skinMaps(): Record<string, Texture> {
  const field = floatMap([256, 256], (u, v) => {
    const value = fieldValue(lastLitAt(u, v));
    // The shader rebuilds forward as 1 − |sideways|.
    const [sine, cosine] = [Math.sin(angleAt(u)), Math.max(Math.cos(angleAt(u)), 0)];
    return [value, value, 0.5 + 0.5 * sine / (Math.abs(sine) + cosine)];
  });
  return {
    "face_base.png": byteMap([1024, 1024], facePaint),
    "face_control.png": byteMap([128, 128], faceControl),
    "face_sdf.dds": convertTexture(field, "rgba16float"),
    "skin_base.png": byteMap([512, 512], bodyPaint),
    "skin_control.png": byteMap(
      [256, 256],
      (
        u,
        v,
      ) => [0.8, 1, 0, isNeck(u) && v > 0.08 ? smoothstep(0.69, 0.705, v + 3.6 * (u - 0.02)) : 1],
    ),
    "skin_normal.dds": reliefMap(
      [256, 256],
      [160, 200],
      (u, v) => isNeck(u) ? 0 : -0.12 * creases(u, v),
    ),
    "skin_lut.png": byteMap([1024, 32], shadeGrade),
    "skin_ramp.png": SKIN_RAMP,
  };
}
