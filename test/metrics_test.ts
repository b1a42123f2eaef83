import assert from "node:assert/strict";
import { change, openLab } from "@twinshade/lab";
import { encodePng } from "../lib/assets/files/png.ts";
import { encodeSrgb } from "../lib/assets/srgb.ts";
import { readForeignImage } from "../lib/study/foreign_image.ts";
import { colorAt, directFlip, directLab, directSsim, luminance } from "./support/direct_metrics.ts";
import { foreign, painted } from "./support/images.ts";
import { assertNear, cloth, decodePicture, inTempFolder, lab, quad, stage } from "./support/lab.ts";

/** Table 1 of Sharma, Wu and Dalal, "The CIEDE2000 Color-Difference Formula": L*a*b* twice, then ΔE. */
const SHARMA = `
50 2.6772 -79.7751 50 0 -82.7485 2.0425; 50 3.1571 -77.2803 50 0 -82.7485 2.8615
50 2.8361 -74.02 50 0 -82.7485 3.4412; 50 -1.3802 -84.2814 50 0 -82.7485 1
50 -1.1848 -84.8006 50 0 -82.7485 1; 50 -0.9009 -85.5211 50 0 -82.7485 1
50 0 0 50 -1 2 2.3669; 50 -1 2 50 0 0 2.3669
50 2.49 -0.001 50 -2.49 0.0009 7.1792; 50 2.49 -0.001 50 -2.49 0.001 7.1792
50 2.49 -0.001 50 -2.49 0.0011 7.2195; 50 2.49 -0.001 50 -2.49 0.0012 7.2195
50 -0.001 2.49 50 0.0009 -2.49 4.8045; 50 -0.001 2.49 50 0.001 -2.49 4.8045
50 -0.001 2.49 50 0.0011 -2.49 4.7461; 50 2.5 0 50 0 -2.5 4.3065
50 2.5 0 73 25 -18 27.1492; 50 2.5 0 61 -5 29 22.8977
50 2.5 0 56 -27 -3 31.903; 50 2.5 0 58 24 15 19.4535
50 2.5 0 50 3.1736 0.5854 1; 50 2.5 0 50 3.2972 0 1
50 2.5 0 50 1.8634 0.5757 1; 50 2.5 0 50 3.2592 0.335 1
60.2574 -34.0099 36.2677 60.4626 -34.1751 39.4387 1.2644
63.0109 -31.0961 -5.8663 62.8187 -29.7946 -4.0864 1.263
61.2901 3.7196 -5.3901 61.4292 2.248 -4.962 1.8731
35.0831 -44.1164 3.7933 35.0232 -40.0716 1.5901 1.8645
22.7233 20.0904 -46.694 23.0331 14.973 -42.5619 2.0373
36.4612 47.858 18.3852 36.2715 50.5065 21.2231 1.4146
90.8027 -2.0831 1.441 91.1528 -1.6435 0.0447 1.4441
90.9257 -0.5406 -0.9208 88.6381 -0.8985 -0.7239 1.5381
6.7747 -0.2908 -2.4247 5.8714 -0.0985 -2.2286 0.6377
2.0776 0.0795 -1.135 0.9033 -0.0636 -0.5514 0.9082`
  .trim().split(/; |\n/).map((row) => row.split(" ").map(Number));

/** Edges and grain, from 0 to 1, which differ with the seed. */
function grainy(seed: number, x: number, y: number): number[] {
  return [0, 1, 2].map((k) => {
    const grain = Math.abs(Math.sin(x * 12.9 + y * 78.2 + k * 37.7 + seed) * 437.5) % 1;
    return 0.7 * (((x + seed) >> 3) + (y >> 2 + k) & 1) + 0.3 * grain;
  });
}

const SIZE = [45, 37];
const PLACES = [[0, 0], [44, 36], [7, 8], [8, 7], [23, 16], [40, 3], [1, 33]];
const pairOf = (domain: "display" | "scene-linear", tone = (v: number) => v, size = SIZE) =>
  [1, 2].map((seed) => painted(size, (x, y) => grainy(seed, x, y).map(tone), domain));
const imagesOf = (pair: ReturnType<typeof pairOf>) => pair.map(({ color }) => color.image);
const mean = (values: ArrayLike<number>) => {
  const kept = Array.from(values).filter((value) => !Number.isNaN(value));
  return kept.reduce((a, b) => a + b) / kept.length;
};

/** A 16² card on the left and, blended over part of it, another. */
const cards = stage([
  [quad("left", { x: -0.25, half: 0.25 })],
  [
    quad("veil", { z: 0, half: 0.25 }),
    cloth({ state: { alpha: "blend", depthTest: "always" }, parameters: { opacity: 0.5 } }),
  ],
]);
const scaled = (by: number, parts?: string) =>
  change.term("cloth.color", `color * ${by}`, { parts });

Deno.test("CIEDE2000 gives Sharma's 34 published differences, either way round, on the twin and the GPU", async () => {
  assert.equal(SHARMA.length, 34);
  const calls = SHARMA.flatMap((
    row,
  ) => [[row.slice(0, 3), row.slice(3, 6)], [row.slice(3, 6), row.slice(0, 3)]]);
  const [want, shader] = [SHARMA.flatMap((row) => [row[6], row[6]]), lab.shader()];
  const twin = shader.twin("ciede2000");
  assertNear(calls.map((args) => twin(...args)), want, 0.5e-4);
  assertNear(await shader.gpu("ciede2000", calls), want, 2e-3);
});

Deno.test("the pointwise metrics are those of a direct computation, in both domains", async () => {
  const ciede2000 = lab.shader().twin("ciede2000");
  for (const domain of ["scene-linear", "display"] as const) {
    const [reference, test] = pairOf(domain);
    const pixels = Array.from(
      { length: SIZE[0] * SIZE[1] },
      (_, i) =>
        imagesOf([reference, test]).map((image) => colorAt(image, i % SIZE[0], i / SIZE[0] | 0)),
    );
    const over = (of: (a: number[], b: number[]) => number) =>
      mean(pixels.map(([a, b]) => of(a, b)));
    const signal = domain === "display" ? encodeSrgb : (v: number) => v;
    const squared = over((a, b) => mean(a.map((v, k) => (signal(v) - signal(b[k])) ** 2)));
    const got = await lab.compare(reference, test);
    assertNear(got.luminanceRatio, over((_, b) => luminance(b)) / over(luminance), 1e-5);
    assertNear([got.rmse, got.psnr], [Math.sqrt(squared), -10 * Math.log10(squared)], 1e-4);
    const cosine = (a: number[], b: number[]) =>
      3 * mean(a.map((v, k) => v * b[k])) / Math.hypot(...a) / Math.hypot(...b);
    assertNear(got.angle, over((a, b) => Math.acos(cosine(a, b)) * 180 / Math.PI), 2e-3);
    assertNear(got.deltaE, over((a, b) => ciede2000(directLab(a), directLab(b)) as number), 5e-3);
    for (const metric of ["angle", "deltaE", "flip"] as const) {
      const { values } = await got.field(metric);
      assertNear(
        [got[metric], got.worst[metric]],
        [mean(values), Math.max(...values)],
        1e-4,
        metric,
      );
    }
  }
});

Deno.test("angles are between directions too, signed or packed, and black has none", async () => {
  const flat = (color: number[]) => painted([4, 4], (x) => x < 2 ? color : [0, 0, 0]);
  const angle = async (a: number[], b: number[], packedDirections = false) =>
    (await lab.compare(flat(a), flat(b), { metrics: ["angle"], packedDirections })).angle;
  assertNear(await angle([0, 0, 1], [0, 0, -1]), 180, 2e-3);
  assertNear(await angle([1e-25, 0, 0], [1e-25, 1e-25, 0]), 45, 2e-3);
  assertNear(await angle([0.5, 0.5, 1], [1, 0.5, 0.5], true), 90, 2e-3);
  assert.equal(await angle([0, 0, 0], [1, 1, 1]), null);
});

Deno.test("SSIM is that of a direct computation, even where bright light hardly varies", async () => {
  const cases = [
    pairOf("display"),
    pairOf("scene-linear"),
    pairOf("scene-linear", (v) => 200 + 0.1 * v),
  ];
  for (const [reference, test] of cases) {
    const signal = reference.color.domain === "display" ? encodeSrgb : (v: number) => v;
    const [a, b] = imagesOf([reference, test]).map((image) => (x: number, y: number) =>
      luminance(colorAt(image, x, y).map(signal))
    );
    const got = await lab.compare(reference, test, { metrics: ["ssim"] });
    const { values } = await got.field("ssim");
    assert.equal(values.filter((value) => !Number.isNaN(value)).length, 35 * 27);
    const places = [[5, 5], [39, 31], [7, 8], [23, 16]];
    assertNear(
      places.map(([x, y]) => values[y * SIZE[0] + x]),
      places.map(([x, y]) => directSsim(a, b, x, y)),
      2e-4,
    );
    assertNear(got.ssim, mean(values));
  }
  const [a, b] = pairOf("display", undefined, [10, 10]);
  assert.equal((await lab.compare(a, b)).ssim, null);
});

Deno.test("LDR FLIP is that of the paper's two-dimensional filters, at any viewing distance", async () => {
  const [reference, test] = pairOf("display");
  for (const pixelsPerDegree of [67, 20, 110]) {
    const { values } = await (await lab.compare(reference, test, { pixelsPerDegree })).field();
    assertNear(
      PLACES.map(([x, y]) => values[y * SIZE[0] + x]),
      PLACES.map(([x, y]) => directFlip(imagesOf([reference, test]), x, y, pixelsPerDegree)),
      2e-4,
    );
  }
});

/** The light that the tone curve takes to 0.85. */
const THRESHOLD = (0.2829 + Math.sqrt(0.2829 ** 2 + 4 * 0.16002 * 0.119)) / (2 * 0.16002);

Deno.test("HDR FLIP is the greatest error over exposures from the brightest pixel's to the median's", async () => {
  const [reference, test] = pairOf("scene-linear", (v) => 2 ** (12 * v - 8), [44, 37]);
  const images = imagesOf([reference, test]);
  const sorted = Array.from(
    { length: 44 * 37 },
    (_, i) => luminance(colorAt(images[0], i % 44, i / 44 | 0)),
  ).sort((a, b) => a - b);
  const [start, stop] = [sorted.at(-1)!, mean(sorted.slice(813, 815))].map((y) =>
    Math.log2(THRESHOLD / y)
  );
  const count = Math.ceil(stop - start);
  const got = await lab.compare(reference, test, { pixelsPerDegree: 30 });
  assertNear(Object.values(got.exposures!), [start, stop, count], 1e-5);
  assert(count > 2);

  const { values } = await got.field();
  const direct = (x: number, y: number) =>
    Math.max(
      ...Array.from({ length: count }, (_, i) =>
        directFlip(images, x, y, 30, start + (stop - start) * i / (count - 1))),
    );
  assertNear([values[0], values[16 * 44 + 23]], [direct(0, 0), direct(23, 16)], 2e-4);
});

Deno.test("HDR FLIP survives a black background, a half black image and an all black one", async () => {
  const lit = (columns: number, light: number) =>
    painted([32, 32], (x, y) => Array(3).fill(x >= columns ? 0 : y === 0 ? 64 * light : light));
  for (const columns of [4, 16]) {
    const { flip, exposures } = await lab.compare(lit(columns, 0.5), lit(columns, 0.25));
    assertNear(
      [exposures!.start, exposures!.stop],
      [32, 0.5].map((y) => Math.log2(THRESHOLD / y)),
      1e-5,
    );
    assert(flip! > 0.02 && flip! < 0.6);
  }
  const black = await lab.compare(lit(0, 1), lit(32, 1));
  assert(black.flip! > 0.9 && black.luminanceRatio === null);
  assert.equal((await lab.compare(lit(0, 1), lit(0, 1))).flip, 0);
});

Deno.test("a frame equals its own saved files exactly, across the seams of tiles and regions", () =>
  inTempFolder(async (folder) => {
    const wide = stage([[quad("card", { half: 60 })]]);
    const frame = await lab.render(
      wide,
      change.size(2100, 24),
      change.term("cloth.color", "vec3f(fract(surface.position.xy * 1.7), 0.3)"),
    );
    for (const [file, domain] of [["x.exr", "scene-linear"], ["x.png", "display"]] as const) {
      await frame.save(`${folder}/${file}`);
      const image = await readForeignImage(`${folder}/${file}`, { domain });
      for (const got of [await lab.compare(image, frame), await lab.compare(frame, image)]) {
        assert.deepEqual(
          [
            got.domain,
            got.pixels,
            got.luminanceRatio,
            got.angle,
            got.deltaE,
            got.rmse,
            got.psnr,
            got.ssim,
            got.flip,
          ],
          [domain, 2100 * 24, 1, 0, 0, 0, Infinity, 1, 0],
        );
      }
    }
  }));

Deno.test("light that a capture's format clipped is no error, and only its viewport counts", () =>
  inTempFolder(async (folder) => {
    // White, inside a black border of 2 pixels.
    const data = new Uint8Array(4 * 20 * 20).map((_, i) =>
      [(i >> 2) % 20, Math.floor(i / 80)].every((at) => at >= 2 && at < 18) ? 255 : 0
    );
    const color = `${folder}/target.png`;
    Deno.writeFileSync(color, encodePng({ width: 20, height: 20, data }));
    const capture = await lab.capture({
      color,
      domain: "srgb",
      preExposure: 2,
      viewport: [2, 2, 16, 16],
    });
    const bright = painted([16, 16], () => [3, 0.7, 0.5]);
    for (const got of [await lab.compare(capture, bright), await lab.compare(bright, capture)]) {
      assert.deepEqual([got.pixels, got.luminanceRatio, got.rmse, got.ssim, got.flip], [
        256,
        1,
        0,
        1,
        0,
      ]);
      assert.match(got.caption, /Both sides are clipped at 0.5,/);
    }
    assertNear((await lab.compare(capture, painted([16, 16], () => [0.2, 0.2, 0.2]))).rmse, 0.3);
  }));

Deno.test("a few bright pixels do not set a map's range", async () => {
  const test = painted([32, 32], (x, y) => Array(3).fill(x + y === 0 ? 90 : 0.1));
  const map = await (await lab.compare(painted([32, 32], () => [0, 0, 0]), test)).map("rmse");
  const { width, data } = await decodePicture(map.png);
  assert(data[4 * (300 * width + 300)] > 200);
});

Deno.test("filters reach across the seams of tiles, both ways", async () => {
  for (
    const [size, places] of [[[1950, 12], [[1919, 5], [1920, 6]]], [[12, 1950], [[5, 1919], [
      6,
      1920,
    ]]]] as const
  ) {
    const pair = pairOf("display", undefined, [...size]);
    const got = await lab.compare(pair[0], pair[1]);
    const [flip, ssim] = [(await got.field("flip")).values, (await got.field("ssim")).values];
    const [a, b] = imagesOf(pair).map((image) => (x: number, y: number) =>
      luminance(colorAt(image, x, y).map(encodeSrgb))
    );
    for (const [x, y] of places) {
      assertNear([flip[y * size[0] + x], ssim[y * size[0] + x]], [
        directFlip(imagesOf(pair), x, y, 67),
        directSsim(a, b, x, y),
      ], 2e-4);
    }
    assertNear([got.flip, got.ssim], [mean(flip), mean(ssim)], 1e-5);
  }
});

Deno.test("a part or a region counts its own pixels, with the errors that the whole frame has there", async () => {
  const [reference, test] = [await lab.render(cards), await lab.render(cards, scaled(2, "left"))];
  const whole = (await (await lab.compare(reference, test)).field()).values;
  const within = (left: number, right: number) =>
    mean(whole.filter((_, i) => i % 64 >= left && i % 64 < right && i >= 24 * 64 && i < 40 * 64));

  const [left, veil] = [
    await lab.compare(reference, test, { part: "left" }),
    await lab.compare(reference, test, { part: "veil" }),
  ];
  assertNear([left.pixels, left.flip, veil.pixels, veil.flip], [
    256,
    within(16, 32),
    256,
    within(24, 40),
  ]);
  const bare = await lab.compare(reference, test, {
    part: "left",
    region: { x: 3, y: 0, width: 18, height: 64 },
  });
  assertNear([bare.pixels, bare.luminanceRatio, bare.flip], [5 * 16, 2, within(16, 21)]);

  const moved = await reference.with(change.camera({ shift: [0.125, 0] }));
  assert.equal((await lab.compare(reference, moved, { part: "left" })).pixels, 20 * 16);
  await assert.rejects(
    lab.compare(reference, test, { part: "left", region: { x: 0, y: 0, width: 8, height: 8 } }),
    /no pixel of the region shows it/,
  );
});

Deno.test("frames give what their pixels do, with no memory to spare and blended fragments that overflow", async () => {
  const small = await openLab({ memoryBudget: 0 });
  const blended = cloth({ state: { alpha: "blend" }, parameters: { opacity: 0.5 } });
  const scene = stage([[quad("near", { z: 0.1, half: 1 }), blended], [quad("far"), blended]]);
  const large = change.size(160, 160);
  const [reference, test] = [
    await lab.render(scene, large),
    await lab.render(scene, large, scaled(0.5, "far")),
  ];
  const options = { metrics: ["rmse" as const, "luminanceRatio" as const] };
  const want = await lab.compare(
    foreign(await reference.linear()),
    foreign(await test.linear()),
    options,
  );
  const got = await Promise.all([1, 2].map(() => small.compare(reference, test, options)));
  assert(want.rmse! > 0);
  for (const one of got) assert.deepEqual({ ...one }, { ...want });
});

Deno.test("what cannot be compared is refused, with the cause", async () => {
  const [light] = pairOf("scene-linear");
  const [picture] = pairOf("display");
  const frame = await lab.render(cards);
  const spoiled = painted(SIZE, (x, y) => [0, x === 3 && y >= 35 ? NaN : 0, 0]);
  const cases: [() => Promise<unknown>, RegExp][] = [
    [
      () => lab.compare(light, spoiled),
      /the test, made.exr: 2 of its pixels are infinite or NaN, the first at \(3, 35\)/,
    ],
    [
      async () =>
        lab.compare(
          await frame.with(change.term("cloth.color", "color / zero", { parameters: { zero: 0 } })),
          frame,
        ),
      /the reference: \d+ fragments or vertices are infinite/,
    ],
    [() => lab.compare(light, frame), /45×37 reference with a 64×64 test/],
    [() => lab.compare(light, picture), /the reference is scene-linear, and the test is display/],
    [() => lab.compare(picture, picture, { domain: "scene-linear" }), /across colour domains/],
    [() => lab.compare(light, light, { part: "left" }), /only a frame has parts/],
    [() => lab.compare(frame, frame, { part: "lefty" }), /No part "lefty"/],
    [
      () => lab.compare(frame, frame, { region: { x: 60, y: 0, width: 5, height: 1 } }),
      /the image is 64×64/,
    ],
    [() => lab.compare(frame, frame.with() as never), /the test is not a frame.*await/],
    [() => lab.compare(light, painted(SIZE, () => [1e30, 0, 0])), /overflow float32/],
    [async () => (await lab.compare(light, light)).map("flop" as never), /No metric "flop"/],
  ];
  for (const [run, cause] of cases) await assert.rejects(run, cause);
});

Deno.test("a map is bright where the error is, names its domain, and is exported with both sides", () =>
  inTempFolder(async (out) => {
    const frame = await lab.render(cards);
    const got = await lab.compare(
      foreign(await frame.linear()),
      await frame.with(scaled(0, "left")),
      { metrics: ["rmse"] },
    );
    assert.equal(got.flip, null);
    const map = await got.map("flip");
    assert.match(
      map.caption,
      /scene-linear light.*HDR FLIP at 67 pixels per degree, over \d+ exposures/,
    );
    const { width, data } = await decodePicture(map.png);
    const redAt = (x: number, y: number) => data[4 * ((56 + 8 * y + 4) * width + 16 + 8 * x + 4)];
    assert(redAt(19, 32) > 200 && redAt(56, 32) < 10);
    const { figures, frames, captures } = await lab.figures("set", { map, table: got.table }, {
      out,
    });
    assert(figures.table.frames.reference in captures && figures.map.frames.test in frames);
  }));

Deno.test("filters that skip equal pixels give the values of filters that skip none", async () => {
  const base = (x: number, y: number) => [(x * 7 % 13) / 13, (y * 5 % 11) / 11, 0.4];
  const spot = (x: number, y: number) => x === 47 && y === 48 ? [1, 0, 1] : base(x, y);
  // Too small to alter a metric, but no block is left equal.
  const stirred = (x: number, y: number) => spot(x, y).with(2, spot(x, y)[2] + 1e-7);
  const [reference, ...tests] = [base, spot, stirred].map((colorAt) =>
    painted([96, 96], colorAt, "display")
  );
  for (const [metric, same, tolerance] of [["flip", 0, 1e-3], ["ssim", 1, 1e-5]] as const) {
    const [skipping, whole] = await Promise.all(
      tests.map(async (test) =>
        (await lab.compare(reference, test, { metrics: [metric] })).field(metric)
      ),
    );
    const inside = ({ values }) => values.filter((value) => !Number.isNaN(value));
    assertNear(inside(skipping), inside(whole), tolerance);
    assert(inside(skipping).filter((value) => value !== same).length > 80);
  }
});
