import assert from "node:assert/strict";
import { applyChanges, change, FAMILIES, sceneOf } from "@twinshade/lab";
import type { Frame, Material, Redraw, Scene, SceneOptions } from "@twinshade/lab";
import { assertNear, lab, pixel, quad, stage } from "./support/lab.ts";
import { assertTwinAgrees, flat, FROM_AFAR, material } from "./support/materials.ts";

const toon = (tint: number[], stencil: number): Material =>
  material("toon", {
    parameters: { tint, glossStrength: 0, receivesShadow: 0 },
    state: { stencil },
  });

// In pixels: the face spans 16 to 48 each way, and the eye 28 to 36. The fringe spans 24 to 40
// across and 16 to 32 down, and the collar lies under the face's lower right corner.
const HEAD = stage([
  [quad("face", { y: 1 / 128 }), toon([1, 1, 1], 6)],
  [quad("eye", { y: 1 / 128, z: 0.1, half: 0.125 }), toon([0, 0, 1], 6)],
  [quad("fringe", { y: 0.25 + 1 / 128, z: 0.2, half: 0.25 }), toon([1, 0, 0], 2)],
  [quad("collar", { x: 0.375, y: 1 / 128, z: 0.05, half: 0.125 }), toon([0, 1, 0], 2)],
]);

function redrawn(redraws: Redraw[], from: Scene = HEAD, more: SceneOptions = {}): Scene {
  const materials = Object.fromEntries(from.parts.map(({ name, material }) => [name, material]));
  return applyChanges(
    sceneOf(from.model, { size: from.size, materials, redraws, ...more }),
    change.camera(HEAD.camera),
    change.light(HEAD.light),
    FROM_AFAR,
  );
}

const FIRST: Redraw = {
  parts: "fringe",
  name: "first draw",
  material: material("fringeShadow", { parameters: { drop: 0.25, lightOffset: 0.25 } }),
};
const THROUGH: Redraw = {
  parts: "eye",
  name: "through fringe",
  state: { depthTest: "always", depthWrite: false, stencil: 2, stencilTest: "equal" },
};
const THIRD: Redraw = { parts: "fringe", name: "third draw", state: { depthTest: "equal" } };
const [RED, BLUE] = [[1, 0, 0, 1], [0, 0, 1, 1]];

const bytesOf = async (frame: Frame, target: string) =>
  (await frame.exportTexture(target)).levels[0].data;

/** Each pixel's x and y where rt1's blue is 127. */
async function stamped(frame: Frame): Promise<number[][]> {
  const bytes = await bytesOf(frame, "rt1");
  return [...Array(64 * 64).keys()].filter((i) => bytes[4 * i + 2] === 127).map((
    i,
  ) => [i % 64, i >> 6]);
}

function within([left, right]: number[], [top, bottom]: number[]): number[][] {
  const width = right - left;
  return Array.from(
    { length: width * (bottom - top) },
    (_, i) => [left + i % width, top + Math.floor(i / width)],
  );
}

Deno.test("the first draw writes 127 into rt1's blue on the face and eyes, and nothing else", async () => {
  const [plain, frame] = [await lab.render(redrawn([])), await lab.render(redrawn([FIRST]))];
  assert.deepEqual(await stamped(frame), within([24, 40], [32, 40]));
  for (const target of ["rt0", "rt1", "rt2", "rt3"]) {
    const [before, after] = [await bytesOf(plain, target), await bytesOf(frame, target)];
    assert.equal(after.filter((byte, i) => byte !== before[i]).length, target === "rt1" ? 128 : 0);
  }
  const [ramp] = (await bytesOf(frame, "rt2")).subarray(4 * (38 * 64 + 26));
  assertNear((await pixel(frame, 26, 38))[0], 0.3 + 0.5 * (ramp / 255) ** 2, 1e-4);
  assertNear(await pixel(frame, 26, 42), [1, 1, 1, 1], 1e-4);
  assert.deepEqual(await bytesOf(frame, "shadow"), await bytesOf(plain, "shadow"));

  // The light's 0.6 to the left moves it 4.8 pixels to the right, and the collar is no face.
  const lit = await frame.with(change.light({ direction: [-0.6, 0, 0.8] }));
  const expected = within([29, 45], [24, 40]).filter(([x, y]) =>
    x < 40 ? y >= 32 : y < 28 || y >= 36
  );
  assert.deepEqual(await stamped(lit), expected);
});

Deno.test("a stamp obeys its alpha test, its depth test and its channels, and a later one lies over it", async () => {
  const frame = await lab.render(redrawn([FIRST]));
  const its = { parts: "first draw" };
  assert.deepEqual(
    await stamped(await frame.with(change.texture("base", flat(1, 1, 1, 0.4), its))),
    [],
  );
  const behind = change.pose({ nodes: { root: { translation: [0, 0, -1] } } }, { parts: "fringe" });
  assert.deepEqual(await stamped(await frame.with(behind)), []);
  const at = 4 * (38 * 64 + 26);
  const other = await frame.with(change.state({ stampChannels: ["rt1.a", "rt3.g"] }, its));
  assert.deepEqual([...(await bytesOf(other, "rt1")).subarray(at + 2, at + 4)], [255, 0]);
  assert.deepEqual([...(await bytesOf(other, "rt3")).subarray(at, at + 4)], [255, 0, 255, 255]);

  const twice = await lab.render(
    redrawn([FIRST, { ...FIRST, name: "again" }]),
    change.parameter("shadowValue", 0.2, { parts: "again" }),
  );
  assert.equal((await bytesOf(twice, "rt1"))[at + 2], 51);
  assert((await twice.checkTwin()).targets!.maxSteps! <= 1);
  // Under ½ the shade colour itself darkens.
  const [ramp] = (await bytesOf(twice, "rt2")).subarray(at);
  assertNear(
    (await pixel(twice, 26, 38))[0],
    0.3 * (0.7 + 0.3 * 0.352) + 0.5 * (ramp / 255) ** 2,
    1e-4,
  );
});

Deno.test("a stamp is whole across a region's edge, and when its fragments outgrow their first room", async () => {
  // A pixel is 1/32 as before, and the head's middle is at 2016, where the second region starts.
  const wide = await lab.render(redrawn([FIRST]), change.size(4032, 64));
  const bytes = await bytesOf(wide, "rt1");
  const row = [...Array(4032).keys()].filter((x) => bytes[4 * (38 * 4032 + x) + 2] === 127);
  assert.deepEqual([row[0], row.length], [2008, 16]);
  const large = await bytesOf(await wide.with(change.size(768, 768)), "rt1");
  assert.equal(large.filter((byte, i) => i % 4 === 2 && byte === 127).length, 128 * 12 * 12);
});

Deno.test("redrawn eyes show through the fringe, and its third draw covers them again", async () => {
  const cases: [Redraw[], number[]][] = [
    [[FIRST], RED],
    [[FIRST, THROUGH], BLUE],
    [[FIRST, THROUGH, THIRD], RED],
    [[FIRST, THROUGH, { ...THIRD, state: { depthTest: "equal", stencilTest: "equal" } }], RED],
    [[FIRST, THIRD, THROUGH], BLUE],
  ];
  for (const [redraws, color] of cases) {
    const frame = await lab.render(redrawn(redraws));
    assertNear(await pixel(frame, 30, 30), color, 1e-4, redraws.map(({ name }) => name).join());
    assertNear(await pixel(frame, 26, 20), RED, 1e-4);
    await assertTwinAgrees(frame, { most: 1e-4 });
    const { maxSteps, writtenPixels } = (await frame.checkTwin()).targets!;
    assert(maxSteps! <= 1 && writtenPixels === 1024);
  }
});

Deno.test("a redraw is edited, posed and hidden with its part, unless it has its own material", async () => {
  const frame = await lab.render(redrawn([FIRST, THROUGH, THIRD]));
  const fringe = { parts: "fringe" };
  const green = await frame.with(
    change.parameter("tint", [0, 1, 0], fringe),
    change.parameter("opacity", 0, fringe),
  );
  assertNear(await pixel(green, 30, 30), [0, 1, 0, 1], 1e-4);
  assert.equal((await stamped(green)).length, 128);
  const hidden = await frame.with(change.state({ visible: false }, fringe));
  assertNear(await pixel(hidden, 30, 30), BLUE, 1e-4);
  assert.deepEqual(await stamped(hidden), []);
  const raise = { nodes: { root: { translation: [0, 0.125, 0] as const } } };
  const raised = await frame.with(change.pose(raise, fringe));
  assert.deepEqual(await stamped(raised), within([24, 40], [28, 36]));
  assertNear([...frame.drift(raised, { part: "fringe" }).array("maxMetres")], [0.125]);
  await assert.rejects(frame.with(change.pose(raise, { parts: "third draw" })), /redraw by itself/);
});

Deno.test("a point on a part is found whichever of its drawings shows there", async () => {
  const [plain, thrice] = [
    await lab.render(redrawn([])),
    await lab.render(redrawn([THROUGH, THIRD])),
  ];
  const twice = await thrice.with(change.state({ visible: false }, { parts: "third draw" }));
  const point = await plain.pointAt(26, 20);
  assert.deepEqual(await thrice.pointAt(26, 20), point);
  assert.deepEqual(await thrice.pick({ part: "fringe" }), await plain.pick({ part: "fringe" }));
  for (const frame of [thrice, twice]) {
    assertNear((await frame.probe([point], "toonPoint.baseColor")).array("gpu"), [1, 0, 0]);
  }
  const onEye = await twice.pointAt(30, 30);
  assert.equal(onEye.part, "eye");
  const reasons = await Promise.all(
    [twice, thrice, plain].map(async (to) => (await twice.carry([onEye], to)).get("reason", 0)),
  );
  assert.deepEqual(reasons, [null, "hidden", "hidden"]);
});

Deno.test("a stamp and the face under it can both be probed", async () => {
  const frame = await lab.render(redrawn([FIRST]));
  const onStamp = await frame.pointAt(26, 38);
  assertNear((await frame.probe([onStamp], "stampedShadow")).array("gpu"), [127 / 255]);
  const under = await frame.pick({ part: "face", count: 1, where: { storedShadow: [0, 0.5] } });
  assertNear((await frame.probe(under, ["encodedShadow", "storedShadow"])).array("gpu"), [
    1,
    127 / 255,
  ]);
  const predicted = await frame.predict(under);
  assertNear(predicted.array("withGpuSampler"), predicted.array("stored"), 1e-4);
});

Deno.test("a scene's own model can be outlined and redrawn again, with no copies of copies", () => {
  const again = redrawn([{ parts: "fringe", name: "fourth" }], redrawn([THIRD]), {
    outlines: [{ parts: "fringe" }],
  });
  assert.deepEqual(again.parts.slice(4).map(({ name }) => name), [
    "fringe third draw",
    "fringe fourth",
    "fringe outline",
  ]);
});

Deno.test("a faulty redraw is an error that names the cause", () => {
  const cases: [object, RegExp][] = [
    [{ parts: "bangs" }, /No part "bangs"/],
    [{ parts: [] }, /empty list/],
    [{ name: undefined }, /name/],
    [{ name: "outline" }, /the shells'/],
    [{ name: "face" }, /redraw "face": that selects a part/],
    [{ name: "eye material" }, /that selects a part/],
    [{ state: { depthtest: "equal" } }, /depthtest/],
    [{ material: { ...FAMILIES.fringeShadow, state: {} } }, /material.state/],
  ];
  for (const [fields, cause] of cases) {
    assert.throws(() => redrawn([{ ...THIRD, ...fields }]), cause);
  }
});

Deno.test("a redraw keeps its own state when its part gets another material or state", async () => {
  const frame = await lab.render(redrawn([THROUGH, THIRD]));
  const stateOf = ({ scene }: Frame) => scene.parts.at(-1)!.material.state;
  const green = await frame.with(
    change.state({ castsShadow: false }, { parts: "third draw" }),
    change.material(toon([0, 1, 0], 2), { parts: "fringe" }),
    change.state({ depthTest: "nearer", cull: "none" }, { parts: "fringe" }),
  );
  assertNear(await pixel(green, 30, 30), [0, 1, 0, 1], 1e-4);
  assert.deepEqual(stateOf(green), { ...stateOf(frame), castsShadow: false, cull: "none" });
});

Deno.test("a stamp says so when nothing reads the G-buffer", async () => {
  const frame = await lab.render(redrawn([FIRST]));
  assert.deepEqual(frame.fallbacks, []);
  const forward = await frame.with(
    change.material(FAMILIES.simpleEye, { parts: ["face", "eye", "fringe", "collar"] }),
  );
  assert.match(forward.fallbacks.join(), /fringe first draw .* no part reads/);
});
