import assert from "node:assert/strict";
import {
  applyChanges,
  change,
  convertTexture,
  FAMILIES,
  modelOf,
  sceneOf,
  texelsOf,
} from "@twinshade/lab";
import type { EyeChoice, Frame, Scene } from "@twinshade/lab";
import { BOTH_EYES, eyeballs, eyeStage, LEFT, RIGHT, swung } from "./support/eyeballs.ts";
import { assertNear, inTempFolder, lab, quad, termAt, texture } from "./support/lab.ts";
import { assertTwinAgrees, fieldOf, flat, material, paint, painted } from "./support/materials.ts";
import { floatCube, floats } from "./support/textures.ts";

type Component = EyeChoice["components"][number];
type Chunk = Component["chunks"][number];

const EYE = material("refractingEye", {
  slots: {
    base: flat(0.8, 0.4, 0.2, 1),
    mask: flat(0.9, 0, 0, 1),
    normal: flat(0.8, 0.5, 0, 0),
    environment: floatCube(1, () => [2, 2, 2, 1]),
  },
  parameters: { lightScale: 1 },
});
const scene = applyChanges(
  eyeStage([
    [quad("lashes", { z: 1 }), paint([0, 0, 0])],
    [eyeballs("left", [LEFT]), EYE],
    [quad("left wet", { x: 2, y: 0.8, z: 1.1, half: 0.2 })],
    [eyeballs("right", [RIGHT]), EYE],
    [quad("right wet", { x: -2, y: 0.8, z: 1.1, half: 0.2 })],
  ]),
  BOTH_EYES,
);

const LASHES: Chunk = { template: "hair", part: "lashes" };
const wet = (part: string): Chunk => ({ template: "eye_shadow", part });
const solid = (part: string, color: [number, number, number]): Chunk => (
  { template: "eye_gradient", part, gradient: [{ at: 0, color }] }
);
const chosen = async (...components: Component[]) =>
  applyChanges(scene, await lab.chooseEyes(scene, { components }));
const drawn = async (...components: Component[]) => lab.render(await chosen(...components));
const shownIn = ({ parts }: Scene) =>
  parts.filter(({ material }) => material.state.visible).map(({ name }) => name);
const left = (frame: Frame, term: string) => termAt(frame, 77, 16, term);
const right = (frame: Frame, term: string) => termAt(frame, 18, 16, term);

Deno.test("a chunk's role comes from its template, in either order", async () => {
  const eye = solid("left", [0, 255, 0]);
  const female = await drawn({ chunks: [LASHES, eye, wet("left wet")] });
  const male = await drawn({ chunks: [LASHES, wet("left wet"), eye] });
  assert.equal(male.id, female.id);
  assert.deepEqual(
    male.scene.parts.slice(0, 3).map(({ material }) => material.shade),
    [FAMILIES.simpleEye, FAMILIES.refractingEye, FAMILIES.wetnessShell].map(({ shade }) => shade),
  );
  assertNear(await left(male, "baseColor"), [0, 1, 0]);
});

Deno.test("a chunk mask keeps all of its 64 bits", async () => {
  const chunks = [LASHES, solid("left", [0, 0, 0]), wet("left wet")];
  for (
    const chunkMask of ["18446744073709551614", "0xFFFFFFFFFFFFFFFE", 2n ** 63n - 2n, 6, "0b110"]
  ) {
    const shown = shownIn(await chosen({ chunks, chunkMask }));
    assert.deepEqual(shown, ["left", "left wet", "right", "right wet"]);
  }
  const many = [...Array(63).fill(LASHES), wet("left wet")];
  const last = await chosen({ chunks: many, chunkMask: 2n ** 63n });
  assert.deepEqual(shownIn(last), ["left", "left wet", "right", "right wet"]);
  for (const chunkMask of [2 ** 64, 2 ** 53, 2n ** 64n, -1, 1.5, "", "six"]) {
    await assert.rejects(chosen({ chunks, chunkMask }), /up to 64 bits[^]*chunkMask/);
  }
});

Deno.test("two components with complementary masks give each eye its own choice", async () => {
  const split = (
    eye: (part: string) => Chunk,
  ) => [LASHES, eye("left"), wet("left wet"), eye("right"), wet("right wet")];
  const green = { chunks: split((part) => solid(part, [0, 255, 0])), chunkMask: 0b00110 };
  const textured = { chunks: split((part) => ({ template: "eye", part })), chunkMask: 0b11000 };
  const frame = await drawn(green, textured);
  assertNear(await left(frame, "baseColor"), [0, 1, 0]);
  assertNear(await right(frame, "baseColor"), [0.8, 0.4, 0.2]);
  assert.deepEqual(shownIn(frame.scene), ["left", "left wet", "right", "right wet"]);
  assert.deepEqual(frame.fallbacks, []);
  await assert.rejects(chosen(green, green), /more than one chunk shows left\./);
});

Deno.test("a morph's texture takes the place of the normal map, in its own component alone", async () => {
  const morph = { slot: "normal", texture: flat(0.5, 0.5, 1, 1) };
  const textures = { normal: flat(0.5, 0.8, 0, 0) };
  const frame = await drawn(
    { chunks: [{ template: "eye", part: "left", textures }, wet("left wet")], morph },
    { chunks: [{ template: "eye", part: "right", textures }] },
  );
  assertNear(await left(frame, "reliefTexel"), [0.5, 0.5, 1, 1]);
  assertNear(await right(frame, "reliefTexel"), [0.5, 0.8, 0, 0]);
});

const LAYERED: Chunk = { template: "multilayered", part: "left", layers: [{ color: [1, 0, 0] }] };

Deno.test("A, then B, then A is the frame that A was", async () => {
  const choose = (chunks: Chunk[], from = scene) =>
    lab.chooseEyes(from, {
      components: [{ chunks, chunkMask: chunks.length > 2 ? 3 : undefined }],
    });
  const a = [solid("left", [0, 255, 0]), solid("right", [0, 0, 255]), wet("left wet")];
  const circle: Chunk = { template: "eye", part: "right", parameters: { axisAngles: [3.6, -3.6] } };
  const first = await lab.render(scene, await choose(a));
  const second = applyChanges(
    first.scene,
    await lab.chooseEyes(scene, { components: [{ chunks: [LAYERED, circle, wet("left wet")] }] }),
  );
  assert.deepEqual(second.parts[3].material.parameters.axisAngles, [3.6, -3.6]);
  assert.equal((await lab.render(second, await choose(a))).id, first.id);
  await assert.rejects(
    choose(a, second),
    /left: it has a choice already. Choose from the scene before/,
  );
  await choose([wet("right wet")], second);
});

Deno.test("a chunk changes its own part, even one whose name is a shared material's", async () => {
  const meshes = [eyeballs("eye", [LEFT]), eyeballs("eye", [RIGHT]), quad("other")];
  const shared = sceneOf(modelOf({ meshes, materials: [{ name: "eye" }] }));
  const chunks: Chunk[] = [wet("eye#2"), { template: "eye", part: "eye" }];
  const { parts } = applyChanges(
    shared,
    await lab.chooseEyes(shared, { components: [{ chunks }] }),
  );
  assert.deepEqual(
    parts.map(({ material }) => material.shade),
    [FAMILIES.refractingEye, FAMILIES.wetnessShell, FAMILIES.cloth].map(({ shade }) => shade),
  );
});

Deno.test("a wrong choice is refused, with what is wrong", async () => {
  const eye = { template: "eye", part: "left" };
  const cube = floatCube(1, () => [0, 0, 0, 0]);
  const refusals: [object, RegExp][] = [
    [{ ...eye, template: "eye.mt" }, /a template is "eye", "eye_gradient"/],
    [{ ...eye, part: "lef" }, /No part "lef". Nearest: "left"/],
    [{ ...eye, gradient: "red" }, /Unrecognized key: "gradient"/],
    [{ ...eye, textures: { albedo: flat(0, 0, 0, 0) } }, /No eye slot "albedo"/],
    [{ ...eye, textures: { base: cube } }, /to base, which takes a 2d texture/],
    [{ ...eye, textures: { base: "eye.png" } }, /textures\.base/],
    [
      { ...eye, textures: { mask: flat(0, 0, 0, 0) } },
      /textures.mask: the template eye takes none/,
    ],
    [{ ...eye, parameters: { irisSise: 1 } }, /Nearest: "irisSize"/],
    [{ ...eye, parameters: { axisAngles: 5 } }, /Cannot set axisAngles to a f32/],
    [{ ...eye, template: "eye_gradient" }, /give a profile's name, or stops/],
    [{ ...eye, template: "eye_gradient", gradient: "gray" }, /Nearest: "grey"/],
    [solid("lashes", [0, 0, 0]), /lashes a gradient: it has no mask/],
    [{ ...LAYERED, layers: [] }, /layers/],
    [{ ...LAYERED, layers: [{ color: [255, 0, 0] }] }, /<=1[^]*color\[0\]/],
    [{ ...LAYERED, layers: [{ color: [1, 0, 0], mask: cube }] }, /give a 2d texture/],
  ];
  for (const [chunk, message] of refusals) {
    await assert.rejects(chosen({ chunks: [chunk as Chunk] }), message);
  }
  const chunks = [solid("left", [0, 0, 0])];
  const morph = { slot: "Normal", texture: flat(0, 0, 0, 0) };
  await assert.rejects(chosen({ chunks, morph }), /No slot "Normal". Nearest: "normal"/);
  await assert.rejects(chosen(), /Cannot choose these eyes/);
  const choice = { components: [{ chunks }] };
  await assert.rejects(lab.chooseEyes(Promise.resolve(scene) as never, choice), /give a scene/);
  const maskless = eyeStage([[eyeballs("left", [LEFT]), material("refractingEye")]]);
  await assert.rejects(lab.chooseEyes(maskless, choice), /it has no mask/);
});

type Layers = Extract<Chunk, { template: "multilayered" }>["layers"];

/** A card of 64 pixels with a design, over some UVs. */
async function designed([u0, v0, u1, v1]: number[], layers: Layers): Promise<Frame> {
  const uv0 = new Float32Array([u0, v0, u1, v0, u0, v1, u1, v1]);
  const card = eyeStage([[quad("card", { x: 1 / 64, y: -1 / 64, z: 1, half: 1 }, { uv0 }), EYE]]);
  const chunks: Chunk[] = [{ template: "multilayered", part: "card", layers }];
  return lab.render(card, await lab.chooseEyes(card, { components: [{ chunks }] }));
}
const bakeOf = ({ scene }: Frame) => scene.parts[0].material.slots.design.texture;
const SMALL = [0.1, 0.1, 0.2, 0.2];

Deno.test("a design is baked over the mesh's UV range, tile by tile and not flipped", async () => {
  const corner = floats(16, 16, (x, y) => [Number(x < 8 && y < 8), 0, 0, 1]);
  const frame = await designed([-2, -0.125, 2, 0.125], [
    { color: [0, 0, 1], roughness: 1 },
    { color: [1, 0, 0], roughness: 0.2, mask: corner },
  ]);
  assert.deepEqual([bakeOf(frame).levels[0].width, bakeOf(frame).levels[0].height], [2048, 320]);
  const design = await fieldOf(frame, "design");
  for (const x of [4, 20, 36, 52]) {
    assertNear(design(x, 56), [1, 0, 0, 0.2], 1e-3, `column ${x}`);
    assertNear([design(x + 8, 56), design(x, 8)], [[0, 0, 1, 1], [0, 0, 1, 1]], 1e-3);
  }
});

Deno.test("the contrast acts as its reciprocal, which clears a faint fill", async () => {
  const coverage = async (fill: number, layer: Partial<Layers[number]>) => {
    const frame = await designed(SMALL, [
      { color: [0, 0, 0], roughness: 0 },
      { color: [1, 1, 1], roughness: 1, mask: flat(fill, 0, 0, 1), ...layer },
    ]);
    return texelsOf(bakeOf(frame)).data[3];
  };
  const pivot = 1 - 104 / 255;
  const cases: [number, Partial<Layers[number]>, number][] = [
    [0.27, { microblendContrast: 0.49 }, 0],
    [0.11, { microblendContrast: 0.26 }, 0],
    [0.9, { microblendContrast: 0.49 }, 1],
    [0.5, { microblendContrast: 0.5 }, 1 - pivot],
    [0.27, { microblendContrast: 1 / 0.49 }, pivot + (0.27 - pivot) * 0.49],
    [0, { microblendContrast: 4 }, 0],
    [0.6, { microblendContrast: 0 }, 1],
    [0.4, { opacity: 0.5 }, 0.2],
    [0.3, { microblendContrast: 0.5, microblend: flat(0, 0, 0, 0.8) }, 0.4],
  ];
  for (const [fill, layer, want] of cases) {
    assertNear(await coverage(fill, layer), want, 0.51 / 255);
  }
});

Deno.test("a microblend that is finer than the bake is averaged, and does not alias", async () => {
  const stripes = texture(2, 2, [0, 255, 0, 255].flatMap((alpha) => [0, 0, 0, alpha]));
  const frame = await designed(SMALL, [
    {
      color: [1, 1, 1],
      roughness: 1,
      mask: flat(0.5, 0, 0, 1),
      microblend: stripes,
      microblendTile: 3000,
      microblendContrast: 0.5,
    },
  ]);
  const alphas = texelsOf(bakeOf(frame)).data.filter((_, i) => i % 4 === 3);
  assert(alphas.every((alpha) => Math.abs(alpha - 0.5) < 0.01));
});

Deno.test("a layered eye keeps the scene's lighting, and a lamp lights it as the sun does", async () => {
  const frame = await designed(SMALL, [{ color: [1, 1, 1], roughness: 0.6 }]);
  const at = (one: Frame, term: string) => termAt(one, 32, 32, `layeredEye.${term}`);
  assertNear(await at(frame, "diffuse"), Array(3).fill(1 / Math.PI), 1e-4);
  assertNear(
    await at(frame, "specular"),
    Array(3).fill(0.25 * 0.040161 / Math.PI / 0.36 ** 2),
    1e-5,
  );
  const { slots, parameters } = frame.scene.parts[0].material;
  assert.deepEqual([slots.environment, parameters.lightScale], [EYE.slots.environment, 1]);

  for (const degrees of [50, 120]) {
    const [x, , z] = swung(degrees);
    const sunlit = await frame.with(change.light({ direction: [x, 0, z] }));
    const lamplit = await frame.with(
      change.light({ intensity: 0 }),
      change.localLight("lamp", { position: [x, 0, 1 + z], intensity: 2, range: 1000 }),
    );
    assertNear(await at(lamplit, "color"), await at(sunlit, "color"));
  }
});

Deno.test("the twin agrees with a whole frame of a layered eye, whose neighbour is still turned", async () => {
  const wave = painted((u, v) => [0.5 + 0.5 * Math.sin(2 * Math.PI * (u + v)), 0, 0, 1]);
  const layers: Layers = [{ color: [0.2, 0.6, 0.1], roughness: 0.4 }, {
    color: [0.9, 0.1, 0.3],
    roughness: 0.6,
    mask: wave,
  }];
  const frame = await lab.render(
    await chosen({ chunks: [{ ...LAYERED, layers } as Chunk] }),
    change.light({ direction: [0.3, 0.4, 1] }),
    change.localLight("lamp", { position: [1, -1, 3], intensity: 4 }),
  );
  assertNear(await right(frame, "irisCoordinate.axis"), swung(-5));
  const alone = await frame.with(
    change.state({ visible: false }, { parts: ["right", "lashes", "left wet", "right wet"] }),
  );
  // Adapters decode and filter bytes only roughly, so the bake is bound as floats.
  const bake = convertTexture(alone.scene.parts[1].material.slots.design.texture, "rgba32float");
  await assertTwinAgrees(await alone.with(change.texture("design", bake)), { mismatches: 2 });
});

Deno.test("the manifest lists a frame's fallbacks", () =>
  inTempFolder(async (out) => {
    const frame = await lab.render(eyeStage([[eyeballs("eye", [{ u: 1.5 }]), EYE]]));
    const { frames } = await lab.figures("one-eye", { frame }, { out });
    assert.match(frames[frame.id].fallbacks.join(), /eye has one eyeball/);
  }));
