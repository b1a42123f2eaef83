import assert from "node:assert/strict";
import { type Sampler, SAMPLER_DEFAULTS, type Texture } from "@twinshade/lab";
import { assertNear, lab, texture } from "./support/lab.ts";
import { Random } from "./support/random.ts";

const shader = lab.shader(`
  var map: texture_2d<f32>;
  var mapSampler: sampler;
  fn atLevel(uv: vec2f, lod: f32) -> vec4f { return textureSampleLevel(map, mapSampler, uv, lod); }
  fn withGradients(uv: vec2f, dx: vec2f, dy: vec2f) -> vec4f { return textureSampleGrad(map, mapSampler, uv, dx, dy); }`);

const bind = (map: Texture, sampler: Partial<Sampler> = {}) => ({
  sampling: "exact" as const,
  bindings: { map, mapSampler: { ...SAMPLER_DEFAULTS, ...sampler } },
});
const grey = (...bytes: number[]) => bytes.flatMap((byte) => [byte, byte, byte, byte]);

/** Each level is one flat value: 0, 50, 100 and so on. */
const STEPPED: Texture = {
  format: "rgba8unorm",
  kind: "2d",
  layers: 1,
  view: "linear",
  levels: [16, 8, 4, 2, 1].map((side, mip) => ({
    width: side,
    height: side,
    data: new Uint8Array(side * side * 4).fill(50 * mip),
  })),
};

Deno.test("wrap modes pick the texels that they should", () => {
  const map = texture(4, 1, grey(0, 10, 20, 30));
  const read = (wrapU: Sampler["wrapU"]) => {
    const twin = shader.twin("atLevel", bind(map, { wrapU, magFilter: "nearest" }));
    return [-5.5, -1.5, 4.5, 9.5].map((texel) => (twin([texel / 4, 0.5], 0) as number[])[0] * 255);
  };
  assertNear(read("repeat"), [20, 20, 0, 10]);
  assertNear(read("mirror-repeat"), [20, 10, 30, 10]);
  assertNear(read("clamp-to-edge"), [0, 0, 30, 30]);
});

Deno.test("an sRGB view decodes colour once, before filtering, and leaves alpha alone", () => {
  const read = (map: Texture) => shader.twin("atLevel", bind(map))([0.5, 0.5], 0);
  assertNear(read(texture(1, 1, grey(128), "srgb")), [0.21586, 0.21586, 0.21586, 0.50196], 1e-5);
  assertNear(read(texture(2, 1, grey(0, 255), "srgb")), [0.5, 0.5, 0.5, 0.5]);
});

Deno.test("the level of detail chooses and mixes mips", () => {
  const read = (mipFilter: Sampler["mipFilter"]) =>
    [-1, 1.25, 1.75, 9].map((lod) =>
      (shader.twin("atLevel", bind(STEPPED, { mipFilter }))([0.3, 0.6], lod) as number[])[0] * 255
    );
  assertNear(read("linear"), [0, 62.5, 87.5, 200]);
  assertNear(read("nearest"), [0, 50, 100, 200]);
  assertNear(read("none"), [0, 0, 0, 0]);
});

Deno.test("gradients choose the level from the longer one, on the twin and on the GPU", async () => {
  const calls = [[[1 / 16, 0], [0, 1 / 64]], [[0, 1 / 32], [1 / 4, 0]], [[0, 1 / 2], [0, 0]]].map((
    gradients,
  ) => [[0.5, 0.5], ...gradients]);
  const options = bind(STEPPED, { mipFilter: "nearest" });
  const twin = shader.twin("withGradients", options);
  const levels = (texels: unknown[]) => texels.map((texel) => (texel as number[])[0] * 255 / 50);
  assertNear(levels(calls.map((args) => twin(...args))), [0, 2, 3]);
  assertNear(levels(await shader.gpu("withGradients", calls, options)), [0, 2, 3]);
  // Three texels across and four down are five long.
  const diagonal = shader.twin("withGradients", bind(STEPPED))([0.5, 0.5], [3 / 16, 4 / 16], [
    0,
    0,
  ]);
  assertNear(levels([diagonal]), [Math.log2(5)]);
});

Deno.test("the twin's sampler agrees with the GPU's for every state, on an odd-sized texture", async () => {
  const random = new Random(3);
  const bytes = random.list(13 * 6 * 4, () => random.below(256));
  for (let trial = 0; trial < 24; trial++) {
    const wrap = () => random.of(["repeat", "mirror-repeat", "clamp-to-edge"] as const);
    const filter = () => random.of(["nearest", "linear"] as const);
    const sampler = {
      wrapU: wrap(),
      wrapV: wrap(),
      magFilter: filter(),
      minFilter: filter(),
      mipFilter: random.of(["none", "nearest", "linear"] as const),
    };
    const options = bind(texture(13, 6, bytes, random.of(["linear", "srgb"] as const)), sampler);
    // Hardware may round a lookup that sits on a tie between texels or mips either way.
    const offTie = (sides: number[]) => {
      for (;;) {
        const x = random.between(-2, 3);
        if (sides.every((side) => Math.abs(x * side - Math.round(x * side)) > 0.02)) return x;
      }
    };
    const calls = random.list(200, () => [[offTie([13, 6, 3]), offTie([6, 3])], offTie([2]) + 1]);
    const onGpu = await shader.gpu("atLevel", calls, options);
    const twin = shader.twin("atLevel", options);
    // Three interpolations in a row may each cut their weight or their result to 8 bits.
    calls.forEach((args, i) =>
      assertNear(twin(...args), onGpu[i], 3 / 255, JSON.stringify([sampler, args]))
    );
  }
});

Deno.test("mips average in linear light, and alpha never weights colour", () => {
  const pixels = [255, 0, 0, 0, 0, 0, 255, 255];
  assert.deepEqual([...texture(2, 1, pixels, "srgb").levels[1].data], [188, 0, 188, 128]);
  assert.deepEqual([...texture(2, 2, [...pixels, ...pixels], "srgb").levels[1].data], [
    188,
    0,
    188,
    128,
  ]);
  assert.deepEqual(
    [...texture(4, 2, grey(0, 4, 10, 20, 8, 12, 30, 42)).levels[1].data],
    grey(6, 26),
  );
  assert.deepEqual([...texture(2, 1, pixels, "linear").levels[1].data], [128, 0, 128, 128]);
});

Deno.test("mips of odd sizes leave no texel out, and flat colours stay as they are", () => {
  assert.deepEqual([...texture(3, 1, grey(0, 0, 255)).levels[1].data], grey(85));
  assert.deepEqual(
    texture(5, 3, Array(60).fill(0)).levels.map(({ width, height }) => [width, height]),
    [[5, 3], [2, 1], [1, 1]],
  );
  for (let byte = 0; byte < 256; byte++) {
    assert.deepEqual([...texture(3, 1, grey(byte, byte, byte), "srgb").levels[1].data], grey(byte));
  }
});
