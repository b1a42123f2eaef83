import assert from "node:assert/strict";
import { change, decodeTexture, encodeTexture, FAMILIES, modelOf } from "@twinshade/lab";
import type { Change, Frame, Material, ModelMaterial, Texture } from "@twinshade/lab";
import { withGltfMaterial } from "../lib/scene/families/from_gltf.ts";
import { assertNear, lab, quad, stage, termAt, texture } from "./support/lab.ts";
import { COORDINATES, fieldOf, flat, FROM_AFAR, painted, valuesOf } from "./support/materials.ts";
import { MIRRORED_U } from "./support/shapes.ts";
import { floats, steppedMips } from "./support/textures.ts";

// With an odd size, the middle pixel is on the camera's axis. It shows UV (½, ½), seen along +Z.
const ODD = change.size(65, 65);
const card = await lab.render(stage([[quad("card"), FAMILIES.toon]]), ODD);
const at = (frame: Frame, term: string, tolerance?: number) =>
  termAt(frame, 32, 32, term, tolerance);
const read = async (term: string, ...changes: Change[]) => at(await card.with(...changes), term);

const { parameter: set, texture: bind } = change;
const inRegion = (id: number) => bind("regions", texture(1, 1, [id, 0, 0, 0]));
const lightAt = (NoL: number) => change.light({ direction: [Math.sqrt(1 - NoL * NoL), 0, NoL] });
const seenFrom = (...position: [number, number, number]) => change.camera({ position });
const mix = (a: number, b: number, t: number) => a + (b - a) * t;
const saturate = (x: number) => Math.min(Math.max(x, 0), 1);
const smooth = (x: number) => saturate(x) ** 2 * (3 - 2 * saturate(x));
const each = <T>(items: readonly T[], check: (item: T, i: number) => Promise<void>) =>
  Promise.all(items.map(check));

Deno.test("every byte holds two region ids, and the type map's alpha chooses one", async () => {
  const bytes = Array.from({ length: 256 }, (_, byte) => [byte, 0, 0, 0]).flat();
  // The card is 32 pixels across, from 16, so a texel is two.
  const frame = await card.with(change.size(64, 64), bind("regions", texture(16, 16, bytes)));
  for (const [selector, shift] of [[0, 0], [0.499, 0], [0.5, 4], [1, 4]]) {
    const chosen = await frame.with(bind("types", flat(1, 0, 0, selector)));
    const region = await fieldOf(chosen, "toonPoint.region");
    for (let byte = 0; byte < 256; byte++) {
      assert.deepEqual(region(16 + 2 * (byte % 16), 16 + 2 * (byte >> 4)), [byte >> shift & 15]);
    }
  }
});

Deno.test("ids are never mixed, whether magnified or minified, in a PNG with mips", async () => {
  const regionsIn = async (frame: Frame) =>
    [...new Set((await valuesOf(frame, "toonPoint.region")).flat())].sort();
  for (const side of [2, 254]) {
    const bytes = Array.from({ length: side * side }, (_, i) => [i % 2 ? 0x04 : 0x30, 0, 0, 255]);
    const png = await encodeTexture(texture(side, side, bytes.flat()), "png");
    const ids = await decodeTexture(png, { colorSpace: "linear" });
    assert(ids.levels.length > 1);
    const frame = await card.with(bind("regions", ids));
    assert.deepEqual(await regionsIn(frame), [0, 4]);
    const filtered = await frame.with(change.sampler("regions", { magFilter: "linear" }));
    assert((await regionsIn(filtered)).length > 2);
  }
});

Deno.test("each region has its own parameters and ramp row, and a later id has zeros", async () => {
  const own = [0.05, 0.1, 0.2, 0.3, 0.4];
  const rows = [4, 2, 0, 1, 3];
  const frame = await card.with(
    ...["metallicBase", "roughnessBase", "regionShadowWidth", "rampIntensity"].map((name) =>
      set(name, own)
    ),
    set("rampId", rows),
    bind("types", flat(1, 0.18, 0, 0)),
    bind("normal", flat(0.5, 0.5, 0, 0.09)),
    bind("ramp", floats(1, 5, (_, row) => [row / 4, 0, 1, 1])),
  );
  await each([0, 1, 2, 3, 4, 9], async (id) => {
    const [one, value] = [await frame.with(inRegion(id)), own[id] ?? 0];
    const terms = ["toonPoint.metallic", "toonPoint.roughness", "toonTargets.width", "response"];
    assertNear(
      await Promise.all(terms.map((term) => at(one, term))),
      [
        (value + 0.18) / 0.9,
        (value + 0.09) / 0.9,
        value,
        [mix(0.36, (rows[id] ?? 0) / 4, value), mix(0.35, 0, value), mix(0.5, 1, value)],
      ],
      1e-5,
      `region ${id}`,
    );
  });
  assertNear(await read("toonTargets.width", set("widthByRegion", 0), set("shadowWidth", 0.3)), [
    0.3,
  ]);
  assertNear(await read("toonPoint.metallic", bind("types", flat(1, 1, 0, 0)), inRegion(3)), [1]);
});

Deno.test("base alpha from 0.035 to 0.315 is the solid mask, which shuts the window and caps the ramp", async () => {
  await each([[0, 0], [0.035, 0], [0.175, 0.5], [0.315, 1], [1, 1]], async ([alpha, mask]) => {
    const frame = await card.with(bind("base", flat(1, 1, 1, alpha)));
    assertNear(await at(frame, "toonPoint.solidMask"), [mask]);
    assertNear(await at(frame, "encodedShadow"), [0.5 + 0.5 * mask]);
    assertNear(await at(frame, "rampUV"), [mix(0.4, 0.9, mask), 0.5]);
  });
});

Deno.test("the window opens from n·l = 0 to 0.4, and the view moves it where the surface turns away", async () => {
  await each([[-0.5, 0], [0, 0], [0.1, 0.15625], [0.2, 0.5], [0.4, 1]], async ([NoL, open]) => {
    assertNear(await read("toonTargets.window", lightAt(NoL)), [open], 1e-5);
  });
  // n·v is 0.64, l·v is 0.872, and the view is 0.6 from level.
  const aside = await card.with(
    seenFrom(0.48, 0.6, 0.64),
    change.light({ direction: [0.6, 0.48, 0.64] }),
  );
  const offset = mix(-0.1, 0.4, 0.5 + 0.5 * 0.4 * (0.288 + 0.288 + 0.4096)) * 0.36;
  assertNear(await at(aside, "toonTargets.viewOffset"), [offset], 1e-5);
  assertNear(await at(aside, "toonTargets.window"), [
    smooth((0.5 - offset - 0.6 + 0.32 + 0.1) / 0.2),
  ], 1e-5);
  assertNear(await at(aside, "rampUV"), [0.32 + 0.4 - offset, 0.5], 1e-5);
});

Deno.test("dropping the view offset leaves the ramp's ceiling where it was", async () => {
  assertNear(await read("rampUV", set("viewOffsets", [0, 0]), bind("base", flat(1, 1, 1, 0))), [
    0.4,
    0.5,
  ]);
});

Deno.test("against the light, painted shadow can fall under ½", async () => {
  const frame = await card.with(bind("base", flat(1, 1, 1, 0)), set("backlightLoss", 0.8));
  assertNear(await at(frame, "encodedShadow"), [0.5], 1e-5);
  assertNear(await at(await frame.with(lightAt(-1)), "encodedShadow"), [0.1], 1e-5);
});

Deno.test("the ramp is greyed by its own luma, and stored as a square root", async () => {
  const frame = await card.with(
    bind("ramp", flat(1, 0.25, 0, 1)),
    set("rampIntensity", [1, 1, 1, 1, 1]),
  );
  assertNear(await at(frame, "encodedRamp"), [1, 0.5, 0]);
  assertNear(await at(await frame.with(set("desaturation", 1)), "response"), Array(3).fill(0.4475));
});

Deno.test("the type map's blue flattens the detail normal, once that is turned on", async () => {
  const tilted = await card.with(
    bind("normal", flat(0.8, 0.5, 0, 1)),
    bind("types", flat(1, 0, 1, 0)),
  );
  const normal = async (...changes: Change[]) =>
    at(await tilted.with(...changes), "toonPoint.normal");
  assertNear(await normal(), [0.6, 0, 0.8]);
  assertNear(await normal(set("flattening", [1, 1])), [0, 0, 1], 1e-5);
  const halfway = await normal(set("flattening", [1, 1]), bind("types", flat(1, 0, 0.751, 0)));
  assertNear(halfway, [0.3, 0, 0.9].map((x) => x / Math.hypot(0.3, 0.9)), 1e-5);
});

/** The published curve, in its own constants, which are for a roughness that ends at 0.9. */
function publishedCurve(color: number[], roughness: number, facing: number): number[] {
  const clamped = Math.min(roughness, 0.9);
  const gloss = 1 - clamped * 1.11111;
  const side = 0.0425 - clamped * 0.0305556 + Math.min(gloss ** 2, 2 ** (-9.28 * facing)) * gloss;
  const lift = clamped * 0.0244444 - 0.04 + side * 1.04;
  return color.map((c) => (1.04 - side * 1.04) * c + lift * saturate(50 * color[1]));
}

Deno.test("a metal loses its diffuse, and gains a matcap through the environment curve", async () => {
  const cases = [
    { metal: 0, rough: 0.1, facing: 0.28, color: [0.8, 0.4, 0.2] },
    { metal: 0.45, rough: 0.45, facing: 0.6, color: [0.8, 0.4, 0.2] },
    { metal: 0.9, rough: 1, facing: 1, color: [0.8, 0.4, 0.2] },
    { metal: 1, rough: 0.2, facing: 0.28, color: [0.8, 0.01, 0.2] },
  ];
  await each(cases, async ({ metal, rough, facing, color }) => {
    const frame = await card.with(
      inRegion(4),
      bind("base", flat(...color, 1)),
      bind("types", flat(1, metal, 0, 0)),
      bind("normal", flat(0.5, 0.5, 0, rough)),
      bind("matcap", flat(0, 0, 0, 0.1)),
      set("specularIntensity", [1, 1, 1, 1, 0]),
      seenFrom(Math.sqrt(1 - facing ** 2), 0, facing),
    );
    const metallic = saturate(metal * 1.11111);
    const curve = publishedCurve(
      color.map((c) => mix(0.04 + 0.04 * metallic, c, metallic)),
      rough,
      facing,
    );
    assertNear(await at(frame, "toonSpecular.curve"), curve, 1e-5);
    assertNear(await at(frame, "diffuseLoss"), color.map((c) => c * metallic), 1e-5);
    const diffuse = color.map((c, k) => c * (1 - metallic) + 0.1 * mix(1, 4, metallic) * curve[k]);
    assertNear(await at(frame, "toonTargets.diffuse"), diffuse, 1e-5);
    assertNear(await at(await frame.with(set("glossStrength", 0)), "toonTargets.diffuse"), color);
  });
});

Deno.test("a highlight needs the light and a width, and what it has over 1 is excess", async () => {
  const color = [0.8, 0.4, 0.1];
  const metal = await card.with(
    inRegion(4),
    bind("base", flat(...color, 1)),
    bind("types", flat(1, 1, 0, 0)),
    bind("normal", flat(0.5, 0.5, 0, 0.18)),
    bind("matcap", flat(0, 0, 0, 0.25)),
  );
  // The lobe is at its cap of 8, and a lit metal's matcap is 4 × ¼.
  const specular = publishedCurve(color, 0.18, 1).map((sheen, k) => sheen + 8 * color[k] ** 2);
  assertNear(await at(metal, "excessSpecular"), specular.map((x) => Math.max(x - 1, 0)), 1e-4);
  const shaded = await metal.with(bind("base", flat(...color, 0)));
  assertNear(await at(shaded, "toonSpecular.highlight"), [0, 0, 0]);
  assertNear(await at(shaded, "toonSpecular.matcap"), [1.25, 1.25, 1.25], 1e-5);
  await each([[0, 0], [-1, 0], [1, 8], [2, 8]], async ([width, lobe]) => {
    assertNear(
      await at(await metal.with(set("specularWidth", Array(5).fill(width))), "toonSpecular.lobe"),
      [lobe],
    );
  });
});

Deno.test("the matcap follows the normal on screen, blurs by the published law, and is grey past region 0", async () => {
  assertNear(await at(card, "matcapUV"), [0.5, 0.5]);
  // A normal that leans right and up reads the image's right and top.
  assertNear(await read("matcapUV", bind("normal", flat(0.68, 0.74, 0, 1))), [0.68, 0.26]);
  assertNear(await read("matcapUV", seenFrom(0.6, 0, 0.8)), [0.2, 0.5], 1e-5);

  const mips = bind("matcap", steppedMips(32, "2d", (mip) => mip / 10));
  await each(
    [[1, 4], [0.5, 2.8], [0.25, 1.6], [0.1, 0.01], [0, -7.96]],
    async ([response, lod]) => {
      const frame = await card.with(
        mips,
        inRegion(1),
        bind("normal", flat(0.5, 0.5, 0, 0.9 * response)),
      );
      assertNear(await at(frame, "matcapLod"), [lod], 5e-3);
      // The weight between two mips may be cut to a 256th.
      assertNear((await at(frame, "matcapTexel", 5e-4))[0], Math.max(lod, 0) / 10, 1e-3);
    },
  );
  await each([0, 1, 4], async (id) => {
    const matcap = await read(
      "toonSpecular.matcap",
      bind("matcap", flat(0.1, 0.2, 0.3, 0.7)),
      inRegion(id),
    );
    assertNear(matcap, id === 0 ? [0.1, 0.2, 0.3] : [0.7, 0.7, 0.7]);
  });
});

Deno.test("painted shadow overlays a colour in region 0 alone", async () => {
  const color = (alpha: number, id: number) =>
    read(
      "toonPoint.baseColor",
      bind("base", flat(0.2, 0.4, 0.6, alpha)),
      set("overlayColor", [0.25, 0.5, 0.75]),
      inRegion(id),
    );
  assertNear(await color(0, 0), [0.1, 0.4, 0.8]);
  assertNear(await color(1, 0), [0.2, 0.4, 0.6]);
  assertNear(await color(0, 1), [0.2, 0.4, 0.6]);
});

Deno.test("damage bares skin above a blue of ½ and soils below it, and is off by default", async () => {
  const worn = (blue: number, scale = 1) =>
    card.with(
      inRegion(3),
      bind("base", flat(0.5, 0.5, 0.5, 1)),
      bind("types", flat(1, 0, blue, 0)),
      set("damage", [scale, 1]),
    );
  const dirt = [0.1, 0.08, 0.089];
  const cases: [Frame, number[]][] = [
    [await worn(1, 0), [0.5, 0.5, 0.5]],
    [await worn(0, 0), [0.5, 0.5, 0.5]],
    [await worn(0.5), [0.5, 0.5, 0.5]],
    [await worn(1), [0.1, 0.08, 0.06]],
    [await worn(0), dirt.map((tint) => 0.5 * tint)],
    [await worn(0.25), dirt.map((tint) => 0.5 * mix(tint, 1, 0.25))],
  ];
  await each(
    cases,
    async ([frame, color]) => assertNear(await at(frame, "toonPoint.baseColor"), color, 1e-5),
  );
  // Torn cloth takes region 0's ramp row.
  assertNear(
    (await at(await cases[3][0].with(set("rampId", [4, 0, 0, 0, 0])), "rampUV"))[1],
    0.9,
    1e-5,
  );
});

type Pair = readonly number[];

/** The published march, from a ray's change of UV for each unit of depth. */
function publishedMarch(
  uv: Pair,
  slope: Pair,
  NoV: number,
  flowAt: (uv: Pair) => Pair,
  heightAt: (uv: Pair) => number,
): number[] {
  const both = (of: (k: number) => number) => [of(0), of(1)];
  const start = both((k) => uv[k] - 0.005333 * slope[k]);
  const step = both((k) => 0.005333 * slope[k] / 8);
  let [layer, layerBefore, heightBefore, offset] = [1, 1, 1, [0, 0]];
  for (let i = 0; i < 10; i++) {
    const push = flowAt(both((k) => start[k] + step[k] * (i + 1))).map((x) => 0.01 * (2 * x - 1));
    const height = heightAt(both((k) => 30 * start[k] + offset[k])) * smooth(NoV);
    if (layer < height) {
      const share = (height - layer) / (layerBefore - layer - heightBefore + height);
      offset = both((k) => offset[k] - share * (30 * step[k] - push[k]));
      break;
    }
    offset = both((k) => 30 * step[k] * (i + 1) + push[k] * (10 - i));
    [layerBefore, heightBefore, layer] = [layer, height, layer - 1 / 8];
  }
  return both((k) => start[k] + offset[k] / 30);
}

Deno.test("flow parallax marches as published, in region 3 alone, and moves the other maps", async () => {
  const flowAt = ([u, v]: Pair) => [0.2 + u, 0.6 - 0.8 * v];
  const heightAt = ([u, v]: Pair) => 0.3 + 0.5 * (u % 1) + 0.2 * (v % 1);
  const frame = await card.with(
    inRegion(3),
    bind("flow", painted((u, v) => [...flowAt([u, v]), 0, 1])),
    // Half a tile keeps the march clear of the map's seam.
    bind("height", painted((u, v) => [heightAt([u, v]), 0, 0, 1])),
    change.mapping("height", { transform: [1, 0, 0, 1, 0.5, 0.5] }),
    bind("base", COORDINATES),
  );
  await each([[0, 0, 1], [0.6, 0, 0.8], [-0.48, 0.6, 0.64]], async ([x, y, z]) => {
    const seen = await frame.with(seenFrom(x, y, z));
    const uv = publishedMarch(
      [0.5, 0.5],
      [-x / z, y / z],
      z,
      flowAt,
      ([u, v]) => heightAt([u + 0.5, v + 0.5]),
    );
    assertNear(await at(seen, "flowUV"), uv, 2e-6);
    assertNear((await at(seen, "toonPoint.painted")).slice(0, 2), uv, 1e-4);
  });
  await each([0, 2, 4], async (id) => {
    assert.deepEqual(await valuesOf(await frame.with(inRegion(id)), "flowUV"), []);
  });
  const flipped = await frame.with(
    change.mapping("flow", { flipGreen: true }),
    bind("height", flat(1, 1, 1, 1)),
  );
  assertNear(
    await at(flipped, "flowUV"),
    publishedMarch([0.5, 0.5], [0, 0], 1, ([u, v]) => [0.2 + u, 0.4 + 0.8 * v], () => 1),
    2e-6,
  );
  assertNear(await read("flowUV", inRegion(3), set("heightTile", 0)), [0.5, 0.5]);
});

Deno.test("a raised height is met nearer to the eye, from either side and with mirrored UVs", async () => {
  for (const [uvs, alongU] of [[{}, 1], [MIRRORED_U, -1]] as const) {
    await each([0.8, -0.8], async (z) => {
      const frame = await lab.render(
        stage([[quad("card", {}, uvs), FAMILIES.toon]]),
        ODD,
        inRegion(3),
        change.state({ cull: "none" }),
        seenFrom(0.36, 0.48, z),
      );
      const rise = 0.005333 * smooth(0.8) / 0.8;
      assertNear(
        await at(frame, "flowUV"),
        [0.5 + alongU * 0.36 * rise, 0.5 - 0.48 * rise],
        2e-6,
        `z ${z}`,
      );
    });
  }
});

Deno.test("the second layer stays with the object on screen, keeps its size in the world, and scrolls", async () => {
  const frame = await card.with(change.size(64, 64), bind("second", flat(0.5, 0.25, 0.125, 1)));
  const [x, y] = [40.5 / 32 - 1, 20.5 / 32 - 1];
  const uv = [4 * (x + 0.5), 2 * (0.7 * y + 0.5)];
  const secondUV = async (pixel: number[], ...changes: Change[]) =>
    termAt(await frame.with(...changes), pixel[0], pixel[1], "secondUV");
  assertNear(await secondUV([40, 20]), uv, 1e-5);
  assertNear(await secondUV([40, 20], set("time", 10)), [uv[0] + 0.3, uv[1] + 0.2], 1e-5);
  assertNear(
    await secondUV([48, 20], change.pose({ nodes: { root: { translation: [0.25, 0, 0] } } })),
    uv,
    1e-5,
  );
  assertNear(await secondUV([36, 26], seenFrom(0, 0, 2)), [
    4 * (9 / 32 + 0.5),
    2 * (0.5 - 0.7 * 11 / 32),
  ], 1e-5);

  const aside = await frame.with(
    ODD,
    seenFrom(0.8, 0, 0.6),
    set("secondWeight", [0.5, 1, 1, 1, 1]),
  );
  assertNear(
    await at(aside, "toonTargets.second"),
    [0.6, 0.475, 0.5].map((c) => c * 0.7 * 0.5),
    1e-5,
  );
  // A pixel is 1/32 across, so four tiles of 32 texels put it at mip 2.
  const mips = await frame.with(bind("second", steppedMips(32, "2d", (mip) => mip / 10)));
  assertNear((await termAt(mips, 40, 20, "pattern", 5e-4))[0], 0.2, 5e-4);
});

Deno.test("the effect rim is masked by a power of the effect map's green", async () => {
  const rim = (green: number, ...more: Change[]) =>
    read(
      "toonTargets.effect",
      bind("effect", flat(1, green, 1, 1)),
      set("effectPower", 2),
      ...more,
    );
  const aside = seenFrom(0.96, 0, 0.28);
  assertNear(await rim(0.5, aside), [0.5, 0.8, 1].map((c) => c * 0.25 * 0.72 ** 3), 1e-5);
  assertNear(await rim(0, aside), [0, 0, 0]);
  assertNear(await rim(1), [0, 0, 0]);
});

/** The share of a card's 32² pixels that are drawn. */
async function keptShare(material: Material, ...changes: Change[]): Promise<number> {
  const frame = await lab.render(stage([[quad("card"), material]]), FROM_AFAR, ...changes);
  return (await frame.linear()).data.reduce((sum, x, i) => i % 4 === 3 ? sum + x : sum, 0) / 1024;
}

const MASKED = change.state({ alpha: "mask" });
const SHINY = [bind("types", flat(0, 1, 0, 0)), bind("normal", flat(0.5, 0.5, 0, 0.1)), MASKED];

Deno.test("dithering keeps the share of pixels that the type map's red gives", async () => {
  const kept = (red: number, ...more: Change[]) =>
    keptShare(
      FAMILIES.toon,
      MASKED,
      set("clipHighlight", 0),
      bind("types", flat(red, 0, 0, 0)),
      ...more,
    );
  for (const red of [0, 1 / 64, 0.25, 0.75, 1]) assert.equal(await kept(red), red);
  assert.equal(await kept(0.5, set("opacity", 0.5)), 0.25);
  assert.equal(await kept(0.5, set("clipThreshold", 0.25)), 0.75);
  assert.equal(await kept(0.5, change.state({ cutoff: 0.75 })), 0.25);
  assert.equal(await kept(0, change.state({ alpha: "opaque" })), 1);
  const faded = quad("card", {}, {
    colors: new Float32Array(Array(4).fill([1, 1, 1, 0.25]).flat()),
  });
  assertNear(await at(await lab.render(stage([[faded, FAMILIES.toon]]), ODD), "clipStrength"), [
    0.25,
  ]);
});

Deno.test("a highlight survives clipping, by its own region's parameters, and casts no shadow", async () => {
  assert.equal(await keptShare(FAMILIES.toon, ...SHINY), 1);
  assert.equal(await keptShare(FAMILIES.toon, ...SHINY, lightAt(0.3)), 0);
  const dull = set("specularIntensity", [1, 1, 0, 1, 1]);
  assert.equal(await keptShare(FAMILIES.toon, ...SHINY, dull, inRegion(2)), 0);
  assert.equal(await keptShare(FAMILIES.toon, ...SHINY, dull, inRegion(1)), 1);
  const { levels } = await (await card.with(...SHINY)).exportTexture("shadow");
  assert(levels[0].data.every((byte) => byte === 0));
});

Deno.test("glTF's alpha is opacity and never painted shadow: blended it dithers, and masked it is cut", async () => {
  const [plain] = modelOf({ meshes: [quad("card")] }).materials;
  const fromGltf = (alpha: ModelMaterial["alpha"], opacity: number, cutoff = 0.3): Material => {
    const base: Texture = flat(1, 1, 1, opacity);
    const maps = { base: { ...FAMILIES.toon.slots.base, texture: base } };
    return withGltfMaterial(FAMILIES.toon, { ...plain, alpha, cutoff, maps });
  };
  const cases = [
    ["opaque", 0, 1],
    ["blend", 0, 0],
    ["blend", 0.25, 0.25],
    ["mask", 0, 0],
    ["mask", 0.29, 0],
    ["mask", 0.3, 1],
  ] as const;
  for (const [alpha, opacity, share] of cases) {
    assert.equal(await keptShare(fromGltf(alpha, opacity)), share, `${alpha} ${opacity}`);
  }
  const frame = await card.with(change.material(fromGltf("opaque", 0), { parts: "card" }));
  assertNear(await at(frame, "toonPoint.solidMask"), [1]);
});

Deno.test("a list of five takes five numbers, and the G-buffer takes no blended surface", async () => {
  await assert.rejects(card.with(set("rampId", 2)), /rampId to a f32: it is a list of 5/);
  await assert.rejects(card.with(set("rampId", [0, 1, 2, 3])), /a vec4f: it is a list of 5/);
  await assert.rejects(
    card.with(set("rampId", [0, 1, 2, 3, 4, 5])),
    /list of 6: it is a list of 5/,
  );
  await assert.rejects(card.with(change.state({ alpha: "blend" })), /one layer. Use "mask"/);
});
