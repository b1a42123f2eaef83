import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { aq, change, type Image } from "@twinshade/lab";
import { encodePng, recompressPng } from "../lib/assets/files/png.ts";
import { collage } from "../lib/figures/collage.ts";
import { busiestPlace } from "../lib/figures/crop_box.ts";
import { markerElements } from "../lib/figures/location.ts";
import { svg } from "../lib/figures/markup.ts";
import { page, pageToImage } from "../lib/figures/page.ts";
import { readExr } from "hdrify";
import {
  cloth,
  decodePicture,
  inTempFolder,
  lab,
  quad,
  stage,
  texture,
  UNLIT,
} from "./support/lab.ts";
import { Random } from "./support/random.ts";

const AWKWARD = '=1+<b>&"x"';
const random = new Random(9);
const noise = texture(32, 32, random.list(32 * 32 * 4, () => 40 + random.below(200)), "srgb");
const frame = await lab.render(stage([[quad(AWKWARD), cloth({ slots: { base: noise } })]]));
const darker = await frame.with(change.term("halved", "0.5 * halved"));
const result = await lab.experiment({
  reference: frame,
  baseline: darker,
  variants: { [AWKWARD]: frame },
  points: await frame.pick(),
});
const listing = (folder: string) => [...Deno.readDirSync(folder)].map(({ name }) => name).sort();

/** How many times a sheet holds these pixels, each as a square of side `zoom`. */
function countCopies(sheet: Image, pixels: number[][], zoom: number): number {
  const words = new Uint32Array(sheet.data.buffer);
  const matches = (start: number) =>
    pixels.every((row, y) =>
      row.every((word, x) =>
        [0, zoom - 1].every((d) =>
          words[start + (y * zoom + d) * sheet.width + x * zoom + d] === word
        )
      )
    );
  return words.filter((_, start) => matches(start)).length;
}

Deno.test("crops hold each frame's own pixels, unchanged", async () => {
  const sheet = await decodePicture(
    (await result.crops({ around: [28, 24], size: 16, zoom: 3 })).png,
  );
  const block = async (source: typeof frame) => {
    const words = new Uint32Array((await source.picture()).data.buffer);
    return Array.from(
      { length: 16 },
      (_, y) => [...words.subarray((16 + y) * 64 + 20).subarray(0, 16)],
    );
  };
  assert.equal(countCopies(sheet, await block(frame), 3), 2);
  assert.equal(countCopies(sheet, await block(darker), 3), 1);
});

Deno.test("a term picture puts values at their place on the legend", async () => {
  const stepped = await frame.with(change.term("cloth.shadow", "step(0.5, surface.uv.x)"));
  const sheet = await decodePicture((await stepped.term("cloth.shadow")).png);
  const [low, high] = [0xff540144, 0xff25e7fd];
  assert.equal(
    countCopies(sheet, Array(32).fill([...Array(16).fill(low), ...Array(16).fill(high)]), 1),
    1,
  );
});

Deno.test("a colour that dips below zero is still pictured as a colour, and a direction is not", async () => {
  const shows = async (value: string, word: number) => {
    const figure = await (await frame.with(change.term("deep", value))).term("deep");
    return countCopies(
      await decodePicture(figure.png),
      Array(32).fill(Array(32).fill(word)),
      1,
    ) === 1;
  };
  assert(await shows("vec3f(-0.01, 0.2158605, 1)", 0xffff8000));
  assert(await shows("vec3f(-0.6, 0.2, 1)", 0xffff9933));
});

Deno.test("a figure set has its files, their hashes and the changes behind them, the same each time", () =>
  inTempFolder(async (out) => {
    const items = () => ({
      frame,
      errors: result.plot(),
      detail: result.crops(),
      points: result.table,
    });
    const manifest = await lab.figures("study", items(), { out, numbers: { error: 0.5 } });
    assert.deepEqual(listing(`${out}/study`), [
      "README.md",
      "detail.A-original.png",
      "detail.png",
      "errors.pdf",
      "errors.png",
      "errors.svg",
      "frame.png",
      "index.html",
      "manifest.json",
      "numbers.json",
      "numbers.tex",
      "points.csv",
      "points.md",
      "points.tex",
    ]);
    for (
      const [file, hash] of Object.values(manifest.figures).flatMap(({ files }) =>
        Object.entries(files)
      )
    ) {
      assert.equal(
        createHash("sha256").update(Deno.readFileSync(`${out}/study/${file}`)).digest("hex"),
        hash,
      );
    }
    assert.equal(
      manifest.frames[manifest.figures.errors.frames.baseline].changes.at(-1)!.edit,
      "term halved = 0.5 * halved",
    );
    assert.deepEqual(JSON.parse(Deno.readTextFileSync(`${out}/study/manifest.json`)), manifest);
    assert.deepEqual(
      await lab.figures("study", items(), { out, numbers: { error: 0.5 } }),
      manifest,
    );

    await lab.figures("study", { frame }, { out });
    assert.deepEqual([listing(out), listing(`${out}/study`)], [["study"], [
      "README.md",
      "frame.png",
      "index.html",
      "manifest.json",
    ]]);
  }));

Deno.test("names stay text in SVG, HTML and CSV", () =>
  inTempFolder(async (out) => {
    const shown = await (result.table as never as Record<symbol, () => Record<string, string>>)
      [Symbol.for("Jupyter.display")]();
    for (const markup of [(await result.plot()).svg!, shown["text/html"]]) {
      assert(markup.includes("=1+&lt;b&gt;&amp;") && !markup.includes("<b>"));
    }
    await lab.figures("names", { points: result.table }, { out });
    const table = aq.fromCSV(Deno.readTextFileSync(`${out}/names/points.csv`));
    assert.deepEqual([table.get("part", 0), table.get("ratio", 0)], [
      `'${AWKWARD}`,
      result.table.get("ratio", 0),
    ]);
  }));

Deno.test("a refused export leaves the earlier set, and the user's own files, as they were", () =>
  inTempFolder(async (out) => {
    await lab.figures("study", { frame }, { out });
    const invalid = await frame.with(
      change.term("cloth.color", "color * bitcast<f32>(0x7f800000u + u32(shadow < -1.0))"),
    );
    const failed = await lab.experiment({
      reference: frame,
      baseline: frame,
      variants: { invalid },
      points: await frame.pick(),
    });
    for (
      const item of [
        invalid,
        failed.summary,
        failed.table.select("ratio").orderby("ratio"),
        await failed.plot(),
        await invalid.term("gate"),
      ]
    ) {
      await assert.rejects(
        lab.figures("study", { item }, { out }),
        /invalid frame, in which \d+ fragments or vertices are infinite/,
      );
    }
    await assert.rejects(invalid.save(`${out}/invalid.png`), /Cannot save an invalid frame/);
    await assert.rejects(
      lab.figures("study", { "../escape": frame }, { out }),
      /Cannot name a file/,
    );
    Deno.writeTextFileSync(`${out}/study/draft.txt`, "mine");
    await assert.rejects(lab.figures("study", { darker }, { out }), /it holds draft.txt/);
    assert.deepEqual([listing(out), listing(`${out}/study`)], [["study"], [
      "README.md",
      "draft.txt",
      "frame.png",
      "index.html",
      "manifest.json",
    ]]);
  }));

Deno.test("an EXR holds the scene-linear pixels exactly", () =>
  inTempFolder(async (folder) => {
    const bright = await frame.with(UNLIT, change.parameter("tint", [1e6, 1, 1e-6]));
    await bright.save(`${folder}/frame.EXR`);
    assert.deepEqual(
      readExr(Deno.readFileSync(`${folder}/frame.EXR`)).data,
      (await bright.linear()).data,
    );
  }));

Deno.test("a gallery keeps each frame's pixels, in order, and names its sources", async () => {
  const tinted = (tint: number[]) =>
    lab.render(
      stage([[quad("card", { half: 1 }), cloth({ parameters: { tint } })]]),
      UNLIT,
      change.display({ exposure: 0, transform: "clip" }),
    );
  const figure = await lab.gallery([["90", tinted([1, 0, 0])], ["10", tinted([0, 0, 1])]]);
  assert.deepEqual(Object.keys(figure.sources).sort(), ["10", "90"]);
  assert.match(figure.caption, /^90; 10\. .*exposure 0 EV/);
  const { width, data } = await decodePicture(figure.png);
  const columnsOf = (rgb: string) =>
    [...Array(data.length / 4).keys()].filter((i) => data.subarray(4 * i, 4 * i + 3).join() === rgb)
      .map((i) => i % width);
  const [red, blue] = [columnsOf("255,0,0"), columnsOf("0,0,255")];
  assert.deepEqual([red.length, blue.length], [64 * 64, 64 * 64]);
  assert(Math.max(...red) < Math.min(...blue));
  await assert.rejects(lab.gallery({}), /at least one frame/);
  await assert.rejects(lab.gallery({ scene: stage([[quad("card")]]) }), /"scene" is not a frame/);
});

Deno.test("a point's label stays whole at every corner of its picture", () => {
  for (const [x, y] of [[0, 0], [63, 0], [0, 63], [63, 63]]) {
    const label = markerElements([{ label: "19", x, y }], { width: 64, height: 64 }, 2).at(-1)!;
    const [across, baseline] = ["x", "y"].map((name) => Number(label.getAttribute(name)));
    assert(
      across >= 8 && across <= 120 && baseline >= 10 && baseline <= 128,
      `${across}, ${baseline}`,
    );
  }
});

const noisy = (width: number, height: number, alpha = () => 255): Image => ({
  width,
  height,
  data: Uint8Array.from(
    { length: 4 * width * height },
    (_, i) => i % 4 < 3 ? random.below(256) : alpha(),
  ),
});

Deno.test("a PNG keeps every pixel, opaque or not, however hard it is compressed", async () => {
  for (const image of [noisy(1, 1), noisy(7, 5), noisy(7, 5, () => 254 + random.below(2))]) {
    const png = encodePng(image);
    for (const file of [png, await recompressPng(png, "light"), await recompressPng(png)]) {
      assert.deepEqual((await decodePicture(file)).data, image.data);
    }
  }
});

Deno.test("a collage is what the SVG rasteriser draws, to within rounding", async () => {
  const [image, box] = [noisy(6, 4), { x: 5, y: 3, width: 30, height: 12 }];
  const text = () => svg("text", { y: 14, "font-size": 14, fill: "#f0e442" }, "Sample");
  const href = `data:image/png;base64,${encodePng(image).toBase64()}`;
  const sharp = { preserveAspectRatio: "none", "image-rendering": "optimizeSpeed" };
  const plain = await pageToImage(page(60, 20, svg("image", { ...box, ...sharp, href }), text()));
  const { data } = await collage(60, 20, [{ ...box, image }], [text()]);
  assert(data.every((byte, i) => Math.abs(byte - plain.data[i]) <= 2));
});

Deno.test("a crop goes to the square with the most error, and not to the worst pixel", () => {
  const errorAt = (x: number, y: number) =>
    x < 16 && y < 16 ? 5 : x >= 144 && x < 192 && y >= 48 && y < 96 ? 1 : NaN;
  assert.deepEqual(busiestPlace([200, 100], 48, errorAt), [168, 72]);
  assert.deepEqual(busiestPlace([200, 100], 32, errorAt), [8, 8]);
  assert.equal(busiestPlace([200, 100], 48, () => NaN), undefined);
});

Deno.test("a term of a large frame comes from the front fragment at every pixel", async () => {
  const large = await lab.render(
    stage([
      [quad("wall", { half: 0.9 }), cloth({ slots: { base: noise } })],
      [quad("glass", { z: 0.1, half: 0.5 }), cloth({ state: { alpha: "blend" } })],
    ]),
    change.size(900, 900),
    UNLIT,
  );
  const [[{ values, executed }], { data }] = [
    await large.termFields("cloth.color"),
    await large.linear(),
  ];
  assert(executed.reduce((sum, one) => sum + one, 0) > 2 ** 19);
  assert(
    executed.every((ran, i) =>
      ran === Math.round(data[4 * i + 3]) && Math.abs(values[3 * i] - data[4 * i]) < 1e-5
    ),
  );
});

Deno.test("a change too slight for the picture still alters pixels", async () => {
  const slight = await frame.with(change.parameter("tint", [1 - 2e-7, 1, 1]));
  assert.deepEqual(
    await slight.picture({ supersample: 1 }),
    await frame.picture({ supersample: 1 }),
  );
  assert.deepEqual(await slight.notes(), []);
});
