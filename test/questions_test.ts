import assert from "node:assert/strict";
import { applyChanges, type Change, change } from "@twinshade/lab";
import { minimise } from "../lib/study/least_squares.ts";
import { hashOf } from "../lib/support/hash.ts";
import { editMeshes, ELSEWHERE, still } from "./support/capture.ts";
import { assertNear, inTempFolder, lab } from "./support/lab.ts";
import { Random } from "./support/random.ts";

const frame = await lab.render(still());
const points = await frame.pick({ count: 30 });

async function capturedFromElsewhere(...changes: Change[]) {
  let capture!: Awaited<ReturnType<typeof lab.capture>>;
  await inTempFolder(async (folder) => {
    capture = await lab.capture(await (await frame.with(ELSEWHERE, ...changes)).plant({ folder }));
  });
  return capture;
}
const reference = await capturedFromElsewhere();

/** The colour times `a · b · c`, which are all 1. */
const SCALED = change.term("cloth.color", "color * a * b * c", {
  parameters: { a: 1, b: 1, c: 1 },
});

Deno.test("a factorial shares the error out by Shapley values, and names interactions", async () => {
  const baseline = await frame.with(SCALED, change.parameter("a", 0.5), change.parameter("b", 0.8));
  const changes = {
    a: change.parameter("a", 1),
    b: change.parameter("b", 1),
    idle: change.parameter("c", 1),
  };
  const found = await lab.factorial({ reference: frame, baseline, changes, points });
  // The errors are 0.6 with neither, 0.2 with a, 0.5 with b and 0 with both.
  assertNear(found.runs.array("meanError"), [0.6, 0.2, 0.5, 0, 0.6, 0.2, 0.5, 0]);
  const columns = ["alone", "last", "attributed", "low", "share"].map((name) =>
    found.shares.array(name)
  );
  assertNear(columns, [[0.4, 0.1, 0], [0.5, 0.2, 0], [0.45, 0.15, 0], [0.45, 0.15, 0], [
    0.75,
    0.25,
    0,
  ]]);
  assert.deepEqual(found.interactions.array("changes"), [
    "a + b",
    "a + idle",
    "b + idle",
    "a + b + idle",
  ]);
  assertNear(found.interactions.array("interaction"), [0.1, 0, 0, 0]);
  assert.match((await found.plot()).caption, /from 60.0% to 0.0%/);
  await assert.rejects(
    lab.factorial({ reference: frame, baseline, changes: { a: changes.a }, points }),
    /give 2 to 8/,
  );
});

Deno.test("a point that one run hides counts in none, and stays in the table", async () => {
  const changes = {
    hide: change.state({ visible: false }, { parts: "ball" }),
    dim: change.light({ intensity: 0.5 }),
  };
  const found = await lab.factorial({ reference: frame, baseline: frame, changes, points });
  const onSheet = points.filter(({ part }) => part === "sheet").length;
  assert.deepEqual(found.runs.array("points"), Array(4).fill(onSheet));
  assert.deepEqual(found.runs.array("identicalInputs"), [true, false, true, false]);
  assert.equal(
    found.table.objects().filter(({ reason }) => reason === "hidden in the run with hide").length,
    4 * (30 - onSheet),
  );
});

Deno.test("an experiment's intervals hold its means", async () => {
  const [baseline, nearer] = await Promise.all(
    [0.4, 0.8].map((intensity) => frame.with(change.light({ intensity }))),
  );
  const result = await lab.experiment({ reference: frame, baseline, variants: { nearer }, points });
  const [first, { meanError, low, high, gain, gainLow, gainHigh }] = result.intervals().objects();
  assertNear([meanError, gain], [result.of("nearer").meanError, first.meanError - meanError]);
  assert(low < meanError && meanError < high && 0 < gainLow && gainLow < gain && gain < gainHigh);
  assert.equal(first.gain, null);
});

Deno.test("a fit recovers a vector, a scalar and a light from another camera's capture, as compensation", async () => {
  const truth = await capturedFromElsewhere(
    change.parameter("tint", [0.9, 0.6, 0.75], { parts: "ball" }),
    change.parameter("normalScale", 0.5),
    change.light({ intensity: 1.4 }),
  );
  const fit = await lab.fit({
    reference: truth,
    baseline: frame,
    parameters: {
      tint: { parts: "ball" },
      relief: { name: "normalScale", range: [0, 4] },
      intensity: { start: 1, change: (intensity) => change.light({ intensity }) },
    },
  });
  assertNear(Object.values(fit.values), [[0.9, 0.6, 0.75], 0.5, 1.4], 0.015);
  assert.deepEqual(fit.warnings, []);
  assert(fit.errorBefore > 0.1 && fit.errorAfter < 0.01);
  assert(
    fit.table.objects().every(({ standardError, provenance }) =>
      standardError < 0.01 && provenance === "compensation"
    ),
  );
  assert.equal(fit.residuals.numRows(), 96);
  const { history } = applyChanges(frame.scene, change.group("renamed", fit.change));
  assert(history.slice(-3).every(({ edit }) => edit.endsWith("(fitted: compensation)")));
  await fit.plot();
});

Deno.test("a fit says which parameters it cannot tell apart, which do nothing and which are pinned", async () => {
  const baseline = await frame.with(
    SCALED,
    change.parameter("a", 0.5),
    change.term("fill", "fill + 0.0 * idle", { parameters: { idle: 3 } }),
    change.parameter("normalScale", 0.3),
  );
  const fit = await lab.fit({
    reference: frame,
    baseline,
    points,
    parameters: ["a", "b", "idle", "normalScale"],
  });
  assert.equal(fit.warnings.length, 2);
  assert.match(fit.warnings[0], /^a and b cannot be told apart/);
  assert.match(fit.warnings[1], /^No point depends on idle/);
  const { a, b, idle, normalScale } = fit.values as Record<string, number>;
  assertNear([a * b, idle, normalScale], [1, 3, 1], 0.02);
  assert.deepEqual(fit.table.array("standardError").map((error) => error === null), [
    true,
    true,
    true,
    false,
  ]);

  const pinned = await lab.fit({
    reference: frame,
    baseline,
    points,
    parameters: { a: { range: [0, 0.9] }, normalScale: {} },
  });
  assert.equal(pinned.values.a, 0.9);
  assert.match(
    pinned.warnings.join(" "),
    /^An error of 1\d\.\d% is left.* a lies at the end of its range\.$/,
  );
});

Deno.test("a fit takes luminance alone, and refuses what it cannot do", async () => {
  const { rows } =
    (await lab.experiment({ reference: frame, baseline: frame, variants: { frame }, points })).of(
      "frame",
    );
  const table = await frame.measured(
    rows.map(({ x, y, luminance }) => ({ x, y, luminance: 1.5 * luminance! })),
  );
  const baseline = await frame.with(
    SCALED,
    change.parameter("c", 2, { parts: "ball" }),
    change.parameter("b", 0.5, { parts: "ball" }),
  );
  const fit = (parameters: Parameters<typeof lab.fit>[0]["parameters"], more = {}) =>
    lab.fit({ reference: table, baseline, parameters, ...more });
  assertNear((await fit(["a"])).values.a, 1.5, 0.01);
  await assert.rejects(fit(["c"]), /parts differ in it/);
  await assert.rejects(fit(["tnit"]), /No parameter "tnit". Nearest: "tint"/);
  await assert.rejects(
    fit(["tint"], { points: table.points.slice(0, 2) }),
    /3 numbers to 2 points/,
  );
  await assert.rejects(
    fit({ lens: { start: 30, change: (fieldOfView) => change.camera({ fieldOfView }) } }),
    /would leave their pixels/,
  );
  await assert.rejects(fit(["a"], { reference: Promise.resolve(frame) }), /Is an await missing/);
});

Deno.test("diagnosis ranks the true one of 30 seeded faults first, from another camera's capture", async () => {
  const missed = [];
  for (let seed = 0; seed < 30; seed++) {
    const random = new Random(seed);
    const options = { parts: random.of(["sheet", "ball", ["sheet", "ball"]]) };
    const slot = random.of(["base", "normal", "packed"]);
    const fault = [
      change.mapping("normal", { flipGreen: true }, options),
      change.mapping(slot, { transform: [1, 0, 0, -1, 0, 1] }, options),
      change.view(slot, slot === "base" ? "linear" : "srgb", options),
      change.sampler(slot, { mipFilter: random.of(["nearest", "none"] as const) }, options),
      change.sampler(slot, { bias: random.of([-1, 1, 2]) }, options),
      change.axes("environment", random.of(["-x +z +y", "+x -y +z", "+z +x -y"]), options),
    ][seed % 6];
    const baseline = await frame.with(fault);
    const { best } = await lab.diagnose({ reference, baseline, count: 16 });
    if (!best || hashOf(applyChanges(baseline.scene, best).parts) !== hashOf(frame.scene.parts)) {
      missed.push(fault.name);
    }
  }
  assert(missed.length <= 3, missed.join("; "));
});

Deno.test("diagnosis finds a reference that decodes twice, and blames no suspect for another fault or none", async () => {
  const twice = await capturedFromElsewhere(
    change.term("cloth.baseColor", "package::color::decodeSrgb(baseColor)", { parts: "ball" }),
  );
  const found = await lab.diagnose({ reference: twice, baseline: frame });
  assert.equal(found.best?.name, "sRGB once more on base of ball material");
  assert.match((await found.plot()).caption, /best of \d+ suspects/);
  for (const baseline of [frame, await frame.with(change.light({ direction: [0.6, 0.2, 0.7] }))]) {
    const { best, verdict } = await lab.diagnose({ reference, baseline });
    assert.equal(best, null);
    assert.match(verdict, /^None of/);
  }
});

Deno.test("a free gain finds a fault under a wrong exposure, and a fixed one says that it is needed", async () => {
  const fault = change.mapping("normal", { flipGreen: true }, { parts: "ball" });
  const baseline = await frame.with(fault, SCALED, change.parameter("a", 0.4));
  assert.match((await lab.diagnose({ reference, baseline })).notes[0], /gain of 2.5\d does better/);
  const found = await lab.diagnose({ reference, baseline, gain: "free" });
  assert.match(found.best!.name, /^green flip on normal of ball/);
  assert(found.table.get("error") < 1e-3);
});

Deno.test("a capture in another pose is noted", () =>
  inTempFolder(async (folder) => {
    const files = await frame.plant({ folder });
    await editMeshes(
      files,
      ([x, y, z, w, u, v]) => [x + 0.06 * w * Math.sin(9 * v), y, z, w, u, v],
    );
    const bent = await lab.capture({ ...files, depth: undefined, clipY: "up" });
    assert.match(
      (await lab.diagnose({ reference: bent, baseline: frame })).notes.join(),
      /poses differ/,
    );
    assert.deepEqual((await lab.diagnose({ reference, baseline: frame })).notes, []);
  }));

Deno.test("a factorial, a fit and a diagnosis report progress, and stop when they are told to", async () => {
  const baseline = await frame.with(SCALED, change.parameter("a", 0.5));
  const changes = { a: change.parameter("a", 1), b: change.parameter("b", 2) };
  for (
    const run of [
      (by) => lab.factorial({ reference, baseline, changes, points, ...by }),
      (by) => lab.fit({ reference, baseline, parameters: ["a"], ...by }),
      (by) => lab.diagnose({ reference, baseline, ...by }),
    ]
  ) {
    const stop = new AbortController();
    const reports: number[] = [];
    const onProgress = (done: number) =>
      reports.push(done) === 2 && stop.abort(new Error("Enough."));
    await assert.rejects(run({ signal: stop.signal, onProgress }), /Enough/);
    assert.equal(reports.length, 2);
  }
});

Deno.test("a variant that is a change is applied to the baseline", async () => {
  const baseline = await frame.with(SCALED, change.parameter("a", 0.5));
  const sides = { reference: frame, baseline, points };
  const result = await lab.experiment({ ...sides, variants: { b: change.parameter("b", 1.5) } });
  assertNear(result.of("b").meanError, 0.25);
  await assert.rejects(
    lab.experiment({ ...sides, variants: { late: frame.with() as never } }),
    /"late" is not a frame or a change/,
  );
});

Deno.test("least squares gets down a staircase, and over a flat to a far edge", async () => {
  const solve = async (residual: (x: number) => number[]) => {
    const unknown = { start: 1, low: -Infinity, high: Infinity };
    const at = ([x]: number[]) => Promise.resolve(Float64Array.from(residual(x)));
    return (await minimise([unknown], at, () => Promise.resolve())).values[0];
  };
  assertNear(await solve((x) => [Math.round(8 * (x - 3)) / 8]), 3, 1 / 16);
  assertNear(await solve((x) => [0.01 * (x - 1), Number(x < 1.5)]), 1.5, 0.11);
});
