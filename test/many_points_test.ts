// The paths that only long lists and large results take, each against the plain result.

import assert from "node:assert/strict";
import { aq, change, type Frame, type ProbeRow, type Table } from "@twinshade/lab";
import { RecentResults } from "../lib/support/memo.ts";
import { assertNear, cloth, lab, quad, stage, texture } from "./support/lab.ts";

const base = texture(8, 8, Array.from({ length: 256 }, (_, i) => i % 4 === 3 ? 255 : i * 37 % 256));
const scene = stage([
  [quad("left", { x: -0.5 }), cloth({ slots: { base } })],
  [quad("right", { x: 0.5 })],
  [
    quad("veil", { z: 0.2, half: 0.2 }),
    cloth({ parameters: { opacity: 0.5 }, state: { alpha: "blend" } }),
  ],
]);
const frame = await lab.render(scene, change.size(160, 160));

Deno.test("a probe's table gives what a table of plain rows does, under arquero's verbs", async () => {
  const table = await frame.probe(await frame.pick({ count: 5 }));
  const plain = aq.from(table.objects());
  const verbs: ((table: Table) => Table)[] = [
    (all) => all.filter((row: ProbeRow) => row.gpu! > 0.5).orderby("twin", "term", "point").reify(),
    (all) => all.groupby("part").rollup({ most: aq.op.max("difference") }),
    (all) => all.concat(all).slice(-3),
    (all) => all.join_left(all.select("point", "x").dedupe(), "point"),
  ];
  for (const verb of verbs) assert.deepEqual(verb(table).objects(), verb(plain).objects());
  assert.equal(table.toCSV(), plain.toCSV());
  assert.deepEqual([...table.column("gpu")!], plain.array("gpu"));
  assert.equal(table.get("term", table.numRows()), undefined);
});

Deno.test("studies that take points in stretches give each point what it gets alone", async () => {
  const points = await frame.pick({ count: 5000 });
  assert.equal(new Set(points.map((point) => JSON.stringify(point))).size, 5000);
  assert.deepEqual(points.slice(0, 40), await frame.pick({ count: 40 }));
  const last = points.slice(-20);
  const [all, few] = [await frame.predict(points), await frame.predict(last)];
  assertNear(all.array("withGpuSampler"), all.array("stored"), 1e-5);
  assertNear(all.slice(-60).array("withGpuSampler"), few.array("withGpuSampler"));

  const other = await frame.with(change.parameter("tint", [1, 0, 1], { parts: "left" }));
  const [many, some] = [
    await frame.divergence(other, points.slice(-2100)),
    await frame.divergence(other, last),
  ]
    .map(({ table }) => table.select(aq.not("point")).slice(-20).objects());
  assert.deepEqual(many, some);
});

Deno.test("an experiment takes more points than a call takes arguments", async () => {
  const points = Array(150_000).fill(await frame.pointAt(120, 80));
  const variants = { dim: change.parameter("tint", [0.5, 0.5, 0.5]) };
  const result = await lab.experiment({ reference: frame, baseline: frame, variants, points });
  assert.equal(result.of("dim").worsened, 150_000);
});

Deno.test("changed pixels are those that differ between the whole frames", async () => {
  const points = await frame.pick({ count: 1 });
  const plainCount = async (other: Frame) => {
    const [{ data: a }, { data: b }] = [await frame.linear(), await other.linear()];
    return new Set(a.keys().filter((at) => a[at] !== b[at]).map((at) => at >> 2)).size;
  };
  for (
    const edit of [
      change.parameter("tint", [1, 0, 1], { parts: "left" }),
      change.parameter("opacity", 0.2, { parts: "veil" }),
      change.state({ alpha: "multiply" }, { parts: "veil" }),
      change.light({ intensity: 0.3 }),
      change.target("rg11b10ufloat"),
      change.camera({ position: [0.2, 0, 3] }),
    ]
  ) {
    const other = await frame.with(edit);
    const result = await lab.experiment({
      reference: frame,
      baseline: frame,
      variants: { other },
      points,
    });
    const expected = await plainCount(other);
    assert.ok(expected > 0, edit.name);
    assert.equal(result.of("other").changedPixels, expected, edit.name);
  }
});

Deno.test("a cache keeps fewer large results, but always two", () => {
  const heldAfter = (weights: number[]) => {
    const cache = new RecentResults<boolean>(6);
    weights.forEach((weight, i) => cache.get(`${i}`, () => true, weight));
    return weights.map((_, i) => i).reverse().filter((i) => cache.get(`${i}`, () => false)).length;
  };
  assert.equal(heldAfter(Array(9).fill(0.1)), 6);
  assert.equal(heldAfter(Array(9).fill(2)), 3);
  assert.equal(heldAfter(Array(9).fill(100)), 2);
});
