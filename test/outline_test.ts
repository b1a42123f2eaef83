import assert from "node:assert/strict";
import { applyChanges, change } from "@twinshade/lab";
import type { Change, Frame, Mesh, Outline } from "@twinshade/lab";
import { differencesBetween } from "../lib/scene/differences.ts";
import { assertNear, lab, pixel, quad, stage, termAt } from "./support/lab.ts";
import {
  assertTwinAgrees,
  flat,
  FROM_AFAR,
  material,
  paint,
  painted,
  valuesOf,
} from "./support/materials.ts";
import { ball, facets, outlined } from "./support/shapes.ts";

// Bodies are red and ink is blue. From afar a metre is 32 pixels, so the ink is 6 wide.
const RED = paint([1, 0, 0]);
const INK = material("outline", { parameters: { tint: [0, 0, 1], width: 6 / 32 } });

function inked(mesh: Mesh, outline: Partial<Outline> = {}, body = RED) {
  return applyChanges(
    outlined(stage([[mesh, body]]), { parts: mesh.name, material: INK, ...outline }),
    FROM_AFAR,
  );
}

const frame = await lab.render(inked(ball("ball", { rings: 24 })));

/** The ink's pixels on the left, right, top and bottom of the middle. */
async function widths(of: Frame): Promise<number[]> {
  const { width, height, data } = await of.linear();
  return [[-1, 0], [1, 0], [0, -1], [0, 1]].map(([dx, dy]) => {
    let count = 0;
    let [x, y] = [width / 2 - Number(dx < 0), height / 2 - Number(dy < 0)];
    for (; x >= 0 && y >= 0 && x < width && y < height; x += dx, y += dy) {
      count += data[4 * (y * width + x) + 2];
    }
    return count;
  });
}

async function widthAfter(...changes: Change[]): Promise<number> {
  const [first, ...rest] = await widths(await frame.with(...changes));
  assertNear(rest, [first, first, first]);
  return first;
}

Deno.test("a shell adds a ring of ink outside the mesh, and changes no pixel of it", async () => {
  assert.deepEqual(frame.scene.parts.map(({ name }) => name), ["ball", "ball outline"]);
  assertNear(await widthAfter(), 6);
  const bare = await frame.with(change.state({ visible: false }, { parts: "outline" }));
  const [withInk, without] = [(await frame.linear()).data, (await bare.linear()).data];
  assert(without.every((value, i) => without[i | 3] === 0 || value === withInk[i]));
  const hidden = await frame.with(change.state({ visible: false }, { parts: "ball" }));
  assert((await hidden.linear()).data.every((value) => value === 0));
  await assertTwinAgrees(frame, { mismatches: 8, most: 1e-5 });
});

Deno.test("the width is in metres, stops growing in a close-up, and has a floor in pixels", async () => {
  assertNear(await widthAfter(change.size(128, 128)), 12);
  assertNear(await widthAfter(change.size(160, 64)), 6);
  assertNear(await widthAfter(change.camera({ position: [0, 0, 2000] })), 3);
  assertNear(await widthAfter(change.parameter("closeUp", 6)), 2);
  assertNear(await widthAfter(change.parameter("leastPixels", 9)), 9);
});

Deno.test("supersampling leaves the width as it is, the floor included", async () => {
  const floored = await frame.with(
    change.parameter("leastPixels", 9),
    change.display({ backdrop: [0, 0, 0] }),
  );
  const { data } = await floored.picture({ supersample: 2 });
  const blueAt = (x: number) => data[4 * (32 * 64 + x) + 2];
  assert(
    blueAt(7) > 0 && blueAt(7) === blueAt(12) && blueAt(6) === 0,
    `${blueAt(7)} and ${blueAt(6)}`,
  );
});

Deno.test("the mask's red and the chosen vertex colour scale the width", async () => {
  assertNear(await widthAfter(change.texture("mask", flat(0.5, 1, 1, 1))), 3);
  const lower = await frame.with(
    change.texture("mask", painted((_, v) => [v, 1, 1, 1])),
    change.sampler("mask", { wrapV: "clamp-to-edge" }),
  );
  assertNear(await widths(lower), [3, 3, 0, 6]);

  const mesh = ball("ball", { rings: 24 });
  const colored = await lab.render(
    inked({ ...mesh, colors: mesh.colors.map((_, i) => [1, 1 / 3, 0, 1][i % 4]) }),
  );
  assertNear((await widths(colored))[0], 6);
  assertNear(
    (await widths(await colored.with(change.parameter("vertexMask", [0, 1, 0, 0]))))[0],
    2,
  );
});

Deno.test("a shell of no width stays hidden in a two-sided card, wherever the camera is", async () => {
  const card = await lab.render(
    inked(quad("card", { x: 0.013, y: 0.027, z: 0.011 }), {}, paint([1, 0, 0], { cull: "none" })),
    change.texture("mask", flat(0, 1, 1, 1)),
  );
  for (const position of [[3.3, 1.7, -9.1], [-5.1, 2.3, -7.7], [0.7, -4.9, -8.3]] as const) {
    const behind = await card.with(change.camera({ position, fieldOfView: 10 }));
    assert.equal((await valuesOf(behind, "outline.ink")).length, 0, `from ${position}`);
  }
});

Deno.test("a depth offset sinks the ink behind what is near it, and does not move it on screen", async () => {
  const walled = await lab.render(
    outlined(
      stage([[ball("ball", { rings: 24 }), RED], [quad("wall", { x: 1, z: -0.7, half: 1 }), RED]]),
      { parts: "ball", material: INK },
    ),
    FROM_AFAR,
  );
  assertNear(await widths(walled), [6, 6, 6, 6]);
  const sunk = await walled.with(change.parameter("depthOffset", 1));
  assertNear((await widths(sunk)).slice(0, 2), [6, 0]);
  assertNear(await widths(await sunk.with(change.texture("mask", flat(1, 0.1, 1, 1)))), [
    6,
    6,
    6,
    6,
  ]);
  const near = await frame.with(change.camera({ position: [0, 0, 2], fieldOfView: 50 }));
  assertNear(
    await widths(await near.with(change.parameter("depthOffset", 0.5))),
    await widths(near),
  );
});

/** For each pixel of a mesh's shell, the direction in which the nearest vertex is pushed. */
async function outwardsOf(mesh: Mesh, ...changes: Change[]): Promise<number[][]> {
  const shell = await lab.render(
    inked(mesh),
    change.state({ cull: "none", depthTest: "always" }, { parts: "outline" }),
    ...changes,
  );
  return await valuesOf(shell, "outward");
}

Deno.test("computed normals are one direction for all the faces at a corner", async () => {
  const corners = Array.from(
    { length: 8 },
    (_, i) => [i & 1, i >> 1 & 1, i >> 2].map((bit) => bit - 0.5),
  );
  const sides = [[4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2], [6, 7, 3, 2], [
    0,
    1,
    5,
    4,
  ]];
  const box = facets("box", corners, sides.flatMap(([a, b, c, d]) => [[a, b, c], [a, c, d]]));
  const smooth = await outwardsOf(box);
  assert(
    smooth.length > 1024 &&
      smooth.flat().every((x) => Math.abs(Math.abs(x) - Math.sqrt(1 / 3)) < 1e-5),
  );
  const hard = await outwardsOf(box, change.parameter("smoothing", 0));
  assert(hard.every((normal) => Math.max(...normal.map(Math.abs)) > 0.99999));
});

Deno.test("a face that looks away from its corner's mean normal still moves with its neighbours", async () => {
  // A right angle facing +Z, and a sliver facing −Z, meet at the origin.
  const fold = facets(
    "fold",
    [[0, 0, 0], [0.9, 0, 0], [0, 0.9, 0], [-0.9, 0, 0], [-0.9, -0.5, 0]],
    [[0, 1, 2], [0, 4, 3]],
  );
  const shell = await lab.render(
    inked(fold),
    change.state({ cull: "none", depthTest: "always" }, { parts: "outline" }),
    change.parameter("width", 0),
    change.parameter("leastPixels", 0),
  );
  assertNear(await termAt(shell, 25, 33, "outward"), [0, 0, 1], 1e-5);
});

Deno.test("a card that is doubled back to back keeps its own normals", async () => {
  const corners = [[-0.61, -0.33, 0.17], [0.53, -0.47, -0.13], [0.07, 0.59, 0.23], [
    0.7,
    0.5,
    -0.3,
  ]];
  const doubled = facets("card", corners, [[0, 1, 2], [1, 3, 2], [2, 1, 0], [1, 2, 3]]);
  const [smooth, own] = await Promise.all(
    [1, 0].map((smoothing) => outwardsOf(doubled, change.parameter("smoothing", smoothing))),
  );
  assertNear(smooth, own, 1e-5);
});

Deno.test("normals in UV1 are decoded in the tangent frame, and follow the pose", async () => {
  const card = (uv1: number[]) =>
    quad("card", {}, { uv1: new Float32Array([uv1, uv1, uv1, uv1].flat()) });
  const shown = change.state({ cull: "none" }, { parts: "outline" });
  const signed = await lab.render(inked(card([0.6, 0]), { normals: "uv1" }), shown);
  assertNear(await widths(signed), [0, 6, 0, 0]);
  assertNear(await termAt(signed, 51, 32, "smoothNormal"), [0.6, 0, 0.8]);
  const rolled = await signed.with(change.pose({ nodes: { root: { turn: [0, 0, 90] } } }));
  assertNear(await widths(rolled), [0, 0, 6, 0]);
  const unsigned = await lab.render(
    inked(card([0.5, 0.8]), { normals: "uv1" }),
    shown,
    change.parameter("uv1Decoding", [2, -2, -1, 1]),
  );
  assertNear(await widths(unsigned), [0, 0, 0, 6]);
  assert.throws(() => inked(quad("card"), { normals: "uv1" }), /it has no UV1/);
});

Deno.test("a shell can be picked, and its displacement's terms probed and pictured", async () => {
  const points = await frame.pick({ part: "outline", count: 4, where: { pixels: [5, 7] } });
  const table = await frame.probe(points, "pixels");
  // The lens is long, not infinite, so a vertex's depth changes its width by under 1e-3 of it.
  assertNear([table.array("gpu"), table.array("twin")], Array(8).fill(6), 6e-3);
  const onBody = await frame.probe([await frame.pointAt(32, 32)], "pixels");
  assert.deepEqual([...onBody.array("reason")], ["not in this material"]);
  assertNear((await valuesOf(frame, "pixels")).length / (Math.PI * (22 ** 2 - 16 ** 2)), 1, 0.03);
});

Deno.test("the mask is among a shell's resources and lookups, though only its vertices read it", async () => {
  const mask = flat(0.5, 0.25, 1, 1);
  const masked = await frame.with(change.texture("mask", mask));
  assert.deepEqual([...(await masked.resources({ part: "outline" })).array("slot")], [
    "base",
    "mask",
  ]);
  assert.deepEqual((await masked.exportTexture("mask")).levels, mask.levels);
  const lookups = await masked.lookups([await masked.pointAt(14, 32)], "mask");
  assertNear([lookups.array("gpuG"), lookups.array("twinG")], [0.25, 0.25]);
});

Deno.test("a displacement that is not finite makes the frame invalid, and mending it makes it valid", async () => {
  const spoilt = await frame.with(
    change.term("pixels", "pixels * sqrt(root)", { parameters: { root: -1 } }),
  );
  assert.match(spoilt.faults.join(), /infinite or NaN/);
  assert(!(await spoilt.with(change.parameter("tint", [1, 1, 1], { parts: "ball" }))).valid);
  const mended = await spoilt.with(change.parameter("root", 0.25));
  assert(mended.valid);
  assertNear(await widths(mended), [3, 3, 3, 3]);
});

Deno.test("only what the displacement reads redraws visibility", async () => {
  const recolored = await frame.with(
    change.parameter("tint", [0, 1, 0], { parts: "outline" }),
    change.light({ intensity: 2, direction: [1, 1, 1] }),
    change.bone("root"),
  );
  assert.deepEqual(await recolored.notes(), []);
  assertNear(await pixel(recolored, 12, 32), [0, 2, 0, 1]);
  assert.match((await (await frame.with(change.parameter("width", 0.1))).notes()).join(), /redrew/);
});

Deno.test("adding shells is one difference, from either side", () => {
  const bare = applyChanges(stage([[ball("ball", { rings: 24 }), RED]]), FROM_AFAR);
  assert.deepEqual(differencesBetween(bare, frame.scene), ["model"]);
  assert.deepEqual(differencesBetween(frame.scene, bare), ["model"]);
});
