import assert from "node:assert/strict";
import { applyChanges, change, openLab } from "@twinshade/lab";
import type { Frame, Rows } from "@twinshade/lab";
import { planFrame } from "../lib/scene/frame_plan.ts";
import { assertNear, lab, pixel, quad, stage } from "./support/lab.ts";
import { material, paint } from "./support/materials.ts";

/** A half float just under 4 may be cut down by this much. */
const HALF_STEP = 2 ** -9;
const WHITE = paint([1, 1, 1]);
/** Two cards that start as one run, and a veil that halves the right one. */
const CARDS = stage([
  [quad("left", { x: -0.5, half: 0.4 }), WHITE],
  [quad("right", { x: 0.5, half: 0.4 }), WHITE],
  [
    quad("veil", { x: 0.5, z: 0.01, half: 0.45 }),
    paint([0, 0, 0], { alpha: "blend", castsShadow: false }, 0.5),
  ],
]);
const red = (parts: string, value: number) => change.parameter("tint", [value, 0, 0], { parts });
const reds = async (frame: Frame) =>
  (await Promise.all([pixel(frame, 16, 32), pixel(frame, 48, 32)])).map(([r]) => r);

Deno.test("frames of one visibility keep their own colours, asked for together or in turn", async () => {
  const pairs = [[2, 3], [2, 4], [5, 4], [5, 5], [2, 3]];
  const frames = await Promise.all(
    pairs.map(([left, right]) => lab.render(CARDS, red("left", left), red("right", right))),
  );
  const want = pairs.map(([left, right]) => [left, right / 2]);
  assertNear(await Promise.all(frames.map(reds)), want.flat());
  for (const i of [0, 3, 1, 3, 2, 0, 0, 1]) assertNear(await reds(frames[i]), want[i]);
});

Deno.test("a batch that fails leaves nothing to be reused", async () => {
  const broken = change.term(
    "simpleEye.color",
    "vec3f(1.0, package::color::luma(vec3f(1.0, 2.0)), 1.0)",
    { parts: "right" },
  );
  for (const target of ["rgba32float", "rgba16float"] as const) {
    const frame = await lab.render(CARDS, red("left", 2), change.target(target));
    await assert.rejects(frame.with(red("left", 3), broken), /cannot compile/);
    assertNear(await reds(await frame.with(red("left", 3))), [3, 0.5], HALF_STEP);
    const [failed, next] = [frame.with(red("left", 4), broken), frame.with(red("left", 4))];
    await assert.rejects(failed, /cannot compile/);
    assertNear([await reds(await next), await reds(frame)], [4, 0.5, 2, 0.5], HALF_STEP);
  }
});

Deno.test("a NaN is counted while its part is not shaded again, and forgotten once it is mended", async () => {
  const spoil = (parts: string, on: number) => change.parameter("bits", on, { parts });
  const frame = await lab.render(
    CARDS,
    change.term(
      "simpleEye.color",
      "select(parameters.tint, vec3f(bitcast<f32>(0x7fc00000u + u32(bits))), bits > 0.0)",
      {
        parameters: { bits: 0 },
      },
    ),
  );
  // Each card covers 26 pixels by 26.
  const counted = async (...changes: Parameters<Frame["with"]>) =>
    parseInt((await frame.with(...changes)).faults[0] ?? "0") / 676;
  assert.deepEqual([
    await counted(spoil("right", 1)),
    await counted(spoil("right", 1), red("left", 2)),
    await counted(spoil("right", 1), spoil("left", 1)),
    await counted(spoil("right", 1), spoil("left", 1), red("veil", 1)),
    await counted(spoil("right", 1)),
    await counted(red("veil", 1)),
    await counted(),
  ], [1, 1, 2, 2, 1, 0, 0]);
  assertNear(await reds(frame), [1, 0.5]);
});

Deno.test("narrow targets and pictures follow the frame that is asked for, under any budget", async () => {
  // These keep nothing, some of one frame, and a little more than one.
  for (const memoryBudget of [0, 2 ** 19, 2 ** 22]) {
    const tight = await openLab({ memoryBudget });
    // 0.3 is 1228.8 / 4096 and 76.8 / 256, and a target rounds towards zero.
    const cases = [
      ["rgba32float", 0.3, [0.3, 149]],
      ["rgba16float", 0.3, [1228 / 4096, 149]],
      ["rg11b10ufloat", 0.3, [76 / 256, 148]],
      ["rgba16float", 0.6, [1228 / 2048, 203]],
    ] as const;
    const plain = change.display({ transform: "clip", exposure: 0 });
    const frames = await Promise.all(
      cases.map(([target, value]) =>
        tight.render(CARDS, change.target(target), red("left", value), plain)
      ),
    );
    for (const i of [0, 1, 3, 1, 2, 3, 0]) {
      const { data } = await frames[i].picture({ supersample: 1 });
      assertNear([(await reds(frames[i]))[0], data[4 * (32 * 64 + 16)]], cases[i][2]);
      if (i === 3) await tight.render(CARDS, change.camera({ fieldOfView: 80 }));
    }
  }
});

/** Parts that read the probe lie among some that do not. */
const MIXED = stage(
  (["simpleEye", "probeLit", "toon", "probeHair", "lightmapped"] as const).map((family, i) => [
    quad(family, { x: 0.4 * i - 0.8, half: 0.15 }),
    material(family, family === "probeHair" ? { state: { alpha: "blend" } } : {}),
  ]),
);
const probeOf = (value: number) =>
  change.light({ irradiance: [[value, value, value], ...Array(8).fill([0, 0, 0])] as Rows });

Deno.test("a probe change makes no pipeline and no bind group, from the first, and moves the pixels", async () => {
  for (const [i, target] of (["rgba32float", "rgba16float"] as const).entries()) {
    // A size that no other frame has had, so that no bind group is left over from one.
    const frame = await lab.render(
      MIXED,
      change.size(64, 70 + i),
      change.target(target),
      change.light({ intensity: 0 }),
      change.parameter("rimColor", [0, 0, 0]),
      change.parameter("keySpecular", [0, 0, 0]),
      change.parameter("rimSpecular", [0, 0, 0]),
    );
    const { built } = lab;
    for (const value of [0.25, 0.5, 0.125]) {
      assertNear(
        await pixel(await frame.with(probeOf(value)), 18, 35),
        [value, value, value, 1],
        HALF_STEP,
      );
      assert.deepEqual(lab.built, built);
    }
  }
});

Deno.test("a probe change shades only the parts that read the probe", () => {
  const [before, after] = [MIXED, applyChanges(MIXED, probeOf(1))].map((scene) =>
    planFrame(scene).keys
  );
  assert.deepEqual(after.shading.map((key, part) => key !== before.shading[part]), [
    false,
    true,
    false,
    false,
    true,
  ]);
  assert.deepEqual({ ...after, shading: [] }, { ...before, shading: [] });
});
