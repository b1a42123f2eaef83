import assert from "node:assert/strict";
import { applyChanges, change } from "@twinshade/lab";
import type { Frame, LocalLight, Vec3 } from "@twinshade/lab";
import { assertNear, lab, pixel, quad, stage, termAt } from "./support/lab.ts";
import { assertTwinAgrees, fieldOf, flat, material, paint } from "./support/materials.ts";
import { ball } from "./support/shapes.ts";

// The middle pixel shows the origin, with the main light off.
const DARK = change.group("dark", change.size(65, 65), change.light({ intensity: 0 }));
const wall = await lab.render(
  stage([[quad("wall", { x: 0.1, half: 1.2 }), paint([1, 1, 1])]]),
  DARK,
);

async function redUnder(fields: Partial<LocalLight>, frame = wall): Promise<number> {
  return (await pixel(await frame.with(change.localLight("lamp", fields)), 32, 32))[0];
}

Deno.test("a point light falls off as a softened inverse square, or a power, and ends at its range", async () => {
  const position = [0, 0, 2] as const;
  assertNear(await redUnder({ position, range: 4, intensity: 3 }), 3 * (15 / 16) ** 2 / 5);
  assertNear(await redUnder({ position, range: 4, power: 2 }), 0.75 ** 2);
  assertNear(
    await redUnder({ position: [1.2, 0, 1.6], range: 4, power: 1, fill: 0.5 }),
    0.75 * 0.8 * 0.5,
  );
  for (const power of [0, 0.01]) assertNear(await redUnder({ position, range: 1.99, power }), 0, 0);
  assertNear(await redUnder({ position: [0, 0, -1] }), 0, 0);
});

Deno.test("a spot is full inside its inner angle and dark outside its outer one, however narrow", async () => {
  const share = async (off: number, innerAngle: number, outerAngle: number) => {
    const target: Vec3 = [Math.tan(off * Math.PI / 180), 0, 0];
    const lamp = { position: [0, 0, 1], range: 2, power: 1 } as const;
    return await redUnder({ ...lamp, spot: { target, innerAngle, outerAngle } }) / 0.75;
  };
  const cos = (degrees: number) => Math.cos(degrees * Math.PI / 180);
  assertNear([await share(0, 20, 40), await share(19, 20, 40), await share(41, 20, 40)], [1, 1, 0]);
  assertNear(await share(30, 20, 40), ((cos(30) - cos(40)) / (cos(20) - cos(40))) ** 2, 1e-5);
  assertNear([await share(0.5, 1, 2), await share(2.5, 1, 2)], [1, 0]);
});

Deno.test("lights add up, are changed and removed by name, and each can be probed", async () => {
  const lamp = { position: [0, 0, 1], range: 2, power: 1 } as const;
  const both = await wall.with(
    change.localLight("red", { ...lamp, color: [1, 0, 0] }),
    change.localLight("cyan", { ...lamp, color: [0, 1, 1], intensity: 2 }),
  );
  assertNear(await pixel(both, 32, 32), [0.75, 1.5, 1.5, 1]);
  assertNear(await termAt(both, 32, 32, "arriving[1]"), [0, 1.5, 1.5]);
  const third = await both.probe([await both.pointAt(32, 32)], "attenuation[2]");
  assert.deepEqual([...third.array("reason")], ["did not execute"]);
  const changed = await both.with(
    change.localLight("red", null),
    change.localLight("cyan", { intensity: 1 }),
  );
  assertNear(await pixel(changed, 32, 32), [0, 0.75, 0.75, 1]);
  assert.deepEqual(await changed.notes(), []);
});

Deno.test("a light that cannot be is refused with the reason", () => {
  const add = (fields: Partial<LocalLight> | null, scene = wall.scene, name = "lamp") =>
    applyChanges(scene, change.localLight(name, fields));
  const position = [0, 0, 1] as const;
  assert.throws(() => add({ intensity: 2 }), /position/);
  assert.throws(() => add(null), /No local light "lamp"/);
  assert.throws(
    () => add({ position, spot: { target: position, innerAngle: 1, outerAngle: 2 } }),
    /its own target/,
  );
  assert.throws(
    () => add({ position, spot: { target: [0, 0, 0], innerAngle: 2, outerAngle: 2 } }),
    /innerAngle/,
  );
  const full = [..."12345678"].reduce((scene, name) => add({ position }, scene, name), wall.scene);
  assert.throws(() => add({ position }, full), /a scene holds 8/);
});

// It is behind and to the right, and brings 0.75 to the origin. Its band is open from 1 − n·v = 0.5 to 0.7.
const RIM_LIGHT = change.localLight("rim", {
  position: [0.6, 0, -0.8],
  range: 2,
  power: 1,
  fill: 0,
});
/** A normal map's red for a normal whose z is 0.4, which is halfway through that band. */
const SIDEWAYS = Math.sqrt(0.84);
const RED = 0.5 + SIDEWAYS / 2;
const RIM = 0.75 * SIDEWAYS * 0.5;

async function rimOf(...[family, overrides]: Parameters<typeof material>): Promise<number[]> {
  const frame = await lab.render(
    stage([[quad("card", { x: 0.1 }), material(family, overrides)]]),
    DARK,
    RIM_LIGHT,
  );
  return await termAt(frame, 32, 32, "rim");
}

Deno.test("each part's rim comes from its own normal, colour and occlusion", async () => {
  const normal = flat(RED, 0.5, 0, 1);
  // Half of each is the grey of ½, and half the part's albedo.
  assertNear(
    await rimOf("cloth", { slots: { normal, packed: flat(0.5, 1, 0.8, 0) } }),
    Array(3).fill(RIM * 0.8 * (0.25 + 0.24)),
    1e-5,
  );
  assertNear(
    await rimOf("skin", { slots: { normal, control: flat(1, 1, 1, 0.5) } }),
    [1, 0.7, 0.55].map((warm) => RIM * 0.5 * 0.75 * warm),
    1e-5,
  );
  assertNear(
    await rimOf("hair", { slots: { normals: flat(0.5, 0.5, RED, 0.5) } }),
    Array(3).fill(RIM * 0.75),
    1e-5,
  );
  assertNear(await rimOf("hair", { slots: { normals: flat(RED, 0.5, 0.5, 0.5) } }), [0, 0, 0]);
  // The field's normal is along (s, 0, 1 − s), on the main light's side. From +Z that counts as −X.
  const sdf = flat(1, 1, 0.5 - 0.5 * SIDEWAYS / (SIDEWAYS + 0.4), 1);
  assertNear(
    await rimOf("face", {
      slots: { sdf, control: flat(0, 0, 0, 1) },
      parameters: { centre: [0, 0, -1] },
    }),
    [1, 0.7, 0.55].map((warm) => RIM * 0.75 * warm),
    1e-4,
  );
});

Deno.test("a rim lies inside the contour on the light's side, and widens with rimWidth", async () => {
  const frame = await lab.render(
    stage([[ball("ball", { rings: 24 }), material("cloth")]]),
    change.light({ intensity: 0 }),
    change.localLight("rim", { position: [3, 0, -1], fill: 0 }),
  );
  const columns = async (of: Frame) => {
    const rim = await fieldOf(of, "rim");
    return [...Array(64).keys()].filter((x) => (rim(x, 32)?.[0] ?? 0) > 0);
  };
  // A ray at tan θ meets the ball at n·v = √(1 − 4 sin² θ): under 0.5 from pixel 47, and under 0.8 from 42.
  assert.deepEqual(await columns(frame), [47, 48, 49]);
  const wide = await frame.with(change.localLight("rim", { rimWidth: 1 }));
  assert.deepEqual(await columns(wide), [42, 43, 44, 45, 46, 47, 48, 49]);
  await assertTwinAgrees(
    await wide.with(
      change.localLight("spot", {
        position: [-1, 1, 1],
        spot: { target: [0, 0, 0], innerAngle: 5, outerAngle: 15 },
      }),
      change.texture("ramp", flat(1, 1, 1, 1)),
    ),
    { mismatches: 4, median: 1e-3, most: 5e-3 },
  );
});
