import assert from "node:assert/strict";
import { change, FAMILIES, type Frame, type HistoryRow, type RenderState } from "@twinshade/lab";
import { assertNear, cloth, lab, pixel, quad, stage, UNLIT } from "./support/lab.ts";

const card = (
  name: string,
  z: number,
  tint: number[],
  state: Partial<RenderState> = {},
  opacity = 1,
) => [quad(name, { z }), cloth({ parameters: { tint, opacity }, state })] as const;
const draw = (...cards) => lab.render(stage(cards), UNLIT);
const rowsAt = async (frame: Frame, x = 28, y = 26) =>
  (await frame.history(x, y)).objects() as HistoryRow[];
const told = (rows: HistoryRow[]) =>
  rows.map((row) => [row.pass, row.part, row.outcome, row.byPart]);
const after = (row: HistoryRow) => [row.afterR, row.afterG, row.afterB, row.afterA];
const [RED, GREEN, BLUE] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

Deno.test("a history says which test each fragment failed, and what stopped or overwrote it", async () => {
  const frame = await draw(
    card("far", -0.2, RED),
    card("near", 0, GREEN, { stencil: 1 }),
    card("behind", -0.1, BLUE),
    card("turned", 0.1, BLUE, { cull: "front" }),
    card("barred", 0.2, BLUE, { stencil: 1, stencilTest: "notEqual" }),
    card("faint", 0.3, BLUE, { alpha: "mask" }, 0.25),
  );
  const rows = await rowsAt(frame);
  assert.deepEqual(told(rows), [
    ["opaque", "far", "overwritten", "near"],
    ["opaque", "near", "written", null],
    ["opaque", "behind", "failed depth", "near"],
    ["opaque", "turned", "culled", null],
    ["mask", "faint", "failed alpha", null],
    ["opaque", "barred", "failed stencil", "near"],
    ["store", null, "stored", null],
  ]);
  assertNear(rows.slice(0, 6).map((row) => row.distance), [1.2, 1, 1.1, 0.9, 0.7, 0.8]);
  assertNear(rows.map(after), [[...RED, 1], ...Array(6).fill([...GREEN, 1])]);
  assert.equal(rows[4].note, "its coverage is under the cutoff of 0.5");
  assertNear([rows[2].b, rows[4].coverage], [1, 0.25]);
  assert.deepEqual([rows[3].r, rows[3].side, rows[3].triangle], [null, "front", 0]);
  assert.equal((await rowsAt(frame, 36, 38))[0].triangle, 1);
});

Deno.test("layers are told from the back, each with the colour that it leaves, and then stored", async () => {
  const frame = await draw(
    card("glow", 0.3, [0.1, 0.2, 0.3], { alpha: "premultiplied" }, 0.25),
    card("shade", 0.2, [0.5, 0.5, 0.5], { alpha: "multiply" }),
    card("glass", 0.1, BLUE, { alpha: "blend", depthPrepass: true, depthTest: "equal" }, 0.5),
    card("mist", 0.05, GREEN, { alpha: "blend" }, 0.5),
    card("wall", 0, RED),
  );
  const rows = await rowsAt(frame);
  assert.deepEqual(told(rows), [
    ["opaque", "wall", "written", null],
    ["prepass", "glass", "wrote depth", null],
    ["blend", "mist", "failed depth", "glass"],
    ["blend", "glass", "blended", null],
    ["multiply", "shade", "blended", null],
    ["premultiplied", "glow", "blended", null],
    ["store", null, "stored", null],
  ]);
  const last = [0.2875, 0.2, 0.4875, 1];
  assertNear(rows.slice(2).map(after), [
    [...RED, 1],
    [0.5, 0, 0.5, 1],
    [0.25, 0, 0.25, 1],
    last,
    last,
  ]);
  assertNear(await pixel(frame, 28, 26), last);

  const narrow = await frame.with(change.target("rg11b10ufloat"));
  const stored = (await rowsAt(narrow)).at(-1)!;
  assert.deepEqual(after(stored), await pixel(narrow, 28, 26));
  assert(stored.error === 0 && stored.gpuG! < 0.2);
});

Deno.test("a hidden point has a history, an empty pixel only its store, and bad pixels are refused", async () => {
  const bare = await draw(card("wall", 0, RED), card("lid", 0.1, BLUE, { visible: false }));
  const point = await bare.pointAt(28, 26);
  const covered = await bare.with(change.state({ visible: true }));
  const rows = (await covered.history([point, point])).objects() as HistoryRow[];
  assert.deepEqual(
    rows.map((row) => [row.point, row.x, row.y, row.outcome]),
    [1, 2].flatMap((n) => ["overwritten", "written", "stored"].map((what) => [n, 28, 26, what])),
  );
  assert.deepEqual((await rowsAt(bare, 0, 0)).map(after), [[0, 0, 0, 0]]);
  const away = await bare.with(change.camera({ target: [0, 0, 2] }));
  assert.deepEqual([...(await away.history([point])).array("outcome")], ["off screen"]);
  for (const [x, y] of [[64, 0], [0, -1], [1.5, 2]]) {
    await assert.rejects(bare.history(x, y), /[xy] must be a whole number from 0 to 63/);
  }
  for (const places of [[], [5, 6], [{ x: 5, y: 6 }], point, undefined]) {
    await assert.rejects(bare.history(places as never), /give x and y, or a list of pixels/);
  }
  await assert.rejects(bare.history(5, 6, { precison: "float32" } as never), /precison/);
});

Deno.test("a floor that passes behind the eye is in the history", async () => {
  const positions = Float32Array.of(-9, -0.5, -9, 9, -0.5, -9, -9, -0.5, 9, 9, -0.5, 9);
  const rows = await rowsAt(await draw([quad("floor", {}, { positions }), cloth()]), 5, 63);
  assertNear(rows[0].distance, 0.5 / (31.5 / 32));
  assert(rows[1].sameVisibility);
});

Deno.test("where the rasterisers disagree, the history says what the GPU left", async () => {
  // The twin's coverage is 1 and the GPU's 0, since float32 cannot hold the sum.
  const frame = await lab.render(
    stage([card("wall", 0, RED), card("veil", 0.1, BLUE, { alpha: "mask" })] as never),
    UNLIT,
    change.term("opacity", "f32(big + small > big)", {
      parts: "veil",
      parameters: { big: 1e9, small: 1 },
    }),
  );
  const stored = (await rowsAt(frame)).at(-1)!;
  assert.deepEqual([stored.sameVisibility, stored.afterB, stored.gpuB], [false, 1, 0]);
  assert.match(stored.note!, /GPU's rasteriser disagrees, and leaves wall triangle 0/);
  assert((await frame.history(28, 26, { precision: "float32" })).array("sameVisibility").at(-1));
});

for (const look of ["stylized", "eyes", "toon", "probes"] as const) {
  Deno.test(`histories of the ${look} sample end in its stored pixels`, async () => {
    const frame = await lab.render(await lab.sample({ look, size: [96, 96] }));
    const pixels = Array.from(
      { length: 48 * 48 },
      (_, i) => [24 + i % 48, 8 + Math.floor(i / 48)] as const,
    );
    const rows = (await frame.history(pixels)).objects() as HistoryRow[];
    const stored = rows.filter(({ outcome }) => outcome === "stored");
    const agreed = stored.filter((row) => row.sameVisibility && !row.note);
    assert(stored.length === pixels.length && agreed.length > 0.98 * pixels.length);
    assert(rows.some(({ outcome }) => outcome === "overwritten"));
    // The twin's own sampler is off by 1e-3 at the median. A last place can still tip a GPU's weight.
    assert(agreed.filter(({ error }) => error! > 1e-4).length < 0.005 * agreed.length);
    const worst = agreed.reduce((a, b) => a.error! > b.error! ? a : b);
    assertNear(after(worst), await pixel(frame, worst.x!, worst.y!), 0.02);
    if (look !== "toon") return;
    assert.match(rows.find(({ outcome }) => outcome === "stamped")!.note!, /^rt1\.b = \d+\/255/);
  });
}

Deno.test("a deferred surface that lost shows its own colour, and not the winner's from the G-buffer", async () => {
  const toon = (name: string, z: number, tint: number[]) => [quad(name, { z }), {
    ...FAMILIES.toon,
    parameters: { ...FAMILIES.toon.parameters, tint },
    state: { ...FAMILIES.toon.state, castsShadow: false },
  }];
  const frame = await lab.render(stage([toon("far", 0, RED), toon("near", 0.1, GREEN)] as never));
  const [lost, won] = await rowsAt(frame);
  const bared = await frame.with(change.state({ visible: false }, { parts: "near" }));
  assertNear(after(lost), await pixel(bared, 28, 26), 0.01);
  assertNear(after(won), await pixel(frame, 28, 26), 1e-5);
  assert(lost.r! > won.r! + 0.3);
});

Deno.test("a dithered surface fails the alpha test at just the pixels that the GPU leaves empty", async () => {
  const { parameters, state } = FAMILIES.toon;
  const frame = await lab.render(stage([[quad("veil"), {
    ...FAMILIES.toon,
    parameters: { ...parameters, opacity: 0.25, clipHighlight: 0 },
    state: { ...state, alpha: "mask" },
  }]] as never));
  const tile = Array.from({ length: 64 }, (_, i) => [24 + i % 8, 24 + (i >> 3)] as const);
  const rows = (await frame.history(tile)).objects() as HistoryRow[];
  const kept = rows.filter(({ outcome }) => outcome === "written").map(({ point }) => point);
  assert.equal(kept.length, 16);
  assert.deepEqual(rows.filter(({ gpuA }) => gpuA === 1).map(({ point }) => point), kept);
  assert(rows.filter(({ outcome }) => outcome === "failed alpha").length >= 48);
});

Deno.test("a NaN is traced to its fragment, and is no disagreement with the GPU", async () => {
  const frame = await (await draw(card("wall", 0, RED))).with(
    change.term("cloth.color", "vec3f(sqrt(below))", { parameters: { below: -1 } }),
  );
  const [fragment, stored] = await rowsAt(frame);
  assert.deepEqual([fragment.r, stored.gpuR, stored.error], [NaN, NaN, 0]);
});
