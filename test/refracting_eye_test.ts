import assert from "node:assert/strict";
import {
  applyChanges,
  bakeGradient,
  change,
  completeMesh,
  degreesBetween,
  EYE_GRADIENTS,
  FAMILIES,
  gradientOf,
} from "@twinshade/lab";
import type { Frame, Mesh, PlainValue, Scene } from "@twinshade/lab";
import { planFrame } from "../lib/scene/frame_plan.ts";
import {
  BOTH_EYES,
  eyeballs,
  eyeBones,
  eyeStage,
  LEFT,
  lookAt,
  radians,
  RIGHT,
  swung,
} from "./support/eyeballs.ts";
import { assertNear, lab, pixel, quad, termAt, texture } from "./support/lab.ts";
import {
  assertTwinAgrees,
  COORDINATES,
  fieldOf,
  flat,
  material,
  painted,
  valuesOf,
} from "./support/materials.ts";
import { Random } from "./support/random.ts";
import { floatCube, steppedMips } from "./support/textures.ts";

const shader = lab.shader();
const call = <T = number[]>(name: string, ...args: unknown[]) =>
  shader.twin(name)(...args as PlainValue[]) as T;
const OPTICS = Object.fromEntries(
  "refractionIndex refractionAmount irisSize eyeRadius parallaxPlane limbus limbusMargin axisAngles"
    .split(" ").map((name) => [name, FAMILIES.refractingEye.parameters[name]]),
);
const decoded = (x: number) => ((x + 0.055) / 1.055) ** 2.4;

const EYE = material("refractingEye", { slots: { environment: floatCube(1, () => [2, 2, 2, 1]) } });
const single = await lab.render(eyeStage([[eyeballs("eye", [{ u: 1.5 }]), EYE]]));
const SKINNED = [{ ...LEFT, yaw: 5, joint: 0 }, { ...RIGHT, yaw: -5, joint: 1 }];
const pair = await lab.render(eyeStage([[eyeballs("eyes", SKINNED), EYE]], eyeBones()));
const at = (frame: Frame, term: string, tolerance?: number) =>
  termAt(frame, 32, 32, term, tolerance);

/** The iris coordinate of an eye that faces +Z and is not turned. */
function irisUV(normal: number, view: number, optics = {}): number[] {
  const incident = swung(view).map((x) => -x);
  const ray = { normal: swung(normal), tangent: [1, 0, 0], bitangent: [0, 1, 0], incident };
  const args = [[1.5, 0.5], ray, [0, 0, 1], [0, 0, 0], { ...OPTICS, ...optics }];
  return call<{ colorUV: number[] }>("irisCoordinate", ...args).colorUV;
}

Deno.test("a straight view reads the pupil at the centre, and the limbus at 0.151", async () => {
  assertNear(irisUV(0, 0), [0.5, 0.5], 1e-12);
  assertNear(irisUV(24.2, 0), [0.651, 0.5], 5e-4);
  assertNear(await at(single, "colorUV"), [0.5, 0.5], 1e-5);
});

Deno.test("a 30° view is 29.0° inside, and shifts the iris 0.998 mm, or 1.039 unrefracted", async () => {
  const millimetres = (u: number) => (0.5 - u) * 2 * 15.2 / 0.737374;
  assertNear(irisUV(0, 30), [0.5 - 0.0242, 0.5], 5e-5);
  assertNear(millimetres(irisUV(0, 30)[0]), 0.998, 5e-4);
  assertNear(millimetres(irisUV(0, 30, { refractionIndex: 1 })[0]), 1.039, 5e-4);
  assertNear(irisUV(0, 30, { refractionAmount: 0 }), [0.5, 0.5], 1e-12);
  assertNear(irisUV(0, 60, { refractionIndex: 1.5 }), [0.5, 0.5], 1e-12, "wholly reflected");

  const aside = await single.with(lookAt([0, 0, 1], 30));
  assertNear(degreesBetween(await at(aside, "refracted"), [0, -1, 0]), 29.0, 0.05);
  assertNear(await at(aside, "irisPlaneHit.parallax"), [-0.998e-3, 0], 5e-7);
  assertNear(await at(aside, "colorUV"), [0.4758, 0.5], 5e-5);
});

Deno.test("the iris weight falls from 0.144781 to 0.185185", () => {
  const weight = (radius: number, margin = OPTICS.limbusMargin) =>
    call("irisWeight", radius, OPTICS.limbus, margin);
  const radii = [0, 0.144781, 0.145, 0.164983, 0.185, 0.185185, 1];
  assertNear(radii.map((r) => weight(r)), [1, 1, 0.99458, 0.5, 0.004579, 0, 0]);
  assertNear([weight(0.164, 0), weight(0.166, 0)], [1, 0]);
});

Deno.test("the cornea bulges 25.0° at the limbus, and ripples over the sclera", async () => {
  const tilt = (radius: number) =>
    degreesBetween(call("corneaBulge", [0.6 * radius, -0.8 * radius], EYE.parameters.egg), [
      0,
      0,
      1,
    ]);
  assertNear([0, 0.05, 0.1, 0.164983].map(tilt), [0, 9.18, 17.099, 25.023], 5e-4);

  // On a flat card the cornea's normal is the bulge alone. A pixel is 0.0125 of UV.
  const uv0 = new Float32Array([1.1, 0.1, 1.9, 0.1, 1.1, 0.9, 1.9, 0.9]);
  const card = await lab.render(
    eyeStage([[quad("card", { z: 1, half: 1 }, { uv0 }), EYE]]),
    change.texture("bubble", flat(0.8, 0.5, 0, 0)),
  );
  const normal = await fieldOf(card, "refractingEye.corneaNormal");
  const [sin, , cos] = swung(17.099);
  assertNear([normal(40, 32), normal(32, 24)], [sin, 0, cos, 0, sin, cos], 2e-5);
  assertNear(normal(56, 32), [0.6, 0, 0.8]);
  const bubbleUV = await termAt(card, 56, 24, "bubble/sampleMap.uv");
  assertNear(bubbleUV, [0.631313 * 0.8, 0.631313 * 0.6], 1e-5);
});

Deno.test("a normal comes back from ten bits within a step, and a second trip changes nothing", async () => {
  const random = new Random(5);
  const normals = random.list(500, () => random.list(3, () => random.between(-1, 1)))
    .concat([[0, 0, 1], [0, 0, -1], [1, 0, 0], [0, -1, 0], [1, 1, 0]])
    .map((n) => n.map((x) => x / Math.hypot(...n)));
  const once = normals.map((normal) => call("throughTenBits", normal));
  // Half a step each way, at the middle of a face, is √18 / 1023 radians.
  const worst = Math.max(...normals.map((normal, i) => degreesBetween(normal, once[i])));
  assert(worst > 0.15 && worst < 0.238, `${worst}°`);
  assertNear(await shader.gpu("throughTenBits", once.map((normal) => [normal])), once);
  assertNear(call("encodeOctahedral", [2 / 7, -3 / 7, -6 / 7]), [19 / 22, 2 / 22], 1e-12);

  // (0.6, 0, 0.8) has the codes 731 and 512.
  const tilted = await single.with(change.texture("normal", flat(0.8, 0.5002, 0, 0)));
  const stored = [439, 1, 583].map((x) => x / Math.hypot(439, 1, 583));
  assertNear(await at(tilted, "refractingEye.irisNormal"), stored);
});

Deno.test("visibility is 0.125 head-on for every roughness, and Fresnel has its published values", () => {
  assertNear(
    [0.0016, 0.3, 1].map((alpha) => call("eyeVisibility", 1, 1, alpha)),
    Array(3).fill(0.125),
  );
  const fresnel = (VoH: number) => call("eyeFresnel", [0.04, 0.04, 0.04], VoH)[0];
  assertNear([1, 0.5, 0].map(fresnel), [0.040161, 0.072596, 1]);
});

const MATTE = [
  change.parameter("roughnessScale", 1),
  change.texture("roughness", flat(0.5, 0, 0, 0)),
  change.parameter("tint", [0.8, 0.4, 0.2]),
  change.parameter("lightScale", 1),
];

Deno.test("the iris's normal lights the diffuse and the cornea's the lobe, which has no cosine", async () => {
  const frame = await single.with(...MATTE, change.texture("normal", flat(0.8, 0.5002, 0, 0)));
  const cosine = 583 / Math.hypot(439, 1, 583);
  assertNear(
    await at(frame, "refractingEye.diffuse"),
    [0.8, 0.4, 0.2].map((c) => c * cosine / Math.PI),
  );
  const lobe = 16 / Math.PI * 0.25 / ((1 + cosine) * 0.875 + 0.25);
  assertNear(await at(frame, "refractingEye.specular"), Array(3).fill(lobe * 0.040161), 1e-5);

  const metal = await frame.with(change.parameter("specularity", 0.5));
  assertNear((await at(metal, "refractingEye.diffuse"))[0], 0.2 * cosine / Math.PI);
  assertNear((await at(metal, "refractingEye.specular"))[0], lobe * 0.420097, 1e-5);
});

Deno.test("the sun is cut where the iris faces away from it, and a lamp is not", async () => {
  assertNear([0.9e-4, 1.1e-4].map((z) => call("sunCut", [0, 0, 1], [1, 0, z])), [0, 1]);
  // The iris faces 53° to the right, and the light is 45° to the left.
  const sunlit = await single.with(
    ...MATTE,
    change.texture("normal", flat(0.9, 0.5, 0, 0)),
    change.light({ direction: swung(-45) }),
  );
  assertNear(await at(sunlit, "refractingEye.shadow"), 1, 1e-3);
  assertNear(await at(sunlit, "refractingEye.specular"), [0, 0, 0], 0);
  const [x, , z] = swung(-45);
  const lamplit = await sunlit.with(
    change.localLight("lamp", { position: [x, 0, 1 + z], intensity: 2, range: 1000 }),
  );
  const cos = Math.cos(radians(22.5));
  const distribution = 0.0625 / Math.PI / (cos * cos * (0.0625 - 1) + 1) ** 2;
  const fresnel = 0.04 + 0.96 * 2 ** (-(5.55473 * cos + 6.98316) * cos);
  const want = distribution * 0.25 / 1.125 * fresnel;
  assertNear(await at(lamplit, "refractingEye.specular"), Array(3).fill(want));
  assertNear(await at(lamplit, "refractingEye.diffuse"), [0, 0, 0], 0);
});

Deno.test("ambient light is boosted by a tenth and ignores the relief, and the terms add up", async () => {
  const frame = await single.with(
    ...MATTE,
    change.parameter("environmentScale", [0.5, 1]),
    change.parameter("roughnessScale", 2),
  );
  assertNear(await at(frame, "refractingEye.ambient"), [0.88, 0.44, 0.22]);
  const plain = await frame.with(change.parameter("ambientBoost", 0));
  const [reflection] = await at(plain, "refractingEye.reflection");
  // Rough and head-on, the split sum's scale is 0.32721 and its bias 0.00018.
  assertNear(reflection, 2 * (0.04 * 0.32721 + 0.00018) * (0.96 + 0.04 / 0.32739), 2e-5);
  const terms = await Array.fromAsync(
    ["diffuse", "specular", "ambient", "reflection"],
    async (name) => (await at(frame, `refractingEye.${name}`))[0],
  );
  assertNear(terms[3], 1.1 * reflection);
  assertNear((await pixel(frame, 32, 32))[0], terms.reduce((a, b) => a + b), 1e-5);

  const sky = await frame.with(
    change.texture("environment", floatCube(1, (face) => [face, face, face, 1])),
    change.light({ intensity: 0 }),
  );
  const rough = await sky.with(change.texture("normal", flat(0.9, 0.3, 0, 0)));
  assert.deepEqual((await rough.linear()).data, (await sky.linear()).data);
});

/** A point on an eyeball of `pair`, some degrees to the right of its pupil and some units up. */
function pointOn(side: number, degrees: number, y = 0): number[] {
  const [x, , z] = swung(SKINNED[side].yaw + degrees).map((c) => c * Math.sqrt(1 - y * y));
  return [SKINNED[side].x! + x, y, z];
}

Deno.test("through a gaze sweep each pupil stays centred, and its iris slides against the view", async () => {
  for (const gaze of [-30, -10, 0, 20, 35]) {
    const turn = { turn: [0, gaze, 0] } as const;
    const posed = change.pose({ nodes: { "left eye": turn, "right eye": turn } });
    for (const side of [0, 1]) {
      const along = SKINNED[side].yaw + gaze;
      const read = async (view: number) =>
        await at(await pair.with(posed, lookAt(pointOn(side, gaze), view)), "colorUV");
      assertNear(await read(along), [0.5, 0.5], 2e-5, `gaze ${gaze}`);
      const slide = 1.8 * Math.tan(Math.asin(0.97 * Math.sin(radians(along)))) * 0.737374 / 30.4;
      assertNear(await read(0), [0.5 + slide, 0.5], 2e-5, `gaze ${gaze} from the front`);
    }
  }
});

Deno.test("the blend at the limbus draws no ring, which the literal second axis does", async () => {
  /** The least radius that is read in the blend. */
  const nearest = async (frame: Frame) => {
    const [shares, uvs] = [await valuesOf(frame, "irisShare"), await valuesOf(frame, "colorUV")];
    const inBlend = uvs.filter((_, i) => shares[i][0] > 0 && shares[i][0] < 1);
    assert(inBlend.length > 100);
    return Math.min(...inBlend.map(([u, v]) => Math.hypot(u - 0.5, v - 0.5)));
  };
  for (const view of [0, 25, -40]) {
    const frame = await single.with(lookAt([0, 0, 0.9], view));
    assert((await nearest(frame)) > 0.115, `from ${view}°`);
  }
  const column = await fieldOf(single, "colorUV");
  for (let y = 8; y < 56; y++) assert(column(32, y)![1] > column(32, y + 1)![1], `row ${y}`);
  assert(await nearest(await single.with(change.term("secondAxis", "literalAxis"))) < 0.05);
});

Deno.test("on both eyes colour, normal and mask are flipped in V, and roughness is not", async () => {
  const maps = ["base", "normal", "mask", "roughness"].map((slot) =>
    change.texture(slot, slot === "roughness" ? painted((_, v) => [v, 0, 0, 1]) : COORDINATES)
  );
  // 15° above the pupil is 0.3687 sin 15° on the iris, less 0.0002 of refraction. 40° is sclera.
  const above = [[15, 0.5952], [40, 0.5 + 40 * 0.164983 / 24.2]];
  for (const side of [0, 1]) {
    for (const [degrees, v] of above) {
      const target = pointOn(side, 0, Math.sin(radians(degrees)));
      const frame = await pair.with(...maps, lookAt(target, SKINNED[side].yaw));
      for (const term of ["irisColor.painted", "reliefTexel", "irisColor.mask"]) {
        assertNear((await at(frame, term, 2e-4)).slice(0, 2), [0.5, v], 2e-4, term);
      }
      const rawV = 0.5 - degrees * 0.164983 / 24.2;
      assertNear(await at(frame, "refractingEye.roughness"), 0.493421 * rawV, 1e-4);
    }
  }
});

Deno.test("an eyeball with mirrored UVs has its iris mirrored with its sclera", async () => {
  const mirrored = await lab.render(
    eyeStage([[eyeballs("eye", [{ u: -0.5, isMirrored: true }]), EYE]]),
  );
  const [plain, other] = [await fieldOf(single, "colorUV"), await fieldOf(mirrored, "colorUV")];
  for (const [x, y] of [[38, 27], [50, 20]]) {
    assert(plain(x, y)![0] > 0.55 && plain(x, y)![1] > 0.55);
    assertNear(other(x, y), [1 - plain(x, y)![0], plain(x, y)![1]], 1e-4);
  }
});

Deno.test("the mip does not jump where U is folded", async () => {
  // 64 pixels span half a tile of 512 texels, which is mip 2.
  const uv0 = new Float32Array([-0.254, 0, 0.246, 0, -0.254, 0.5, 0.246, 0.5]);
  const mips = steppedMips(512, "2d", (mip) => mip / 10);
  const card = await lab.render(
    eyeStage([[quad("card", { z: 1, half: 1 }, { uv0 }), EYE]]),
    ...["base", "normal", "mask", "bubble"].map((slot) => change.texture(slot, mips)),
  );
  const folded = await fieldOf(card, "folded");
  assertNear(folded(32, 9)![0] - folded(33, 9)![0], 2 - 1 / 128, 1e-5);
  const levels = {
    painted: 2,
    reliefTexel: 2,
    "irisColor.mask": 2,
    bubble: 2 + Math.log2(0.631313),
  };
  for (const [term, level] of Object.entries(levels)) {
    const read = await fieldOf(card, term);
    // An 8-bit weight between mips is worth 0.0004 here.
    assertNear([31, 32, 33, 34].map((x) => read(x, 9)![0]), Array(4).fill(level / 10), 1e-3, term);
  }
});

/** A part's forward vectors for each side, then its lateral ones. */
function axesOf(scene: Scene, part = 0): number[][] {
  const { bindings } = planFrame(scene).runs.find(({ parts }) => parts.includes(part))!;
  const { forward, lateral } = bindings.eyeAxes as Record<string, number[]>;
  return [forward.slice(0, 3), forward.slice(3), lateral.slice(0, 3), lateral.slice(3)];
}
const NONE = [0, 0, 0];
const AT_REST = [swung(0), swung(0), swung(-90), swung(-90)];
const eyesOf = (meshes: Mesh[], model = {}) => eyeStage(meshes.map((mesh) => [mesh, EYE]), model);

Deno.test("the axes turn 5° outward, and 3.6° puts them on the published pupils", async () => {
  const scene = eyesOf([eyeballs("eyes", [{ ...LEFT, yaw: 3.6 }, { ...RIGHT, yaw: -3.6 }])]);
  assertNear(axesOf(scene), AT_REST);
  const frame = await lab.render(scene, BOTH_EYES);
  assert.deepEqual(frame.fallbacks, []);
  const circles = await frame.with(change.parameter("axisAngles", [3.6, -3.6]));
  for (const [one, degrees] of [[frame, 5], [circles, 3.6]] as const) {
    const axis = await fieldOf(one, "irisCoordinate.axis");
    // A GPU's sine may be off by a few in a million.
    assertNear([axis(77, 16), axis(18, 16)], [swung(degrees), swung(-degrees)], 1e-5);
  }
});

Deno.test("each eye's vectors follow its own joint, in one mesh or in two", () => {
  const posed = change.pose({ nodes: { "left eye": { turn: [0, 20, 0] } } });
  const want = [swung(20), swung(0), swung(-70), swung(-90)];
  assertNear(axesOf(applyChanges(pair.scene, posed)), want);
  const halves = SKINNED.map((ball, i) => eyeballs(`eye ${i}`, [ball]));
  const split = applyChanges(eyesOf(halves, eyeBones()), posed);
  assertNear(axesOf(split, 0), [want[0], NONE, want[2], NONE]);
  assertNear(axesOf(split, 1), [NONE, want[1], NONE, want[3]]);
  assert.deepEqual(planFrame(split).notes, []);

  const [y, , w] = swung(10);
  const savedAskew = eyeBones({ rotation: [0, y, 0, w] });
  assertNear(axesOf(eyesOf([eyeballs("eyes", SKINNED)], savedAskew)), want, 1e-6, "saved askew");
  assertNear(axesOf(eyesOf(halves, savedAskew), 1), [NONE, want[1], NONE, want[3]]);

  const whole = eyeballs("eyes", SKINNED);
  const unweighted = eyesOf([{ ...whole, weights: whole.weights.map(() => 0) }], eyeBones());
  assertNear(axesOf(applyChanges(unweighted, posed))[1], swung(20), 1e-6, "the first joint's");
});

Deno.test("rigid eyeballs take their vectors from their nodes, and a morph turns them", () => {
  const rigid = [{ u: 1.5, yaw: 5 }, { u: -0.5, yaw: -5 }]
    .map((ball, i) => eyeballs(`eye ${i}`, [ball], { node: i + 1 }));
  const scene = eyesOf(rigid, eyeBones());
  const posed = applyChanges(scene, change.pose({ nodes: { head: { turn: [0, 40, 0] } } }));
  assertNear(axesOf(posed), [swung(40), NONE, swung(-50), NONE]);

  const [rest, aside] = [0, 15].map((yaw) => eyeballs("eye", [{ u: 1.5, yaw }]));
  const offsets = aside.normals.map((x, i) => x - rest.normals[i]);
  const morphs = [{ name: "look", weight: 0, positions: offsets, normals: offsets }];
  const looking = applyChanges(eyesOf([{ ...rest, morphs }]), change.pose({ morphs: { look: 1 } }));
  assertNear(axesOf(looking)[0], swung(15));
});

Deno.test("the vectors are square to each other, and the axis stays the normal under a stretch", () => {
  assertNear(axesOf(eyesOf([eyeballs("eyes", [{ ...LEFT, z: 1 }, RIGHT])])), AT_REST);
  const stretch = change.pose({ nodes: { root: { scale: [2, 1, 1] } } });
  const stretched = applyChanges(eyesOf([eyeballs("eye", [{ u: 1.5, yaw: 45 }])]), stretch);
  assertNear(axesOf(stretched)[0], [1, 0, 2].map((x) => x / Math.sqrt(5)));
});

Deno.test("an eyeball pairs with the nearest other, even one that is hidden or layered", () => {
  const stranger = eyeballs("stranger", [{ ...RIGHT, x: 20 }]);
  const scene = eyesOf([eyeballs("left", [LEFT]), stranger, eyeballs("right", [RIGHT])]);
  const parts = { parts: "right" };
  for (
    const one of [
      change.state({ visible: false }, parts),
      change.material(FAMILIES.layeredEye, parts),
    ]
  ) {
    assertNear(axesOf(applyChanges(scene, one)), [swung(0), NONE, swung(-90), NONE]);
  }
});

Deno.test("one eyeball is not turned, one with no pupil is not refracted, and the frame says so", async () => {
  assertNear(await at(single, "irisCoordinate.axis"), [0, 0, 1]);
  assert.match((await single.notes()).join(), /eye has one eyeball, so its axis is its pupil's/);

  const whole = eyeballs("eye", [{ u: 1.5 }]);
  const holed = completeMesh({ ...whole, indices: whole.indices.slice(3 * 24) });
  const frame = await lab.render(eyesOf([holed]), lookAt([0, 0, 1], 30));
  assert.match(frame.fallbacks.join(), /eye has no pupil at UV .* not refracted/);
  assertNear(await valuesOf(frame, "colorUV"), await valuesOf(frame, "folded"));
  assert(frame.valid);

  const hare = eyesOf([eyeballs("hare", [{ ...LEFT, yaw: 90 }, { ...RIGHT, yaw: -90 }])]);
  assertNear(axesOf(hare), [swung(90), swung(-90), NONE, NONE]);
  assert.match(planFrame(hare).notes.join(), /a right angle or more apart/);

  const twoSided = eyesOf([eyeballs("eye", [{ u: 1.5, yaw: 180 }, { u: 1.5 }])]);
  assertNear(axesOf(twoSided)[0], [0, 0, 1]);
  assert.match(planFrame(twoSided).notes.join(), /at several points/);
});

Deno.test("the nine gradients have their published stops, and are level beyond them", () => {
  const classic = {
    "brown": [129, 98, 78],
    "blue": [107, 148, 202],
    "light blue": [130, 192, 229],
    "green": [118, 168, 88],
    "grey": [138, 138, 138],
    "violet": [169, 126, 213],
    "yellow": [151, 125, 3],
    "black": [81, 81, 81],
  };
  assert.deepEqual(Object.keys(EYE_GRADIENTS), [...Object.keys(classic), "red"]);
  for (const [name, color] of Object.entries(classic)) {
    const stop = name === "black" ? 0.594 : 0.786;
    assertNear([0, stop, 1].map(gradientOf(name)), [[22, 22, 22], color, [255, 255, 255]]);
    const texel = bakeGradient(name).levels[0].data.subarray(4 * 100, 4 * 101);
    assertNear(texel, [...color.map((byte) => 22 + (byte - 22) * 100.5 / 256 / stop), 255], 0.5);
  }
  assertNear(
    [0, 0.207, 0.298, 0.576, 1].map(gradientOf("red")),
    [[22, 8, 0], [22, 8, 0], [216, 0, 4], [255, 135, 0], [255, 135, 0]],
  );
});

Deno.test("the mask's median gives the expected colours, raw and decoded", async () => {
  const medians = {
    "red": [[223, 25, 3], [22, 8, 0]],
    "light blue": [[70, 98, 114], [36, 44, 48]],
  };
  for (const [name, want] of Object.entries(medians)) {
    assertNear([0.35, decoded(0.35)].map(gradientOf(name)), want, 0.5, name);
    const raw = await single.with(
      change.texture("gradient", bakeGradient(name)),
      change.texture("mask", texture(1, 1, [89, 0, 0, 255])),
    );
    for (const [i, frame] of [raw, await raw.with(change.view("mask", "srgb"))].entries()) {
      // An adapter's sRGB curve may be off by half a byte, which is 0.0037 at 223.
      const bytes = call("encodeSrgb", await at(frame, "baseColor", 0.0037)).map((x) => 255 * x);
      // The byte 89 is 0.001 under the median, and the bake is rounded to bytes.
      assertNear(bytes, want[i], 1.5, name);
    }
  }
});

Deno.test("stops can be rescaled or mixed in linear light, and wrong ones are refused", () => {
  assertNear(
    [0, 0.091 / 0.369, 1].map(gradientOf("red", { rescale: true })),
    [[22, 8, 0], [216, 0, 4], [255, 135, 0]],
  );
  const stops = [{ at: 1, color: [255, 255, 255] }, { at: 0, color: [0, 0, 0] }] as const;
  assertNear(gradientOf(stops)(0.5), Array(3).fill(127.5));
  assertNear(gradientOf(stops, { interpolate: "decoded" })(0.5), Array(3).fill(187.516), 1e-3);
  assertNear(gradientOf([stops[0]], { rescale: true })(0.3), [255, 255, 255]);
  assert.throws(() => bakeGradient("gren"), /No gradient "gren". Nearest: "green"/);
  assert.throws(() => bakeGradient([]), /Cannot use this gradient/);
  assert.throws(() => bakeGradient([{ at: 0, color: [256, 0, 0] }]), /255[^]*color\[0\]/);
});

Deno.test("the mask's alpha lays the gradient on in linear light, and no mask leaves the texture", async () => {
  const plain = await single.with(
    change.texture("base", flat(0.8, 0.4, 0.2, 1)),
    change.texture("gradient", flat(0, 0, 1, 1)),
  );
  assertNear(await at(plain, "baseColor"), [0.8, 0.4, 0.2]);
  const masked = await plain.with(change.texture("mask", flat(0.3, 0, 0, 0.25)));
  assertNear(await at(masked, "baseColor"), [0.6, 0.3, 0.4]);
});

Deno.test("the twin agrees with a whole frame of refracting eyes", async () => {
  const wave = (x: number) => 0.5 + 0.3 * Math.sin(2 * Math.PI * x);
  const frame = await pair.with(
    BOTH_EYES,
    change.pose({
      nodes: { "left eye": { turn: [10, -25, 0] }, "right eye": { turn: [-8, 15, 5] } },
    }),
    change.texture("base", painted((u, v) => [wave(u), wave(v), 0.5, 1])),
    change.texture("mask", painted((u, v) => [wave(u + v), 0, 0, wave(v)])),
    change.texture("gradient", painted((u) => [u, 0.2, 1 - u, 1])),
    change.texture("normal", painted((u, v) => [wave(u), 0.8 * wave(v), 0, 0])),
    change.texture("bubble", flat(0.51, 0.49, 0, 0)),
    change.texture("roughness", flat(0.8, 0, 0, 0)),
    change.light({ direction: [0.3, 0.4, 1] }),
    change.localLight("lamp", { position: [-1, -1, 3], intensity: 4 }),
  );
  for (const term of ["diffuse", "specular", "ambient", "reflection"]) {
    const reds = (await valuesOf(frame, `refractingEye.${term}`)).map(([red]) => red);
    assert(reds.length > 1000 && Math.max(...reds) > 0.1, term);
  }
  // Rounding may put the iris's normal on the next code, which turns it by up to 0.005.
  await assertTwinAgrees(frame, { most: 1e-2, mismatches: 4 });
  const unrounded = await frame.with(change.term("refractingEye.irisNormal", "relief"));
  await assertTwinAgrees(unrounded, { mismatches: 4 });
});
