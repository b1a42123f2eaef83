// What an ordinary slip in a cell leads to.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { aq, change, Plot } from "@twinshade/lab";
import { inTempFolder, lab, quad, stage } from "./support/lab.ts";

const scene = stage([[quad("card")]]);
const frame = await lab.render(scene);

Deno.test("a misspelt option names the nearest, and a promise asks for its await", async () => {
  assert.throws(() => change.light({ intensty: 1 }), /"intensty". Nearest: "intensity"/);
  await assert.rejects(frame.pick({ parts: "card" }), /"parts". Nearest: "part"/);
  await assert.rejects(frame.probe(frame.pick()), /Is an await missing/);
  await assert.rejects(lab.render(Promise.resolve(scene)), /Is an await missing/);
});

Deno.test("a change's name reads as words", () => {
  assert.equal(
    change.mapping("normal", { flipGreen: true }).name,
    "mapping normal = flipGreen true",
  );
  assert.equal(change.camera("face").name, "camera = face");
  assert.equal(change.localLight("kicker", null).name, "localLight kicker = none");
});

Deno.test("a chart of a column that its data lacks is refused", async () => {
  const rows = [{ point: 1, error: 2 }, { point: 2, error: 3 }];
  const chart = (mark: Plot.Markish) => lab.chart({ title: "t", caption: "c", marks: [mark] });
  for (const data of [rows, aq.from(rows)]) {
    await assert.rejects(chart(Plot.line(data, { x: "point", y: "eror" })), /Nearest: "error"/);
    await assert.rejects(
      chart(Plot.barY(data, { x: "point", y: "eror" })),
      /no mark has a value for y/,
    );
  }
});

Deno.test("an experiment's figures say that two things differ, and another material is one thing", async () => {
  const flat = await lab.material("fn shade(surface: Surface) -> vec3f { return vec3f(0.5); }");
  const both = change.group(
    "both",
    change.light({ intensity: 0.5 }),
    change.term("cloth.color", "color * 2.0"),
  );
  const result = await lab.experiment({
    reference: frame,
    baseline: frame,
    variants: { both, flat: change.material(flat) },
    points: await frame.pick({ count: 2 }),
  });
  assert.doesNotMatch(result.of("flat").note ?? "", /things differ/);
  assert.match((await result.plot()).svg!, /2 things differ at once/);
  await inTempFolder(async (out) => {
    const items = { plot: result.plot(), crops: result.crops({ size: 16 }), table: result.table };
    for (const { caption } of Object.values((await lab.figures("set", items, { out })).figures)) {
      assert.match(caption!, /“both”: 2 things differ at once/);
    }
    assert.match(Deno.readTextFileSync(`${out}/set/README.md`), /reference is planted/);
  });
});

Deno.test("an export of a frame from before an edit says so", () =>
  inTempFolder(async (out) => {
    const write = (level: number) =>
      Deno.writeTextFileSync(
        `${out}/flat.wgsl`,
        `fn shade(surface: Surface) -> vec3f { return vec3f(${level}); }`,
      );
    write(0.5);
    const flat = change.material(await lab.material(`${out}/flat.wgsl`));
    const before = await lab.render(scene, flat);
    write(0.25);
    const { figures } = await lab.figures("set", { before, after: lab.render(scene, flat) }, {
      out,
    });
    assert.match(figures.before.note!, /earlier version of flat.wgsl/);
    assert.equal(figures.after.note, undefined);
    assert.match(Deno.readTextFileSync(`${out}/set/index.html`), /earlier version of flat.wgsl/);
  }));

Deno.test("a first frame is compared with nothing, and is saved into a folder that is new", () =>
  inTempFolder(async (folder) => {
    const small = await lab.render(scene, change.size(32, 32));
    assert.deepEqual(await small.notes(), []);
    await small.save(`${folder}/new/frame.png`);
    assert(existsSync(`${folder}/new/frame.png`));
  }));
