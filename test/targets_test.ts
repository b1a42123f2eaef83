import assert from "node:assert/strict";
import { change, FAMILIES, openLab, writeTexture } from "@twinshade/lab";
import type { Change, Frame, Material, PredictionRow } from "@twinshade/lab";
import {
  assertNear,
  inTempFolder,
  lab,
  pixel,
  quad,
  stage,
  termAt,
  texture,
} from "./support/lab.ts";
import {
  assertTwinAgrees,
  fieldOf,
  flat,
  FROM_AFAR,
  material,
  paint,
  painted,
} from "./support/materials.ts";
import { Random } from "./support/random.ts";
import { ball } from "./support/shapes.ts";

const { parameter: set, texture: bind } = change;

const TARGETS = ["rt0", "rt1", "rt2", "rt3"];
const mix = (a: number, b: number, t: number) => a + (b - a) * t;
const smooth = (x: number) => x <= 0 ? 0 : x >= 1 ? 1 : x * x * (3 - 2 * x);

/** A target's bytes at a pixel, or rt0's halves. */
async function storedAt(frame: Frame, target: string, x = 30, y = 30): Promise<number[]> {
  const { width, data } = (await frame.exportTexture(target)).levels[0];
  const numbers = target === "rt0" ? new Float16Array(data.slice().buffer) : data;
  return [...numbers.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];
}

const MATT = material("toon", {
  slots: { base: flat(0.5, 0.2, 0.04, 1), ramp: flat(0.64, 0.16, 0.04, 1) },
  parameters: { glossStrength: 0, rampIntensity: [1, 1, 1, 1, 1], overlayColor: [0.5, 0.5, 0.5] },
});
const card = await lab.render(stage([[quad("card"), MATT]]), FROM_AFAR);
/** Painted shadow that leaves the window this far open. */
const opened = (share: number) => bind("base", flat(0.5, 0.2, 0.04, 0.035 + 0.28 * share));

Deno.test("the targets hold real bytes: shadow from 128 to 255, a square-root ramp and an sRGB diffuse", async () => {
  const frame = await card.with(
    bind("normal", flat(0.68, 0.26, 0, 1)),
    bind("second", flat(1, 1, 1, 1)),
    set("secondTint", [0.1, 2.5, 1e6]),
    set("secondRim", 0),
    set("glowMask", 0.2),
  );
  assert.deepEqual(await Promise.all(TARGETS.map((name) => storedAt(frame, name))), [
    [0.0999755859375, 2.5, 65504, 1],
    // The normal (0.36, −0.48, 0.8) over its sum of 1.64.
    [155, 90, 255, 12],
    [204, 102, 51, 51],
    [188, 124, 56, 255],
  ]);
  for (const name of TARGETS) assert.deepEqual(await storedAt(frame, name, 2, 2), [0, 0, 0, 0]);
  assert.equal((await storedAt(await card.with(bind("base", flat(1, 1, 1, 0))), "rt1"))[2], 128);
  assert.equal((await storedAt(await card.with(opened(0.6)), "rt1"))[2], 204);
});

Deno.test("the targets are listed and verified as any resource is", () =>
  inTempFolder(async (folder) => {
    const rows = (await card.resources()).objects() as Record<string, unknown>[];
    assert.deepEqual(
      rows.filter(({ slot }) => TARGETS.includes(slot as string)).map((
        { gpuFormat, width, magFilter },
      ) => [gpuFormat, width, magFilter]),
      ["rgba16float", "rgba8unorm", "rgba8unorm", "rgba8unorm"].map((
        format,
      ) => [format, 64, null]),
    );
    const path = `${folder}/rt1.dds`;
    await writeTexture(path, await card.exportTexture("rt1"));
    assert((await card.verifyTexture("rt1", path)).verified);
    assert(!(await (await card.with(opened(0))).verifyTexture("rt1", path)).verified);
    const forward = await lab.render(stage([[quad("card"), paint([1, 0, 0])]]));
    await assert.rejects(forward.exportTexture("rt1"), /No bound slot "rt1"/);
    assert.equal((await forward.checkTwin()).targets, null);
  }));

const [SHADE, RAMP] = [[0.3, 0.4, 0.5], [0.64, 0.16, 0.04]];

/** The pixel over the stored diffuse. */
async function lighting(...changes: Change[]): Promise<number[]> {
  const frame = await card.with(...changes);
  const diffuse = (await fieldOf(frame, "storedDiffuse"))(30, 30)!;
  assertNear(diffuse, [0.5029, 0.2016, 0.0395], 1e-4);
  return (await pixel(frame, 30, 30)).slice(0, 3).map((c, k) => c / diffuse[k]);
}

Deno.test("the composite reduces to a blend from shade colour and half the ramp to the light", async () => {
  for (const open of [0, 0.2, 0.6, 1]) {
    const stored = Math.round(127.5 + 127.5 * open) / 255;
    const expected = SHADE.map((shade, k) => mix(shade + 0.5 * RAMP[k], 1, smooth(2 * stored - 1)));
    assertNear(await lighting(opened(open)), expected, 1e-5, `${open}`);
  }
});

Deno.test("the composite follows the published formula in the scene's shadow, and ID 14 merges its gates", async () => {
  const [shadow, softness, strength, glow, mask] = [0.55, 0.3, 0.8, 0.7, 0.2];
  const changes = [
    opened(0.6),
    change.term("toon.sceneShadow", `${shadow}`),
    set("sceneShadowSoftness", softness),
    set("sceneShadowStrength", strength),
    set("glowStrength", glow),
    set("glowMask", mask),
  ];
  const [gate, hard] = [smooth(0.6), (x: number) => smooth((x - 0.4) / 0.2)];
  const p = mix(hard(shadow) * gate, shadow, softness);
  const t = mix(hard(p) * gate, gate, softness);
  const expected = (q: number, t: number) =>
    SHADE.map((shade, k) => {
      const lift = glow * mix(0.2 * shade, 0.5, q) * RAMP[k];
      return mix(lift + mix(shade, 1, 0.4 * t), mix(shade + lift * (1 + 10 * p * mask), 1, t), q);
    });
  assertNear(await lighting(...changes), expected(mix(1, p, strength), t), 1e-5);
  assertNear(
    await lighting(...changes, set("shadingId", 14)),
    expected(shadow * t, shadow * t),
    1e-5,
  );
});

Deno.test("stencil bit 1 routes a pixel to the composite, and the standard light takes the rest", async () => {
  const slanted = change.light({ direction: [0.8, 0, 0.6] });
  for (const stencil of [2, 3, 6]) {
    assertNear(await lighting(slanted, change.state({ stencil })), [1, 1, 1], 1e-5);
  }
  // The stored normal is (1, 1, 253) over its length.
  const NoL = (0.8 + 0.6 * 253) / Math.hypot(1, 1, 253);
  for (const stencil of [0, 4]) {
    // A byte cannot hold 0, so the normal is put where 128 is not on a tie.
    const level = bind("normal", flat(0.502, 0.502, 0, 1));
    assertNear(
      await lighting(slanted, level, change.state({ stencil })),
      SHADE.map((shade) => mix(shade, 1, NoL)),
      1e-5,
    );
  }
});

Deno.test("a caster shades a toon surface, unless that does not receive shadows", async () => {
  const frame = await lab.render(
    stage([[quad("card"), MATT], [quad("roof", { x: 1.5, z: 2 }), paint([1, 0, 0])]]),
    FROM_AFAR,
    change.light({ direction: [0.6, 0, 0.8] }),
  );
  assertNear(await termAt(frame, 30, 30, "toon.sceneShadow"), [0], 1e-5);
  assertNear(
    await pixel(await frame.with(set("receivesShadow", 0)), 30, 30),
    await pixel(card, 30, 30),
    1e-5,
  );
});

/** Its targets say where they were written, and its colour is what it reads back. */
const OWN: Material = {
  ...paint([1, 1, 1]),
  targets: "package::own::fill",
  shade: "package::own::show",
};
const OWN_SHADER = {
  "own.wgsl": `import package::surface::Surface;
import package::targets::{loadTargets, Targets};

fn fill(surface: Surface) -> Targets {
  let place = vec2f(vec2u(surface.pixel) % 251u);
  let spare = vec4f(0.5, -1.0, 2.0, 0.0);
  return Targets(vec4f(place.yx, 0.0, 0.0), vec4f(place / 255.0, 0.0, 0.0), spare, vec4f());
}

fn show(surface: Surface) -> vec3f {
  let stored = loadTargets(surface.pixel);
  return vec3f(255.0 * stored.rt1.rg, stored.rt0.g);
}

fn early(surface: Surface) -> Targets {
  return loadTargets(surface.pixel);
}

fn earlyCoverage(surface: Surface) -> f32 {
  return loadTargets(surface.pixel).rt1.a;
}`,
};
const own = (given = OWN) => stage([[quad("wall", { half: 400 }), given]], {}, OWN_SHADER);

Deno.test("a user's own targets are clamped, rounded up from a tie, and read back across regions", async () => {
  for (const [width, height] of [[2100, 9], [9, 2100]]) {
    const frame = await lab.render(own(), change.size(width, height));
    const [{ data }, rt1] = [
      await frame.linear(),
      (await frame.exportTexture("rt1")).levels[0].data,
    ];
    for (let i = 0; i < width * height; i += 7) {
      const [x, y] = [i % width % 251, Math.floor(i / width) % 251];
      assertNear(
        [...data.subarray(4 * i, 4 * i + 3), rt1[4 * i], rt1[4 * i + 1]],
        [x, y, x, x, y],
        1e-4,
      );
    }
    assert.deepEqual(await storedAt(frame, "rt2", width - 1, height - 1), [128, 0, 255, 0]);
    const last = (await fieldOf(frame, "show.stored"))(width - 1, height - 1)!;
    assertNear(last.slice(0, 2), [(height - 1) % 251, (width - 1) % 251]);
    const { equalPixels, writtenPixels } = (await frame.checkTwin()).targets!;
    assert.deepEqual([equalPixels, writtenPixels], [width * height, width * height]);
  }
});

Deno.test("a supersampled picture has a G-buffer of its own size", async () => {
  const quarters = change.term(
    "show.stored",
    "Targets(vec4f(), loadTargets(surface.pixel).rt1 * 0.25, vec4f(), vec4f())",
  );
  const { data } = await (await lab.render(
    own(),
    change.size(2, 2),
    quarters,
    change.display({ exposure: 0, transform: "clip" }),
  )).picture({
    supersample: 2,
  });
  // Samples 0 to 3 give 0, ¼, ½ and ¾, whose means of ⅛ and ⅝ are these in sRGB.
  assertNear([data[0], data[4], data[1], data[9]], [99, 207, 99, 207], 1);
});

Deno.test("the G-buffer cannot be read before it is drawn, hidden by a slot, or stamped with nothing", async () => {
  const refuses = (fields: Partial<Material>, message: RegExp) =>
    assert.rejects(async () => await lab.render(own({ ...OWN, ...fields })), message);
  await refuses(
    { targets: "package::own::early" },
    /G-buffer in package::own::early: .* a targets function/,
  );
  await refuses({ coverage: "package::own::earlyCoverage" }, /a coverage function/);
  await refuses({ targets: "package::own::show" }, /\(Surface\) -> Targets/);
  await refuses({ slots: { ...OWN.slots, rt1: OWN.slots.base } }, /would hide the map/);
  await refuses(
    { targets: undefined, state: FAMILIES.fringeShadow.state },
    /no targets function to stamp/,
  );
  assert.throws(() => change.state({ stampChannels: ["rt0.r"] }), /stampChannels/);
});

Deno.test("a NaN or an infinity in any target makes the frame invalid, though a byte would hide it", async () => {
  const spoilt = change.term(
    "fill.spare",
    "vec4f(0.0, 0.0, 0.0, bitcast<f32>(0x7f000000u + u32(bits)))",
    { parameters: { bits: 0 } },
  );
  const frame = await lab.render(own(), change.size(8, 8), spoilt);
  assert(frame.valid);
  for (const bits of [0x800000, 0xc00000]) {
    const bad = await frame.with(set("bits", bits));
    assert.deepEqual(bad.faults, ["64 fragments or vertices are infinite or NaN"]);
    assert(!(await bad.with(change.light({ intensity: 2 }))).valid);
    assert((await bad.with(set("bits", 1))).valid);
  }
});

/** Every feature at once, on float maps. */
const RICH = material("toon", {
  slots: {
    base: painted((u, v) => [0.2 + 0.6 * u, 0.3 + 0.4 * v, 0.5, 0.6 * v]),
    types: painted((u, v) => [1, 0.7 * v, 0.2 + 0.6 * u, 0]),
    normal: painted((u, v) => [0.45 + 0.1 * u, 0.55 - 0.1 * v, 0, 0.5]),
    regions: texture(11, 1, [3, 3, 0, 1, 2, 4, 3, 0, 1, 2, 4].flatMap((id) => [id, 0, 0, 0])),
    ramp: painted((u, v) => [u, 0.5, v, 1]),
    matcap: painted((u, v) => [0.3 * u, 0.3 * v, 0.1, 0.2]),
    flow: flat(0.7, 0.4, 0, 1),
    height: flat(0.6, 0, 0, 1),
    second: flat(0.02, 0.02, 0.02, 1),
    effect: flat(0, 0.5, 0, 0),
  },
  parameters: { damage: [0.5, 1], flattening: [1, 1], rampId: [0, 1, 2, 3, 4] },
});
const CLAMP = ["base", "types", "normal"].map((slot) =>
  change.sampler(slot, { wrapU: "clamp-to-edge", wrapV: "clamp-to-edge" })
);
const rich = await lab.render(
  stage([[ball("left", { x: -0.31, y: 0.013, radius: 0.43 }), RICH], [
    ball("right", { x: 0.4, y: 0.11, z: -0.2, radius: 0.37 }),
    RICH,
  ]]),
  change.light({ direction: [0.6, 0.5, 0.5] }),
  change.localLight("lamp", { position: [-1, 0, 0.5] }),
  ...CLAMP,
);

Deno.test("the twin agrees on a whole toon frame, and on its targets", async () => {
  await assertTwinAgrees(rich, {
    median: 1e-6,
    most: 1e-4,
    mismatches: 2,
  });
  const { targets, coveredPixels } = await rich.checkTwin();
  const { writtenPixels, equalPixels, maxSteps } = targets!;
  assert(
    writtenPixels === coveredPixels && equalPixels > 0.95 * writtenPixels && maxSteps! <= 1,
    JSON.stringify(targets),
  );
});

/** Float32 rounds the sum to 2²⁴ and float64 does not, so the GPU gets ¾ and the twin 1. */
const APART = change.term("toonTargets.encodedShadow", "select(0.75, 1.0, big + quarter > limit)", {
  parameters: { big: 2 ** 24, limit: 2 ** 24, quarter: 0.25 },
});

Deno.test("a base pass that the twin works out otherwise shows in the targets' check and in a prediction", async () => {
  const frame = await card.with(APART);
  const { targets, maxError } = await frame.checkTwin();
  assert.deepEqual(targets, {
    writtenPixels: 1024,
    illConditionedPixels: 0,
    equalPixels: 0,
    p99Steps: 64,
    maxSteps: 64,
  });
  assert(maxError! < 1e-4, "the composite starts from the GPU's targets");
  assert.equal((await frame.checkTwin({ precision: "float32" })).targets!.maxSteps, 0);

  const points = await frame.pick({ count: 2 });
  const [red] = (await frame.predict(points)).objects() as PredictionRow[];
  const lit = 0.5029;
  assertNear([red.stored, red.twin, red.withGpuSampler], [
    lit * mix(0.62, 1, smooth(127 / 255)),
    lit,
    lit,
  ], 1e-4);
});

Deno.test("a tie between two region ids is set apart in the targets' check", async () => {
  // Every pixel's centre lies between two of the 64 texels.
  const ids = texture(64, 1, Array.from({ length: 64 }, (_, i) => [i % 5, 0, 0, 0]).flat());
  const { targets } = await (await card.with(bind("regions", ids))).checkTwin();
  assert.deepEqual([targets!.illConditionedPixels, targets!.maxSteps], [1024, null]);
});

Deno.test("probes, lookups, term pictures and experiments reach both passes", async () => {
  const points = await rich.pick({ count: 4, where: { "toonPoint.region": [3, 3] } });
  const before = await rich.probe(points, ["encodedShadow", "flowUV", "toonTargets.diffuse"], {
    gpuLookups: true,
  });
  assertNear(before.array("gpu"), before.array("twin"), 1e-4);
  const shadows = async (term: string) =>
    [...(await rich.probe(points, term)).array("gpu")] as number[];
  assertNear(
    await shadows("storedShadow"),
    (await shadows("encodedShadow")).map((x) => Math.round(255 * x) / 255),
  );
  const slots = new Set((await rich.lookups(points)).array("slot"));
  assert.deepEqual([...slots].sort(), Object.keys(RICH.slots).sort());
  assert((await rich.term(["toonPoint.region", "storedRamp"])).png.length > 0);

  const baseline = await rich.with(
    change.term("encodedRamp", "response"),
    change.light({ direction: [0, 0, -1] }),
  );
  const reference = await rich.with(change.light({ direction: [0, 0, -1] }));
  const { table } = await lab.experiment({
    reference,
    baseline,
    variants: { root: reference },
    points,
  });
  assert.deepEqual([...table.array("outcome")].slice(-4), Array(4).fill("improved"));
});

Deno.test("after any chain of edits, colours and targets are those of a lab that keeps nothing", async () => {
  const bare = await openLab({ memoryBudget: 1 });
  const random = new Random(5);
  const side = () => ({ parts: random.of(["left", "right"]) });
  const edits: (() => Change)[] = [
    () => set("shadowProcess", random.between(0.3, 0.8), side()),
    () => set("glowStrength", random.between(0, 1), side()),
    () => bind("ramp", flat(random.between(0, 1), 0, 0, 1), side()),
    () => change.light({ direction: [random.between(-1, 1), 0.5, 0.5] }),
    () =>
      change.state({ stencil: random.of([0, 2]), castsShadow: random.of([true, false]) }, side()),
    () => change.state({ visible: random.of([true, false]) }, { parts: "right" }),
    () =>
      change.pose({ nodes: { root: { translation: [random.between(-0.1, 0.1), 0, 0] } } }, side()),
  ];
  const contents = async (frame: Frame) => [
    (await frame.linear()).data,
    ...await Promise.all(
      TARGETS.map(async (name) => (await frame.exportTexture(name)).levels[0].data),
    ),
  ];
  const frames = [rich];
  for (let i = 0; i < 2 * edits.length; i++) {
    frames.push(await random.of(frames.slice(-2)).with(edits[i % edits.length]()));
  }
  for (const frame of frames.toReversed()) {
    assert.deepEqual(await contents(frame), await contents(await bare.render(frame.scene)));
  }
});
