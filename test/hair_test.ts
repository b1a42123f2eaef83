import assert from "node:assert/strict";
import { change, convertTexture } from "@twinshade/lab";
import type { Frame } from "@twinshade/lab";
import { assertNear, lab, pixel, quad, stage, termAt, texture } from "./support/lab.ts";
import {
  assertTwinAgrees,
  COORDINATES,
  flat,
  material,
  painted,
  UPRIGHT_SKY,
  valuesOf,
} from "./support/materials.ts";
import { ball, MIRRORED_U } from "./support/shapes.ts";
import { steppedMips } from "./support/textures.ts";

const HAIR = material("hair", { slots: { ramp: flat(1, 1, 1, 1) }, bone: "head" });
const NODES = { nodes: [{ name: "body" }, { name: "head", parent: 0 }] };
// With an odd size, the middle pixel is on the camera's axis, and its view is exactly +Z.
const ODD = change.size(65, 65);
const card = await lab.render(stage([[quad("hair", { x: 0.1 }), HAIR]], NODES), ODD);
const at = (frame: Frame, term: string) => termAt(frame, 32, 32, term);
const normals = async (frame: Frame) => [await at(frame, "hair.n1"), await at(frame, "hair.n2")];

/** A band on the upright card, lit along the view: the strand is down, and the half vector is N2. */
const band = (shift: number, exponent: number) => (1 + shift * shift) ** (-exponent / 2);

Deno.test("red and green give N1, blue and alpha N2, and one flip converts both", async () => {
  const frame = await card.with(change.texture("normals", flat(0.5, 0.8, 0.68, 0.26)));
  assertNear(await normals(frame), [0, 0.6, 0.8, 0.36, -0.48, 0.8]);
  const flipped = await frame.with(change.mapping("normals", { flipGreen: true }));
  assertNear(await normals(flipped), [0, -0.6, 0.8, 0.36, 0.48, 0.8]);

  const historical = await flipped.with(
    change.term("hair.n1/decodeNormal.xy", "packed * 2.0 - 1.0"),
  );
  assertNear(await normals(historical), [0, 0.6, 0.8, 0.36, 0.48, 0.8]);
  assertNear(await at(historical, "lobes"), await at(flipped, "lobes"), 0);
});

Deno.test("dual normals stored as BC5 lose N2", async () => {
  const both = texture(4, 4, Array(16).fill([128, 204, 128, 128]).flat());
  const frame = await card.with(change.texture("normals", convertTexture(both, "bc5-rg-unorm")));
  assertNear(await at(frame, "hair.n2"), [-Math.SQRT1_2, Math.SQRT1_2, 0], 1e-5);
});

Deno.test("the normals and the packed map are read one mip sharper than the colour", async () => {
  // The card is 32 pixels across, so 128 texels put it at mip 2.
  const mips = steppedMips(128, "2d", (mip) => mip / 10);
  const frame = await card.with(
    change.size(64, 64),
    ...["base", "normals", "packed"].map((slot) => change.texture(slot, mips)),
  );
  const read = async (term: string) => (await termAt(frame, 32, 32, term, 1e-3))[0];
  assertNear([await read("hair.baseColor"), await read("hair.hn"), await read("hair.packed")], [
    0.2,
    0.1,
    0.1,
  ], 1e-3);
});

Deno.test("strands fall down the live bone's axis, and follow the mesh as red rises", async () => {
  assertNear(await at(card, "hair.strand"), [0, -1, 0]);
  const rolled = await card.with(change.pose({ nodes: { head: { turn: [0, 0, 90] } } }));
  assertNear(await at(rolled, "hair.strand"), [1, 0, 0]);
  assertNear(await at(await rolled.with(change.bone("body")), "hair.strand"), [0, -1, 0]);
  for (const uvs of [{}, MIRRORED_U]) {
    const combed = await lab.render(
      stage([[quad("hair", { x: 0.1 }, uvs), HAIR]], NODES),
      ODD,
      change.pose({ nodes: { head: { turn: [0, 0, 90] } } }),
      change.texture("packed", flat(1, 1, 1, 1)),
    );
    assertNear(await at(combed, "hair.strand"), [0, 1, 0]);
  }
});

Deno.test("the object frame is the bone's turn since the saved pose, and bends the light", async () => {
  const half = Math.SQRT1_2;
  const saved = await lab.render(
    stage([[quad("hair", { x: 0.1 }), HAIR]], {
      nodes: [{}, { name: "head", parent: 0, rotation: [half, 0, 0, half], scale: [3, 3, 3] }],
    }),
    ODD,
    change.light({ direction: [0, 0.6, 0.8] }),
  );
  assertNear(await at(saved, "objectAxes"), [1, 0, 0, 0, 1, 0, 0, 0, 1]);
  assertNear(await at(saved, "hairHalfVector.projection"), [0, 0.6, 1]);
  const bent = [0, 1.8, 2.8].map((x) => x / Math.hypot(1.8, 2.8));
  const length = Math.hypot(bent[1], bent[2] + 1);
  assertNear(await at(saved, "hair.halfway"), [0, bent[1] / length, (bent[2] + 1) / length]);
  // The bone's own Y lies along the world's Z.
  const rolled = await saved.with(change.pose({ nodes: { head: { turn: [0, 90, 0] } } }));
  assertNear(await at(rolled, "hairHalfVector.projection"), [-0.6, 0, 1]);
});

Deno.test("another object frame leaves the inputs identical, under an alpha test too", async () => {
  const masked = await card.with(
    change.state({ alpha: "mask" }),
    change.pose({ nodes: { head: { turn: [0, 0, 40] } } }),
  );
  assert.deepEqual(await (await masked.with(change.bone("body"))).notes(), []);
});

Deno.test("the lobes have the published shifts, exponents and weights", async () => {
  const frame = await card.with(
    change.texture("packed", flat(0, 0.8, 1, 0.5)),
    change.texture("highlightRamp", flat(1, 0.5, 0.25, 1)),
  );
  const peak = 0.8 * band(0.1, 200);
  const second = [0.050876, 0.037972, 0.025843].map((x) => x * band(0.14, 80) * 0.5 * (1 - peak));
  const want = [1, 0.5, 0.25].map((rs, k) => (0.2 * 0.8 * rs * peak + second[k]) * UPRIGHT_SKY);
  assertNear(await at(frame, "hair.specular"), want, 1e-5);
  assertNear(await pixel(frame, 32, 32), [...want.map((x) => x + 0.96 * UPRIGHT_SKY), 1], 1e-4);
});

Deno.test("RS is read along the masked lobe, and down the azimuth's square on one side of the band", async () => {
  // N2 is (0.6, 0, 0.8), so the azimuth is 0.8³, and a shift s puts the cosine at 0.8 s / √(1 + s²).
  const frame = await card.with(
    change.texture("normals", flat(0.5, 0.5, 0.8, 0.5)),
    change.texture("packed", flat(0, 0.5, 1, 1)),
    change.texture("highlightRamp", COORDINATES),
  );
  const lobe = 0.5 * (1 - 0.64 * 0.01 / 1.01) ** 100;
  assertNear(await at(frame, "azimuth"), [0.512]);
  assertNear(await at(frame, "rsUV"), [lobe, 0], 1e-5);
  const other = await frame.with(change.parameter("shifts", [0.1, -0.14, -0.05]));
  assertNear(await at(other, "hair.rs"), [lobe, 0.512 ** 2, 0], 2e-4);
  assertNear(await at(other, "firstPeak"), [lobe * lobe * 0.512], 1e-4);
  const upright = await frame.with(change.texture("normals", flat(0.5, 0.5, 0.5, 1)));
  assertNear(await at(upright, "azimuth"), [0], 0);
});

Deno.test("stripes repeat six times across, darken the diffuse colour, and spare the first peak", async () => {
  const tiled = await card.with(change.texture("stripes", COORDINATES));
  assertNear(await at(tiled, "hair.stripe"), [(6 * 0.4 + 1) % 1], 2e-4);
  const striped = await card.with(change.texture("stripes", flat(1, 0, 0, 1)));
  const modulation = (peak: number) => 1 - band(0.05, 30) * 0.55 * (1 - peak);
  assertNear(await at(striped, "modulation"), [modulation(band(0.1, 200))], 1e-5);
  const peakless = await striped.with(change.texture("highlightRamp", flat(0, 0, 0, 1)));
  assertNear((await at(peakless, "hair.diffuse"))[0], 0.96 * UPRIGHT_SKY * modulation(0), 1e-5);
  assertNear((await at(peakless, "secondLobe"))[0], 0.050876 * band(0.14, 80) * 0.45, 1e-5);
  const atPeak = await striped.with(change.parameter("shifts", [0, -0.14, -0.05]));
  assertNear(await at(atPeak, "modulation"), [1], 1e-5);
});

Deno.test("a transparent layer that must be nearer shows only where the opaque one was cut away", async () => {
  const layer = (state: object) =>
    material("hair", { slots: { base: painted((_, v) => [1, 1, 1, 1 - v]) }, state });
  const frame = await lab.render(
    stage([
      [ball("opaque"), layer({ alpha: "mask", cutoff: 0.55 })],
      [ball("wisps", {}, { node: 0 }), layer({ alpha: "blend", depthTest: "nearer" })],
    ]),
    change.sampler("base", { wrapV: "clamp-to-edge" }),
    change.pose({ nodes: { root: { turn: [20, 30, 10], translation: [0.03, 0.01, -0.1] } } }),
  );
  /** How many pixels are solid, and how many show the wisps over solid hair. */
  const census = async (of: Frame) => {
    const marked = await of.with(change.parameter("tint", [0, 0, 0], { parts: "wisps" }));
    const [{ data }, front] = [await marked.linear(), await marked.termFields("hair.baseColor")];
    const solid = [...front[0].executed.keys()].filter((i) => data[4 * i + 3] > 0.999);
    return [solid.length, solid.filter((i) => front[0].values[3 * i] === 0).length];
  };
  const [solid, doubled] = await census(frame);
  assert(solid > 150 && doubled === 0, `${doubled} of ${solid}`);
  assert((await valuesOf(frame, "hair.color")).length > solid + 150);
  await assertTwinAgrees(frame, { mismatches: 4, most: 5e-3 });

  const level = await frame.with(change.state({ depthTest: "nearerOrEqual" }, { parts: "wisps" }));
  assert.deepEqual(await census(level), [solid, solid]);
  const apart = await frame.with(
    change.pose({ nodes: { root: { translation: [0.031, 0.01, -0.1] } } }, { parts: "wisps" }),
  );
  const [, broken] = await census(apart);
  assert(broken > solid / 5 && broken < solid * 4 / 5, `${broken} of ${solid}`);
});

Deno.test("the twin agrees with the GPU over a whole head of hair", async () => {
  await assertTwinAgrees(
    await lab.render(
      stage([[ball("hair"), HAIR]], NODES),
      change.texture(
        "normals",
        painted((u, v) => [0.4 + 0.2 * v, 0.6 - 0.2 * u, 0.45 + 0.1 * u, 0.45 + 0.1 * v]),
      ),
      change.texture("packed", painted((u, v) => [0.2 * u, 1 - 0.3 * v, 1, 0.8])),
      change.texture("highlightRamp", painted((u, v) => [1, u, 1 - v, 1])),
      change.texture("stripes", painted((u) => [Math.sin(Math.PI * u) ** 2, 0, 0, 1])),
      change.texture("ramp", painted((u) => [0.9, 0.6 + 0.3 * u, 0.8, u])),
      change.pose({ nodes: { head: { turn: [10, 30, 20] } } }),
      change.localLight("lamp", { position: [1, 0.3, -0.2] }),
      change.light({ direction: [-1, 0.5, 0.8] }),
    ),
    { mismatches: 4 },
  );
});
