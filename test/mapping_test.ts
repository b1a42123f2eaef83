import assert from "node:assert/strict";
import {
  change,
  completeMesh,
  degreesBetween,
  FAMILIES,
  modelOf,
  sceneOf,
  textureOf,
} from "@twinshade/lab";
import type { Change, Vec3 } from "@twinshade/lab";
import { singleImage } from "../lib/assets/texture.ts";
import { assertNear, lab, quad, stage, termAt } from "./support/lab.ts";
import { COORDINATES, flat, material } from "./support/materials.ts";
import { MIRRORED_U } from "./support/shapes.ts";

/** Every normal that a family reads from a map: its family, slot and term. */
const NORMALS = [
  ["cloth", "normal", "cloth.normal"],
  ["skin", "normal", "skin.normal"],
  ["hair", "normals", "hair.n1"],
  ["hair", "normals", "hair.n2"],
] as const;

Deno.test("two coplanar quads, one mirrored in U, tilt a texel of (0.5, 0.8) the same way vertically", async () => {
  for (const [family, slot, term] of NORMALS) {
    const bumpy = material(family, { slots: { [slot]: flat(0.5, 0.8, 0.5, 0.8) } });
    const frame = await lab.render(
      stage([[quad("plain", { x: -0.5 }), bumpy], [
        quad("mirrored", { x: 0.5 }, MIRRORED_U),
        bumpy,
      ]]),
    );
    const both = async (
      of = frame,
    ) => [await termAt(of, 12, 30, term), await termAt(of, 50, 30, term)];
    assertNear(await both(), [0, 0.6, 0.8, 0, 0.6, 0.8], 1e-6, term);
    const across = await frame.with(change.texture(slot, flat(0.8, 0.5, 0.8, 0.5)));
    assertNear(await both(across), [0.6, 0, 0.8, -0.6, 0, 0.8], 1e-6, term);
    // A mirroring bone swaps the quads, and changes nothing else.
    const swapped = await frame.with(change.pose({ nodes: { root: { scale: [-1, 1, 1] } } }));
    assertNear(await both(swapped), [0, 0.6, 0.8, 0, 0.6, 0.8], 1e-6, term);
  }
});

Deno.test("a texel tilted 30° is right after zero or two green flips, and 60° out after one", async () => {
  const tilted: Vec3 = [0, 0.5, Math.sqrt(0.75)];
  for (const [family, slot, term] of NORMALS) {
    const frame = await lab.render(
      stage([[quad("card"), material(family, { slots: { [slot]: flat(0.5, 0.75, 0.5, 0.75) } })]]),
    );
    const byFlag = change.mapping(slot, { flipGreen: true });
    const byChannel = change.mapping(slot, { channels: ["r", "1-g", "b", "1-a"] });
    const errorAfter = async (...flips: Change[]) =>
      degreesBetween(
        await termAt(await frame.with(...flips), 30, 30, term) as unknown as Vec3,
        tilted,
      );
    assertNear(
      [
        await errorAfter(),
        await errorAfter(byFlag),
        await errorAfter(byChannel),
        await errorAfter(byFlag, byChannel),
      ],
      [0, 60, 60, 0],
      1e-3,
      term,
    );
  }
});

Deno.test("a signed normal map's channels are routed as an unsigned one's are", async () => {
  const signed = singleImage("bc5-rg-snorm", {
    width: 4,
    height: 4,
    data: new Uint8Array(16).with(8, 127),
  });
  const frame = await lab.render(
    stage([[quad("card"), material("hair", { slots: { normals: signed } })]]),
  );
  assertNear(await termAt(frame, 30, 30, "hair.n1/decodeNormal.xy"), [0, 1], 1e-4);
  const routed = await frame.with(change.mapping("normals", { channels: ["r", "1-g", 0.5, 0.5] }));
  assertNear(await termAt(routed, 30, 30, "hair.hn"), [0.5, 0, 0.5, 0.5], 1e-4);
});

Deno.test("channels are swapped, inverted, scaled or fixed, and the texture's bytes stay", async () => {
  const frame = await lab.render(
    stage([[quad("card"), material("hair", { slots: { packed: flat(0.1, 0.2, 0.3, 0.4) } })]]),
  );
  const routed = await frame.with(
    change.mapping("packed", {
      channels: ["a", "1-b", 0.25, { from: "r", scale: 2, offset: 0.5 }],
    }),
  );
  assertNear(await termAt(routed, 30, 30, "hair.packed"), [0.4, 0.7, 0.25, 0.7]);
  assert.deepEqual(await routed.exportTexture("packed"), await frame.exportTexture("packed"));
  assert.throws(
    () => change.mapping("packed", { channels: ["r", "g", "b", "x" as "a"] }),
    /a channel is/,
  );
  await assert.rejects(frame.with(change.mapping("pakced", { flipGreen: true })), /packed/);
});

Deno.test("a transform and a UV set move a mesh's lookups, and a transform a table's too", async () => {
  const frame = await lab.render(
    stage([[
      quad("card", {}, { uv1: new Float32Array(8).fill(0.25) }),
      material("hair", { slots: { base: COORDINATES, ramp: COORDINATES } }),
    ]]),
  );
  const read = async (term: string, ...changes: Change[]) =>
    (await termAt(await frame.with(...changes), 23, 27, term)).slice(0, 2);
  const [u, v] = [7.5 / 32, 11.5 / 32];
  const sheared = change.mapping("base", { transform: [0, 1, 0.5, 0, 0.1, 0.2] });
  assertNear(await read("baseColor"), [u, v], 1e-4);
  assertNear(await read("baseColor", sheared), [0.5 * v + 0.1, u + 0.2], 1e-4);
  assertNear(
    await read("baseColor", sheared, change.mapping("base", { uvSet: 1 })),
    [0.225, 0.45],
    1e-4,
  );
  const upsideDown = change.mapping("ramp", { transform: [1, 0, 0, -1, 0, 1] });
  assertNear(await read("hairTones.ramp", upsideDown, change.parameter("rampRow", 0.2)), [
    0.95,
    0.8,
  ], 1e-4);
});

Deno.test("a slot that unpacks a glTF map takes another texture only when told how that is packed", async () => {
  const scene = sceneOf(modelOf({ meshes: [quad("sheet")] }), { size: [16, 16] });
  const texel = new Float32Array([0.25, 0.5, 0.75, 0.125]);
  const texture = textureOf({ width: 1, height: 1, data: texel });
  await assert.rejects(lab.render(scene, change.texture("packed", texture)), /packing: "model"/);
  for (const [packing, expected] of [["model", [0, 1, 1, 0.5]], ["family", [...texel]]] as const) {
    const frame = await lab.render(scene, change.texture("packed", texture, { packing }));
    const packed = await frame.probe([await frame.pointAt(8, 8)], "cloth.packed");
    assertNear(packed.array("gpu"), expected);
  }
});

Deno.test("a map on a second UV set that the mesh lacks is noted", async () => {
  const checker = textureOf({ width: 2, height: 1, data: new Float32Array(8) });
  const { uv0, positions, indices } = quad("sheet");
  for (const uv1 of [undefined, uv0]) {
    const model = modelOf({
      meshes: [completeMesh({ name: "sheet", positions, indices, uv0, uv1 })],
    });
    const frame = await lab.render(
      sceneOf(model, { size: [16, 16], materials: { sheet: FAMILIES.lightmapped } }),
    );
    assert.deepEqual(frame.fallbacks, []);
    const { fallbacks } = await frame.with(change.texture("lightmap", checker));
    assert.deepEqual(
      fallbacks,
      uv1 ? [] : ["The part sheet has no second UV set, so its lightmap map lies on the first."],
    );
  }
});
