import assert from "node:assert/strict";
import { change } from "@twinshade/lab";
import type { Frame } from "@twinshade/lab";
import { assertNear, lab, pixel, quad, stage, termAt } from "./support/lab.ts";
import {
  assertTwinAgrees,
  fieldOf,
  flat,
  FROM_AFAR,
  material,
  paint,
  painted,
} from "./support/materials.ts";
import { ball } from "./support/shapes.ts";

// The field rises towards +X, the side that it is painted for. The ramp's alpha steps at ½.
const FACE = material("face", {
  slots: { sdf: painted((u) => [u - 0.1, u + 0.1, 0.75, 1]), control: flat(0, 0, 0, 1) },
});
const NODES = { nodes: [{ name: "body" }, { name: "head", parent: 0 }] };
const card = await lab.render(
  stage([[quad("face", { half: 1 }), { ...FACE, bone: "head" }]], NODES),
  FROM_AFAR,
);

function lightFrom(degrees: number, height = 0) {
  const radians = degrees * Math.PI / 180;
  return change.light({ direction: [Math.sin(radians), height, Math.cos(radians)] });
}

async function rampAlongRow(frame: Frame): Promise<number[]> {
  const at = await fieldOf(frame, "face.rampU");
  return Array.from({ length: 64 }, (_, x) => at(x, 32)![0]);
}

const U = Array.from({ length: 64 }, (_, x) => (x + 0.5) / 64);
const smooth = (x: number) => x <= 0 ? 0 : x >= 1 ? 1 : x * x * (3 - 2 * x);

Deno.test("the field's boundary crosses the face towards the light as that goes round", async () => {
  // At 60° the window is 0 to ½ and the light adds ¼. At 90° it is 0 to 1, and at 120°, ½ to 1.
  const cases = [
    [60, U.map((u) => smooth(2 * u) + 0.25)],
    [90, U.map(smooth)],
    [120, U.map((u) => smooth(2 * u - 1))],
  ] as const;
  for (const [degrees, want] of cases) {
    assertNear(await rampAlongRow(await card.with(lightFrom(degrees))), want, 1e-3, `${degrees}°`);
  }
  assert((await rampAlongRow(card)).every((u) => u > 1));
  assert((await rampAlongRow(await card.with(lightFrom(180)))).every((u) => u < 1e-3));
});

Deno.test("a light on the other side mirrors the field and its normal, and its height is ignored", async () => {
  const [right, left] = await Promise.all(
    [lightFrom(90), lightFrom(-90, 2)].map((light) => card.with(light)),
  );
  assertNear(await rampAlongRow(left), U.map(smooth).reverse(), 1e-3);
  const half = Math.SQRT1_2;
  assertNear(await termAt(right, 9, 32, "faceSdf.sdfNormal"), [half, 0, half], 1e-4);
  assertNear(await termAt(left, 9, 32, "faceSdf.sdfNormal"), [-half, 0, half], 1e-4);
  assert((await pixel(right, 56, 32))[0] > 1.5 * (await pixel(right, 7, 32))[0]);
});

Deno.test("the field follows the head's bone, and no other", async () => {
  const turn = (degrees: number[]) =>
    change.pose({ nodes: { head: { turn: degrees as [number, number, number] } } });
  // The head looks towards −X, so a light from +Z lies on its +X side.
  const turned = await card.with(turn([0, -90, 0]));
  assertNear(await termAt(turned, 32, 32, "lightXZ"), [1, 0]);
  assertNear(await rampAlongRow(turned), U.map(smooth), 1e-3);
  assertNear(await termAt(await turned.with(change.bone("body")), 32, 32, "lightXZ"), [0, 1]);
  // Rolled onto its side, it has the sky at +X.
  const rolled = await card.with(turn([0, 0, 90]), change.light({ direction: [0, 1, 0] }));
  assertNear(await termAt(rolled, 32, 32, "lightXZ"), [1, 0]);
  const overhead = await card.with(change.light({ direction: [0, 1, 0] }));
  assertNear(await termAt(overhead, 32, 32, "lightXZ"), [0, 1]);
});

Deno.test("the control map's green hands the terminator to the mesh's normal", async () => {
  const frame = await card.with(lightFrom(60), change.texture("control", flat(0, 1, 0, 1)));
  assertNear(await rampAlongRow(frame), U.map(() => 0.5 + 0.5 * (0.5 - 0.1)), 1e-5);
});

Deno.test("the face's normals are those of a plain head round a centre that moves with the bone", async () => {
  // The pixel shows (31/64, 31/64, 0), so it lies along (1, 1, 1) from the centre.
  const frame = await card.with(
    change.pose({ nodes: { head: { translation: [0, 0, -15 / 64] } } }),
    change.parameter("centre", [0, 0, -0.25]),
    lightFrom(90),
  );
  const third = Math.sqrt(1 / 3);
  assertNear(await termAt(frame, 47, 16, "radial"), [third, third, third], 1e-4);
  const half = Math.SQRT1_2;
  assertNear(
    await termAt(frame, 47, 16, "face.normals"),
    [half, 0, half, third, third, third],
    1e-4,
  );
  const geometric = await frame.with(change.texture("control", flat(0, 1, 0, 1)));
  assertNear(await termAt(geometric, 47, 16, "face.normals"), [third, third, third, 0, 0, 1], 1e-4);
  const tinted = await frame.with(change.texture("control", flat(1, 0, 1, 1)));
  const contour = 0.85 * (1 - half) * 0.7;
  assertNear(
    await termAt(tinted, 47, 16, "viewTint"),
    [0.53948, 0.266356, 0.174647].map((warm) => 1 + contour * (warm - 1)),
    1e-3,
  );
});

Deno.test("a cast shadow reaches the face only through the control map's blue and green", async () => {
  const shaded = await lab.render(
    stage([
      [quad("face", { half: 1 }), { ...FACE, bone: "head" }],
      [quad("fringe", { x: 0.5, z: 0.5, half: 0.2 }), paint([1, 1, 1])],
    ], NODES),
    FROM_AFAR,
    lightFrom(45),
  );
  const shadowWith = async (green: number, blue: number, of = shaded) =>
    await termAt(
      await of.with(change.texture("control", flat(0, green, blue, 1))),
      32,
      32,
      "face.shadow",
    );
  assertNear(await termAt(shaded, 32, 32, "face.visibility"), [0], 1e-5);
  assertNear([await shadowWith(0, 0), await shadowWith(0, 0.75), await shadowWith(0.5, 0.25)], [
    1,
    0.25,
    0.5,
  ], 1e-5);
  const away = await shaded.with(change.pose({ nodes: { head: { turn: [0, 180, 0] } } }));
  assertNear([await shadowWith(0, 1, away), await shadowWith(1, 1, away)], [1, 0], 1e-5);
});

Deno.test("the twin agrees with the GPU over a whole face", async () => {
  await assertTwinAgrees(
    await lab.render(
      stage([[ball("face"), FACE]]),
      change.texture("control", painted((u, v) => [1, v * v, u, 1 - 0.3 * u])),
      change.texture("base", painted((u, v) => [0.8, 0.4 + 0.2 * u, 0.3 + 0.2 * v, 1])),
      // Adapters decode sRGB only roughly, which would hide a smaller fault.
      change.texture("lut", painted((u, v) => [u, v, 0.5, 1])),
      change.texture("ramp", painted((u) => [0.9, 0.6 + 0.3 * u, 0.8, u])),
      change.localLight("lamp", { position: [1, 0.3, -0.2] }),
      lightFrom(-70, 0.4),
    ),
    { mismatches: 4 },
  );
});
