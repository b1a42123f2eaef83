import assert from "node:assert/strict";
import { change, degreesBetween } from "@twinshade/lab";
import type { Frame } from "@twinshade/lab";
import { eyeballs, eyeStage, lookAt, radians, swung } from "./support/eyeballs.ts";
import { assertNear, lab, pixel, quad, termAt } from "./support/lab.ts";
import { assertTwinAgrees, flat, material, paint, painted, valuesOf } from "./support/materials.ts";

const SHELL = material("wetnessShell", { parameters: { lightScale: 1 } });
const BEHIND = [0.8, 0.4, 0.2];
const mask = (occlusion: number, roughness: number, tearLine: number) =>
  change.texture("mask", flat(occlusion, roughness, tearLine, 1), { parts: "shell" });

const clear = await lab.render(eyeStage([
  [quad("eye", { x: 0.1, z: 0.9 }), paint(BEHIND)],
  [quad("shell", { x: 0.1, z: 1 }), SHELL],
]));
const at = (frame: Frame, term: string) => termAt(frame, 32, 32, term);
const middle = (frame: Frame) => pixel(frame, 32, 32);
const shown = async (frame: Frame) =>
  (await frame.picture({ supersample: 1 })).data.subarray(4 * (32 * 65 + 32)).slice(0, 3);

/** The lobe of a roughness of ½ for a light some degrees from the normal, seen head-on. */
function lobe(degrees: number): number {
  const distribution = 0.0625 / Math.PI / (1 - 0.9375 * Math.cos(radians(degrees / 2)) ** 2) ** 2;
  return distribution * 0.25 / ((1 + Math.cos(radians(degrees))) * 0.875 + 0.25);
}

Deno.test("a full mask darkens to a neutral 0.3075, or 0.3659 if the tint is not decoded", async () => {
  const keeps = async (frame: Frame, share: number) =>
    assertNear(await middle(frame), [...BEHIND.map((c) => c * share), 1], 5e-5);
  await keeps(clear, 1);
  const dark = await clear.with(mask(1, 0.5, 0));
  assertNear(await at(dark, "kept"), 0.3075, 5e-5);
  await keeps(dark, 0.3075);
  const undecoded = change.parameter("shadowColor", [125 / 255, 58 / 255, 58 / 255]);
  await keeps(await dark.with(undecoded), 0.3659);
  await keeps(await dark.with(mask(0.5, 0.5, 0)), 1 - 0.6925 * 0.5 ** 0.8);
  await keeps(await dark.with(change.parameter("fog", 0.5)), 1 - 0.6925 / 2);
});

Deno.test("the blend is One / SrcAlpha in linear light, with no Fresnel term or cosine", async () => {
  const wet = await clear.with(mask(1, 0.5, 0.1), change.parameter("tint", [8, 4, 2]));
  const tearLine = 4 * 0.1 * 16 / Math.PI / 8;
  assertNear(await middle(wet), [...[8, 4, 2].map((c) => tearLine + 0.3075 * c), 1], 4e-4);
  const aslant = await wet.with(
    change.light({ direction: swung(60) }),
    change.parameter("sunRadius", 0),
  );
  assertNear(await at(aslant, "tearLine"), Array(3).fill(0.4 * lobe(60)));
  const lamplit = await wet.with(
    change.light({ intensity: 0 }),
    change.localLight("lamp", { position: [0, 0, 2], intensity: 2, range: 1000 }),
  );
  assertNear(await at(lamplit, "tearLine"), Array(3).fill(tearLine));
  assertNear(await at(await wet.with(mask(1, 0, 0)), "wetRoughness"), 0.04);
});

const curved = await lab.render(
  eyeStage([[eyeballs("shell", [{ u: 0.5 }]), SHELL]]),
  change.light({ direction: swung(40) }),
);

Deno.test("the tear line lights only near the mirror direction, and only where blue allows", async () => {
  const frame = await curved.with(mask(0, 0.2, 0.1));
  const [lines, suns] = [await valuesOf(frame, "tearLine"), await valuesOf(frame, "aside")];
  const peak = Math.max(...lines.map(([red]) => red));
  // The sine of the angle between the sun and the mirror direction.
  const sines = suns.filter((_, i) => lines[i][0] > peak / 100).map((a) => Math.hypot(...a));
  assert(
    peak > 5 && sines.length > 10 && sines.length < lines.length / 20,
    `${peak} ${sines.length}`,
  );
  assert(Math.max(...sines) < Math.sin(radians(17)));
  // The normal is 20° to the right at sin 20° of 32 pixels.
  assert((await pixel(frame, 43, 32))[0] > 0.9 * peak);
  assert(
    (await valuesOf(await curved.with(mask(0, 0.2, 0)), "tearLine")).flat().every((x) => x === 0),
  );
});

Deno.test("the sun is a disk: the peak holds across it, and falls from its edge", async () => {
  for (const [degrees, fromEdge] of [[0, 0], [4, 0], [25, 20]]) {
    const frame = await clear.with(
      mask(0, 0.5, 0.25),
      change.parameter("sunRadius", 5),
      change.light({ direction: swung(degrees) }),
    );
    assertNear(degreesBetween(await at(frame, "towardsSun"), [0, 0, 1]), fromEdge, 1e-3);
    assertNear((await middle(frame))[0], 0.8 + lobe(fromEdge), 1e-4);
  }
  const nearest = (degrees: number) => [swung(0), swung(degrees), 0.27];
  assertNear(
    await lab.shader().gpu("nearestOnDisk", [0.269, 0.271, 170].map(nearest)),
    [0.269, 0.27, 0.27].map(swung),
    2e-6,
  );
});

Deno.test("the shell casts no shadow, takes one, shows both sides, and is hidden by a lid", async () => {
  const dark = await clear.with(mask(1, 0.5, 0.1), change.light({ direction: swung(30) }));
  const shadow = async (frame: Frame) => (await valuesOf(frame, "exposure")).flat();
  assert((await shadow(dark)).every((lit) => lit === 1));
  const casting = await dark.with(change.state({ castsShadow: true }, { parts: "shell" }));
  assert((await shadow(casting)).includes(0));

  const fromBehind = await dark.with(
    lookAt([0, 0, 1], 180),
    change.light({ direction: [0, 0, -1] }),
  );
  assertNear(await middle(fromBehind), [0, 0, 0, 0.6925], 5e-5);

  const lidded = eyeStage([
    [quad("shell", { x: 0.1, z: 0.9 }), SHELL],
    [quad("lid", { x: 0.1, z: 1 }), paint(BEHIND)],
  ]);
  assertNear(await middle(await lab.render(lidded, mask(1, 0.5, 1))), [...BEHIND, 1]);
});

Deno.test("a tear line with nothing behind it still shows in the picture", async () => {
  for (const occlusion of [0, 1e-4]) {
    const frame = await clear.with(
      mask(occlusion, 0.5, 0.1),
      change.state({ visible: false }, { parts: "eye" }),
      change.display({ exposure: 0, backdrop: [0, 0, 0.1] }),
    );
    // 0.2546, and 0.3546 with the backdrop, are these bytes.
    assertNear(await shown(frame), [138.1, 138.1, 160.7], 0.6);
  }
});

Deno.test("the identity transform shows values as they are, so a blend can follow the encoding", async () => {
  const identity = await clear.with(change.display({ transform: "identity", exposure: 0 }));
  assertNear(await shown(identity), [204, 102, 51], 0);
  const dark = await identity.with(mask(1, 0.5, 0));
  assertNear(await shown(dark), [204, 102, 51].map((byte) => 0.3075 * byte), 0.5);
  const linear = await dark.with(change.display({ transform: "clip" }));
  assertNear(await shown(linear), [136.0, 98.3, 70.2], 0.6);
  assertNear(
    await shown(await identity.with(change.parameter("tint", [3, -1, 0]))),
    [255, 0, 0],
    0,
  );
});

Deno.test("the twin agrees with a whole frame of wetness over an eye", async () => {
  const ball = eyeballs("eye", [{ u: 1.5 }]);
  const sheet = { ...ball, name: "shell", positions: ball.positions.map((x) => 1.02 * x) };
  const wave = (x: number) => 0.5 + 0.4 * Math.sin(2 * Math.PI * x);
  const frame = await lab.render(
    eyeStage([[ball, paint(BEHIND)], [sheet, SHELL]]),
    change.texture("mask", painted((u, v) => [wave(u), 0.42, 0.2 * wave(v), 1])),
    change.light({ direction: [0.3, 0.4, 1] }),
    change.localLight("lamp", { position: [-1, -1, 3], intensity: 4 }),
  );
  const [kept, lines] = [await valuesOf(frame, "kept"), await valuesOf(frame, "tearLine")];
  assert(Math.min(...kept.flat()) < 0.4 && Math.max(...kept.flat()) > 0.8);
  assert(Math.max(...lines.flat()) > 0.3);
  await assertTwinAgrees(frame, { mismatches: 8 });
});
