import { WebIO } from "@gltf-transform/core";
import assert from "node:assert/strict";
import { applyChanges, change, completeMesh } from "@twinshade/lab";
import type { Frame, Mesh, Rows, Scene, TwinOptions, Vec3 } from "@twinshade/lab";
import { Gpu } from "../lib/render/gpu.ts";
import { Renderer } from "../lib/render/renderer.ts";
import { Readings } from "../lib/study/readings.ts";
import { checkTwin } from "../lib/study/twin_check.ts";
import { quadDocument } from "./support/gltf_file.ts";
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
import { assertTwinAgrees, flat, material, painted } from "./support/materials.ts";
import { ball, MIRRORED_U } from "./support/shapes.ts";

const [LIT, HAIR] = [material("probeLit"), material("probeHair")];
// With an odd size, the middle pixel is on the camera's axis, and its view is exactly +Z.
const ODD = change.size(65, 65);
const at = (frame: Frame, term: string) => termAt(frame, 32, 32, term);
const set = (values: Record<string, number | number[]>) =>
  Object.entries(values).map(([name, value]) => change.parameter(name, value));
const rowsWith = (row: number, value: Vec3): Rows =>
  Array.from({ length: 9 }, (_, i) => i === row ? value : [0, 0, 0]);
const times = (vector: number[], by: number) => vector.map((x) => x * by);

/** A normal map that gives (0.36, 0.48, 0.8) on an upright card. */
const TILT = flat(0.68, 0.74, 0, 1);
const card = await lab.render(stage([[quad("card", { x: 0.1 }), LIT]]), ODD);
const tilted = await card.with(change.texture("normal", TILT));

Deno.test("the nine rows multiply 1, x, y, z, xz, yz, xy, 3z² − 1 and x² − y², and the sum is clamped", async () => {
  const basis = [1, 0.36, 0.48, 0.8, 0.288, 0.384, 0.1728, 0.92, -0.1008];
  for (const [row, value] of basis.entries()) {
    const frame = await tilted.with(change.light({ irradiance: rowsWith(row, [0.5, -0.5, 99]) }));
    const want = value > 0 ? [value / 2, 0, 1] : [0, -value / 2, 0];
    assertNear(await at(frame, "probeLit.irradiance"), want, 1e-6, `row ${row}:`);
  }
  const scaled = await tilted.with(
    change.light({ irradiance: rowsWith(4, [1, 0, 0]) }),
    ...set({ harmonicScale: 0.5, ambient: 3 }),
  );
  assertNear(await at(scaled, "probeLit.ambient"), [3 * 0.288 / 4, 0, 0]);
  assert.throws(() => change.light({ irradiance: rowsWith(0, [1, 1, 1]).slice(1) }), /irradiance/);
});

/** A normal 73.7° from the view, so that f is 0.72, and a light that puts it under both key and rim. */
const GRAZING = [
  change.texture("normal", flat(0.5, 0.98, 0, 1)),
  change.light({
    direction: [0, 0.6, -0.8],
    color: [1, 0.5, 0.25],
    intensity: 2,
    irradiance: rowsWith(0, [0.1, 0.2, 0.3]),
  }),
  change.state({ castsShadow: false }),
];

Deno.test("key, rim and both highlights have the published form, and add up to the pixel", async () => {
  const frame = await card.with(
    ...GRAZING,
    change.texture("specularMask", flat(0.5, 0, 0, 0)),
    ...set({ tint: [0.5, 1, 1], keyTint: [1, 1, 2], ambient: 0.5, multiplier: 1.5, exposure: 2.5 }),
    ...set({ rimColor: [1, 2, 3], rimPower: 3, rimSpecular: [0, 1, 2], rimExponent: 2 }),
    ...set({ keySpecular: [1, 0, 9], keyExponent: 4, keyFresnel: 2 }),
  );
  // n = (0, 0.96, 0.28), so n·l = 0.352. The rim lies along (0, 0.12, 0.8 − 1).
  const rim = times([0, 0.12, -0.2], 1 / Math.hypot(0.12, 0.2));
  const NoR = 0.96 * rim[1] + 0.28 * rim[2];
  const keyLobe = (2 * 0.352 * 0.28 + 0.8) ** 4 * 0.72 ** 2;
  const rimLobe = (2 * NoR * 0.28 - rim[2]) ** 2 * 0.72 ** 3;
  const want = {
    toRim: rim,
    key: times([2, 1, 1], 0.352),
    rim: times([1, 2, 3], 0.72 ** 3 * NoR),
    keyHighlight: times([1, 0, 9], keyLobe),
    rimHighlight: times([0, 1, 2], rimLobe),
    specular: [keyLobe / 4, rimLobe / 4, 1],
  };
  for (const [term, value] of Object.entries(want)) {
    assertNear(await at(frame, `probeLit.${term}`), value, 1e-5, term);
  }
  const color = [0.5, 1, 1].map((albedo, k) =>
    3.75 * (albedo * (want.key[k] + 0.05 * (k + 1) + want.rim[k]) + want.specular[k])
  );
  assertNear(await pixel(frame, 32, 32), [...color, 1], 1e-4);

  const behind = await frame.with(change.light({ direction: [0, 0, -1] }));
  assert((await at(behind, "keyHighlight/phongLobe.alignment"))[0] > 0.8);
  assertNear(
    [await at(behind, "probeLit.key"), await at(behind, "keyHighlight")],
    Array(6).fill(0),
    0,
  );
  const shadowed = await frame.with(change.term("probeLit.shadow", "0.25"));
  const shares = { key: 0.25, keyHighlight: 0.25, rim: 1, rimHighlight: 1 };
  for (const [term, share] of Object.entries(shares)) {
    assertNear(
      await at(shadowed, `probeLit.${term}`),
      times(want[term as "key"], share),
      1e-5,
      term,
    );
  }
});

Deno.test("the albedo is the stored byte squared, and not its sRGB decoding", async () => {
  const frame = await card.with(change.texture("base", texture(1, 1, [128, 8, 255, 51], "srgb")));
  const table = await frame.probe([await frame.pointAt(32, 32)], "probeLit.albedo", {
    sampling: "exact",
  });
  const want = [(128 / 255) ** 2, (8 / 255) ** 2, 1, 0.2];
  assertNear(table.array("twin"), want);
  // A sampler may decode sRGB half a byte off, which the square doubles.
  assertNear(table.array("gpu"), want, 2e-3);
});

Deno.test("the specular mask is the authored alpha whatever the coverage, or else its own map's red", async () => {
  const painted = await card.with(change.texture("base", flat(1, 1, 1, 0.6)));
  for (
    const [alpha, opacity, covered] of [["opaque", 0, 1], ["mask", 1, 1], [
      "blend",
      0.5,
      0.3,
    ]] as const
  ) {
    const frame = await painted.with(change.state({ alpha }), ...set({ opacity }));
    assertNear([await at(frame, "specularMask"), (await pixel(frame, 32, 32))[3]], [0.6, covered]);
  }
  for (const red of [0, 0.25]) {
    const frame = await painted.with(change.texture("specularMask", flat(red, 1, 1, 1)));
    assertNear(await at(frame, "specularMask"), [red]);
  }
});

const fourOf = (...values: number[]) => new Float32Array(Array(4).fill(values).flat());
const BUMPY = material("probeLit", { slots: { normal: TILT }, state: { cull: "none" } });
const normalOn = async (mesh: Mesh, ...changes: Parameters<Frame["with"]>) =>
  at(await lab.render(stage([[mesh, BUMPY]]), ODD, ...changes), "probeLit.normal");

Deno.test("with no tangents the basis comes from derivatives, and is the one that tangents would give", async () => {
  const views = [
    [change.camera({ position: [0.5, -0.4, 0.8] }), [1, 1, 1]],
    [change.camera({ position: [0.3, 0.2, -1] }), [-1, -1, -1]],
    [change.pose({ nodes: { root: { scale: [-1, 1, 1] } } }), [-1, 1, 1]],
  ] as const;
  for (const [uvs, side] of [[{}, 1], [MIRRORED_U, -1]] as const) {
    const authored = { ...uvs, normals: fourOf(0, 0, 1), tangents: fourOf(side, 0, 0, side) };
    for (const [view, signs] of views) {
      const want = [0.36 * side, 0.48, 0.8].map((x, k) => x * signs[k]);
      for (const given of [uvs, authored]) {
        assertNear(await normalOn(quad("card", { x: 0.1 }, given), view), want, 1e-6);
      }
    }
  }
});

/** U takes two metres to run from 0 to 1, and V one, so the derivative basis halves x. */
const STRETCHED = new Float32Array([0, 0, 0.5, 0, 0, 1, 0.5, 1]);
const HALVED = times([0.18, 0.48, 0.8], 1 / Math.hypot(0.18, 0.48, 0.8));

Deno.test("the derivative basis follows the normal map's own UV set, and owes nothing to made tangents", async () => {
  const second = change.mapping("normal", { uvSet: 1 });
  const mesh = quad("card", { x: 0.1 }, { uv1: STRETCHED });
  const bare = { ...mesh, tangents: fourOf(0, 0, 0, 1) };
  assertNear(await normalOn(bare, second), HALVED);
  assertNear(
    await normalOn(bare, second, change.camera({ position: [0, 0, -1] })),
    times(HALVED, -1),
  );
  assertNear(await normalOn(quad("card", { x: 0.1 }, { uv0: undefined })), [0, 0, 1]);

  const authored = quad("card", {}, { normals: fourOf(0, 0, 1), tangents: fourOf(1, 0, 0, 1) });
  const again = [mesh, authored, { ...authored, tangents: undefined }].map((one) =>
    completeMesh(one)
  );
  assert.deepEqual(again.map(({ hasMadeTangents }) => hasMadeTangents), [true, false, true]);
});

Deno.test("a glTF file gets the derivative basis only if it has no TANGENT", () =>
  inTempFolder(async (folder) => {
    const { document, primitive, floats } = quadDocument();
    primitive.setAttribute("TEXCOORD_0", floats("VEC2", [0, 0, 0, 1, 0.5, 0, 0.5, 1]))
      .setAttribute("NORMAL", floats("VEC3", [...fourOf(0, 0, 1)]));
    const normal = async () => {
      await Deno.writeFile(`${folder}/card.glb`, await new WebIO().writeBinary(document));
      const scene = await lab.load(`${folder}/card.glb`, { size: [65, 65] });
      return at(
        await lab.render(scene, change.material(BUMPY, { parts: "paint" })),
        "probeLit.normal",
      );
    };
    assertNear(await normal(), HALVED);
    primitive.setAttribute("TANGENT", floats("VEC4", [...fourOf(0, 1, 0, 1)]));
    assertNear(await normal(), [-0.48, 0.36, 0.8]);
  }));

Deno.test("hair wraps a clamped cosine, and takes no probe and no shadow", async () => {
  const frame = await lab.render(
    stage([[quad("hair", { x: 0.1 }), HAIR]]),
    ODD,
    ...GRAZING,
    ...set({
      tint: [0.5, 1, 1],
      keyTint: [1, 1, 2],
      ambient: 0.4,
      rimColor: [1, 2, 3],
      exposure: 2,
    }),
  );
  const want = (wrap: number, rim: number) => [
    ...[0.5, 1, 1].map((albedo, k) => 2 * albedo * ([2, 1, 1][k] * (wrap + 0.1) + (k + 1) * rim)),
    1,
  ];
  assertNear(await pixel(frame, 32, 32), want(0.514, 0.72 ** 3 * 0.866), 1e-4);
  const unlit = await frame.with(
    change.light({ direction: [0, -1, 0] }),
    ...set({ keyExponent: 0.2 }),
  );
  assertNear(await pixel(unlit, 32, 32), want(0.25, 0.72 * 0.25), 1e-4);
  const facing = await frame.with(change.light({ direction: [0, 0.96, 0.28] }));
  assertNear(await pixel(facing, 32, 32), want(1, 0.72 ** 3), 1e-4);
  const relit = await frame.with(
    change.light({ irradiance: rowsWith(0, [1, 1, 1]) }),
    change.state({ castsShadow: true }),
  );
  assert.deepEqual(await relit.notes(), ["The change alters no pixel."]);
});

Deno.test("hair's coverage is its strands on the second UV set, times the base's alpha", async () => {
  const hair = material("probeHair", {
    slots: { base: flat(1, 1, 1, 0.8), strands: painted((u) => [u, 0, 0, 0]) },
    state: { alpha: "blend" },
  });
  const frame = await lab.render(stage([[quad("hair", {}, { uv1: MIRRORED_U.uv0 }), hair]]));
  assertNear((await pixel(frame, 23, 30))[3], 0.8 * 24.5 / 32, 1e-4);
  const cut = await frame.with(change.state({ alpha: "mask" }));
  assert.deepEqual([(await pixel(cut, 27, 30))[3], (await pixel(cut, 28, 30))[3]], [1, 0]);
});

const BUMPS = painted((u, v) => [0.35 + 0.3 * v, 0.65 - 0.3 * u, 0, 1]);
const COLORS = painted((u, v) => [0.2 + 0.7 * u, 0.2 + 0.7 * v, 0.5, 0.6 + 0.4 * u]);
const STREET = applyChanges(
  stage([
    [
      ball("body", { x: -0.2, z: 0.25, radius: 0.25 }),
      material("probeLit", { slots: { base: COLORS, normal: BUMPS } }),
    ],
    [
      ball("hair", { x: -0.1, y: 0.3, z: 0.35, radius: 0.2 }),
      material("probeHair", {
        slots: { normal: BUMPS, strands: COLORS },
        state: { alpha: "blend" },
      }),
    ],
    [quad("floor", { half: 0.9 }), material("lightmapped", { slots: { lightmap: COLORS } })],
  ]),
  change.sampler("base", { wrapU: "clamp-to-edge", wrapV: "clamp-to-edge" }),
  change.light({
    direction: [-1, 0.8, 1],
    irradiance: [0.3, 0.1, -0.1, 0.15, 0.1, -0.05, 0.08, 0.03, 0.06].map((
      x,
      i,
    ) => [x, x / 2, x * (i % 2)]),
  }),
);

Deno.test("the twin agrees with the GPU over a body, its hair and a floor", async () => {
  await assertTwinAgrees(await lab.render(STREET), { mismatches: 4 });
});

Deno.test("that check fails if the twin is a little wrong about any of the three", async () => {
  const renderer = new Renderer(await Gpu.open());
  const faults = [
    change.parameter("harmonicScale", 0.9),
    change.parameter("rimExponent", 3),
    change.parameter("ambient", 0.9, { parts: "hair" }),
    change.mapping("strands", { channels: ["g", 0, 0, 0] }),
    change.parameter("normalOffset", 4),
  ];
  for (const fault of faults) {
    const misled = new class extends Readings {
      override twin(scene: Scene, options?: TwinOptions) {
        return super.twin(applyChanges(scene, fault), options);
      }
    }(renderer);
    const { maxError } = await checkTwin(misled, STREET);
    assert(maxError! > 4e-3, `${fault.name}: ${maxError}`);
  }
});
