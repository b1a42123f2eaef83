import assert from "node:assert/strict";
import {
  decodeProbes,
  encodeProbes,
  ProbeField,
  projectCube,
  readProbes,
  stackTextures,
  walkProbes,
} from "@twinshade/lab";
import type { Probe, Rows, Vec3, WalkOptions } from "@twinshade/lab";
import { assertNear, inTempFolder, texture } from "./support/lab.ts";
import { Random } from "./support/random.ts";
import { floatCube } from "./support/textures.ts";

const hex = (text: string) => Uint8Array.from(text.match(/\w\w/g)!, (byte) => parseInt(byte, 16));
const swapped = (bytes: Uint8Array) => bytes.map((_, i) => bytes[i ^ 3]);

// Each row's fourth word and the link are NaN or noise, which a reader must not look at.
const RECORD = `
  3f800000 3f000000 3e800000 ffffffff  40000000 00000000 00000000 00000000
  00000000 40400000 00000000 00000000  00000000 00000000 40800000 00000000
  40a00000 00000000 00000000 00000000  00000000 40c00000 00000000 00000000
  00000000 00000000 40e00000 00000000  41000000 00000000 00000000 00000000
  bf400000 00000000 3dcccccd 7fc00000  c2f70000 41200000 44800000 82e3ffff`;
const WRITTEN: Probe = {
  position: [-123.5, 10, 1024],
  rows: [[1, 0.5, 0.25], [2, 0, 0], [0, 3, 0], [0, 0, 4], [5, 0, 0], [0, 6, 0], [0, 0, 7], [
    8,
    0,
    0,
  ], [-0.75, 0, Math.fround(0.1)]],
};
const SECTION = hex(`00000002 0000000c deadbeef ${RECORD} ${RECORD}`);

const even = (value: number): Rows => Array(9).fill([value, value, value]);
/** Every number of the nth probe's rows is n + 1. */
const fieldAt = (...positions: Vec3[]) =>
  new ProbeField(positions.map((position, i) => ({ position, rows: even(i + 1) })));
const vector = (random: Random, reach: number) =>
  random.list(3, () => random.between(-reach, reach)) as unknown as Vec3;

Deno.test("probes are read from big-endian sections and from bare records", () => {
  assert.deepEqual(decodeProbes(hex(RECORD)), [WRITTEN]);
  assert.deepEqual(decodeProbes(SECTION), [WRITTEN, WRITTEN]);
  assert.deepEqual(decodeProbes(hex(`ff ${RECORD}`).subarray(1)), [WRITTEN]);
  assert.deepEqual(decodeProbes(hex(`00000001 00000008 ${RECORD} ${RECORD}`)), [WRITTEN]);
  assert.deepEqual(decodeProbes(hex("00000000 00000008")), []);
  assert.deepEqual(decodeProbes(hex(`00000000 00000010 ${"00".repeat(152)}`)), []);
  assert.deepEqual(decodeProbes(new Uint8Array(160)), [{ position: [0, 0, 0], rows: even(0) }]);
});

Deno.test("probes are written as a section, with zeros in the spare words", () => {
  const clean = RECORD.replace(/ffffffff|7fc00000|82e3ffff/g, "00000000");
  assert.deepEqual(encodeProbes([WRITTEN]), hex(`00000001 00000010 00000000 00000000 ${clean}`));
  assert.throws(() => encodeProbes([{ ...WRITTEN, position: [1e39, 0, 0] }]), /too large/);
});

Deno.test("a file that is cut short, or is not finite, is refused by name", () =>
  inTempFolder(async (folder) => {
    const path = `${folder}/street.probes`;
    await Deno.writeFile(path, SECTION);
    assert.equal((await readProbes(path)).length, 2);
    await Deno.writeFile(path, SECTION.subarray(0, 320));
    await assert.rejects(
      readProbes(path),
      /Cannot read .*street.probes: it is cut short: 2 probes/,
    );

    for (let size = 0; size < SECTION.length; size++) {
      assert.throws(() => decodeProbes(SECTION.subarray(0, size)), /too few|cut short/);
    }
    assert.throws(() => decodeProbes(hex(RECORD).subarray(0, 159)), /not whole records of 160/);
    assert.throws(
      () => decodeProbes(hex(RECORD + RECORD.replace("40400000", "7fc00000"))),
      /^RangeError: Cannot read these probes: probe 1 holds NaN, at byte 196/,
    );
    assert.throws(
      () => decodeProbes(hex(RECORD.replace("41200000", "ff800000"))),
      /probe 0 holds -Infinity, at byte 148/,
    );
    assert.throws(() => decodeProbes(SECTION.buffer as never), /give a Uint8Array/);
  }));

Deno.test("little-endian probes are refused, with or without a header", () => {
  const files: Uint8Array[] = [
    hex(RECORD),
    SECTION,
    hex("00000000 00000008"),
    hex(`00000001 00000008 ${RECORD} ${"00".repeat(152)}`),
    // Swapped, this starts as a section of no probes does.
    hex(RECORD.replace("3f800000", "00000000")),
  ];
  for (let seed = 1; seed <= 50; seed++) {
    const random = new Random(seed);
    const probes = random.list(1 + seed % 3, () => ({
      position: vector(random, 900),
      rows: random.list(9, () => vector(random, 0.3)),
    }));
    const section = encodeProbes(probes);
    assert.deepEqual(decodeProbes(section.subarray(16)), probes);
    files.push(section, section.subarray(16));
  }
  for (const file of files) assert.throws(() => decodeProbes(swapped(file)), /little-endian/);
});

Deno.test("the index finds what a search of every probe does", () => {
  const random = new Random(1);
  // Whole metres make ties, and probes on the neighbourhood's very edge.
  const place = (reach: number) => vector(random, reach).map(Math.round) as unknown as Vec3;
  const positions = random.list(600, () => place(60));
  const field = fieldAt(...positions);
  let [none, tied] = [0, 0];
  for (const [x, y, z] of random.list(1500, () => place(85))) {
    const [first, second] = positions
      .map(([a, b, c], i) => ({ i, dx: a - x, dy: b - y, dz: c - z }))
      .filter(({ dx, dz }) => Math.abs(dx) <= 15 && Math.abs(dz) <= 15)
      .map(({ i, dx, dy, dz }) => ({ i, squared: dx * dx + dy * dy + dz * dz }))
      .sort((a, b) => a.squared - b.squared);
    assert.equal(field.nearest([x, y, z]), first?.i ?? null);
    if (!first) none++;
    else if (first.squared === second?.squared) tied++;
  }
  assert(none > 50 && tied > 0, `${none} and ${tied}`);
});

Deno.test("the neighbourhood is a square on the ground, of any height", () => {
  assert.equal(fieldAt([0, 9, 0], [8, 0, 0]).nearest([0, 0, 0]), 1);
  assert.equal(fieldAt([15.01, 0, 0], [15, 500, -15]).nearest([0, 0, 0]), 1);
  assert.equal(fieldAt([0, 0, 15.01]).nearest([0, 0, 0]), null);
  assert.equal(fieldAt([1, 0, 0], [0, 1, 0], [-1, 0, 0]).nearest([0, 0, 0]), 0);
  assert.equal(new ProbeField([WRITTEN], { margin: 1024 }).nearest([0, 0, 0]), 0);
});

Deno.test("where no probe is near, the default rows serve", () => {
  const path = [{ time: 0, position: [0, 0, 0] as const }];
  for (const probes of [[], [WRITTEN]]) {
    const [step] = walkProbes(new ProbeField(probes, { defaultRows: even(0.5) }), path);
    assert.deepEqual([step.probe, step.source, step.cache, step.eased], [
      null,
      "default",
      [],
      even(0.5),
    ]);
  }
  assert.deepEqual(fieldAt().rowsOf(null)[0], [0.34, 0.37, 0.44]);
});

Deno.test("a field keeps its own copy of the probes, and names one that is malformed", () => {
  const given = structuredClone(WRITTEN) as unknown as { position: number[]; rows: number[][] };
  const field = new ProbeField([given as never]);
  [given.position[0], given.rows[0][0]] = [0, 0];
  assert.deepEqual([field.probes, field.rowsOf(0)], [[WRITTEN], WRITTEN.rows]);
  assert.throws(() => field.rowsOf(1), /Cannot find probe 1: the field has 1/);

  const faults = [
    null,
    { rows: even(1) },
    { position: [0, 0], rows: even(1) },
    { position: Array(3), rows: even(1) },
    { position: [0, "1", 0], rows: even(1) },
    { position: [0, 0, 0], rows: even(NaN) },
    { position: [0, 0, 0], rows: even(1).slice(1) },
  ];
  for (const fault of faults) {
    assert.throws(() => new ProbeField([WRITTEN, fault as never]), /probe field, at probe 1/);
  }
  assert.throws(() => new ProbeField(Promise.resolve([]) as never), /await missing/);
  assert.throws(() => walkProbes([WRITTEN] as never, []), /new ProbeField/);
});

const along = (field: ProbeField, xs: number[], options?: WalkOptions) =>
  walkProbes(field, xs.map((x, i) => ({ time: i / 100, position: [x, 0, 0] })), options);
const served = (...walk: Parameters<typeof along>) =>
  along(...walk).map(({ source, probe }) => `${source} ${probe}`).join();

Deno.test("a cached probe serves under 2.5 m, though another is nearer, and misses at 2.5 m", () => {
  const field = fieldAt([0, 0, 0], [3, 0, 0]);
  assert.equal(served(field, [0, 2.4999, 2.5]), "search 0,cache 0,search 1");
  assert.equal(served(field, [0, -2.5, -20, 1]), "search 0,search 0,default null,cache 0");
  assert.equal(served(fieldAt([0, 2, 0]), [0, 1.4999, 1.5]), "search 0,cache 0,search 0");
  assert.equal(served(field, [0, 2], { cacheSize: 0 }), "search 0,search 1");
});

Deno.test("the cache tries the most recently used first, and forgets the seventh", () => {
  assert.equal(
    served(fieldAt([0, 0, 0], [3, 0, 0]), [0, 3, 1, 0, 2]),
    "search 0,search 1,cache 1,cache 0,cache 0",
  );
  const street = fieldAt(...[0, 1, 2, 3, 4, 5, 6].map((i): Vec3 => [10 * i, 0, 0]));
  const steps = along(street, [0, 10, 20, 30, 40, 50, 0, 60, 10, 35]).slice(5);
  assert.deepEqual(steps.map(({ source, cache }) => `${source} ${cache.join("")}`), [
    "search 543210",
    "cache 054321",
    "search 605432",
    "search 160543",
    "search 316054",
  ]);
});

Deno.test("the light covers all but 1/e of a change in 0.35 s, and a hitch counts for 50 ms", () => {
  const field = fieldAt([0, 0, 0], [10, 0, 0]);
  const easedAfter = (times: number[], options?: WalkOptions) =>
    walkProbes(field, times.map((time, i) => ({ time, position: [i && 10, 0, 0] })), options)
      .at(-1)!.eased;
  assert.deepEqual(easedAfter([7]), even(1));
  assert.deepEqual(easedAfter([7, 7]), even(1));
  for (const frames of [7, 21, 84]) {
    const times = Array.from({ length: frames + 1 }, (_, i) => 0.35 * i / frames);
    assertNear(easedAfter(times), even(2 - 1 / Math.E).flat(), 1e-12);
  }
  // 2 − e^(−1/7)
  assertNear(easedAfter([0, 3]), even(1.1331221).flat());
  assertNear(easedAfter([0, 0.7], { longestStep: Infinity }), even(1.8646647).flat());
  assert.deepEqual(easedAfter([0, 0], { easeSeconds: 0 }), even(2));
  assert.throws(() => easedAfter([1, 0]), /time cannot run backwards/);
});

/** The direction through a texel, by the table of the Vulkan specification, and its solid angle. */
function texelOf(size: number, face: number, x: number, y: number): [number[], number] {
  const [s, t] = [x, y].map((i) => 2 * (i + 0.5) / size - 1);
  const onCube = [[1, -t, -s], [-1, -t, s], [s, 1, t], [s, -1, -t], [s, -t, 1], [-s, -t, -1]][face];
  const length = Math.hypot(...onCube);
  return [onCube.map((c) => c / length), 4 / size ** 2 / length ** 3];
}
const sky = (rgbAt: (...direction: number[]) => number[]) =>
  floatCube(32, (...texel) => [...rgbAt(...texelOf(32, ...texel)[0]), 1]);
const basis = (
  x: number,
  y: number,
  z: number,
) => [1, x, y, z, x * z, y * z, x * y, 3 * z * z - 1, x * x - y * y];
const red = (rows: Rows) => rows.map(([r]) => r);

Deno.test("a cube of one harmonic projects to that row alone, times 1, ⅔ or ¼", () => {
  [1, 2 / 3, 2 / 3, 2 / 3, 1 / 4, 1 / 4, 1 / 4, 1 / 4, 1 / 4].forEach((gain, row) => {
    const rows = projectCube(sky((x, y, z) => [1, -2, 0].map((c) => c * basis(x, y, z)[row])));
    // The midpoint rule errs by the square of a texel's width.
    assertNear(rows, rows.flatMap((_, i) => i === row ? [gain, -2 * gain, 0] : [0, 0, 0]), 3e-4);
  });
});

Deno.test("a white upper half gives (1 + y) / 2, and a cube of one sRGB texel its linear value", () => {
  assertNear(red(projectCube(sky((_, y) => [Number(y > 0), 0, 0]))), [
    0.5,
    0,
    0.5,
    0,
    0,
    0,
    0,
    0,
    0,
  ], 3e-4);
  const grey = stackTextures(Array(6).fill(texture(1, 1, [128, 128, 128, 255], "srgb")), "cube");
  assertNear(red(projectCube(grey)), [0.2158605, 0, 0, 0, 0, 0, 0, 0, 0]);
});

Deno.test("projected rows give the irradiance that summing the cube does, through its axes too", () => {
  // A quadratic sky has no band that nine rows leave out.
  const radiance = (x: number, y: number, z: number) => (0.6 + 0.5 * x - 0.3 * y + 0.2 * z) ** 2;
  const cube = sky((x, y, z) => [radiance(x, y, z), 0, 0]);
  const lookups: [string, (...world: number[]) => number[]][] = [
    ["+x +y +z", (x, y, z) => [x, y, z]],
    ["-y +z +x", (x, y, z) => [-y, z, x]],
  ];
  const random = new Random(2);
  for (const [axes, toCube] of lookups) {
    const rows = red(projectCube({ ...cube, axes }));
    for (const given of random.list(6, () => vector(random, 1))) {
      const [nx, ny, nz] = given.map((c) => c / Math.hypot(...given));
      let sum = 0;
      for (let i = 0; i < 6 * 1024; i++) {
        const [[x, y, z], solidAngle] = texelOf(32, i >> 10, i & 31, i >> 5 & 31);
        const [a, b, c] = toCube(x, y, z);
        sum += radiance(a, b, c) * Math.max(nx * x + ny * y + nz * z, 0) * solidAngle / Math.PI;
      }
      assertNear(basis(nx, ny, nz).reduce((e, y, i) => e + y * rows[i], 0), sum, 5e-4);
    }
  }
});

Deno.test("only a finite cube is projected", () => {
  assert.throws(() => projectCube(texture(1, 1, [0, 0, 0, 0])), /give a cube/);
  assert.throws(() => projectCube(floatCube(1, () => [Infinity, 0, 0, 1])), /infinite or NaN/);
});
