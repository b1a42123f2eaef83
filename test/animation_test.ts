import assert from "node:assert/strict";
import { applyChanges, change, type Scene } from "@twinshade/lab";
import { assertNear } from "./support/lab.ts";
import { animatedCard, cornerOf, HALF } from "./support/rig.ts";

const cornerAt = (scene: Scene, time: number) =>
  cornerOf(applyChanges(scene, change.animation("move", time)), "card").position;
const alongZ = (...depths: number[]) => depths.flatMap((z) => [0, 0, z]);
const depthsAt = (scene: Scene, ...times: number[]) =>
  times.map((time) => cornerAt(scene, time)[2]);

/** The card's corner, which starts at 135°, after a turn about Z. */
function turnedCorner(degrees: number): number[] {
  const angle = (135 + degrees) * Math.PI / 180;
  return [HALF * Math.cos(angle), HALF * Math.sin(angle), 0];
}

Deno.test("linear keys blend over uneven spans, and hold before the first and after the last", async () => {
  const scene = await animatedCard({
    path: "translation",
    times: [1, 2, 6],
    values: alongZ(3, 5, -3),
  });
  assertNear(depthsAt(scene, 0, 1, 1.25, 2, 5, 6, 99), [3, 3, 3.5, 5, -1, -3, -3]);
  assert.deepEqual(scene.model.animations.map(({ name, duration }) => [name, duration]), [[
    "move",
    6,
  ]]);
});

Deno.test("a step changes at its key, even one whose time float32 rounds up", async () => {
  const scene = await animatedCard({
    path: "translation",
    interpolation: "STEP",
    times: [0, 0.1, 1],
    values: alongZ(1, 2, 3),
  });
  assertNear(depthsAt(scene, 0.099, 0.1, 0.999, 1, 2), [1, 2, 2, 3, 3]);
});

Deno.test("a spline with a cubic's values and slopes is that cubic", async () => {
  // z = t³. The outer tangents are never used.
  const scene = await animatedCard({
    path: "translation",
    interpolation: "CUBICSPLINE",
    times: [1, 3, 3.5],
    values: alongZ(99, 1, 3, 27, 27, 27, 36.75, 42.875, 99),
  });
  assertNear(depthsAt(scene, 0, 1.5, 2.5, 3.25, 4), [1, 3.375, 15.625, 34.328125, 42.875]);
});

Deno.test("a rotation turns evenly, the short way round", async () => {
  for (const sign of [1, -1]) {
    const values = [0, 0, 0, 1, 0, 0, sign * Math.sqrt(0.75), sign * 0.5];
    const scene = await animatedCard({ path: "rotation", times: [0, 1], values });
    assertNear(cornerAt(scene, 0.25), turnedCorner(30));
  }
});

Deno.test("a spline's rotation is made of unit length", async () => {
  const still = [0, 0, 0, 0];
  const scene = await animatedCard({
    path: "rotation",
    interpolation: "CUBICSPLINE",
    times: [0, 1],
    values: [still, [0, 0, 0, 1], still, still, [0, 0, 1, 0], still].flat(),
  });
  assertNear(cornerAt(scene, 0.5), turnedCorner(90));
});

Deno.test("rotations in 8 and 16 bits turn as evenly as floats do", async () => {
  const quarterTurns = [
    new Int8Array([0, 0, 0, 127, 0, 0, -89, 89]),
    new Int16Array([0, 0, 0, 32767, 0, 0, -23170, 23170]),
  ];
  for (const values of quarterTurns) {
    const scene = await animatedCard({ path: "rotation", times: [0, 3], values });
    assertNear(cornerAt(scene, 1), turnedCorner(-30));
  }
});

Deno.test("morph weights are animated, from floats, bytes or a spline, before the node's scale", async () => {
  const doubled = { path: "scale" as const, times: [0], values: [2, 2, 2] };
  for (
    const keys of [
      { values: [0, 1, 1, 0.2] },
      { values: new Uint8Array([0, 255, 255, 51]) },
      {
        interpolation: "CUBICSPLINE" as const,
        values: [0, 0, 0, 1, 0.5, -0.4, 0.5, -0.4, 1, 0.2, 0, 0],
      },
    ]
  ) {
    const scene = await animatedCard({ path: "weights", times: [0, 2], ...keys }, doubled);
    assertNear(cornerAt(scene, 0.5), [2 * (-0.5 + 0.25), 2 * (0.5 + 0.8), 0]);
  }
});

Deno.test("an animation replaces what it has tracks for, and leaves the rest of a pose", async () => {
  const scene = await animatedCard({ path: "translation", times: [0, 1], values: alongZ(0, 4) });
  const posed = applyChanges(
    scene,
    change.pose({
      nodes: { card: { translation: [7, 7, 7], scale: [2, 2, 2] } },
      morphs: { up: 1 },
    }),
    change.animation("move", 1),
  );
  assertNear(cornerAt(posed, 0.25), [-1, 3, 1]);
});

Deno.test("a wrong name, time or track is an error that says which", async () => {
  const scene = await animatedCard({ path: "translation", times: [0, 1], values: alongZ(0, NaN) });
  assert.throws(() => applyChanges(scene, change.animation("mvoe", 0)), /Nearest: "move"/);
  assert.throws(() => change.animation("move", -1), /Cannot play move at this time/);
  assert.throws(() => cornerAt(scene, 0.5), /the translation of card is not finite/);
  await assert.rejects(
    animatedCard({ path: "weights", times: [0, 1], values: [0, 1] }),
    /card.glb: in move, the weights track of "card" has 2 numbers for 2 keys/,
  );
  await assert.rejects(
    animatedCard({ path: "scale", times: [0, 2, 1], values: alongZ(1, 1, 1) }),
    /times that are out of order/,
  );
});
