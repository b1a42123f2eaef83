import assert from "node:assert/strict";
import { change } from "@twinshade/lab";
import type { Frame } from "@twinshade/lab";
import { assertNear, lab, pixel, quad, stage, termAt, texture } from "./support/lab.ts";
import {
  assertTwinAgrees,
  flat,
  FROM_AFAR,
  material,
  paint,
  painted,
  UPRIGHT_SKY,
} from "./support/materials.ts";
import { ball } from "./support/shapes.ts";
import { floats } from "./support/textures.ts";

const TINT = [0.8, 0.5, 0.3];
// A grey ramp adds no tint, and this one's weight is its coordinate.
const SKIN = material("skin", {
  slots: { ramp: painted((u) => [1, 1, 1, u]), control: flat(0, 1, 1, 1) },
  parameters: { tint: TINT },
});
const body = await lab.render(
  stage([[quad("body", { half: 1 }), { ...SKIN, bone: "head" }]], {
    nodes: [{}, { name: "head", parent: 0, translation: [0, 0.5, 0] }],
  }),
  FROM_AFAR,
);
const at = (frame: Frame, term: string, tolerance?: number) =>
  termAt(frame, 32, 32, term, tolerance);

Deno.test("the table's colour is the dark endpoint, and the light one never sees it", async () => {
  const frame = await body.with(
    change.texture("lut", flat(0.1, 0.6, 0.2, 1)),
    change.parameter("shadeChroma", 1),
  );
  const shownAt = async (weight: number) =>
    await at(await frame.with(change.texture("ramp", flat(1, 1, 1, weight))), "skin.diffuse");
  assertNear(await shownAt(1), TINT.map((x) => 0.96 * x * UPRIGHT_SKY), 1e-5);
  const sky = [0.849077, 0.895769, 1.150923].map((x) => 1.05 + x * (UPRIGHT_SKY - 1.05));
  assertNear(await shownAt(0), [0.1, 0.6, 0.2].map((x, k) => 0.96 * 0.55 * x * sky[k]), 1e-5);
});

Deno.test("the table is decoded once: byte 128 gives 0.216, not 0.502 or 0.038", async () => {
  for (const family of ["skin", "face"] as const) {
    const frame = await lab.render(
      stage([[quad("card"), material(family)]]),
      change.texture("lut", texture(1, 1, [128, 128, 128, 255], "srgb")),
    );
    assertNear(await at(frame, "lutColor", 2e-3), [0.216, 0.216, 0.216], 1e-3);
  }
});

Deno.test("the table is indexed by sRGB: red across a slice, green up it, and blue along the slices", async () => {
  const indices = floats(1024, 32, (x, y) => [x % 32, 31 - y, x >> 5, 31].map((i) => i / 31));
  const encode = (x: number) => x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055;
  for (const tint of [TINT, [1, 0, 1], [0, 1, 0], [0.002, 0.9, 0.99], [7, 0.2, -1]]) {
    const clamped = tint.map((x) => Math.min(Math.max(x, 0), 1));
    const neutral = await body.with(change.parameter("tint", tint));
    const indexed = await neutral.with(change.texture("lut", indices));
    // An 8-bit weight may be two steps out, between entries that are 1/31 apart.
    assertNear(
      await at(indexed, "lutColor", 2 / 256 / 31),
      clamped.map(encode),
      2 / 256 / 31,
      `${tint}`,
    );
    // The default table changes nothing, to within its bytes.
    assertNear(await at(neutral, "lutColor", 0.01), clamped, 0.01, `${tint}`);
  }
});

Deno.test("the body takes a cast shadow whatever its control map, and the sky by its own normal", async () => {
  const frame = await lab.render(
    stage([
      [quad("body", { half: 1 }), SKIN],
      [quad("sleeve", { x: 0.5, z: 0.5, half: 0.2 }), paint([1, 1, 1])],
    ]),
    FROM_AFAR,
    change.light({ direction: [1, 0, 1] }),
    change.texture("control", flat(0, 0, 0, 1)),
    change.texture("normal", flat(0.5, 0.8, 1, 1)),
  );
  assertNear(await at(frame, "opening"), [0], 1e-5);
  assertNear(await termAt(frame, 32, 8, "opening"), [0.45 + 0.4 * Math.SQRT1_2], 2e-4);
  assertNear(await at(frame, "upward"), [0.5 + 1.5 * 0.75], 1e-5);
});

Deno.test("the sheen is cloth's lobe with a dielectric's F0, and the pixel is the sum", async () => {
  const frame = await body.with(
    change.texture("ramp", flat(1, 1, 1, 1)),
    change.parameter("roughness", 0.5),
  );
  const sheen = 0.04 * (16 * 0.5 / 2.2501) / Math.PI * UPRIGHT_SKY;
  assertNear(
    await pixel(frame, 32, 32),
    [...TINT.map((x) => 0.96 * x * UPRIGHT_SKY + sheen), 1],
    1e-4,
  );
});

Deno.test("compensations are named, off by default, and keep to the neck or to the hands", async () => {
  const start = await body.with(change.texture("lut", flat(0.4, 0.2, 0.1, 1)));
  const compensations = start.terms().objects().filter((row) =>
    (row as { provenance: string }).provenance === "compensation"
  );
  assert(compensations.length >= 3);
  // The neck is under the head's bone, and the hand is far from it.
  const regions = async (frame: Frame) => [
    await termAt(frame, 32, 16, "skin.diffuse"),
    await termAt(frame, 8, 56, "skin.diffuse"),
  ];
  const [neck, hand] = await regions(start);
  assertNear(neck, hand, 1e-5);
  const plain = await Promise.all(["shown", "skin.environment"].map((term) => at(start, term)));
  assertNear(neck, plain[0].map((x, k) => x * plain[1][k]), 1e-5);

  const set = async (name: string, value: number) =>
    await regions(await start.with(change.parameter(name, value)));
  assertNear(await set("neckDarkening", 0.25), [neck.map((x) => 0.75 * x), hand], 1e-5);
  assertNear(await set("handGain", 0.5), [neck, hand.map((x) => 0.5 * x)], 1e-5);
  const grey = 0.2126729 * hand[0] + 0.7151522 * hand[1] + 0.072175 * hand[2];
  assertNear(await set("handChroma", 0), [neck, grey, grey, grey], 1e-5);
  const widened = await start.with(change.parameter("handShadowWidening", 0.25));
  assertNear(await termAt(widened, 32, 16, "skin.rampU"), [0.95]);
  assertNear(await termAt(widened, 8, 56, "skin.rampU"), [0.7]);
  const neckless = await start.with(change.parameter("neckReach", 0));
  assertNear(await termAt(neckless, 32, 16, "skin.neck"), [0], 0);
});

Deno.test("the twin agrees with the GPU over a whole body", async () => {
  await assertTwinAgrees(
    await lab.render(
      stage([[ball("body"), SKIN]]),
      change.texture("control", painted((u, v) => [1, v, u, 1 - 0.3 * u])),
      change.texture("normal", painted((u, v) => [0.4 + 0.2 * v, 0.6 - 0.2 * u, 1, 1])),
      change.texture("lut", painted((u, v) => [u, v, 0.5, 1])),
      change.parameter("handGain", 0.8),
      change.parameter("neckReach", 0.7),
      change.localLight("lamp", { position: [1, 0.3, -0.2] }),
      change.light({ direction: [-1, 0.5, 0.4] }),
    ),
    { mismatches: 4 },
  );
});
