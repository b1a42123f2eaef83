import assert from "node:assert/strict";
import { compareTextures, convertTexture, generateMips, openLab, texelsOf } from "@twinshade/lab";
import type { Texture, TextureFormat } from "@twinshade/lab";
import { FORMAT_NAMES, FORMATS } from "../lib/assets/texels/formats.ts";
import { singleImage } from "../lib/assets/texture.ts";
import { assertNear, lab, texture } from "./support/lab.ts";
import { Random } from "./support/random.ts";
import { floats, gpuTexel, lookUp, NEAREST, randomTexture, twinTexel } from "./support/textures.ts";

const stored = (format: TextureFormat, hex: string, side = 1) =>
  singleImage(format, {
    width: side,
    height: side,
    data: Uint8Array.fromHex(hex.replaceAll(" ", "")),
  });
const firstTexels = (map: Texture, count = 1) => texelsOf(map).data.subarray(0, 4 * count);

Deno.test("texels written out by their specifications decode to their values", () => {
  const cases: [TextureFormat, string, number[]][] = [
    ["bgra8unorm", "00 33 ff 66", [1, 0.2, 0, 0.4]],
    ["bgrx8unorm", "00 33 ff 00", [1, 0.2, 0, 1]],
    ["rg8snorm", "80 7f", [-1, 1, 0, 1]],
    ["la8unorm", "33 66", [0.2, 0.2, 0.2, 0.4]],
    ["a8unorm", "33", [0, 0, 0, 0.2]],
    ["b5g6r5unorm", "01 f8", [1, 0, 1 / 31, 1]],
    ["bgr5a1unorm", "20 80", [0, 1 / 31, 0, 1]],
    ["bgra4unorm", "21 43", [3 / 15, 2 / 15, 1 / 15, 4 / 15]],
    ["rgb10a2unorm", "ff 07 00 40", [1, 1 / 1023, 0, 1 / 3]],
    ["rg16unorm", "ff ff 01 00", [1, 1 / 65535, 0, 1]],
    ["rg16float", "00 c0 01 00", [-2, 2 ** -24, 0, 1]],
    ["rg11b10ufloat", "c0 03 20 70", [1, 2, 0.5, 1]],
    ["rgb9e5ufloat", "00 01 01 80", [1, 0.5, 0, 1]],
    ["depth24unorm-stencil8", "ff ff ff 07", [1, 0, 0, 1]],
  ];
  for (const [format, hex, rgba] of cases) {
    assertNear(firstTexels(stored(format, hex)), rgba, 1e-7, format);
  }

  // Red and blue, with the codes 0 to 3 along the first row.
  assertNear(firstTexels(stored("bc1-rgba-unorm", "00f8 1f00 e4000000", 4), 4), [
    [1, 0, 0, 1],
    [0, 0, 1, 1],
    [2 / 3, 0, 1 / 3, 1],
    [1 / 3, 0, 2 / 3, 1],
  ]);
  const threeColors = [[0, 0, 1, 1], [1, 0, 0, 1], [128 / 255, 0, 128 / 255, 1]];
  assertNear(firstTexels(stored("bc1-rgba-unorm", "1f00 00f8 e4000000", 4), 4), [...threeColors, [
    0,
    0,
    0,
    0,
  ]]);
  assertNear(firstTexels(stored("bc1-rgb-unorm", "1f00 00f8 e4000000", 4), 4), [...threeColors, [
    0,
    0,
    0,
    1,
  ]]);
  // The codes 2, 7, 6 and 1, with eight steps and then with six.
  const reds = (format: TextureFormat, ends: string) =>
    firstTexels(stored(format, `${ends} ba03 00000000`, 4), 4).filter((_, i) => i % 4 === 0);
  assertNear(reds("bc4-r-unorm", "ff00"), [6 / 7, 1 / 7, 2 / 7, 0]);
  assertNear(reds("bc4-r-unorm", "0033"), [0.04, 1, 0, 0.2]);
  assertNear(reds("bc4-r-snorm", "807f"), [-0.6, 1, -1, 1]);
});

const plainLab = await openLab({ optionalFeatures: false });

/** The largest difference between the samplers over every texel's centre of every mip. */
async function largestGap(map: Texture, on = lab): Promise<number> {
  const lookups = map.levels.flatMap(({ width, height }, lod) =>
    Array.from(
      { length: width * height },
      (_, i) => ({ at: [(i % width + 0.5) / width, (Math.floor(i / width) + 0.5) / height], lod }),
    )
  );
  return (await lookUp(map, NEAREST, lookups, on)).reduce((most, row) => {
    const [gpu, twin] = [gpuTexel(row), twinTexel(row)];
    const gaps = gpu.map((x, k) =>
      x === twin[k] || Object.is(x, twin[k]) ? 0 : Math.abs(x - twin[k]) || 1
    );
    return Math.max(most, ...gaps);
  }, 0);
}

Deno.test("random bytes in every format read the same on the GPU and the twin", async () => {
  const random = new Random(1);
  for (const format of FORMAT_NAMES) {
    const isBlocks = FORMATS[format].codec.block > 1;
    // Direct3D lets BC1 to BC5 be off by one byte's step and 3% of the distance between the endpoints.
    const allowed = /^bc[1-5]/.test(format)
      ? (1 / 255 + 0.03) * (format.endsWith("snorm") ? 2 : 1)
      : 1e-7;
    const gap = await largestGap(randomTexture(random, format, isBlocks ? [40, 24, 6] : [7, 5, 3]));
    assert(gap <= allowed, `${format} is off by ${gap}`);
  }
});

Deno.test("every mode and partition of BC6H and BC7 decodes exactly as the GPU does", async () => {
  const random = new Random(2);
  for (const format of ["bc6h-rgb-ufloat", "bc6h-rgb-float", "bc7-rgba-unorm"] as const) {
    const { data } = randomTexture(random, format, [128, 128, 1]).levels[0];
    for (let block = 0, at = 0; block < 1024; block++, at += 16) {
      if (format === "bc7-rgba-unorm") {
        const [mode, shape] = [block % 9, Math.floor(block / 9) % 64];
        const head = mode === 8 ? 0 : (shape << 1 | 1) << mode;
        data.set([head & 255, head >> 8], at);
      } else {
        data[at] = data[at] & 0xe0 | block % 32;
        data.set(
          [data[at + 9] & 0x1f | block >> 5 << 5, data[at + 10] & 0xfc | block >> 8],
          at + 9,
        );
      }
    }
    assert(await largestGap(singleImage(format, { width: 128, height: 128, data })) < 1e-7, format);
  }
});

Deno.test("blocks that the adapter cannot take are expanded to the twin's own texels", async () => {
  const random = new Random(3);
  for (const format of FORMAT_NAMES.filter((name) => name.startsWith("bc"))) {
    assert(await largestGap(randomTexture(random, format, [13, 6, 4])) < 1e-7, `odd ${format}`);
    // With no float32 filtering either, BC4 and BC5 are rounded to halves.
    const allowed = /^bc[45]/.test(format) ? 2 ** -12 : 1e-7;
    assert(await largestGap(randomTexture(random, format, [8, 8, 4]), plainLab) <= allowed, format);
  }
  await assert.rejects(
    largestGap(floats(1, 1, () => [1e5, 0, 0, 1]), plainLab),
    /values over 65504/,
  );
});

Deno.test("an sRGB view decodes once in any format, whether or not WebGPU has that view", async () => {
  for (
    const format of ["bgra8unorm", "rgb8unorm", "r8unorm", "rgba16unorm", "bc4-r-unorm"] as const
  ) {
    const map = convertTexture(texture(4, 4, Array(64).fill(128), "srgb"), format);
    const [row] = await lookUp(map, {}, [{ at: [0.5, 0.5] }]);
    assertNear(row.twinR, 0.21586, 1e-5, format);
    // Direct3D allows half a byte's step of the encoded value, which is 0.0018 here.
    assertNear(row.gpuR, 0.21586, 0.0018, format);
  }
});

Deno.test("converting to a plain format keeps what it holds, and rounds the rest to the nearest", () => {
  const random = new Random(4);
  for (const format of FORMAT_NAMES.filter((name) => FORMATS[name].fields.length > 0)) {
    const wide = convertTexture(randomTexture(random, format, [9, 7, 2]), "rgba32float");
    assert(compareTextures(wide, convertTexture(wide, format)).identicalTexels, format);
  }
  const rounded = (
    format: TextureFormat,
    ...rgba: number[]
  ) => [...firstTexels(convertTexture(floats(1, 1, () => rgba), format))];
  assert.deepEqual(rounded("rg11b10ufloat", 1.0079, 1e9, -1, 0), [1 + 1 / 64, 65024, 0, 1]);
  assert.deepEqual(rounded("rg11b10ufloat", 1.0077, 1.999, 1.4 * 2 ** -19, 0), [1, 2, 2 ** -19, 1]);
  assert.deepEqual(rounded("rgba16float", 1e9, -1e9, Infinity, 0.1), [
    65504,
    -65504,
    Infinity,
    Math.f16round(0.1),
  ]);
  assert.throws(
    () => rounded("bc7-rgba-unorm", 0, 0, 0, 0),
    /Cannot encode bc7.*BC5 and BC6H/,
  );
});

Deno.test("BC5 is encoded to within half a step of each block's range", () => {
  const random = new Random(5);
  const map = texture(10, 6, random.list(240, () => 100 + random.below(71)));
  const [before, after] = [map, convertTexture(map, "bc5-rg-unorm")].map((each) =>
    texelsOf(each).data
  );
  assertNear(after, [...before].map((x, i) => i % 4 < 2 ? x : i % 4 - 2), 5.001 / 255);
});

Deno.test("BC6H keeps flat blocks exactly, and ramps over many stops closely", () => {
  const flat = floats(4, 4, () => [4296, 0.001, 0, 1]);
  assert(
    compareTextures(convertTexture(flat, "rgba16float"), convertTexture(flat, "bc6h-rgb-ufloat"))
      .identicalTexels,
  );
  // At best the endpoints have 12 bits, which is up to 0.4% from a value. A steep ramp also bends,
  // since a half is linear within each stop.
  for (
    const [stopsPerTexel, allowed] of [[0.002, 0.004], [0.05, 0.025], [-0.05, 0.025], [0.3, 0.09]]
  ) {
    const ramp = floats(22, 14, (x, y) => [
      ...[3, 2, 0.7].map((tint) => tint * 2 ** (stopsPerTexel * (x + y))),
      1,
    ]);
    const [before, after] = [ramp, convertTexture(ramp, "bc6h-rgb-ufloat")].map((each) =>
      texelsOf(each).data
    );
    assertNear(after.map((x, i) => x / before[i]), Array(before.length).fill(1), allowed);
  }
});

Deno.test("mips of floats keep their mean, in every layer and at odd sizes", () => {
  const chain = generateMips(floats(5, 3, (x, y) => [1000 * x, -y, 0, 1]));
  assertNear(texelsOf(chain, { mip: 2 }).data, [2000, -1, 0, 1], 1e-3);
});
