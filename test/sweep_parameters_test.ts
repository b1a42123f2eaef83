import assert from "node:assert/strict";
import { axis, change, type Frame, type SweepOptions } from "@twinshade/lab";
import { Gpu } from "../lib/render/gpu.ts";
import { Renderer } from "../lib/render/renderer.ts";
import { planFrame } from "../lib/scene/frame_plan.ts";
import { steppedRuns } from "../lib/scene/stepped_parts.ts";
import { Readings } from "../lib/study/readings.ts";
import { tallyTogether } from "../lib/study/sweep_parameters.ts";
import { planSweep } from "../lib/study/sweep_plan.ts";
import { assertNear, inTempFolder, lab, quad, stage } from "./support/lab.ts";
import { paint } from "./support/materials.ts";

const GREY = paint([0.5, 0.6, 0.7]);
const veil = (opacity: number) =>
  paint([0.9, 0.2, 0.4], { alpha: "blend", castsShadow: false }, opacity);
/** Two cards of one run, under veils that overlap them, each other and the background. */
const frame = await lab.render(
  stage([
    [quad("left", { x: -0.45, half: 0.4 }), GREY],
    [quad("right", { x: 0.45, half: 0.4 }), GREY],
    [quad("near", { x: 0.2, y: 0.4, z: 0.2, half: 0.4 }), veil(0.5)],
    [quad("far", { x: -0.1, y: 0.3, z: 0.1, half: 0.4 }), veil(0.25)],
  ]),
  change.term("simpleEye.color", "parameters.tint * (gain + surface.uv.x) / divisor", {
    parameters: { gain: 1, divisor: 1 },
  }),
);
const GAINS = axis.range(0, 3, 35);
const gainOf = (parts?: string | string[], values = GAINS) =>
  axis.parameter("gain", values, { parts });

const gpu = await Gpu.open();
const readings = new Readings(new Renderer(gpu));

async function talliesOf(start: Frame, options: SweepOptions) {
  return tallyTogether(readings, await planSweep(start.scene, options), [...GAINS.keys()]);
}

/** The sweep's rows equal those from a frame for each step, and so many of the first 35 needed none. */
async function assertAsFrames(start: Frame, options: SweepOptions, together = GAINS.length) {
  const axes = Object.fromEntries(
    Object.entries(options.axes).map(([name, one]) => [
      name,
      { values: one.values, change: (...given) => one.change(...given) },
    ]),
  );
  assert.equal((await talliesOf(start, { ...options, axes })).size, 0);
  assert.equal((await talliesOf(start, options)).size, together);
  const [got, want] = [
    await lab.sweep(start, options),
    await lab.sweep(start, { ...options, axes }),
  ]
    .map(({ table }) => table.objects());
  // A GPU may fuse other operations in each of the two shaders.
  if (gpu.isSoftware) return assert.deepEqual(got, want);
  assert.deepEqual(got.map(({ reason }) => reason), want.map(({ reason }) => reason));
  const numbers = (rows) => rows.flatMap(Object.values).filter(Number.isFinite);
  assertNear(numbers(got), numbers(want), 1e-4);
}

Deno.test("steps that are measured together have the rows of their own frames", async () => {
  const reference = await frame.with(change.parameter("gain", 1.3));
  const metrics = ["luminanceRatio", "angle", "deltaE", "rmse", "psnr"];
  for (const parts of ["left", "far", ["right", "near"], undefined]) {
    await assertAsFrames(frame, { axes: { gain: gainOf(parts) }, reference, metrics });
  }
  const axes = { gain: gainOf("left") };
  await assertAsFrames(frame, { axes });
  await assertAsFrames(frame, { axes, reference, part: "far" });
  await assertAsFrames(frame, { axes, region: { x: 3, y: 21, width: 30, height: 13 } });
  await assertAsFrames(await frame.with(change.state({ visible: false }, { parts: "left" })), {
    axes,
  });
});

Deno.test("several parameters, of different parts, follow another axis", async () => {
  await assertAsFrames(frame, {
    axes: {
      turn: axis.cameraOrbit([0, 20]),
      gain: gainOf(["left", "near"], axis.range(0, 2, 7)),
      tint: axis.parameter("tint", [1, 2, 3, 4, 5].map((x) => [x, 1, 0]), {
        parts: ["near", "far"],
      }),
    },
    reference: frame,
  });
});

Deno.test("steps are measured together across slices, spans, regions and tiles", async () => {
  const wide = await frame.with(change.size(2100, 100), change.camera({ fieldOfView: 1.5 }));
  const { pixels } = await wide.patch(change.parameter("gain", 2));
  assert(pixels.length > 2 ** 16 && pixels.some((pixel) => pixel % 2100 > 2016));
  await assertAsFrames(wide, { axes: { gain: gainOf() }, reference: wide });
  const long = { axes: { gain: gainOf("right", axis.range(0, 3, 200)) } };
  const all = await tallyTogether(readings, await planSweep(frame.scene, long), [
    ...Array(200).keys(),
  ]);
  assertNear(
    [...all.values()].map(({ red, pixels }) => red / pixels),
    (await lab.sweep(frame, long)).table.array("red"),
  );
});

Deno.test("a faulty step keeps its reason among steps that are measured together", async () => {
  await assertAsFrames(frame, { axes: { gain: gainOf("left", GAINS.with(3, [1, 2])) } }, 34);
  const divisor = axis.parameter("divisor", GAINS, { parts: "left" });
  await assertAsFrames(frame, { axes: { divisor } }, 0);
  const spoilt = await frame.with(change.parameter("divisor", 0, { parts: "right" }));
  await assertAsFrames(spoilt, { axes: { gain: gainOf("left") } }, 0);
});

Deno.test("a parameter that alters visibility, or a target that rounds, takes a frame for each step", async () => {
  const masked = await frame.with(change.state({ alpha: "mask" }, { parts: "left" }));
  const opacity = axis.parameter("opacity", axis.range(0, 1, 35), { parts: "left" });
  await assertAsFrames(masked, { axes: { opacity } }, 0);
  await assertAsFrames(
    await frame.with(change.target("rgba16float")),
    { axes: { gain: gainOf() } },
    0,
  );
});

Deno.test("the shader that a GPU runs for each step agrees with the one for many", async () => {
  const options = { axes: { gain: gainOf(["left", "far"]) }, reference: frame };
  const plan = await planSweep(frame.scene, options);
  const other = Object.defineProperty(await Gpu.open(), "isSoftware", { value: !gpu.isSoftware });
  const tallies = await tallyTogether(new Readings(new Renderer(other)), plan, [...GAINS.keys()]);
  const sums = (all) => [...all.values()].map(({ red, squaredError }) => [red, squaredError]);
  assertNear(sums(tallies), sums(await talliesOf(frame, options)), 1e-2);
});

Deno.test("shards of steps that are measured together merge to the whole", () =>
  inTempFolder(async (folder) => {
    const options = { axes: { gain: gainOf("left") }, reference: frame };
    const files = [0, 1, 2].map((i) => `${folder}/${i}.jsonl`);
    for (const [i, file] of files.entries()) {
      await lab.sweep(frame, { ...options, file, shard: [i, 3] });
    }
    const whole = (await lab.sweep(frame, options)).table.objects();
    assert.deepEqual((await lab.mergeSweeps(files)).table.objects(), whole);
    assert((await lab.sweep(frame, { ...options, file: files[0], shard: [0, 3] })).complete);
  }));

Deno.test("a material with a user's loop has an invocation for each step", async () => {
  const loopsIn = ({ scene }: Frame) =>
    steppedRuns(planFrame(scene), [{ name: "gain", parts: [0] }]).map((run) => run.hasOwnLoop);
  const looping = await frame.with(change.function(
    `fn unitOr(direction: vec3f, fallback: vec3f) -> vec3f {
      var sum = vec3f();
      for (var i = 0; i < 3; i++) { sum += direction; }
      return normalize(sum);
    }`,
  ));
  assert.deepEqual([loopsIn(frame), loopsIn(looping)], [[false], [true]]);
  await assertAsFrames(looping, { axes: { gain: gainOf("left") } });
});
