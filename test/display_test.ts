import assert from "node:assert/strict";
import { parseHTML } from "linkedom";
import * as twinshade from "@twinshade/lab";
import { applyChanges, aq, change, FAMILIES, textureOf } from "@twinshade/lab";
import { numberText, shareText } from "../lib/notebook/display/values.ts";
import { hashOf } from "../lib/support/hash.ts";
import { decodePicture, inTempFolder, lab, quad, stage, termAt, texture } from "./support/lab.ts";
import { AWKWARD, CELLS, SETUP } from "./support/showcase.ts";

const DISPLAY = Symbol.for("Jupyter.display");
const frame = await lab.render(stage([[quad("left", { x: -0.5 })], [quad("right", { x: 0.5 })]]));

/** What the kernel would make of a cell's value. */
async function shown(value): Promise<Record<string, string>> {
  return await value[DISPLAY]?.() ?? { "text/plain": Deno.inspect(value) };
}

const textOf = async (value) => (await shown(value))["text/plain"];
const pageOf = async (value) => parseHTML((await shown(value))["text/html"]).document;
const lineOf = (file: string, text: string) =>
  Deno.readTextFileSync(new URL(`../lib/shaders/${file}`, import.meta.url)).split("\n")
    .findIndex((line) => line.includes(text)) + 1;

async function countColor(value, color: number[]): Promise<number> {
  const { data } = await decodePicture(Uint8Array.fromBase64((await shown(value))["image/png"]));
  let count = 0;
  for (let at = 0; at < data.length; at += 4) count += +color.every((x, i) => data[at + i] === x);
  return count;
}

Deno.test("every kind of value shows itself briefly, in a cell and in console.log", (t) =>
  inTempFolder(async (folder) => {
    const body = Object.values(CELLS).map(([code]) =>
      `async () => { ${code.replace(/^(.*;\n)?/s, "$&return ")} }`
    );
    const AsyncFunction = (async () => {}).constructor;
    const cells = await AsyncFunction("twinshade", "folder", `${SETUP} return [${body}];`)(
      twinshade,
      folder,
    );
    for (const [i, [name, [, says]]] of Object.entries(CELLS).entries()) {
      await t.step(name, async () => {
        const value = await cells[i]();
        const bundle = await shown(value);
        assert.match(bundle["text/plain"], says);
        assert(JSON.stringify(bundle).length < 150_000);
        for (const text of [bundle["text/plain"], Deno.inspect(value)]) {
          assert.doesNotMatch(text, /Array\(\d+\)|\[object /);
        }
        assert.doesNotMatch(bundle["text/html"] ?? "", /undefined/);
        assert(bundle["text/plain"].split("\n").length <= 40);
        // A plain list is logged item by item, as any is.
        if (Object.getPrototypeOf(value) === Array.prototype || name === "palette") return;
        assert(Deno.inspect(value).split("\n").length <= 80);
      });
    }
  }));

Deno.test("showing leaves values plain, and other objects alone", async () => {
  const red = texture(1, 1, [255, 0, 0, 255]);
  const copy = structuredClone(red);
  assert(await countColor(red, [255, 0, 0]) > 10_000);
  assert.deepEqual([red, hashOf(red)], [copy, hashOf(copy)]);
  assert.deepEqual(Object.getOwnPropertySymbols(red), []);

  const blue = { ...red, levels: texture(1, 1, [0, 0, 255, 255]).levels };
  assert.equal(await countColor(blue, [255, 0, 0]), 0);
  assert(await countColor(blue, [0, 0, 255]) > 10_000);

  const lookalike = { format: 1, kind: 2, layers: 3, levels: null, view: 5 };
  const others = [{}, [], [1, 2], [{ a: 1 }], { name: "a", edits: ["b"] }, new Map(), new Date(0)];
  for (const other of others) assert.equal(other[DISPLAY], undefined);
  let reads = 0;
  Deno.inspect({
    get lazy() {
      return reads++;
    },
  });
  assert.equal(reads, 0);
  assert.match(Deno.inspect(lookalike), /levels: null/);
  const own = Object.assign({}, { [DISPLAY]: () => ({ "text/plain": "mine" }) });
  assert.equal(await textOf(own), "mine");
  await assert.rejects(shown({ ...red, layers: 2 }), /Cannot show the cell's value: .*2 layers/);
});

Deno.test("a texture shows each mip and face, and its alpha only where that varies", async () => {
  const [red, green] = [texture(2, 2, Array(4).fill([255, 0, 0, 255]).flat()), [0, 255, 0, 255]];
  const odd = { ...red, levels: [red.levels[0], texture(1, 1, green).levels[0]] };
  assert(await countColor(odd, green) > 10_000);
  const faces = [...Array(6).keys()].map((face) => texture(1, 1, [40 * face, 9, 200, 255]));
  const cube = twinshade.stackTextures(faces, "cube");
  for (const face of faces.keys()) {
    assert.equal(await countColor(cube, [40 * face, 9, 200]), 144 ** 2);
  }
  assert(await countColor(texture(1, 1, [255, 0, 0, 77]), [77, 77, 77]) > 10_000);
  const spoiled = { width: 1, height: 1, data: Float32Array.of(NaN, 0, 0, 1) };
  assert(await countColor(spoiled, [255, 0, 255]) > 10_000);
  const bright = textureOf({ width: 1, height: 1, data: Float32Array.of(8, 8, 8, 1) });
  assert.match(await textOf(bright), /rgba32float, linear\..* at −3 EV/);
});

Deno.test("numbers keep four digits, and only an exact one looks exact", () => {
  assert.deepEqual(
    [1, 0.99996, 0.5, -0.012345678, 1234.5678, 999.96, 123456789, 1.23456e-7, 1e21, NaN, -Infinity]
      .map(numberText),
    [
      "1",
      "1.000",
      "0.5",
      "−0.01235",
      "1234.6",
      "1000.0",
      "123456789",
      "1.23e−7",
      "1e+21",
      "NaN",
      "−∞",
    ],
  );
  assert.deepEqual(
    [0, 1, 0.12345, -0.5, 0.00042, 3e-9].map(shareText),
    ["0%", "100.0%", "12.3%", "−50.0%", "0.042%", "3e−7%"],
  );
});

Deno.test("a table aligns numbers on their points, and counts the rows that it cuts", async () => {
  const table = aq.table({ x: [12.5, 0.125, 3, null], v: [[1, 0.5], null, [1 / 3, 2], [0, 0]] });
  assert.deepEqual((await textOf(table)).split("\n"), [
    "     x  v",
    "12.5    (1, 0.5)",
    " 0.125  –",
    " 3      (0.3333, 2)",
    " –      (0, 0)",
  ]);
  const long = aq.table({ i: [...Array(1500).keys()] });
  assert.equal((await pageOf(long)).querySelectorAll("tbody tr").length, 120);
  assert.match((await shown(long))["text/html"], /1,380 more rows, of 1,500/);
  assert.match(await textOf(long), /\n19\n1,480 more rows/);
  assert.match(await textOf(long.filter((row) => row.i < 0)), /No rows/);
});

Deno.test("a wide table names the columns that are null in every row, shown or not", async () => {
  const rows = Array.from({ length: 130 }, (_, a) => (
    { a, b: 1, c: 1, d: 1, e: 1, late: a === 129 ? "x" : null, none: null }
  ));
  const lines = (await textOf(aq.from(rows))).split("\n");
  assert.match(lines[0], /e +late$/);
  assert.equal(lines.at(-1), "110 more rows, of 130. Null throughout: none.");
});

Deno.test("a share is a percentage until a user gives its column other values", async () => {
  const baseline = await frame.with(change.light({ intensity: 0.5 }));
  const points = await frame.pick({ count: 2 });
  const { summary } = await lab.experiment({
    reference: frame,
    baseline,
    variants: { frame },
    points,
  });
  const errors = summary.select("meanError");
  const percentage = new RegExp(`${(100 * errors.get("meanError", 0)).toFixed(1)}%`);
  assert.match(await textOf(errors), /^Mean absolute error/);
  assert.match(await textOf(errors.rename({ meanError: "e" }).orderby("e")), percentage);
  assert.doesNotMatch(await textOf(errors.derive({ meanError: (d) => 100 * d.meanError })), /%/);
});

Deno.test("a linear colour gets a patch of its sRGB", async () => {
  const table = aq.table({ tint: [[0.5, 0, 2]], direction: [[0.5, 0, 2]] });
  const patches = (await pageOf(table)).querySelectorAll("span");
  assert.deepEqual([...patches].map((span) => span.getAttribute("style").match(/#\w{6}/)[0]), [
    "#bc00ff",
  ]);
});

Deno.test("users' text stays text", async () => {
  const own = await lab.material(
    `// Evidence: ${AWKWARD}\nfn own(s: Surface) -> vec3f { let c = s.normal; return c; }`,
  );
  const named = await lab.render(stage([[quad(AWKWARD), own]]));
  for (
    const value of [
      named.scene,
      named.scene.model,
      named.scene.model.meshes[0],
      own,
      named.terms(),
      await named.pick({ count: 1 }),
      named.diff(change.term("own.c", "-c")),
      change.group(AWKWARD, change.size(8, 8)),
      aq.table({ [AWKWARD]: [1] }),
    ]
  ) {
    const { documentElement } = await pageOf(value);
    assert(documentElement.textContent.includes(AWKWARD), Deno.inspect(value));
  }
  assert(!(await textOf(aq.table({ a: ["\x1b[2J"] }))).includes("\x1b"));
});

Deno.test("a diff gives the file, the line, and WGSL that computes what the edits do", async () => {
  const edits = [
    change.term("clothEndpoints.gate", "gate + 1.0", { parts: "left" }),
    change.term("clothEndpoints.gate", "gate * k", { parts: "left", parameters: { k: 3 } }),
    change.term("clothEndpoints.dimmed", "shade", { parts: "left" }),
  ];
  const edited = await frame.with(...edits);
  const { shaders: [gate, dimmed, ...more], table } = frame.diff(edited);
  assert.deepEqual([gate.file, gate.parts, more], ["cloth/endpoints.wgsl", ["left"], []]);
  assert.equal(gate.line, lineOf(gate.file, "fn clothEndpoints"));
  assert(dimmed.after.includes("let dimmed = shade;"));
  assert.deepEqual(table.objects(), [{
    setting: "parameter k",
    before: "–",
    after: "3",
    parts: "left",
  }]);
  const written = await edited.with(
    change.term("cloth.color", "color", { parts: "right", parameters: { k: 3 } }),
    change.function(gate.after.replace("parameters.k", "3.0"), { parts: "right" }),
  );
  assert.deepEqual(
    await termAt(written, 44, 20, "clothEndpoints.gate"),
    await termAt(edited, 12, 20, "clothEndpoints.gate"),
  );

  const line = lineOf(gate.file, "let gate =");
  for (const value of [frame.diff(edits[0]), edits[0]]) {
    assert.match(
      await textOf(value),
      new RegExp(`at cloth/endpoints.wgsl:${line}\n[^]*\n- +${line} +let gate = min`),
    );
  }
  assert.equal(edited.diff(frame).shaders[0].before, gate.after);
  assert.equal(await textOf(frame.diff(frame)), "Nothing differs.");
  assert.match(await textOf(change.term("mine.lit", "1.0")), /\+ 1\.0\n.*frame\.diff/);
  assert.throws(() => frame.diff(frame.with() as never), /give a scene/);
  assert.throws(() => frame.diff(stage([[quad("other")]])), /in place of left/);
});

Deno.test("a diff gives other settings' old and new values, once for all their parts", async () => {
  const other = applyChanges(
    frame.scene,
    change.display({ exposure: 1 }),
    change.pose({ nodes: { root: { translation: [0, 1, 0] } } }),
    change.sampler("base", { wrapU: "clamp-to-edge" }),
    change.texture("base", texture(1, 1, [1, 2, 3, 255], "srgb"), { parts: "right" }),
  );
  const rows = frame.diff(other).table.objects().map(Object.values);
  assert.deepEqual(rows.slice(0, 3), [
    ["display exposure", "−0.8", "1", null],
    ["pose node root translation", "(0, 0, 0)", "(0, 1, 0)", "all"],
    ["slot base wrapU", "repeat", "clamp-to-edge", "all"],
  ]);
  assert.equal(rows.length, 4);
  assert.notEqual(rows[3][1], rows[3][2]);

  const replaced = frame.diff(change.function("fn luma(color: vec3f) -> f32 { return color.g; }"));
  assert.match(await textOf(replaced), /function luma on left, right, at color\.wgsl:\d+/);
  const hair = frame.diff(change.material(FAMILIES.hair)).table.objects()[0];
  assert.match(Object.values(hair).join(), /^shade,.*cloth,.*hair,/);
});

Deno.test("terms are listed with their WGSL and its place, by part, name or provenance", async () => {
  const [gate] = frame.terms({ name: /Endpoints\.gate$/ }).objects();
  assert.equal(gate.source, `cloth/endpoints.wgsl:${lineOf("cloth/endpoints.wgsl", "let gate =")}`);
  assert.deepEqual([gate.type, gate.provenance], ["f32", "evidence"]);
  assert.match(gate.basis, /^ramp alpha/);

  const edited = await frame.with(
    change.term("clothEndpoints.gate", "gate * 0.5", { parts: "left" }),
  );
  const expressions = (
    part?: string,
  ) => [...edited.terms({ part, name: "clothendpoints.GATE" }).array("expression")];
  assert.deepEqual(expressions("left"), ["gate * 0.5"]);
  assert.deepEqual(expressions(), ["gate * 0.5", gate.expression]);
  assert.equal(edited.terms().numRows(), frame.terms().numRows() + 1);

  const grades = frame.terms({ provenance: "adaptation" }).array("provenance");
  assert.deepEqual(new Set(grades), new Set(["adaptation"]));
  assert.throws(() => frame.terms({ name: "gaet" }), /No term "gaet".*gate/);
  assert.throws(() => frame.terms({ part: "lefty" }), /left/);
  assert.throws(() => frame.terms({ parts: "left" } as never), /parts/);
});
