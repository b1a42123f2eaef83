// Each quick way to load or edit, against the plain one.

import assert from "node:assert/strict";
import encodeJpeg from "@jsquash/jpeg/encode.js";
import {
  applyChanges,
  aq,
  change,
  convertTexture,
  decodeTexture,
  encodeTexture,
  Plot,
  type Scene,
  type Texture,
  textureOf,
} from "@twinshade/lab";
import * as arquero from "arquero";
import { decode, encode } from "fast-png";
import { Cells, numberIn } from "../lib/assets/cells.ts";
import { evenHalvings, shrink, shrinkFloats } from "../lib/assets/mips.ts";
import { decodeImage, decodeLevel, decodeShrunk, encodeLevel } from "../lib/assets/texel_values.ts";
import { materialShader } from "../lib/scene/material_shader.ts";
import { hashOf } from "../lib/support/hash.ts";
import { scramble } from "../lib/support/statistics.ts";
import { link } from "../lib/wgsl/link.ts";
import { quad, stage } from "./support/lab.ts";

const noise = (length: number, seed = 1) =>
  new Uint8Array(length).map((_, i) => scramble(seed, i, 0));
const isSame = (a: Texture, b: Texture) =>
  hashOf(structuredClone(a)) === hashOf(structuredClone(b));

Deno.test("pictures that are decoded together, in threads, are as those decoded alone", async () => {
  // Each is too small for a thread, and has odd mips. Together they are enough for two.
  const [width, height] = [2040, 1400];
  const data = new Uint8Array(4 * width * height).map((_, i) => i % 8191 >> i % 4);
  const png = encode({ width, height, data });
  const jpeg = new Uint8Array(
    await encodeJpeg(new ImageData(new Uint8ClampedArray(noise(256)), 8, 8)),
  );
  const deep = encode({ width: 2, height: 2, data: new Uint16Array(noise(32).buffer), depth: 16 });
  const jobs = [
    () => decodeTexture(png, { colorSpace: "srgb" }),
    () => decodeTexture(png, { colorSpace: "linear" }),
    () => decodeTexture(png, { colorSpace: "srgb", mips: false }),
    () => decodeTexture(jpeg, { colorSpace: "srgb" }),
    () => decodeTexture(deep, { colorSpace: "linear" }),
  ];
  const { Worker: RealWorker } = globalThis;
  let threads = 0;
  globalThis.Worker = new Proxy(RealWorker, {
    construct: (type, args) => (threads++, Reflect.construct(type, args)),
  });
  try {
    const alone = await Array.fromAsync(jobs, (job) => job());
    assert.equal(threads, 0);
    const [together] = await Promise.all([
      Promise.all(jobs.map((job) => job())),
      assert.rejects(
        decodeTexture(png.subarray(0, 99), { colorSpace: "srgb" }, "torn"),
        /torn: it is cut short/,
      ),
    ]);
    assert(threads > 0);
    together.forEach((texture, i) => {
      assert(isSame(texture, alone[i]), `texels of ${i}`);
      assert.equal(hashOf(texture), hashOf(alone[i]));
    });
    assert(isSame(together[0], textureOf({ width, height, data }, { colorSpace: "srgb" })));
  } finally {
    globalThis.Worker = RealWorker;
  }
});

Deno.test("a 16-bit PNG keeps its texels when a larger one is read after it", async () => {
  const read = (side: number) => {
    const data = new Uint16Array(noise(8 * side * side, side).buffer);
    return decodeTexture(encode({ width: side, height: side, data, depth: 16 }), {
      colorSpace: "linear",
      mips: false,
    });
  };
  const first = await read(4);
  await read(1024);
  assert.deepEqual(first.levels[0].data, noise(128, 4));
});

Deno.test("another library reads the PNG files that are written", async () => {
  const bytes = textureOf({ width: 5, height: 3, data: noise(60) }, { colorSpace: "linear" });
  for (
    const texture of [
      bytes,
      convertTexture(
        textureOf({
          width: 5,
          height: 3,
          data: new Float32Array(noise(60)).map((x) => x / 257),
        }),
        "rgba16unorm",
      ),
    ]
  ) {
    const { width, height, data } = decode(await encodeTexture(texture, "png"), { checkCrc: true });
    assert.deepEqual(
      { width, height, data: new Uint8Array(data.slice().buffer) },
      texture.levels[0],
    );
  }
});

Deno.test("halving by words gives the bytes of the general box filter", () => {
  // At an odd offset, and with some blocks that are flat.
  const data = noise(1 + 4 * 64 * 64).fill(200, 0, 999).subarray(1);
  const image = { width: 64, height: 64, data };
  for (const space of ["srgb", "linear"] as const) {
    const [quick, plain] = [evenHalvings(image, space)[1].data, shrink(image, 32, 32, space).data];
    // A mean that lies halfway between two bytes is rounded up in integers, and either way in floats.
    const isTie = (i: number) => {
      const at = 512 * (i >> 7) + 8 * (i >> 2 & 31) + i % 4;
      return (data[at] + data[at + 4] + data[at + 256] + data[at + 260]) % 4 === 2;
    };
    assert(
      quick.every((byte, i) => byte === plain[i] || (isTie(i) && byte === plain[i] + 1)),
      space,
    );
  }
});

Deno.test("converting and shrinking by rows give what whole images do", () => {
  const faces = { kind: "2d-array", layers: 2, view: "linear" } as const;
  const plain: Texture = {
    ...faces,
    format: "rgba8unorm",
    levels: [{ width: 7, height: 10, data: noise(560) }],
  };
  for (const texture of [plain, convertTexture(plain, "bc5-rg-unorm")]) {
    for (const format of ["rgba16float", "bc4-r-unorm", "b5g6r5unorm"] as const) {
      assert.deepEqual(
        convertTexture(texture, format).levels[0],
        encodeLevel(decodeLevel(texture, 0), format),
      );
    }
    assert.deepEqual(
      decodeShrunk(texture, 0, 1, 3, 4),
      shrinkFloats(decodeImage(texture, 0, 1), 3, 4),
    );
  }
});

Deno.test("a cell's number is the same, to the bit, whether it is scanned or parsed", () => {
  const odd = [
    "",
    " ",
    "-",
    ".",
    "-0",
    "-0.000",
    "5.",
    ".5",
    "1.2.3",
    "1e-5",
    "+2",
    "3 ",
    "NaN",
    "0,5",
    "1 2",
    "0.1234567890123456789",
  ];
  const plain = Array.from(
    { length: 2000 },
    (_, i) => ((scramble(1, i, 0) - 2 ** 31) / 7 ** (i % 13)).toFixed(i % 17),
  );
  const texts = [...odd, ...plain];
  const numbers = new Float64Array(texts.length);
  assert.equal(
    new Cells(`title\r\n${texts.join(";")}\r\n`, ";").readNumbers(1, numbers),
    texts.length,
  );
  assert.deepEqual([...numbers], texts.map((text) => numberIn(text) ?? NaN));
});

Deno.test("edits made one on another link to the same text as all at once", () => {
  const edited = applyChanges(
    stage([[quad("card")]]),
    change.term("clothEndpoints.gate", "gate * gain", { parameters: { gain: 2 } }),
    change.term("lit", "lit * parameters.gain"),
    change.term("clothEndpoints.gate", "gate + lift", { parameters: { lift: 1 } }),
  );
  const textOf = (shaders: Scene["shaders"]) =>
    link(materialShader(shaders, edited.parts[0].material).program).source.text;
  // No shader is held for these files.
  assert.equal(
    textOf(edited.shaders),
    textOf({ ...edited.shaders, "color.wgsl": `${edited.shaders["color.wgsl"]}\n` }),
  );
});

Deno.test("libraries that load on first use have all their members", () => {
  assert.deepEqual({ ...aq }, { ...arquero });
  assert("line" in Plot && !("lines" in Plot));
});
