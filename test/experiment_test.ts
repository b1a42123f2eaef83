import assert from "node:assert/strict";
import { applyChanges, change, type Frame } from "@twinshade/lab";
import { assertNear, cloth, lab, quad, stage, texture, UNLIT } from "./support/lab.ts";

const scene = stage([[quad("left", { x: -0.5 })], [quad("right", { x: 0.5 })]]);
const reference = await lab.render(scene, UNLIT);
const points = [
  ...await reference.pick({ part: "left", count: 2 }),
  ...await reference.pick({ part: "right", count: 1 }),
];
const grey = (level: number, parts?: string) =>
  change.parameter("tint", [level, level, level], { parts });
const compare = async (baseline: Frame, variant: Frame, truth = reference) =>
  (await lab.experiment({ reference: truth, baseline, variants: { variant }, points })).of(
    "variant",
  );

Deno.test("an experiment reports each point's ratio, and regressions beside improvements", async () => {
  const result = await compare(
    await reference.with(grey(0.5, "left")),
    await reference.with(grey(0.9, "left"), grey(1.4, "right")),
  );
  assertNear(result.rows.map(({ ratio }) => ratio), [0.9, 0.9, 1.4]);
  assert.deepEqual(result.rows.map(({ outcome }) => outcome), ["improved", "improved", "worsened"]);
  assertNear([result.baselineError, result.meanError], [1 / 3, 0.2]);
  assert.deepEqual(
    [result.improved, result.worsened, result.changedPixels, result.identicalInputs],
    [2, 1, 2048, true],
  );
  assert.equal(result.note, null);
});

Deno.test("an experiment says when several things differ at once, however they were named", async () => {
  const both = await reference.with(change.light({ intensity: 2, direction: [0, 1, 1] }), grey(2));
  assert.match(
    (await compare(reference, both)).note!,
    /3 things differ at once.*light direction, light intensity, parameter tint/,
  );
  const [short, long] = await Promise.all(
    ["color", "cloth.color"].map((name, i) => reference.with(change.term(name, `vec3f(${i + 2})`))),
  );
  assert.equal((await compare(short, long)).note, null);
});

Deno.test("a point that adds nothing to its pixel is neither picked nor counted", async () => {
  const veil = cloth({ parameters: { opacity: 0 }, state: { alpha: "blend" } });
  const clear = await lab.render(stage([[quad("veil", { z: 0.1 }), veil], [quad("wall")]]));
  const picked = await clear.pick();
  assert(picked.every(({ part }) => part === "wall"));
  const solid = await clear.with(change.parameter("opacity", 1));
  const { rows } = (await lab.experiment({
    reference: clear,
    baseline: clear,
    variants: { solid },
    points: picked,
  })).of("solid");
  assert(rows.every(({ reason }) => reason === "no part of its pixel in the variant"));
  assert(
    !(await clear.with(change.term("opacity", "zero / also", { parameters: { zero: 0, also: 0 } })))
      .valid,
  );
});

Deno.test("a hidden point stays in the table with its reason, and out of both means", async () => {
  const baseline = await reference.with(grey(0.5, "left"));
  const result = await compare(
    baseline,
    await baseline.with(change.state({ visible: false }, { parts: "right" })),
  );
  assert.deepEqual([result.rows[2].outcome, result.rows[2].reason, result.rows[2].ratio], [
    "excluded",
    "hidden in the variant",
    null,
  ]);
  assertNear([result.points, result.excluded, result.meanError, result.baselineError], [
    2,
    1,
    0.5,
    0.5,
  ]);
  assert.equal(result.identicalInputs, false);
});

Deno.test("a black reference excludes its point and gives no infinite ratio", async () => {
  const result = await compare(reference, reference, await reference.with(grey(0)));
  assert.deepEqual([result.meanError, result.excluded, result.rows[0].reason], [
    null,
    3,
    "the reference has no luminance",
  ]);
});

Deno.test("points follow their triangles to another camera", async () => {
  const byUv = await reference.with(
    change.term("cloth.color", "vec3f(1.0 + surface.uv.x + 2.0 * surface.uv.y)"),
  );
  const moved = await byUv.with(
    change.camera({ position: [0.3, 0.2, 1.4] }),
    change.size(512, 512),
  );
  const result = await compare(byUv, moved, byUv);
  assert(
    result.points === 3 && result.meanError! > 0 && result.meanError! < 0.005 &&
      result.rows[0].x! > 64,
  );
  assert.match(result.note!, /nearby samples/);
});

Deno.test("a change says when it alters no pixel, or redraws visibility", async () => {
  const idle = await reference.with(change.parameter("rampRow", 0.25));
  assert.deepEqual(await idle.notes(), ["The change alters no pixel."]);
  assert.equal((await compare(reference, idle)).note, "It alters no pixel.");
  assert.deepEqual(await (await reference.with(grey(0.5))).notes(), []);

  const masked = await lab.render(stage([[quad("leaf"), cloth({ state: { alpha: "mask" } })]]));
  assert.deepEqual(
    await (await masked.with(grey(0.5), change.term("lit", "k * lit", { parameters: { k: 3 } })))
      .notes(),
    [],
  );
  for (
    const cut of [
      change.parameter("opacity", 0.2),
      change.term("opacity", "0.2"),
      change.texture("base", texture(1, 1, [9, 9, 9, 9])),
    ]
  ) {
    assert.deepEqual(await (await masked.with(cut)).notes(), [
      "The change redrew visibility, so inputs are not identical.",
    ]);
  }
});

Deno.test("a non-finite pixel makes a frame invalid, and its experiment gives no numbers", async () => {
  const broken = await reference.with(
    change.term(
      "cloth.color",
      "color / (surface.color.x - 1.0 + parameters.normalScale - 1.0) * 1e30 * 1e8",
      { parts: "right" },
    ),
  );
  assert.deepEqual(broken.faults, ["1024 fragments or vertices are infinite or NaN"]);
  const result = await compare(reference, broken);
  assert.deepEqual([result.valid, result.meanError], [false, null]);
  assert((await broken.with(change.term("cloth.color", "vec3f(1)"))).valid);
  assert(!(await broken.with(grey(0.5, "left"))).valid);
});

Deno.test("picking is seeded, stays clear of edges, and can be limited by a term", async () => {
  const where = async (options: object) =>
    (await reference.probe(await reference.pick(options), "gate")).objects() as {
      x: number;
      y: number;
    }[];
  const many = await where({ part: "left", count: 200, seed: 2 });
  assert(many.every(({ x, y }) => x >= 2 && x < 30 && y >= 18 && y < 46));
  assert.deepEqual(await where({ part: "left", count: 5, seed: 2 }), many.slice(0, 5));
  assert.notDeepEqual(await where({ part: "left", count: 5, seed: 3 }), many.slice(0, 5));

  const shaded = await reference.with(change.term("cloth.shadow", "surface.uv.y"));
  const low = await shaded.probe(
    await shaded.pick({ count: 20, where: { "cloth.shadow": [0.7, 0.8] } }),
    "cloth.shadow",
  );
  assert([...low.array("gpu")].every((value) => value >= 0.7 && value <= 0.8));
  await assert.rejects(reference.pick({ part: "left", count: 5000 }), /only \d+ are visible/);
});

Deno.test("a frame's id follows its content and not its history", async () => {
  assert.equal((await reference.with(grey(0.5), grey(1))).id, reference.id);
  assert.notEqual((await reference.with(grey(0.5))).id, reference.id);
  assert.throws(() => (scene.light as { intensity: number }).intensity = 2, TypeError);
});

Deno.test("a change that matches nothing, or is malformed, is an error that names the mend", async () => {
  const cases: [() => ReturnType<typeof grey>, RegExp][] = [
    [() => grey(1, "lefft"), /No part "lefft". Nearest: "left"/],
    [() => change.parameter("tnit", 1), /No parameter "tnit". Nearest: "tint"/],
    [() => change.parameter("tint", 1), /it is a vec3f/],
    [() => change.parameter("opacity", NaN), /Cannot set opacity/],
    [() => change.view("bsae", "srgb"), /No slot "bsae". Nearest: "base"/],
    [() => change.function("fn lumma() {}"), /No function "lumma". Nearest: "luma"/],
    [() => change.sampler("base", { filter: "nearest" } as object), /Unrecognized key: "filter"/],
    [() => change.light({ direction: [0, 0, 0] }), /cannot be all zeros/],
    [() => change.pose({ nodes: { rot: { scale: [1, 1, 1] } } }), /No node "rot". Nearest: "root"/],
    [() => change.camera({ target: [0, 0, 1] }), /its own target/],
    [() => change.term("gate", "tint.x", { parameters: { tint: [1, 1, 1] } }), /it exists/],
  ];
  for (const [make, message] of cases) assert.throws(() => applyChanges(scene, make()), message);
  await assert.rejects(
    lab.experiment({ reference, baseline: reference, variants: { reference }, points: [] }),
    /at least one point/,
  );
  await assert.rejects(
    compare(reference, await lab.render(stage([[quad("left")]]))),
    /their meshes differ/,
  );
});
