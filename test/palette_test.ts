import assert from "node:assert/strict";
import { applyChanges, change, paletteOf, type Scene } from "@twinshade/lab";
import { assertNear } from "./support/lab.ts";
import { Random } from "./support/random.ts";
import { bust, cornerOf } from "./support/rig.ts";

type Options = Parameters<typeof change.palette>[1];

const byColumns = (rows: number[]) =>
  [0, 1, 2, 3].flatMap((i) => [rows[i], rows[4 + i], rows[8 + i], Number(i === 3)]);
const hairIn = (scene: Scene) => Object.values(cornerOf(scene, "hair"));
const applied = (palette: Record<string, number[]>, options?: Options, scene = bust()) =>
  applyChanges(scene, change.palette(palette, options));

/** The head turns 90° about our Y, then moves by (0.1, 0.2, 0.3) m. Each is three rows of four. */
const TURNED = [0, 0, 1, 0.1, 0, 1, 0, 0.2, -1, 0, 0, 0.3];
const CAPTURES: [string, Options, number[]][] = [
  ["our own", {}, TURNED],
  ["Z up", { axes: "+x -z +y" }, [0, -1, 0, 0.1, 1, 0, 0, -0.3, 0, 0, 1, 0.2]],
  ["left-handed", { axes: "-x +y +z" }, [0, 0, -1, -0.1, 0, 1, 0, 0.2, 1, 0, 0, 0.3]],
  [
    "left-handed, Z up and centimetre",
    { axes: "(X, Z, Y)", unitsPerMetre: 100 },
    [0, 1, 0, 10, -1, 0, 0, 30, 0, 0, 1, 20],
  ],
];

for (const [space, convention, rows] of CAPTURES) {
  Deno.test(`a palette in ${space} space poses the head, as 3×4 or 4×4, and is read back`, () => {
    for (const head of [rows, byColumns(rows), new Float32Array(rows) as unknown as number[]]) {
      assertNear(hairIn(applied({ head }, convention)), [[0.1, 2.2, -0.7], [1, 0, 0]]);
    }
    const posed = change.pose({
      nodes: { head: { turn: [0, 90, 0], translation: [0.1, 1.2, 0.3] } },
    });
    assertNear(paletteOf(applyChanges(bust(), posed), convention).head, byColumns(rows));
  });
}

Deno.test("a palette that is rounded to five decimals restores any pose", () => {
  const random = new Random(4);
  const three = (low: number, high: number) =>
    random.list(3, () => random.between(low, high)) as [number, number, number];
  for (let round = 0; round < 20; round++) {
    const [, convention] = random.of(CAPTURES);
    const bone = () => ({ turn: three(-180, 180), translation: three(-1, 1) });
    const nodes = { root: bone(), neck: bone(), head: { ...bone(), scale: three(0.5, 2) } };
    const posed = applyChanges(bust(), change.pose({ nodes }));
    const rounded = Object.entries(paletteOf(posed, convention))
      .map(([name, matrix]) => [name, matrix.map((x) => Number(x.toFixed(5)))]);
    const restored = applied(Object.fromEntries(rounded), convention);
    assertNear(hairIn(restored), hairIn(posed), 1e-4, `round ${round}`);
  }
});

Deno.test("a bone that a palette leaves out follows its parent, and one that it names does not", () => {
  assertNear(hairIn(applied({ neck: TURNED })), [[0.1, 2.2, -0.7], [1, 0, 0]]);
  assertNear(cornerOf(applied({ head: TURNED }), "throat").position, [1, 1, 0]);
  const still = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0];
  assertNear(hairIn(applied({ head: still, neck: TURNED })), [[1, 2, 0], [0, 0, 1]]);
});

Deno.test("rotationsOnly turns each bone as the capture does, and neither moves nor scales it", () => {
  const neck = [0, -1, 0, 50, 1, 0, 0, 60, 0, 0, 1, 70];
  const scene = applied({ neck, head: TURNED.map((x) => 3 * x) }, { rotationsOnly: true });
  assertNear(cornerOf(scene, "throat").position, [0, 2, 0]);
  assertNear(hairIn(scene), [[-1, 1, -1], [1, 0, 0]]);
});

Deno.test("a mirrored bone stays mirrored on its own axis", () => {
  const mirrored = bust({ scale: [1, -1, 1] });
  const head = [0, 0, 1, 0, 0, -1, 0, 4, -1, 0, 0, 0];
  for (const rotationsOnly of [false, true]) {
    assertNear(hairIn(applied({ head }, { rotationsOnly }, mirrored)), [[0, 2, -1], [1, 0, 0]]);
  }
  assertNear(hairIn(applied({ head })), [[0, 2, -1], [1, 0, 0]]);
});

Deno.test("a palette for one part leaves another of the same bone", () => {
  const scene = applied({ head: TURNED }, { parts: "sheen" });
  assertNear(cornerOf(scene, "sheen").position, [0.1, 2.2, -0.7]);
  assertNear(cornerOf(scene, "hair").position, [1, 2, 0]);
});

Deno.test("a palette that cannot be meant is an error that says why", () => {
  const cases: [Record<string, number[]>, Options, RegExp][] = [
    [{}, {}, /at least one bone/],
    [{ Head: TURNED }, {}, /No skinned bone "Head". Nearest: "head"/],
    [{ root: TURNED }, {}, /No skinned bone "root"/],
    [{ head: TURNED.slice(3) }, {}, /16 numbers by columns, or 12/],
    [{ head: [...TURNED, 0, 0, 0, 1] }, {}, /run by rows/],
    [{ head: [1, 0, 0, 0.0005, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] }, {}, /run by rows/],
    [{ head: TURNED.with(1, 0.1) }, {}, /matrix of head: it is not a translation/],
    [{ head: Array(12).fill(0) }, {}, /matrix of head: it is not a translation/],
    [{ head: TURNED.with(3, NaN) }, {}, /head\[3\]/],
    [{ head: TURNED }, { axes: "x y y" }, /name x, y and z once each/],
    [{ head: TURNED }, { unitsPerMeter: 100 } as Options, /key: "unitsPerMeter"/],
  ];
  for (const [palette, options, cause] of cases) {
    assert.throws(() => applied(palette, options), cause);
  }
});
