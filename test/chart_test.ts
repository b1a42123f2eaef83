import assert from "node:assert/strict";
import { Plot } from "@twinshade/lab";
import type { ChartOptions, Figure } from "@twinshade/lab";
import { DOMParser } from "linkedom";
import { decodePicture, inTempFolder, lab, quad, stage } from "./support/lab.ts";

function chartOf(series: unknown[], more: Partial<ChartOptions> = {}): Promise<Figure> {
  const rows = series.flatMap((name, i) => [0, 1].map((x) => ({ name, x, y: i + x })));
  const marks = [Plot.dot(rows, { x: "x", y: "y", fill: "name" })];
  return lab.chart({ title: "Title", caption: "Caption.", width: 320, height: 90, marks, ...more });
}

const select = ({ svg }: Figure, selector: string) =>
  [
    ...new DOMParser().parseFromString(svg!, "image/svg+xml").querySelectorAll(selector),
  ] as Element[];

/** Each entry of the key, as its label and its colour. */
function keyOf(figure: Figure): string[][] {
  return select(figure, 'rect[width="11"]')
    .map((swatch) => [swatch.nextElementSibling!.textContent!, swatch.getAttribute("fill")!]);
}

Deno.test("a chart's key names each series in the colour of its marks", async () => {
  const figure = await chartOf(["raw", "decoded"]);
  assert.deepEqual(keyOf(figure), [["decoded", "#0072b2"], ["raw", "#d55e00"]]);
  const fills = select(figure, "circle").map((dot) => dot.getAttribute("fill"));
  assert.deepEqual(fills, ["#d55e00", "#d55e00", "#0072b2", "#0072b2"]);
  assert.equal((await decodePicture(figure.png)).width, 1.5 * 352);

  const own = await chartOf(["a", "b"], {
    color: { domain: ["b", "a"], range: ["red", "teal"], legend: true },
  });
  assert.deepEqual(keyOf(own), [["b", "red"], ["a", "teal"]]);
  assert.deepEqual(keyOf(await chartOf(["red", "#123456"])), []);
  const marks = [Plot.dot(["red"], { x: 0, fill: { value: (name) => name, scale: "color" } })];
  assert.deepEqual(keyOf(await chartOf([], { marks })), [["red", "#0072b2"]]);
});

Deno.test("no two series share a colour, and a ramp or a threshold has a key too", async () => {
  const names = (count: number) => Array.from({ length: count }, (_, i) => `series ${i}`);
  assert.equal(new Set(keyOf(await chartOf(names(9))).map(([, color]) => color)).size, 9);
  await assert.rejects(chartOf(names(11)), /Cannot tell 11 series apart: give color.range/);
  const numbers = Array.from({ length: 21 }, (_, i) => i / 10 - 1);
  const labels = async (more = {}) => keyOf(await chartOf(numbers, more)).map(([label]) => label);
  assert.deepEqual(await labels(), ["−1", "−0.5", "0", "0.5", "1"]);
  for (const more of [{}, { color: { type: "sqrt" } }]) {
    assert.equal(keyOf(await chartOf(numbers, more))[0][1], "#440154", "viridis");
  }
  assert.equal(keyOf(await chartOf(names(2), { color: { type: "categorical" } }))[0][1], "#0072b2");
  assert.equal(keyOf(await chartOf(names(9)))[0][1], "#332288");
  const color = { type: "threshold", domain: [0, 0.5], range: ["red", "grey", "blue"] };
  assert.deepEqual(await labels({ color }), ["under 0", "from 0", "from 0.5"]);
});

Deno.test("a user's text stays text, wherever a chart shows it", async () => {
  const text = `<script>a & "b"</script>&lt;`;
  const figure = await chartOf([text], {
    title: text,
    caption: `${text}\nsecond line`,
    x: { label: text },
    ariaLabel: text,
  });
  assert.equal(select(figure, "script").length, 0);
  const texts = select(figure, "text").map(({ textContent }) => textContent);
  assert.equal(texts.filter((one) => one === text).length, 4);
  assert(texts.includes("second line"));
  assert(figure.svg!.includes('aria-label="&lt;script>a &amp; &quot;b&quot;&lt;/script>&amp;lt;"'));

  const marks = [
    Plot.dot([text], { x: 0, y: 0, title: (name) => name, ariaLabel: (name) => name }),
  ];
  assert.equal(select(await chartOf([], { marks }), "script").length, 0);
  assert((await chartOf(["bell \u0007"], { title: "escape \u001b" })).png.length > 0);
});

Deno.test("a long title, caption or series name is wrapped inside the chart", async () => {
  const long = "word ".repeat(40).trim();
  const figure = await chartOf([long, "z"], { title: long, caption: long });
  const { width, height, data } = await decodePicture(figure.png);
  for (let y = 0; y < height; y++) assert.equal(data[4 * (y * width + width - 4)], 255, `row ${y}`);
  assert.equal(figure.svg!.match(/word/g)!.length, 120);
});

Deno.test("a chart is exported as PNG, SVG and PDF with its frames, and is the same each time", () =>
  inTempFolder(async (out) => {
    const frame = await lab.render(stage([[quad("card")]]));
    const make = () => chartOf(["a"], { sources: { frame }, clip: true });
    const { figures: { first, second } } = await lab.figures("set", {
      first: make(),
      second: make(),
    }, { out });
    assert.deepEqual(Object.keys(first.files), ["first.png", "first.svg", "first.pdf"]);
    assert.deepEqual(Object.values(first.files), Object.values(second.files));
    assert.deepEqual([first.caption, first.frames], ["Title. Caption.", { frame: frame.id }]);
  }));

Deno.test("a chart that cannot be drawn says why", async () => {
  const wanted = /give it a title, a caption and marks/;
  await assert.rejects(lab.chart(undefined as never), wanted);
  await assert.rejects(chartOf(["a"], { caption: undefined }), wanted);
  await assert.rejects(chartOf(["a"], { marks: [] }), wanted);
  await assert.rejects(chartOf(["a"], { subtitle: "More" } as object), /a legend or a subtitle/);
  const pending = Promise.resolve() as never;
  await assert.rejects(chartOf(["a"], { sources: { pending } }), /"pending" is not a frame/);
});
