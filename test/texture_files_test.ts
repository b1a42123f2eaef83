import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { crc32, deflateSync, zstdCompressSync } from "node:zlib";
import encodeJpeg from "@jsquash/jpeg/encode.js";
import encodeWebp from "@jsquash/webp/encode.js";
import {
  compareTextures,
  decodeTexture,
  describeTexture,
  encodeTexture,
  readTexture,
  texelsOf,
  writeTexture,
} from "@twinshade/lab";
import type { ReadTextureOptions, Texture } from "@twinshade/lab";
import * as exrs from "exrs";
import { writeExr } from "hdrify";
import * as ktx from "ktx-parse";
import { encodeToKTX2 } from "ktx2-encoder";
import { FORMAT_NAMES, FORMATS } from "../lib/assets/texels/formats.ts";
import { assertNear, inTempFolder, texture } from "./support/lab.ts";
import { Random } from "./support/random.ts";
import { floats, lookUp, NEAREST, randomTexture } from "./support/textures.ts";

const RAW = { colorSpace: "linear", mips: false } as const;
const bytesOf = (map: Texture, mip = 0, layer = 0) =>
  [...texelsOf(map, { mip, layer }).data].map((x) => Math.round(255 * x));
const join = (...parts: (string | ArrayLike<number>)[]) =>
  new Uint8Array(
    Buffer.concat(parts.map((part) =>
      typeof part === "string" ? Buffer.from(part, "latin1") : Uint8Array.from(part)
    )),
  );

/** A DDS file from its header's words by their positions, written without the library. */
function dds(words: Record<number, number | string>, payload: ArrayLike<number>): Uint8Array {
  const header = Buffer.alloc(words[21] === "DX10" ? 148 : 128);
  for (const [at, value] of Object.entries({ 0: "DDS ", 1: 124, 19: 32, ...words })) {
    if (typeof value === "string") header.write(value, 4 * Number(at));
    else header.writeUInt32LE(value, 4 * Number(at));
  }
  return join(header, payload);
}

function ktx2(fields: Partial<ktx.KTX2Container>, levels: Uint8Array[]): Uint8Array {
  const compress = fields.supercompressionScheme === 2
    ? zstdCompressSync
    : (data: Uint8Array) => data;
  return ktx.write({
    ...ktx.createDefaultContainer(),
    levelCount: levels.length,
    ...fields,
    levels: levels.map((data) => ({
      levelData: new Uint8Array(compress(data)),
      uncompressedByteLength: data.length,
    })),
  });
}

const FACES = [0, 1, 2, 3, 4, 5];
const AXES = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
const faceBytes = (face: number, mip: number) => Array(4 * (4 >> mip) ** 2).fill(10 * face + mip);
const FACE_MAJOR = FACES.flatMap((face) => [0, 1, 2].flatMap((mip) => faceBytes(face, mip)));
const SIZE = { 3: 4, 4: 4, 7: 3 };
const RGBA_MASKS = { 20: 0x41, 22: 32, 23: 0xff, 24: 0xff00, 25: 0xff0000, 26: 0xff000000 };
const DX10 = { 20: 4, 21: "DX10", 32: 28, 33: 3 };

Deno.test("a cube's 18 images are where they belong, under every header that says cube", async () => {
  const mipMajor = [0, 1, 2].map((mip) =>
    Uint8Array.from(FACES.flatMap((face) => faceBytes(face, mip)))
  );
  const asKtx2 = {
    vkFormat: ktx.VK_FORMAT_R8G8B8A8_UNORM,
    pixelWidth: 4,
    pixelHeight: 4,
    faceCount: 6,
  } as const;
  const files = {
    "legacy": dds({ ...SIZE, ...RGBA_MASKS, 28: 0xfe00 }, FACE_MAJOR),
    "only the DX10 flag": dds({ ...SIZE, ...DX10, 34: 4, 35: 1 }, FACE_MAJOR),
    "only the legacy flag": dds({ ...SIZE, ...DX10, 28: 0xfe00, 35: 1 }, FACE_MAJOR),
    "array size 6": dds({ ...SIZE, ...DX10, 34: 4, 35: 6 }, FACE_MAJOR),
    "array size 0": dds({ ...SIZE, ...DX10, 34: 4 }, FACE_MAJOR),
    "KTX2": ktx2(asKtx2, mipMajor),
    "KTX2 with Zstandard": ktx2({ ...asKtx2, supercompressionScheme: 2 }, mipMajor),
  };
  const lookups = AXES.flatMap((at) => [0, 1, 2].map((lod) => ({ at, lod })));
  const expected = FACES.flatMap((face) => [0, 1, 2].map((mip) => (10 * face + mip) / 255));
  for (const [name, file] of Object.entries(files)) {
    const cube = await decodeTexture(file, { colorSpace: "linear" });
    const rows = await lookUp(cube, NEAREST, lookups);
    assertNear(rows.map((row) => row.gpuR), expected, 1e-6, name);
    assertNear(rows.map((row) => row.twinR), expected, 1e-6, name);
    assert.deepEqual([...(await encodeTexture(cube, "dds")).subarray(148)], FACE_MAJOR, name);
  }
});

Deno.test("arrays of 2D textures and of cubes are read by their layer", async () => {
  const array = await decodeTexture(dds({ ...SIZE, ...DX10, 35: 6 }, FACE_MAJOR));
  const [layer] = await lookUp(array, NEAREST, [{ at: [0.5, 0.5], lod: 1, layer: 4 }]);
  const cubes = await decodeTexture(
    dds({ ...SIZE, ...DX10, 34: 4, 35: 2 }, [...FACE_MAJOR, ...FACE_MAJOR.map((x) => x + 100)]),
  );
  const [cube] = await lookUp(cubes, {}, [{ at: [0, -1, 0], lod: 2, layer: 1 }]);
  assertNear(
    [layer.gpuR, layer.twinR, cube.gpuR, cube.twinR],
    [41, 41, 132, 132].map((x) => x / 255),
  );
});

Deno.test("legacy DDS headers are read as their writers meant them", async () => {
  const read = async (
    words: Record<number, number | string>,
    payload: number[],
    options?: ReadTextureOptions,
  ) => bytesOf(await decodeTexture(dds({ 3: 1, 4: 1, ...words }, payload), options));
  const bgr = { 20: 0x40, 22: 24, 23: 0xff0000, 24: 0xff00, 25: 0xff };
  assert.deepEqual(await read({ ...bgr, 3: 2 }, [1, 2, 3, 4, 5, 6]), [3, 2, 1, 255, 6, 5, 4, 255]);
  assert.deepEqual(await read({ ...bgr, 3: 2 }, [1, 2, 3, 0, 4, 5, 6, 0]), [
    3,
    2,
    1,
    255,
    6,
    5,
    4,
    255,
  ], "padded rows");
  assert.deepEqual(
    await read({ ...RGBA_MASKS, 20: 0x40 }, [1, 2, 3, 4]),
    [1, 2, 3, 255],
    "no alpha flag",
  );
  assert.deepEqual(await read({ 20: 0x20000, 22: 8, 23: 0xff }, [9]), [9, 9, 9, 255]);
  assert.deepEqual(await read({ 20: 4, 21: 111 }, [0, 0x3c]), [255, 0, 0, 255]);
  const tenBits = { 20: 0x41, 22: 32, 23: 0x3ff00000, 24: 0xffc00, 25: 0x3ff, 26: 0xc0000000 };
  assert.deepEqual(
    await read(tenBits, [255, 3, 0, 0]),
    [255, 0, 0, 0],
    "masks exchanged, as D3DX does",
  );
  assert.deepEqual(await read({ ...tenBits, 17: "NVTT" }, [255, 3, 0, 0]), [0, 0, 255, 0]);
  assert.deepEqual(await read({ ...DX10, 32: 53 }, [0, 0x3c], { format: "r16float" }), [
    255,
    0,
    0,
    255,
  ], "typeless");
});

Deno.test("DDS holds every format: byte for byte if DXGI names it, and else texel for texel", async () => {
  const random = new Random(1);
  for (const format of FORMAT_NAMES) {
    const { numeric, dxgi, dxgiSrgb } = FORMATS[format];
    for (const view of numeric === "unorm" ? ["linear", "srgb"] as const : ["linear"] as const) {
      const map = randomTexture(random, format, [9, 5, 4], { kind: "2d-array", layers: 2, view });
      const found = compareTextures(map, await decodeTexture(await encodeTexture(map, "dds")));
      const isNamed = (view === "srgb" ? dxgiSrgb : dxgi[0]) !== undefined;
      assert(
        isNamed ? found.identicalBytes : found.identicalTexels,
        `${format} ${view}: ${found.relation}`,
      );
    }
  }
});

Deno.test("KTX2 applies its swizzle, makes the mips that it asks for, and decodes Basis", async () => {
  const grey = {
    vkFormat: ktx.VK_FORMAT_R8G8_UNORM,
    pixelWidth: 2,
    pixelHeight: 1,
    levelCount: 0,
    keyValue: { KTXswizzle: "rrrg" },
  } as const;
  const swizzled = await decodeTexture(ktx2(grey, [Uint8Array.of(10, 20, 30, 60)]), {
    colorSpace: "linear",
  });
  assert.deepEqual([bytesOf(swizzled), bytesOf(swizzled, 1)], [[10, 10, 10, 20, 30, 30, 30, 60], [
    20,
    20,
    20,
    40,
  ]]);

  const data = Uint8Array.from(
    { length: 12 * 8 * 4 },
    (_, i) => (i < 192 ? [200, 40, 90, 255] : [30, 160, 220, 128])[i % 4],
  );
  for (const isUASTC of [true, false]) {
    const imageDecoder = () => Promise.resolve({ width: 12, height: 8, data });
    const file = await encodeToKTX2(data, {
      isUASTC,
      imageDecoder,
      generateMipmap: true,
      isSetKTX2SRGBTransferFunc: true,
    });
    const map = await decodeTexture(file);
    assert.equal(describeTexture(map), "12×8, 4 mips, rgba8unorm as sRGB");
    assert.match(map.note!, /Basis/);
    // ETC1S has five bits a channel.
    assertNear(map.levels[0].data, data, isUASTC ? 1 : 8);
  }
});

function png(
  width: number,
  [depth, colorType, interlace]: number[],
  rows: number[],
  extra: Record<string, number[]> = {},
): Uint8Array {
  const word = (x: number) => [24, 16, 8, 0].map((shift) => x >>> shift & 255);
  const chunks = {
    IHDR: [...word(width), ...word(1), depth, colorType, 0, 0, interlace],
    ...extra,
    IDAT: deflateSync(Uint8Array.from(rows)),
    IEND: [],
  };
  return join(
    "\x89PNG\r\n\x1a\n",
    ...Object.entries(chunks).flatMap((
      [type, data],
    ) => [word(data.length), type, data, word(crc32(join(type, data)))]),
  );
}

Deno.test("PNG is read at every depth, as stored", async () => {
  const read = async (file: Uint8Array) => bytesOf(await decodeTexture(file, RAW));
  assert.deepEqual(await read(png(2, [2, 0, 0], [0, 0x60])), [85, 85, 85, 255, 170, 170, 170, 255]);
  assert.deepEqual(await read(png(2, [1, 0, 1], [0, 0x80, 0, 0])), [
    255,
    255,
    255,
    255,
    0,
    0,
    0,
    255,
  ], "interlaced");
  assert.deepEqual(
    await read(png(1, [4, 3, 0], [0, 0x10], { PLTE: [0, 0, 0, 7, 8, 9], tRNS: [255, 0] })),
    [7, 8, 9, 0],
  );
  assert.deepEqual(await read(png(1, [8, 4, 0], [0, 7, 0], { gAMA: [0, 0, 99, 0], iCCP: [1] })), [
    7,
    7,
    7,
    0,
  ]);
  const deep = await decodeTexture(png(1, [16, 2, 0], [0, 0x12, 0x34, 0, 1, 255, 255]), RAW);
  assertNear(texelsOf(deep).data, [0x1234 / 65535, 1 / 65535, 1, 1], 1e-8);
});

const GREY_8X8 = {
  width: 8,
  height: 8,
  data: new Uint8ClampedArray(256).map((_, i) => i % 4 === 3 ? 255 : 100),
} as ImageData;

Deno.test("TGA, WebP, JPEG and Radiance files are read from the top, with alpha kept apart", async () => {
  const tga = (flags: number, ...pixels: number[]) =>
    join([0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 32, flags], pixels);
  const read = async (file: Uint8Array | ArrayBuffer) =>
    bytesOf(await decodeTexture(new Uint8Array(file), RAW));
  assert.deepEqual(await read(tga(0x28, 1, 2, 3, 0, 5, 6, 7, 0)), [3, 2, 1, 0, 7, 6, 5, 0]);
  assert.deepEqual(
    await read(tga(0, 1, 2, 3, 4, 5, 6, 7, 0)),
    [7, 6, 5, 0, 3, 2, 1, 4],
    "undeclared alpha",
  );
  assert.deepEqual(
    await read(tga(0, 1, 2, 3, 0, 5, 6, 7, 0)),
    [7, 6, 5, 255, 3, 2, 1, 255],
    "padding",
  );
  // Mapped from colour 5 on, run-length coded, and from the top right.
  const mapped = join([0, 1, 9, 5, 0, 2, 0, 24, 0, 0, 0, 0, 3, 0, 1, 0, 8, 0x30], [
    1,
    2,
    3,
    4,
    5,
    6,
  ], [0x81, 5, 0, 6]);
  assert.deepEqual(await read(mapped), [6, 5, 4, 255, 3, 2, 1, 255, 3, 2, 1, 255]);
  await assert.rejects(read(mapped.subarray(0, -2)), /cut short/);
  const pixels = [200, 100, 50, 0, 1, 2, 3, 128];
  const image = { width: 1, height: 2, data: Uint8ClampedArray.from(pixels) } as ImageData;
  assert.deepEqual(await read(await encodeWebp(image, { lossless: 1, exact: 1 })), pixels);
  assertNear(await read(await encodeJpeg(GREY_8X8)), GREY_8X8.data, 1);

  const radiance = join("#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n", [
    128,
    61,
    0,
    129,
    255,
    1,
    254,
    141,
  ]);
  assert.deepEqual([...texelsOf(await decodeTexture(radiance)).data], [
    1,
    61 / 128,
    0,
    1,
    8160,
    32,
    8128,
    1,
  ]);
});

Deno.test("EXR is read from its data window, whatever its channels are called", async () => {
  await exrs.init();
  const read = async (channelNames: string[], ...values: number[]) => {
    const layers = [{ channelNames, interleavedPixels: Float32Array.from(values) }];
    return [...texelsOf(await decodeTexture(exrs.encodeExr({ width: 1, height: 1, layers }))).data];
  };
  assert.deepEqual(await read(["Z"], 7), [7, 7, 7, 1]);
  assert.deepEqual(await read(["G", "R"], 2, -1), [-1, 2, 0, 1]);
  assert.deepEqual(
    await read(["V.Combined.B", "V.Combined.G", "V.Combined.R", "V.Glossy.R"], 3, 2, 1, 9),
    [1, 2, 3, 1],
  );
  await assert.rejects(read(["a.R", "b.R"], 1, 2), /no one colour layer.*a.R, b.R/);

  // ZIP, then DWAA, each moved to (5, −3) under a larger display window.
  const source = floats(8, 40, (_, y) => [1 + y / 40, 1, 0.5, 1]);
  for (const [compression, lines] of [[3, 16], [8, 32]]) {
    const file = Buffer.from(
      writeExr({ ...texelsOf(source), linearColorSpace: "linear-rec709" }, { compression }),
    );
    const [data, display] = ["dataWindow", "displayWindow"].map((name) =>
      file.indexOf(name) + name.length + 11
    );
    [5, -3, 12, 36].forEach((edge, i) => file.writeInt32LE(edge, data + 4 * i));
    file.writeInt32LE(99, display + 8);
    const chunks = Math.ceil(40 / lines);
    const table = file.findIndex((_, at) =>
      at + 8 < file.length && file.readBigUInt64LE(at) === BigInt(at + 8 * chunks)
    );
    for (let i = 0; i < chunks; i++) {
      file.writeInt32LE(i * lines - 3, Number(file.readBigUInt64LE(table + 8 * i)));
    }
    assertNear(
      texelsOf(await decodeTexture(file)).data,
      texelsOf(source).data,
      compression === 3 ? 1e-3 : 0.03,
    );
  }
});

Deno.test("EXR and PNG are written without loss, or not at all", () =>
  inTempFolder(async (folder) => {
    const extremes = floats(2, 1, (x) => x ? [-1e30, 1e-40, NaN, 0] : [0.1, 1e5, Infinity, 2]);
    const random = new Random(2);
    const cases: [string, Texture][] = [
      ["a.EXR", extremes],
      ["b.png", randomTexture(random, "rgba16unorm", [3, 2, 1])],
      ["c.png", randomTexture(random, "bc7-rgba-unorm", [6, 5, 1])],
    ];
    for (const [name, map] of cases) {
      await writeTexture(`${folder}/${name}`, map);
      assert(
        compareTextures(map, await readTexture(`${folder}/${name}`, RAW)).identicalTexels,
        name,
      );
    }
    await assert.rejects(writeTexture(`${folder}/b.png`, extremes), /would lose values/);
    await assert.rejects(
      writeTexture(
        `${folder}/b.png`,
        randomTexture(random, "r8unorm", [1, 1, 1], { kind: "cube", layers: 6 }),
      ),
      /use .dds/,
    );
    assert(compareTextures(cases[1][1], await readTexture(`${folder}/b.png`, RAW)).identicalBytes);
  }));

Deno.test("a damaged or unreadable file is an error that names it and the cause", async () => {
  const sound = png(1, [8, 0, 0], [0, 7]);
  const noise = new Random(3);
  const jpeg = new Uint8Array(
    await encodeJpeg({
      width: 32,
      height: 32,
      data: new Uint8ClampedArray(4096).map(() => noise.below(256)),
    } as ImageData),
  );
  const row = [2, 2, 0, 8, 136, 1, 136, 1, 136, 1, 136, 129];
  const exr = await encodeTexture(texture(4, 4, Array(64).fill(9)), "exr");
  const cases: [Uint8Array, RegExp][] = [
    [new Uint8Array(), /none of DDS/],
    [dds({ ...SIZE, ...DX10 }, [1, 2, 3]), /holds 3 bytes of texels.*needs 84/],
    [dds({ ...DX10, 3: 1e9, 4: 1e9 }, [1]), /each side must be 1 to 16384/],
    [dds({ ...SIZE, ...DX10, 7: 9 }, FACE_MAJOR), /4×4 cannot have 9 mips/],
    [dds({ ...SIZE, ...DX10, 33: 4, 6: 4 }, FACE_MAJOR), /volume/],
    [dds({ ...SIZE, ...DX10, 32: 30 }, FACE_MAJOR), /format, 30, is integer/],
    [dds({ ...SIZE, ...RGBA_MASKS, 28: 0x600 }, FACE_MAJOR), /faces missing/],
    [
      ktx2({ vkFormat: ktx.VK_FORMAT_R8_UNORM, pixelWidth: 4, pixelHeight: 4 }, [
        new Uint8Array(8),
      ]),
      /in 16 bytes/,
    ],
    [sound.subarray(0, -14), /cut short/],
    [sound.with(43, 0xee), /IDAT chunk is damaged/],
    [jpeg.subarray(0, -100), /Premature end/],
    [join("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n", row), /scanline/],
    [
      join(`#?RADIANCE\n${"# remark\n".repeat(600)}FORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n`, row),
      /scanline/,
    ],
    [
      ktx2({ vkFormat: ktx.VK_FORMAT_R8_UNORM, pixelWidth: 4, pixelHeight: 4 }, [
        new Uint8Array(16),
      ]).subarray(0, -4),
      /cut short/,
    ],
    [exr.subarray(0, -10), /EXR/],
  ];
  for (const [file, cause] of cases) {
    await assert.rejects(decodeTexture(file, RAW, "the file"), ({ message }: Error) => {
      assert.match(message, /^Cannot read the file: /);
      assert.match(message, cause);
      return true;
    });
  }
  await assert.rejects(decodeTexture(sound), /does not say if it holds colour or data/);
  await assert.rejects(decodeTexture(exr, { colorSpace: "srgb" }), /has no sRGB view/);
});
