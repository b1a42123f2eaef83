import assert from "node:assert/strict";
import {
  type CarryRow,
  type Change,
  change,
  completeMesh,
  type DriftRow,
  type Frame,
  type Mesh,
  type Point,
  sceneOf,
  type Vec3,
} from "@twinshade/lab";
import { assertNear, cloth, lab, quad, stage } from "./support/lab.ts";

const moved = (translation: Vec3, parts?: string) =>
  change.pose({ nodes: { root: { translation } } }, { parts });
const turned = (turn: Vec3) => change.pose({ nodes: { root: { turn } } });

/** The card fills pixels 16 to 48. The chip lies nearer, and clear of it. */
const cardAndChip = () =>
  lab.render(stage([[quad("card")], [quad("chip", { x: 0.4, z: 0.5, half: 0.05 })]]));

async function driftAfter(from: Frame, ...changes: Change[]): Promise<DriftRow[]> {
  return from.drift(await from.with(...changes)).objects() as DriftRow[];
}

async function carried(from: Frame, point: Point, ...changes: Change[]): Promise<CarryRow> {
  return (await from.carry([point], await from.with(...changes))).object(0) as CarryRow;
}

/** Several meshes as one part. */
function joined(name: string, ...meshes: Mesh[]): Mesh {
  const corners = meshes.flatMap(({ indices, positions }) =>
    [...indices].flatMap((index) => [...positions.subarray(3 * index, 3 * index + 3)])
  );
  const indices = new Uint32Array(corners.length / 3).map((_, i) => i);
  return completeMesh({ name, positions: new Float32Array(corners), indices });
}

Deno.test("drift gives each part's move in metres and in pixels, which grow with nearness", async () => {
  const rows = await driftAfter(await cardAndChip(), moved([0.03, 0.04, 0]));
  assert.deepEqual(rows.map(({ part, vertices }) => [part, vertices]), [["card", 4], ["chip", 4]]);
  assertNear(rows.map((row) => [row.maxDegrees, row.meanMetres, row.meanPixels]), [
    [0, 0.05, 1.6],
    [0, 0.05, 3.2],
  ]);
});

Deno.test("drift gives the angle between normals, however small, and means apart from maxima", async () => {
  const frame = await cardAndChip();
  for (const degrees of [1e-4, 3.8, 180]) {
    const [card] = await driftAfter(frame, turned([0, degrees, 0]));
    assertNear([card.meanDegrees, card.maxDegrees], [degrees, degrees], degrees * 1e-6);
  }
  // About the card's left edge, which stays, so that the right edge goes 1 m farther.
  const widened = change.pose({ nodes: { root: { scale: [2, 1, 1], translation: [0.5, 0, 0] } } });
  const [card] = await driftAfter(frame, widened);
  assertNear([card.meanMetres, card.maxMetres, card.meanPixels, card.maxPixels], [0.5, 1, 16, 32]);
});

Deno.test("a camera's move drifts pixels alone, in a frame of any shape", async () => {
  const wide = await (await cardAndChip()).with(change.size(128, 64));
  const [card] = await driftAfter(
    wide,
    change.camera({ position: [0.25, 0, 1], target: [0.25, 0, 0] }),
  );
  assertNear([card.maxDegrees, card.maxMetres, card.maxPixels], [0, 0, 8]);
});

Deno.test("drift that cannot be measured is null, not zero", async () => {
  const frame = await cardAndChip();
  const [resized] = await driftAfter(frame, change.size(32, 32));
  assert.deepEqual([resized.maxMetres, resized.meanPixels, resized.maxPixels], [0, null, null]);
  const [behind] = await driftAfter(frame, moved([0, 0, 2]));
  assert.deepEqual([behind.maxMetres, behind.maxPixels], [2, null]);
  const [collapsed] = await driftAfter(
    frame,
    change.pose({ nodes: { root: { scale: [0, 0, 0] } } }),
  );
  assert.equal(collapsed.maxDegrees, null);
});

Deno.test("drift takes some parts, ignores outlines, and refuses other meshes", async () => {
  const frame = await cardAndChip();
  const outlined = await lab.render(
    sceneOf(frame.scene.model, { size: [8, 8], outlines: [{ parts: "card" }] }),
    moved([0, 1, 0], "chip"),
  );
  assert.deepEqual([...outlined.drift(frame).array("part")], ["card", "chip"]);
  assertNear(frame.drift(outlined).array("maxMetres"), [0, 1]);
  assert.deepEqual([...frame.drift(outlined, { part: "chip" }).array("part")], ["chip"]);
  const other = await lab.render(stage([[quad("card")]]));
  assert.throws(() => frame.drift(other), /their meshes differ/);
  await assert.rejects(frame.carry([await frame.pointAt(20, 30)], other), /their meshes differ/);
  assert.throws(() => frame.drift(frame.scene as never), /not a frame/);
});

Deno.test("a carried point says how far it went, and whether that took it to another pixel", async () => {
  const frame = await cardAndChip();
  const point = await frame.pointAt(20, 30);
  for (const [pixels, crosses] of [[0.4, false], [0.6, true]] as const) {
    const row = await carried(frame, point, moved([pixels * 0.6 / 32, pixels / 32, 0]));
    assertNear(
      [row.fromX, row.fromY, row.toX, row.toY, row.drift],
      [20.5, 30.5, 20.5 + pixels * 0.6, 30.5 - pixels, pixels * Math.sqrt(1.36)],
    );
    assert.deepEqual([row.crossesPixel, row.visible, row.reason], [crosses, true, null]);
  }
});

Deno.test("a point is carried to another size, where pixels cannot be compared", async () => {
  const frame = await cardAndChip();
  const row = await carried(frame, await frame.pointAt(20, 30), change.size(160, 96));
  assertNear([row.toX, row.toY], [80 - 11.5 * 1.5, 30.5 * 1.5]);
  assert.deepEqual([row.drift, row.crossesPixel, row.visible], [null, null, true]);
});

Deno.test("a carried point that cannot be seen says why", async () => {
  const frame = await cardAndChip();
  const point = await frame.pointAt(20, 30);
  const overIt = moved([-0.58, 0, 0], "chip");
  const glass = (opacity: number) =>
    change.material(cloth({ parameters: { opacity }, state: { alpha: "blend" } }), {
      parts: "chip",
    });
  const cases: [Change[], string | null][] = [
    [[overIt], "hidden"],
    [[overIt, glass(0.5)], null],
    [[overIt, glass(1)], "no part of its pixel"],
    [[turned([0, 180, 0])], "hidden"],
    [[change.state({ visible: false }, { parts: "card" })], "hidden"],
    [[moved([-0.7, 0, 0])], "off screen"],
  ];
  for (const [changes, reason] of cases) {
    const row = await carried(frame, point, ...changes);
    assert.deepEqual([row.visible, row.reason], [reason === null, reason]);
  }
  const behind = await carried(frame, point, moved([0, 0, 2]));
  assert.deepEqual([behind.toX, behind.drift, behind.reason], [null, null, "off screen"]);
  await assert.rejects(carried(frame, { ...point, barycentrics: [1, 1, 1] }), /sum to 1/);
});

Deno.test("a neighbouring triangle stands in for a point's own, but a layer just over it does not", async () => {
  const layers = joined("hair", quad("under"), quad("over", { x: -0.3, z: 0.02, half: 0.1 }));
  const frame = await lab.render(stage([[layers]]));
  const onFirst = (barycentrics: Vec3) => ({ part: "hair", triangle: 0, barycentrics });
  // The first triangle's long edge is the diagonal x + y = 64.
  const nudged = await carried(frame, onFirst([0.001, 0.3, 0.699]), moved([-0.3 / 32, 0, 0]));
  assert.equal(nudged.reason, null);
  assert.equal((await carried(frame, onFirst([0.3, 0.5, 0.2]))).reason, "hidden");
});

Deno.test("a point on the far side of a thin part is hidden, though its triangle is tiny", async () => {
  const speck = quad("speck", { x: 0.002, y: 0.002, z: -0.01, half: 0.001 }, {
    indices: new Uint32Array([0, 1, 2]),
  });
  const frame = await lab.render(stage([[joined("ear", speck, quad("front"))]]));
  const row = await carried(frame, { part: "ear", triangle: 0, barycentrics: [0.4, 0.3, 0.3] });
  assert.equal(row.reason, "hidden");
});
