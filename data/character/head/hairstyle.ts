// A layered bob with a fringe, long side locks and a high ponytail.

import { vec3 } from "gl-matrix";
import {
  curve,
  DEGREE,
  frameOn,
  mix,
  moved,
  pathThrough,
  random,
  smoothstep,
  superellipse,
  unit,
} from "../tools/curves.ts";
import { grid, joined, lathe, type Patch } from "../tools/patch.ts";
import { hex, linear } from "../tools/painting.ts";
import { type Card, HAIR_STRIPS, hairCard } from "./hair_card.ts";
import { onFace } from "./skull.ts";

const CENTRE: vec3 = [0, 30, -8];
/** Below the head's widest level the hair hangs, and tucks in towards the neck. */
const tuck = curve({ 90: 1, 110: 0.995, 130: 0.965, 150: 0.9, 170: 0.8, 200: 0.72 });

/** The mass of hair: degrees round from the front, and down from the crown. Past 90, a degree is 1.7 mm. */
function onMass(round: number, down: number, lift: number): vec3 {
  const [x, z] = superellipse(round * DEGREE, 2.12);
  const spread = down < 90 ? Math.sin(down * DEGREE) : tuck(down);
  const y = down < 90 ? (98 + lift) * Math.cos(down * DEGREE) : -1.7 * (down - 90);
  return vec3.add([], CENTRE, [x * (87 + lift) * spread, y, z * (95 + lift) * spread]);
}

interface Lock {
  /** Degrees round at the root, two thirds along, and the tip. */
  readonly round: readonly number[];
  /** Degrees down at the root and the tip. */
  readonly down: readonly number[];
  readonly width: number;
  /** Off the mass, at the middle and the tip. */
  readonly lift: readonly number[];
  readonly brightness?: number;
}

function cardOf({ round, down, width, lift, brightness = 1 }: Lock, index: number): Card {
  const bearing = curve({ 0: round[0], 0.66: round[1], 1: round[2] });
  const height = curve({
    0: -3,
    0.2: 0.75 * lift[0],
    0.45: lift[0],
    0.72: mix(lift[0], lift[1], 0.15),
    1: lift[1],
  });
  const profile = curve({ 0: 0.22, 0.25: 0.72, 0.55: 1, 0.75: 0.88, 0.9: 0.46, 1: 0 });
  const path = (t: number): vec3 => onMass(bearing(t), mix(down[0], down[1], t), height(t));
  return {
    path,
    outward: (t) => {
      const [x, y, z] = vec3.sub([], path(t), CENTRE);
      return unit([x, y > 0 ? y : 0.3 * y, z]);
    },
    halfWidth: (t) => width * profile(t),
    strip: index % HAIR_STRIPS,
    brightness,
  };
}

const FRINGE: readonly Lock[] = [
  { round: [10, -1, 4], down: [12, 115], width: 13, lift: [5, -3] },
  { round: [4, -15, -11], down: [12, 109], width: 13.5, lift: [3, -2] },
  { round: [0, -30, -28], down: [12, 104], width: 14, lift: [5.5, -1] },
  { round: [-10, -44, -44], down: [12, 111], width: 14, lift: [3, -1] },
  { round: [22, 13, 9], down: [14, 100], width: 8, lift: [1.5, -3] },
  { round: [26, 33, 33], down: [12, 103], width: 14, lift: [6, 0] },
  { round: [36, 46, 46], down: [12, 113], width: 13.5, lift: [3.5, -1] },
  { round: [20, 22, 20], down: [14, 94], width: 10, lift: [0.5, -3], brightness: 0.8 },
  { round: [8, -8, -3], down: [16, 111], width: 3, lift: [9, 1] },
  { round: [2, -24, -20], down: [16, 108], width: 2.6, lift: [9.5, 2] },
  { round: [24, 27, 24], down: [16, 108], width: 2.6, lift: [10, 2] },
];

export function fringe(): Patch {
  return joined(...FRINGE.map(cardOf).map(hairCard));
}

/** The fringe's shade, as cards on the forehead a little below each broad lock. */
export function fringeShadows(): Patch {
  const hem = (x: number): number =>
    Math.min(
      34,
      ...FRINGE.filter(({ width }) => width > 5).map((lock) => {
        const [tipX, tipY] = cardOf(lock, 0).path(1);
        return tipY - 5 + 6 * Math.abs(x - 0.94 * tipX - 2) ** 0.62;
      }),
    );
  return grid([140, 8], (u, v) => {
    const x = mix(-68, 68, u);
    return { position: onFace(x, mix(62, hem(x), v ** 0.6), 0.45) };
  });
}

function sideLocks(side: number): Lock[] {
  return [
    { round: [40, 58, 45], down: [14, 150], width: 13, lift: [6, -4] },
    { round: [52, 69, 57], down: [12, 168], width: 15, lift: [8, 5] },
    { round: [48, 65, 70], down: [20, 156], width: 3.4, lift: [14, 16] },
    { round: [70, 82, 80], down: [8, 116], width: 15, lift: [6, 4] },
    { round: [90, 98, 102], down: [8, 112], width: 16, lift: [4, 6] },
    { round: [104, 112, 96], down: [30, 166], width: 13, lift: [-3, -9], brightness: 0.6 },
  ].map((lock) => ({ ...lock, round: lock.round.map((degrees) => side * degrees) }));
}

/** A ring of locks round the back, each a little different. */
function layer(
  count: number,
  from: number,
  down: number,
  lift: number[],
  brightness: number,
): Lock[] {
  return Array.from({ length: count }, (_, i) => {
    const round = mix(from, 360 - from, i / (count - 1));
    const vary = (stream: number): number => 2 * random(i + down, stream) - 1;
    return {
      round: [round, round + 3 * vary(0), round + 9 * vary(1) + 0.1 * (round - 180)],
      down: [4, down + 7 * vary(2)],
      width: 19 + 2 * vary(3),
      lift: [lift[0] + 1.5 * (i % 2), lift[1] + 6 * vary(4)],
      brightness,
    };
  });
}

/** Where the ponytail is tied, and the line that it falls along. */
export const PONYTAIL = pathThrough(
  [22, 84, -60],
  [44, 120, -96],
  [88, 108, -132],
  [118, 30, -140],
  [112, -66, -126],
  [146, -164, -116],
);

function ponytail(): Card[] {
  const girth = curve({ 0: 8, 0.1: 12, 0.3: 27, 0.55: 30, 0.8: 22, 1: 16 });
  const profile = curve({ 0: 0.35, 0.15: 0.6, 0.4: 1, 0.7: 0.9, 0.88: 0.48, 1: 0 });
  return Array.from({ length: 13 }, (_, i): Card => {
    const isCore = i >= 9;
    const length = isCore ? 1 - 0.03 * (i - 9) : 0.68 + 0.3 * random(i, 7);
    const outward = (t: number): vec3 => {
      const { out, side } = frameOn(PONYTAIL, t * length, [0.8, 0, 0.6]);
      const angle = 2 * Math.PI * (i / (isCore ? 4 : 9) + 0.1 * t);
      return moved([0, 0, 0], [out, Math.cos(angle)], [side, Math.sin(angle)]);
    };
    const reach = (t: number): number =>
      girth(t * length) * (isCore ? 0.5 : 0.9 + 0.2 * random(i, 8)) +
      22 * random(i, 9) * smoothstep(0.7, 1.1, t);
    return {
      path: (t) => moved(PONYTAIL(t * length), [outward(t), reach(t)]),
      outward,
      halfWidth: (t) => 16 * profile(t),
      strip: i % HAIR_STRIPS,
      brightness: isCore ? 0.7 : 1,
      segments: 26,
    };
  });
}

export function hairTie(): Patch {
  const [teal, dark] = [hex(0x2fb3b0), hex(0x20242e)].map(linear);
  const { along } = frameOn(PONYTAIL, 0.07, [1, 0, 0]);
  return lathe(PONYTAIL(0.07), along, 20, [
    [8, 8, dark],
    [16, 7, dark],
    [17.5, 4, dark],
    [17.5, -4, teal],
    [16, -7, dark],
    [8, -8, dark],
  ]);
}

/** It fills the gaps between the cards. */
function scalp(): Patch {
  const hairline = curve({ 0: 62, 45: 70, 70: 104, 100: 104, 125: 132, 180: 146 });
  return grid([36, 12], (u, v) => {
    const round = 360 * u - 180;
    return {
      position: onMass(round, v * hairline(Math.abs(round)), -3.5),
      uv: [0.12 + 0.01 * u, 0.9 - 0.1 * v],
      color: [0.55, 0.45, 0.5],
    };
  });
}

const COWLICK: Card = {
  path: pathThrough([4, 120, 14], [-2, 146, 26], [-24, 158, 40], [-48, 146, 48]),
  outward: () => [0.3, 0.2, 1],
  halfWidth: curve({ 0: 2, 0.45: 4.5, 0.8: 2.6, 1: 0 }),
  strip: 0,
  brightness: 1,
};

/** All but the fringe. */
export function hair(): Patch {
  const locks = [
    ...sideLocks(1),
    ...sideLocks(-1),
    ...layer(11, 110, 163, [-1, 4], 0.55),
    ...layer(9, 114, 152, [3, 20], 0.85),
    ...layer(8, 116, 128, [7, 17], 1),
  ];
  return joined(scalp(), ...[...locks.map(cardOf), COWLICK].map(hairCard));
}

export function ponytailHair(): Patch {
  return joined(...ponytail().map(hairCard));
}
