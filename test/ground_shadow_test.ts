import assert from "node:assert/strict";
import { change } from "@twinshade/lab";
import type { Frame, Rows, Scene } from "@twinshade/lab";
import { planFrame } from "../lib/scene/frame_plan.ts";
import { assertNear, lab, pixel, quad, stage, termAt } from "./support/lab.ts";
import { fieldOf, flat, material } from "./support/materials.ts";
import { ball, outlined } from "./support/shapes.ts";

type Parts = Parameters<typeof stage>[0];

const BAKED = material("lightmapped");
const FLOOR: Parts[number] = [quad("floor", { half: 50 }), BAKED];
const SLANT = change.light({ direction: [-2, 0, 1] });
/** She covers pixels 16 to 26 across and 27 to 36 down. Her shadow covers 36 to 43, and 28 to 35. */
const HER: Parts[number] = [quad("her", { x: -0.25, z: 0.25, half: 0.125 }), material("probeLit")];
/** It is 200 m up and 200 m wide, and shades all that has y > 0. */
const ROOF: Parts[number] = [quad("roof", { x: -400, y: 100, z: 200, half: 100 }), BAKED];
/** She is 0.25 m tall, in a map of 256 texels with 6 clear on each side. */
const TEXEL = 0.25 / 244;

const street = await lab.render(stage([HER, FLOOR, ROOF]), SLANT);
const floorOf = (...rgb: [number, number, number]) =>
  change.light({ irradiance: [rgb, ...Array(8).fill([9, 9, 9])] as Rows });
const texelsOf = (scene: Scene) =>
  ["shadowFit", "groundShadowFit"].map((name) =>
    (planFrame(scene).bindings[name] as { texelMetres: number }).texelMetres
  );
const visibilityAt = async (frame: Frame, x = 32, y = 32) =>
  (await fieldOf(frame, "lightmapped.visibility"))(x, y);

Deno.test("a vast roof far above shades the character with a sharp edge, and does not coarsen her maps", async () => {
  const shadow = await fieldOf(street, "probeLit.shadow");
  assertNear([28, 31, 32, 35].map((y) => shadow(21, y)), [0, 0, 1, 1]);
  assertNear(texelsOf(street.scene), [TEXEL, TEXEL], 1e-9);
  const open = await street.with(change.state({ castsShadow: false }, { parts: "roof" }));
  assertNear(await termAt(open, 21, 28, "probeLit.shadow"), 1);
});

Deno.test("she shades herself, however deep the world makes her map", async () => {
  const hand: Parts[number] = [
    quad("hand", { x: -0.27, y: -0.08, z: 0.26, half: 0.04 }),
    material("probeLit", { state: { cull: "front" } }),
  ];
  const shadow = await fieldOf(
    await lab.render(stage([HER, hand, FLOOR, ROOF]), SLANT),
    "probeLit.shadow",
  );
  assertNear([shadow(21, 35), shadow(25, 35), shadow(21, 32)], [0, 1, 1]);
});

Deno.test("an outline round scenery is scenery too", async () => {
  const frame = await lab.render(
    outlined(street.scene, {
      parts: "roof",
      material: material("outline", { state: { castsShadow: true } }),
    }),
  );
  assertNear(texelsOf(frame.scene), [TEXEL, TEXEL], 1e-9);
  assertNear(await visibilityAt(frame, 40, 27), 1);
});

Deno.test("the floor takes the character's shadow and no other", async () => {
  const visibility = await fieldOf(street, "lightmapped.visibility");
  for (let y = 0; y < 64; y++) {
    for (let x = 28; x < 64; x++) {
      const isUnderHer = x >= 36 && x < 44 && y >= 28 && y < 36;
      assertNear(visibility(x, y), Number(!isUnderHer), 1e-5, `(${x}, ${y}):`);
    }
  }
  for (const state of [{ isWorld: true }, { castsShadow: false }, { visible: false }]) {
    assertNear(
      await visibilityAt(await street.with(change.state(state, { parts: "her" })), 40, 33),
      1,
    );
  }
});

Deno.test("her shadow caps the baked light at the probe's first row, and never darkens it twice", async () => {
  const frame = await street.with(
    change.texture("lightmap", flat(0.9, 0.3, 2, 1)),
    change.parameter("tint", [1, 0.5, 1], { parts: "floor" }),
    floorOf(0.07, 0.1, 0.13),
  );
  assertNear(await pixel(frame, 50, 33), [0.81, 0.045, 1.13, 1]);
  assertNear(await pixel(frame, 40, 33), [0.07, 0.045, 0.13, 1]);
  assertNear(await pixel(await frame.with(floorOf(-1, 0, 0.5)), 40, 33), [0, 0, 0.5, 1]);
});

/** Her shadow straight below her, seen through her. */
const hovering = (z: number) =>
  lab.render(
    stage([
      [quad("her", { z, half: 0.125 }), material("probeLit", { state: { cull: "front" } })],
      FLOOR,
    ]),
  );

Deno.test("the floor's depth bias is 2 mm, and its normal offset is in texels and starts at none", async () => {
  // A blocker fades in over two texels, so one texel past the bias gives a half.
  const frame = await hovering(0.002 + TEXEL);
  const biased = async (name: string, value: number) =>
    visibilityAt(await frame.with(change.parameter(name, value)));
  assertNear(
    [
      await visibilityAt(frame),
      await biased("depthBias", 0),
      await biased("depthBias", 0.02),
      await biased("normalOffset", 0.5),
    ],
    [0.5, 0, 1, 0.75],
    1e-4,
  );
});

Deno.test("her shadow reaches 24 m along the camera's axis, however far below her the floor is", async () => {
  const frame = await hovering(5);
  const from = async (z: number) =>
    visibilityAt(await frame.with(change.camera({ position: [0, 0, z], fieldOfView: 5 })));
  assertNear([await from(23.9), await from(24.1)], [0, 1]);
});

Deno.test("a shell that outgrows the map leaves no streak across the floor", async () => {
  const frame = await lab.render(
    outlined(stage([[ball("her", { z: 0.3, radius: 0.1 }), HER[1]], FLOOR]), {
      parts: "her",
      material: material("outline", {
        parameters: { width: 0.05 },
        state: { castsShadow: true, cull: "back", alpha: "blend" },
      }),
    }),
  );
  assertNear([await visibilityAt(frame, 60, 32), await visibilityAt(frame, 32, 2)], [1, 1]);
});

Deno.test("a shadow map is drawn only if a visible part reads it", async () => {
  const drawn = async (...hidden: string[]) => {
    const frame = await street.with(change.state({ visible: false }, { parts: hidden }));
    return Object.keys(planFrame(frame.scene).shadows);
  };
  assert.deepEqual([await drawn("her"), await drawn("floor", "roof")], [["groundShadow"], [
    "shadow",
  ]]);
  const fitAlone = await street.with(
    change.term("lightmapped.visibility", "package::light::groundShadowFit.texelMetres"),
    floorOf(0, 0, 0),
  );
  assertNear((await pixel(fitAlone, 50, 33))[0], TEXEL);
});
