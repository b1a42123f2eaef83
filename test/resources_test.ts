import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import {
  change,
  compareTextures,
  contactSheet,
  convertTexture,
  encodeTexture,
  generateMips,
  openLab,
  readTexture,
  sliceTexture,
  stackTextures,
  writeTexture,
} from "@twinshade/lab";
import type { ResourceRow, Texture } from "@twinshade/lab";
import { decodeSrgb } from "../lib/assets/srgb.ts";
import { FORMAT_NAMES, FORMATS } from "../lib/assets/texels/formats.ts";
import {
  assertNear,
  cloth,
  decodePicture,
  inTempFolder,
  lab,
  pixel,
  quad,
  stage,
  termAt,
  texture,
  UNLIT,
} from "./support/lab.ts";
import { Random } from "./support/random.ts";
import { floatCube, floats, randomTexture, steppedMips } from "./support/textures.ts";

const card = await lab.render(stage([[quad("card")]]));

Deno.test("a frame lists the textures that its shaders reach, with the hash of a file's texels", async () => {
  const cube = randomTexture(new Random(1), "bc6h-rgb-ufloat", [8, 8, 4], {
    kind: "cube",
    layers: 6,
    axes: "-x z y",
  });
  const frame = await lab.render(
    stage([[quad("shown")], [quad("hidden"), cloth({ state: { visible: false } })]]),
    change.texture("environment", cube),
    change.sampler("environment", { bias: -1 }),
    change.function("fn packedChannels(surface: Surface) -> vec4f { return vec4f(0.5); }"),
  );
  const rows = (await frame.resources()).objects() as ResourceRow[];
  assert.deepEqual(
    rows.map(({ part, slot }) => `${part} ${slot}`),
    ["base", "normal", "ramp", "specularRamp", "environment", "shadow"].map((slot) =>
      `shown ${slot}`
    ),
  );
  const { hash, format, gpuFormat, kind, mips, view, axes, mipFilter, bias, note } = rows[4];
  assert.deepEqual([format, gpuFormat, kind, mips, view, axes, mipFilter, bias, note], [
    "bc6h-rgb-ufloat",
    "bc6h-rgb-ufloat",
    "cube",
    4,
    "linear",
    "-x +z +y",
    "nearest",
    -1,
    null,
  ]);
  assert.equal(
    hash,
    createHash("sha256").update((await encodeTexture(cube, "dds")).subarray(148)).digest("hex"),
  );
  await assert.rejects(frame.exportTexture("packed"), /No bound slot "packed"/);
  assert.equal((await frame.exportTexture("shadow")).levels[0].width, 256);
});

Deno.test("every format comes back from the GPU byte for byte, or texel for texel where it was expanded", async () => {
  const random = new Random(2);
  for (const format of FORMAT_NAMES) {
    const { inWebGpu, codec } = FORMATS[format];
    for (const side of [12, 6]) {
      const cube = randomTexture(random, format, [side, side, 3], { kind: "cube", layers: 6 });
      const frame = await card.with(change.texture("environment", cube));
      const found = compareTextures(cube, await frame.exportTexture("environment"));
      const isExpanded = !inWebGpu || side % codec.block > 0;
      assert(
        found.identicalTexels && found.identicalBytes !== isExpanded,
        `${format} ${side}: ${found.relation}`,
      );
      assert.equal(frame.expansions.length, Number(isExpanded));
    }
  }
});

Deno.test("a binding is verified against its file, and one changed byte fails it", () =>
  inTempFolder(async (folder) => {
    const random = new Random(3);
    for (const side of [8, 6]) {
      const path = `${folder}/${side}.dds`;
      await writeTexture(path, randomTexture(random, "bc5-rg-unorm", [side, side, 3]));
      const frame = await card.with(change.texture("normal", await readTexture(path)));
      const proof = await frame.verifyTexture("normal", path);
      assert.deepEqual([proof.verified, proof.relation], [
        true,
        side === 8 ? "identical bytes" : "identical texels",
      ]);
      const file = Deno.readFileSync(path);
      Deno.writeFileSync(path, file.with(-16, file.at(-16)! ^ 64).with(-15, file.at(-15)! ^ 64));
      const spoilt = await frame.verifyTexture("normal", path);
      assert.deepEqual([spoilt.verified, spoilt.relation], [
        false,
        "identical texels; but mip 2 differs",
      ]);
    }
    await writeTexture(`${folder}/base.png`, randomTexture(random, "rgba16unorm", [5, 3, 1]));
    const frame = await card.with(
      change.texture("base", await readTexture(`${folder}/base.png`, { colorSpace: "srgb" })),
    );
    assert((await frame.verifyTexture("base", `${folder}/base.png`)).verified);
    assert(!(await card.verifyTexture("base", `${folder}/base.png`)).verified);
  }));

Deno.test("an expansion is in the frame's notes, its resources and the manifest", () =>
  inTempFolder(async (folder) => {
    const plainLab = await openLab({ optionalFeatures: false });
    const frame = await plainLab.render(
      card.scene,
      change.texture(
        "base",
        randomTexture(new Random(4), "bc7-rgba-unorm", [8, 8, 4], { view: "srgb" }),
      ),
    );
    const sentence =
      "The base map is expanded from bc7-rgba-unorm to rgba8unorm-srgb, since the adapter has no BC support.";
    assert.deepEqual(await frame.notes(), [sentence]);
    assert.match((await frame.resources()).get("note", 0), /no BC support/);
    const manifest = await plainLab.figures("set", { frame }, { out: folder });
    assert.deepEqual(manifest.frames[frame.id].expansions, [sentence]);
  }));

Deno.test("byte 128 is 0.502 raw, 0.216 decoded and 0.038 decoded twice, and the comparison says which", async () => {
  const raw = await card.with(UNLIT, change.texture("base", texture(1, 1, [128, 128, 128, 255])));
  const decoded = await raw.with(change.view("base", "srgb"));
  const twice = await decoded.with(
    change.term("baseColor", "pow((baseColor + 0.055) / 1.055, vec3f(2.4))"),
  );
  for (const [frame, value] of [[raw, 0.502], [decoded, 0.216], [twice, 0.038]] as const) {
    assertNear((await termAt(frame, 32, 32, "baseColor", 0.002))[0], value, 5e-4);
    assertNear((await pixel(frame, 32, 32))[0], value, 0.002);
  }
  const [first, second] = await Promise.all(
    [raw, decoded].map((frame) => frame.exportTexture("base")),
  );
  assert.equal(compareTextures(first, second).relation, "colour decoded from sRGB once more");
});

/** Smooth, with no symmetry, and different in each channel. */
const pattern = (x: number, y: number, seed = 0) =>
  [0, 1, 2, 3].map((k) =>
    0.5 + 0.4 * Math.sin(0.11 * (k + 1) * x + 0.07 * (5 - k) * y + 2 * k + 1.3 * seed)
  );

Deno.test("simple relations between textures are named, through rounding and compression", () => {
  const make = (at: (x: number, y: number) => number[], format: Texture["format"] = "rgba8unorm") =>
    convertTexture(floats(80, 80, at), format);
  const edited = (edit: (rgba: number[]) => number[], format?: Texture["format"]) =>
    make((x, y) => edit(pattern(x, y)), format);
  const original = make(pattern);
  const cases: [Texture, string | RegExp][] = [
    [make(pattern), "identical bytes"],
    [make(pattern, "bgra8unorm"), "identical texels"],
    [make((x, y) => pattern(x, 79 - y)), "flipped top to bottom"],
    [make((x, y) => pattern(79 - x, y)), "flipped left to right"],
    [make((x, y) => pattern(y, 79 - x)), "turned clockwise"],
    [edited(([r, g, b, a]) => [b, g, r, a]), "red and blue swapped"],
    [edited(([r, g, b, a]) => [r, 1 - g, b, a]), "green inverted"],
    [
      edited(([r, g, b, a]) => [...[r, g, b].map(decodeSrgb), a]),
      "colour decoded from sRGB once more",
    ],
    [make(pattern, "bc5-rg-unorm"), "blue lost (all 0); alpha lost (all 1)"],
    [
      make((x, y) => pattern(x, 79 - y).map((c, k) => k === 1 ? 1 - c : c), "bc5-rg-unorm"),
      "flipped top to bottom; green inverted; blue lost (all 0); alpha lost (all 1)",
    ],
    [
      make((x, y) => x === 7 && y === 9 ? pattern(x, y).with(0, 0.6) : pattern(x, y)),
      /^mostly close, but at worst 0\.\d+ became 0.6$/,
    ],
    [edited(([r, g, b, a]) => [r / 2, g / 2, b / 2, a]), "colour scaled by 0.5"],
    [edited(([r, g, b, a]) => [g, 1 - r, b, a]), "red and green swapped; green inverted"],
    [make(pattern, "rgba16float"), /^close: at worst/],
    [make((x, y) => pattern(x, y, 1)), "no simple relation"],
    [floats(3, 3, pattern), /^different shapes/],
    [generateMips(original), "identical texels; mips: 7, not 1"],
  ];
  for (const [other, expected] of cases) {
    const { relation } = compareTextures(original, other);
    if (typeof expected === "string") assert.equal(relation, expected);
    else assert.match(relation, expected);
  }
  const asSrgb = (map: Texture): Texture => ({ ...map, view: "srgb" });
  assert.equal(
    compareTextures(asSrgb(original), asSrgb(cases[6][0])).relation,
    "in the stored values, green inverted",
  );
  const chain = generateMips(original);
  assert.equal(
    compareTextures(chain, sliceTexture(chain, { mip: 2 })).relation,
    "identical texels; starts at the first's mip 2",
  );
});

Deno.test("a dim texture's gain is not taken for a loss or a decoding, nor a clipped peak for rounding", () => {
  const dim = (gain: number, format: Texture["format"]) =>
    convertTexture(
      floats(40, 40, (x, y) => [
        ...[1, 0.8, 0.6].map((tint) => gain * tint * (0.2 + pattern(x, y)[0] / 9)),
        1,
      ]),
      format,
    );
  for (const format of ["rgba32float", "bc6h-rgb-ufloat"] as const) {
    for (const gain of [0.25, 0.1, 0.002]) {
      assert.equal(
        compareTextures(dim(1, format), dim(gain, format)).relation,
        `colour scaled by ${gain}`,
      );
    }
    assert.equal(
      compareTextures(dim(0.01, format), dim(0.02, format)).relation,
      "colour scaled by 2",
    );
  }
  const lamp = (peak: number) =>
    floats(128, 128, (x, y) => x === 5 && y === 5 ? [peak, 1, 1, 1] : pattern(x, y));
  assert.equal(
    compareTextures(lamp(4296), lamp(2402)).relation,
    "mostly close, but at worst 4296 became 2402",
  );
});

Deno.test("verifying takes the file's view and format as part of it, and allows for a stated rounding", () =>
  inTempFolder(async (folder) => {
    const path = `${folder}/map.dds`;
    await writeTexture(path, randomTexture(new Random(5), "bc7-rgba-unorm", [8, 8, 1]));
    const options = { colorSpace: "srgb", mips: true } as const;
    const map = await readTexture(path, options);
    assert.equal(map.levels.length, 4);
    assert(
      (await (await card.with(change.texture("base", map))).verifyTexture("base", path, options))
        .verified,
    );
    const viewed = await card.with(
      change.texture("base", await readTexture(path)),
      change.view("base", "srgb"),
    );
    const proof = await viewed.verifyTexture("base", path);
    assert(!proof.verified);
    assert.match(proof.relation, /decoded from sRGB once more; bound as .*srgb/);

    await writeTexture(path, randomTexture(new Random(5), "bc5-rg-unorm", [8, 8, 1]));
    const plain = await (await openLab({ optionalFeatures: false })).render(
      card.scene,
      change.texture("normal", await readTexture(path)),
    );
    const rounded = await plain.verifyTexture("normal", path);
    assert(rounded.verified && !rounded.identicalTexels && rounded.note!.startsWith("rounded"));

    const shadow = await card.exportTexture("shadow");
    await writeTexture(path, shadow);
    assert(
      (await card.verifyTexture("shadow", path)).verified &&
        (await card.with(change.texture("base", shadow))).valid,
    );
  }));

Deno.test("permuted and turned cube faces are named", () => {
  const cube = floatCube(16, (face, x, y) => pattern(3 * x, 3 * y, face));
  const reordered = stackTextures(
    [1, 0, 2, 3, 4, 5].map((layer) => sliceTexture(cube, { layer })),
    "cube",
  );
  assert.equal(
    compareTextures(cube, reordered).relation,
    "cube faces permuted (+X is -X, -X is +X)",
  );
  const turned = floatCube(
    16,
    (face, x, y) =>
      face === 2 ? pattern(45 - 3 * x, 45 - 3 * y, face) : pattern(3 * x, 3 * y, face),
  );
  assert.equal(
    compareTextures(cube, turned).relation,
    "cube faces turned (+Y is +Y turned half round)",
  );
});

Deno.test("a contact sheet shows every mip of every face at one size", async () => {
  const figure = await contactSheet(steppedMips(4, "cube", (mip) => [1, 0.5, 0.25][mip] * 4), {
    exposure: -3,
    size: 64,
  });
  const { data } = await decodePicture(figure.png);
  const words = new Uint32Array(data.buffer);
  for (const byte of [188, 137, 99]) {
    const count = words.filter((word) => word === (0xff000000 | 0x010101 * byte) >>> 0).length;
    assertNear(count, 6 * 64 * 64, 50, `pixels of ${byte}`);
  }
  assert.match(figure.caption, /4×4 cube, 3 mips.*−3 EV/);
});
