import assert from "node:assert/strict";
import { type Change, change, type Frame, openLab } from "@twinshade/lab";
import { assertNear, lab, pixel, quad, stage } from "./support/lab.ts";
import { paint } from "./support/materials.ts";

const WHITE = paint([1, 1, 1]);
const frame = await lab.render(stage([
  [quad("left", { x: -0.5, half: 0.25 }), WHITE],
  [quad("right", { x: 0.5, half: 0.25 }), WHITE],
  [
    quad("veil", { x: 0.25, z: 0.001, half: 0.25 }),
    paint([0, 1, 0], { alpha: "blend", castsShadow: false }, 0.5),
  ],
]));
const red = (parts: string) => change.parameter("tint", [2, 0, 0], { parts });

/** How many pixels the patch has, once it is seen to turn the frame into the changed one. */
async function patched(start: Frame, ...changes: Change[]): Promise<number> {
  const { data } = await start.linear();
  const { frame, pixels, colors } = await start.patch(...changes);
  pixels.forEach((pixel, i) => data.set(colors.subarray(4 * i, 4 * i + 4), 4 * pixel));
  const want = await start.with(...changes);
  assert.deepEqual([data, frame.id, frame.faults], [
    (await want.linear()).data,
    want.id,
    want.faults,
  ]);
  assert.deepEqual(pixels, pixels.toSorted());
  // A caller's writing must not reach the next patch.
  return pixels.fill(0).length;
}

Deno.test("a patch holds the pixels of the parts that a change reaches, and no others", async () => {
  for (const parts of ["left", "right", "veil", "left"]) {
    assert.equal(await patched(frame, red(parts)), 256);
  }
  assert.equal(await patched(frame, red("right"), red("veil")), 384);
  assert.equal(await patched(frame, change.term("simpleEye.color", "vec3f(3.0)")), 640);
  assert.equal(await patched(frame), 0);
  assert.equal(await patched(frame, change.display({ exposure: 1 })), 0);
});

Deno.test("a patch is the whole frame when visibility or the target changes", async () => {
  assert.equal(await patched(frame, change.camera({ roll: 10 })), 4096);
  assert.equal(await patched(frame, change.target("rg11b10ufloat")), 4096);
  assert.equal((await frame.patch(change.size(8, 4))).colors.length, 128);
});

Deno.test("a patch spans regions, and says when its frame is invalid", async () => {
  const wide = await frame.with(change.size(2100, 16), change.camera({ fieldOfView: 0.5 }));
  assert(await patched(wide, red("left"), red("right")) > 2100);
  const nan = change.term(
    "simpleEye.color",
    "vec3f(bitcast<f32>(0x7fc00000u + u32(surface.uv.x)))",
    { parts: "left" },
  );
  assert.match((await frame.patch(nan)).frame.faults[0], /^256 fragments/);
});

Deno.test("more parts than there are bins of pixels each keep their own colour", async () => {
  const cards = Array.from({ length: 256 }, (_, i) => [
    quad(`card ${i}`, { x: (i % 16 - 7.5) / 8, y: (7.5 - (i >> 4)) / 8, half: 1 / 16 }),
    paint([i + 1, 0, 0], { castsShadow: false }),
  ]);
  const many = await lab.render(stage(cards), change.term("simpleEye.color", "parameters.tint"));
  const reds = (await many.linear()).data.filter((_, i) => i % 4 === 0);
  assertNear(reds, reds.map((_, i) => 16 * (i >> 8) + (i % 64 >> 2) + 1));
  assert.equal(await patched(many, red("card 100")), 16);
  assertNear(await pixel(many, 17, 25), [101, 0, 0, 1]);
});

Deno.test("a frame has the same bits each time it is drawn, and so has a part whose neighbour changed", async () => {
  const forgetful = await openLab({ memoryBudget: 0 });
  const first = await forgetful.render(await forgetful.sample({ size: [320, 320] }));
  const { data } = await first.linear();
  for (let round = 0; round < 3; round++) {
    await first.with(change.size(8, 8));
    assert.deepEqual((await first.linear()).data, data);
  }
  // It shares a run, and a cube, with other parts.
  assert(await patched(first, red("coat body")) > 0);
});
