import assert from "node:assert/strict";
import { applyChanges, change, FAMILIES as EVERY_FAMILY, openLab } from "@twinshade/lab";
import type { Change, Scene, Vec3 } from "@twinshade/lab";
import { assertNear, lab, quad, stage } from "./support/lab.ts";
import {
  type Family,
  flat,
  material,
  type Overrides,
  paint,
  painted,
  valuesOf,
} from "./support/materials.ts";
import { Random } from "./support/random.ts";
import { ball, outlined } from "./support/shapes.ts";

const BUMPS = painted((u, v) => [0.2 + 0.6 * v, 0.8 - 0.6 * u, 0.3 + 0.4 * u, 0.3 + 0.4 * v]);
const COLORS = painted((u, v) => [0.2 + 0.7 * u, 0.2 + 0.7 * v, 0.5, 1]);
// The default ramps and table are bytes, whose filtered values move in steps.
const RAMP = painted((u) => [0.9, 0.6 + 0.3 * u, 0.8, u]);
const SLOTS: Partial<Record<Family, Record<string, typeof BUMPS>>> = {
  cloth: { base: COLORS, normal: BUMPS, ramp: RAMP, packed: flat(0.2, 1, 1, 0.3) },
  skin: { base: COLORS, normal: BUMPS, ramp: RAMP, lut: COLORS },
  face: {
    base: COLORS,
    ramp: RAMP,
    lut: COLORS,
    control: painted((_, v) => [1, v, 1, 1]),
    // The ball's UVs are mirrored already, so this field is the same from both sides.
    sdf: painted((u, v) => [v, Math.sin(Math.PI * u), 0.75, 1]),
  },
  hair: { base: COLORS, normals: BUMPS, ramp: RAMP, stripes: flat(0.5, 0, 0, 1) },
  simpleEye: { base: COLORS },
  matcapEye: { base: COLORS, matcap: painted((u, v) => [Math.sin(Math.PI * u), v, 0, 1]) },
};
const FAMILIES = Object.keys(SLOTS) as Family[];

type Parts = Parameters<typeof stage>[0];

/** A column of balls on the plane x = 0, one of each family, all outlined, behind a shadow card. */
const totemWith = (more: Parts): Scene =>
  applyChanges(
    outlined(
      stage([
        ...FAMILIES.map((family, i) =>
          [
            ball(family, { y: 0.3 * i - 0.75, radius: 0.25, rings: 8 }, { node: 1 + i % 2 }),
            material(family, { slots: SLOTS[family], bone: "head" }),
          ] as Parts[number]
        ),
        [quad("card", { z: 0.3, half: 0.2 }), material("shadowCard")],
        ...more,
      ], { nodes: [{}, { name: "chest", parent: 0 }, { name: "head", parent: 1 }] }),
      { parts: FAMILIES, material: material("outline", { parameters: { leastPixels: 1.5 } }) },
    ),
    change.sampler("base", { wrapU: "clamp-to-edge", wrapV: "clamp-to-edge" }),
  );
const TOTEM = totemWith([]);

/** The other shading systems, each with how far its U is moved. Eyes have pupils at 1.5 and −0.5. */
const OTHERS: [Family, number, Overrides?][] = [
  ["refractingEye", 1, { slots: { normal: BUMPS, bubble: BUMPS } }],
  ["refractingEye", -1],
  ["layeredEye", 0],
  ["wetnessShell", 0],
  ["toon", 0, { slots: { normal: BUMPS }, state: { stencil: 6 } }],
  ["toon", 0, { slots: { regions: flat(0.2, 0.2, 0.2, 0.2), flow: BUMPS, effect: COLORS } }],
  ["fringeShadow", 0, { state: { stencilTest: "off" } }],
  ["probeLit", 0, { slots: { normal: BUMPS } }],
  ["probeHair", 0, { slots: { normal: BUMPS, strands: COLORS }, state: { alpha: "blend" } }],
  ["mtoon", 0, { slots: { normal: BUMPS, matcap: COLORS }, parameters: { toony: 1, rimPower: 0 } }],
  ["face", 0, { slots: { control: COLORS }, parameters: { sdfWrap: 0.4, controlWrap: 0.4 } }],
  ["lightmapped", 0, { slots: { lightmap: COLORS } }],
];
const CROWD = totemWith(OTHERS.map(([family, shift, { state, ...rest } = {}], i) => {
  const angle = 2 * Math.PI * i / OTHERS.length;
  const place = { x: 0.4 * Math.cos(angle), z: 0.4 * Math.sin(angle), radius: 0.2, rings: 6 };
  const mesh = ball(`${family} ${i}`, place, { node: 1 + i % 2 });
  return [
    { ...mesh, uv0: mesh.uv0.map((x, k) => k % 2 ? x : x + shift) },
    material(family, { ...rest, state: { ...state, cull: "none" } }),
  ];
}));

const AXES: Vec3[] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
const vector = (random: Random, reach: number) =>
  random.list(3, () => random.between(-reach, reach)) as unknown as Vec3;
const scaled = (v: Vec3, by: number) => v.map((x) => x * by) as unknown as Vec3;

/** A pose, lights and a lens, each of which is degenerate about half the time. */
function awkward(random: Random): Change[] {
  const direction = () => random.of([random.of(AXES), vector(random, 1)]);
  const bone = () => ({
    turn: random.of<Vec3>([[0, 0, 0], [90, 0, 0], vector(random, 180)]),
    scale: random.of<Vec3>([[1, 1, 1], [1, 1, 1], [1, 1, 1], [0, 0, 0], [1, 0, 1], [-1, 1, 1], [
      2,
      1e-3,
      1,
    ]]),
  });
  const from = direction();
  // From 0.1 away the eye is inside a ball, with vertices all round it.
  const [distance, fieldOfView] = random.of([[2, 60], [0.1, 120], [0.3, 179], [500, 0.2], [
    1,
    0.01,
  ]]);
  const position = scaled(from, distance / Math.hypot(...from));
  return [
    change.pose({ nodes: { chest: bone(), head: bone() } }),
    change.camera({ position, fieldOfView }),
    change.light({ direction: random.of([direction(), from, scaled(from, -1)]) }),
    change.localLight("point", {
      position: random.of<Vec3>([[0, 0.15, 0.25], [0, 0, 0], position]),
      power: random.of([0, 0.5]),
    }),
    change.localLight("spot", {
      position: scaled(direction(), 2),
      spot: { target: [0, 0, 0], innerAngle: 0, outerAngle: random.of([0.01, 30, 180]) },
    }),
    change.texture("normals", random.of([BUMPS, flat(1, 1, 0, 0), flat(0.5, 1, 0.5, 1)])),
    change.texture("packed", flat(random.of([0, 0.5, 1]), 1, 1, random.of([0, 1]))),
  ];
}

const UNIT_TERMS = [
  "cloth.normal",
  "skin.normal",
  "hair.n1",
  "hair.n2",
  "hair.halfway",
  "face.normals",
  "bowlNormal",
  "outward",
  "refractingEye.corneaNormal",
  "probeLit.normal",
  "probeHair.normal",
  "mtoon.normal",
];

Deno.test("every family is finite, with unit normals, under degenerate poses, lights and lenses", async () => {
  const drawn = new Set(CROWD.parts.map(({ material }) => material.shade));
  for (const [name, { shade }] of Object.entries(EVERY_FAMILY)) assert(drawn.has(shade), name);
  const seen = new Set<string>();
  for (let seed = 1; seed <= 40; seed++) {
    const frame = await lab.render(
      CROWD,
      change.size(32, 32),
      change.state({ cull: "none" }, { parts: FAMILIES }),
      ...awkward(new Random(seed)),
    );
    assert(frame.valid, `seed ${seed}: ${frame.faults}`);
    await Promise.all(UNIT_TERMS.map(async (term) => {
      for (const { values, executed } of await frame.termFields(term)) {
        for (const at of executed.keys()) {
          if (!executed[at]) continue;
          seen.add(term);
          const length = Math.hypot(...values.subarray(3 * at, 3 * at + 3));
          assert(Math.abs(length - 1) < 1e-5, `seed ${seed}: ${term} has length ${length}`);
        }
      }
    }));
  }
  assert.equal(seen.size, UNIT_TERMS.length);
});

Deno.test("mirroring the pose, the lights and the camera mirrors the picture", async () => {
  for (let seed = 1; seed <= 6; seed++) {
    const random = new Random(seed);
    const [turn, light, lamp, eye] = [25, 1, 1.5, 0.8].map((reach) => vector(random, reach));
    const [plain, mirrored] = await Promise.all([1, -1].map(async (side) => {
      const place = ([x, y, z]: Vec3): Vec3 => [side * x, y, z];
      const frame = await lab.render(
        TOTEM,
        change.pose({ nodes: { head: { turn: [turn[0], side * turn[1], side * turn[2]] } } }),
        change.light({ direction: place(light) }),
        change.localLight("lamp", { position: place(lamp) }),
        change.camera({ position: place([eye[0], eye[1], 2]), fieldOfView: 50 }),
        change.texture("packed", flat(seed % 2, 1, 1, 0.3), { parts: "hair" }),
      );
      return (await frame.linear()).data;
    }));
    let [covered, unlike] = [0, 0];
    for (let at = 0; at < 64 * 64; at++) {
      covered += plain[4 * at + 3];
      const opposite = 4 * (at ^ 63);
      if ([0, 1, 2, 3].some((k) => Math.abs(plain[4 * at + k] - mirrored[opposite + k]) > 2e-3)) {
        unlike++;
      }
    }
    // A centre that lies on an edge may fall to either side.
    assert(covered > 600 && unlike <= 4, `seed ${seed}: ${unlike} of ${covered}`);
  }
});

Deno.test("an outline is as many pixels wide as specified, through any lens and anywhere in the frame", async () => {
  const scene = outlined(stage([[ball("ball", { rings: 32 }), paint([1, 0, 0])]]), {
    parts: "ball",
    material: material("outline", { parameters: { tint: [0, 0, 1], width: 0 } }),
  });
  for (let seed = 1; seed <= 12; seed++) {
    const random = new Random(seed);
    const fieldOfView = [0.1, 5, 30, 60, 90, 120][seed % 6];
    const [pixels, size] = [random.between(1, 6), random.of([[96, 96], [160, 96]])];
    const slope = Math.tan(fieldOfView * Math.PI / 360);
    const distance = 1.4 / slope + 0.5;
    const frame = await lab.render(
      scene,
      change.size(size[0], size[1]),
      change.parameter("leastPixels", pixels),
      change.pose({
        nodes: {
          root: {
            turn: vector(random, 180),
            translation: [random.between(-0.5, 0.5), random.between(-0.4, 0.4), 0],
          },
        },
      }),
      change.camera({ position: [0, 0, distance], fieldOfView }),
    );
    const [body, ink] = await Promise.all(
      ["simpleEye.color", "outline.ink"].map(async (term) => (await valuesOf(frame, term)).length),
    );
    // Widening a near circle of area A by w gives it the area π (√(A / π) + w)².
    const width = Math.sqrt((body + ink) / Math.PI) - Math.sqrt(body / Math.PI);
    assertNear(width, pixels, 0.15, `seed ${seed}:`);
  }
});

Deno.test("after any chain of edits, a frame is the one that a lab with no memory draws", async () => {
  const forgetful = await openLab({ memoryBudget: 0 });
  const edits = [
    change.parameter("width", 0.05),
    change.texture("mask", flat(0.5, 1, 1, 1)),
    change.mapping("mask", { channels: ["g", "g", "b", "a"] }),
    change.state({ castsShadow: true }, { parts: "outline" }),
    change.light({ direction: [0.2, 1, 0.3] }),
    change.parameter("width", 0.1),
    change.camera({ position: [0.5, 0, 1] }),
    change.pose({ nodes: { head: { turn: [0, 50, 10] } } }),
    change.bone("chest", { parts: ["face", "hair"] }),
    change.pose({ nodes: { head: { translation: [0.1, 0, 0] } } }, { parts: "skin" }),
    change.localLight("lamp", { position: [1, 0, 0] }),
    change.localLight("lamp", { rimWidth: 1 }),
    change.mapping("normals", { flipGreen: true }),
    change.parameter("factor", [0.1, 0.2, 0.3]),
    change.parameter("tint", [1, 0, 1], { parts: "hair" }),
    change.group(
      "cut hair",
      change.state({ alpha: "mask" }, { parts: "hair" }),
      change.mapping("base", { channels: ["r", "g", "b", "g"] }, { parts: "hair" }),
    ),
    change.mapping("base", { channels: ["r", "g", "b", "1-g"] }, { parts: "hair" }),
    change.state({ alpha: "blend" }, { parts: "card" }),
    change.material(material("skin"), { parts: "cloth" }),
    change.state({ visible: false }, { parts: "face" }),
  ];
  let frame = await lab.render(TOTEM);
  for (const edit of edits) {
    const before = (await frame.linear()).data;
    frame = await frame.with(edit);
    // Each batch evicts the last, so this leaves nothing of the totem to reuse.
    await forgetful.render(stage([[quad("blank"), paint([1, 1, 1])]]));
    const [kept, fresh] = [
      await frame.linear(),
      await (await forgetful.render(frame.scene)).linear(),
    ];
    assert(kept.data.some((value, i) => value !== before[i]), `${edit.name} alters nothing`);
    assert(
      kept.data.every((value, i) => value === fresh.data[i]),
      `${edit.name} leaves something stale`,
    );
  }
});
