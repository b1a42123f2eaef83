import assert from "node:assert/strict";
import { aq, change, Plot } from "@twinshade/lab";
import { parseHTML } from "linkedom";
import { Buffer } from "node:buffer";
import { inflateSync } from "node:zlib";
import { cropped } from "../lib/assets/image.ts";
import { filesOf } from "../lib/figures/set/manifest.ts";
import { sha256 } from "../lib/support/hash.ts";
import {
  assertNear,
  cloth,
  decodePicture,
  inTempFolder,
  lab,
  quad,
  stage,
  texture,
} from "./support/lab.ts";
import { Random } from "./support/random.ts";

const random = new Random(4);
const noise = texture(32, 32, random.list(32 * 32 * 4, () => 40 + random.below(200)), "srgb");
const frame = await lab.render(stage([[quad("card"), cloth({ slots: { base: noise } })]]));
const darker = await frame.with(change.term("halved", "0.5 * halved"));
const result = await lab.experiment({
  reference: frame,
  baseline: darker,
  variants: { restored: frame },
  points: await frame.pick(),
});
const AWKWARD = "[a] <b>|</b> *c* 5% $d_e$ #{f}\\g &amp;\n# h";
const read = (path: string) => Deno.readTextFileSync(path);
const contents = (folder: string) =>
  Object.fromEntries(
    [...Deno.readDirSync(folder)].map(({ name }) => [
      name,
      sha256(Deno.readFileSync(`${folder}/${name}`)),
    ]),
  );

Deno.test("every file is in the manifest, and a second export gives the same bytes", () =>
  inTempFolder(async (out) => {
    const write = (out: string) =>
      lab.figures("set", {
        errors: result.plot(),
        detail: result.crops(),
        turn: frame.turntable({ frames: 3 }),
        points: result.table,
        gate: frame.term("gate"),
      }, { out, numbers: { error: 0.5 } });
    const manifest = await write(out);
    await write(`${out}/again`);
    const { "manifest.json": _, ...files } = contents(`${out}/set`);
    assert.deepEqual(filesOf(manifest), files);
    assert.deepEqual(contents(`${out}/again/set`), contents(`${out}/set`));
    assert.deepEqual(
      Object.values(manifest.figures).map(({ id, kind, domain }) => `${id} ${kind} ${domain}`),
      [
        "set/errors plot scene-linear",
        "set/detail picture display",
        "set/turn animation display",
        "set/points table scene-linear",
        "set/gate picture raw",
      ],
    );
    assert.equal(
      manifest.versions.twinshade,
      JSON.parse(Deno.readTextFileSync(new URL("../package.json", import.meta.url))).version,
    );
    for (const page of ["index.html", "README.md"]) {
      const links = [...read(`${out}/set/${page}`).matchAll(/(?:href="|src="|\]\()([^/")]+)[")]/g)];
      assert.deepEqual(
        new Set([...links.map(([, file]) => file), "index.html", "README.md"]),
        new Set([...Object.keys(files), "manifest.json"]),
      );
    }
  }));

Deno.test("a plot's SVG and PDF carry a part of the font, and the PDF has text and no date", () =>
  inTempFolder(async (out) => {
    const marks = [Plot.text(["Z"], { x: 0, y: 0, fill: "black", stroke: "white" })];
    const chart = lab.chart({ title: "Q", caption: "W", ariaLabel: AWKWARD, axis: null, marks });
    await lab.figures("set", { chart }, { out });
    const fonts = [...read(`${out}/set/chart.svg`).matchAll(/font\/woff2;base64,([^)]+)/g)]
      .map(([, digits]) => atob(digits));
    assert.deepEqual(fonts.map((font) => font.slice(0, 4)), ["wOF2", "wOF2"]);
    assert(fonts.every(({ length }) => length < 4000));

    const bytes = Buffer.from(Deno.readFileSync(`${out}/set/chart.pdf`));
    const pdf = bytes.toString("latin1");
    assert.deepEqual(pdf.match(/(?<=FontName \/[A-Z]{6}\+)\S+/g)!.sort(), [
      "Inter-Regular",
      "Inter-SemiBold",
    ]);
    assert(!/Date|D:\d|Helvetica/.test(pdf) && bytes.length < 10000);
    const streams = [...pdf.matchAll(/stream\n(.*?)\nendstream/gs)]
      .map(([, data]) => inflateSync(Buffer.from(data, "latin1")).toString("latin1")).join();
    for (const letter of "QWZ") {
      assert(streams.includes(`<00${letter.charCodeAt(0).toString(16)}>`));
    }
    // The title, the caption, the halo, and the text again in front of it.
    assert.equal(streams.match(/> Tj/g)!.length, 4);
  }));

Deno.test("composites have their untouched originals beside them, each stored once", () =>
  inTempFolder(async (out) => {
    const crop = { around: [28, 24] as [number, number], size: 16 };
    const items = {
      detail: result.crops(crop),
      ab: (await lab.compare(frame, darker)).crops(crop),
    };
    const stored = (file: string) => decodePicture(Deno.readFileSync(`${out}/set/${file}`));
    const { figures } = await lab.figures("set", { ...items, frame }, { out });
    const A = "detail.A-original.png";
    assert.deepEqual(figures.detail.originals, { reference: "frame.png", A, B: "frame.png" });
    assert.deepEqual(figures.ab.originals, { A: "frame.png", B: A });
    assert.deepEqual(await stored(A), await darker.picture());
    assert.deepEqual(await stored("frame.png"), await frame.picture());

    await lab.figures("set", items, { out, originals: "cropped" });
    const box = { x: 20, y: 16, width: 16, height: 16 };
    assert.deepEqual(await stored(A), cropped(await darker.picture(), box));
  }));

Deno.test("a comparison's crops hold the pictures that were compared, in either domain", async () => {
  const capture = await lab.capture({ color: (await frame.plant({ preExposure: 1 })).color });
  for (
    const [reference, options, supersample] of [
      [frame, { domain: "display", supersample: 3 }, 3],
      [frame, { domain: "display", supersample: 1 }, 1],
      [capture, {}, 1],
    ] as const
  ) {
    const { A, B } = (await (await lab.compare(reference, darker, options)).crops()).originals!;
    assert.deepEqual(B.image, await darker.picture({ supersample }));
    // The twin pictures a capture, from a narrower target.
    assertNear(
      A.image.data,
      (await frame.picture({ supersample })).data,
      reference === frame ? 0 : 1,
    );
  }
});

Deno.test("users' text stays text in Markdown, LaTeX and the index", () =>
  inTempFolder(async (out) => {
    const table = aq.from([{ [AWKWARD]: AWKWARD, n: -1.23456e-7 }, { [AWKWARD]: null, n: 2 }]);
    const { figures } = await lab.figures("set", { table, frame }, {
      out,
      title: AWKWARD,
      captions: { table: AWKWARD, frame: AWKWARD },
      numbers: { "50% off": 0.12345 },
    });
    assert.equal(figures.frame.caption, AWKWARD);
    assert.match(figures.frame.method!, /^The frame in sRGB/);

    const markdown = String.raw`\[a\] \<b\>\|\</b\> \*c\* 5% \$d\_e\$ \#{f}\\g \&amp; \# h`;
    assert.equal(
      read(`${out}/set/table.md`),
      `| ${markdown} | n |\n| --- | --: |\n| ${markdown} | −1.235e−7 |\n| – | 2 |\n`,
    );
    assert(read(`${out}/set/README.md`).startsWith(`# ${markdown}\n`));
    const latex = String
      .raw`{[}a{]} \textless{}b\textgreater{}\textbar{}\textless{}/b\textgreater{} {*}c{*} 5\% \$d\_e\$ \#\textbraceleft{}f\textbraceright{}\textbackslash{}g \&amp; \# h`;
    const lines = read(`${out}/set/table.tex`).split("\n");
    assert(lines.includes(`\\caption{${latex}}\\label{tab:set/table}`));
    assert(lines.includes(latex + String.raw` & \ensuremath{-1.235\times10^{-7}} \\`));
    assert(
      read(`${out}/set/numbers.tex`)
        .endsWith("\\twinshadedefine{set}{50- off}{\\ensuremath{0.1235}}{\\ensuremath{12.3}}\n"),
    );
    assert.deepEqual(JSON.parse(read(`${out}/set/numbers.json`)), { "50% off": 0.12345 });

    const { document } = parseHTML(read(`${out}/set/index.html`));
    for (const tag of ["h1", "th", "td"]) {
      assert.equal(document.querySelector(tag)!.textContent, AWKWARD);
    }
  }));

Deno.test("a set names its model and material file, and holds no absolute path", () =>
  inTempFolder(async (out) => {
    Deno.writeTextFileSync(
      `${out}/flat.wgsl`,
      "fn shade(s: Surface) -> vec3f { return vec3f(1); }",
    );
    const own = await lab.render(
      await lab.sample(),
      change.size(16, 16),
      change.material(await lab.material(`${out}/flat.wgsl`)),
    );
    const manifest = await lab.figures("set", { own }, { out });
    const { modelFile, materialFile } = manifest.inputs[manifest.frames[own.id].inputs];
    for (const { name, sha256: hash } of [modelFile!, materialFile!]) {
      assert.equal(
        sha256(Deno.readFileSync(new URL(`../data/sample/${name}`, import.meta.url))),
        hash,
      );
    }
    assert("flat.wgsl" in manifest.shaders[manifest.frames[own.id].shaders]);
    assert(!JSON.stringify(manifest).includes(out));

    const before = contents(`${out}/set`);
    const path = `${out}/map.png`;
    const marks = [Plot.text([path], { x: 0, y: 0 })];
    for (
      const [items, options] of [
        [{ frame }, { captions: { frame: `From (${path})` } }],
        [{ frame }, { captions: { frame: "From C:\\Users\\me\\map.png" } }],
        [{ frame }, { numbers: { [path]: 1 } }],
        [{ item: frame.with(change.group(`base from ${path}`, change.texture("base", noise))) }],
        [{ item: lab.gallery({ [path]: frame }) }],
        [{ item: aq.from([{ path }]) }],
        [{ item: lab.chart({ title: "T", caption: "C", marks }) }],
      ]
    ) {
      await assert.rejects(lab.figures("set", items, { out, ...options }), /the absolute path/);
    }
    assert.deepEqual(contents(`${out}/set`), before);
    const innocent = "x /2.0/y, hair.n1/tmp/z, ../tmp/map.png and https://example.org/tmp/a";
    await lab.figures("set", { frame }, { out, captions: { frame: innocent } });
  }));

Deno.test("an export that cannot be right says why, and JupyterLab's checkpoints do not stop one", () =>
  inTempFolder(async (out) => {
    const table = result.summary;
    for (
      const [items, options, cause] of [
        [{ frame }, { captions: { fram: "x" } }, /No item to caption "fram". Nearest: "frame"/],
        [{ table }, { varies: ["table.meanEror"] }, /Nearest: "table.meanError"/],
        [{ readme: table }, {}, /two files as README.md/],
        [{ frame }, { numbers: { a: NaN } }, /the number a: it is NaN/],
        [{ frame }, { numbers: { "a%": 1, "a#": 2 } }, /would call both "a-"/],
        [{ frame }, { caption: "x" }, /caption/],
      ] as const
    ) await assert.rejects(lab.figures("set", items, { out, ...options }), cause);
    assert.deepEqual([...Deno.readDirSync(out)], []);

    await lab.figures("set", { table }, { out });
    Deno.mkdirSync(`${out}/set/.ipynb_checkpoints`);
    await lab.figures("set", { frame }, { out });
  }));
