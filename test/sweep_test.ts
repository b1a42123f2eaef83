import assert from "node:assert/strict";
import { applyChanges, axis, change, type Sweep, type SweepOptions } from "@twinshade/lab";
import { messageOfType } from "../lib/notebook/jupyter/channel.ts";
import { KernelProcess } from "../lib/notebook/jupyter/kernel_process.ts";
import { foreign } from "./support/images.ts";
import { assertNear, cloth, inTempFolder, lab, quad, stage } from "./support/lab.ts";

const scene = stage([
  [quad("left", { x: -0.5, y: 0.5, half: 0.25 })],
  [quad("right", { x: 0.5, y: -0.5, half: 0.25 })],
  [
    quad("veil", { x: 0.3, y: -0.3, z: 0.1, half: 0.2 }),
    cloth({ state: { alpha: "blend" }, parameters: { opacity: 0.5 } }),
  ],
]);
const frame = await lab.render(
  scene,
  change.term("cloth.color", "color * gain / divisor", { parameters: { gain: 1, divisor: 1 } }),
);
const gainOf = (parts: string, values: number[]) => axis.parameter("gain", values, { parts });
const rowsOf = ({ table }: Sweep) => table.objects() as Record<string, number | string | null>[];

const GRID: SweepOptions = {
  axes: {
    a: gainOf("left", [1, 0.5, 2]),
    divisor: axis.parameter("divisor", [1, 0, 3, 0.7], { parts: "right" }),
  },
  reference: frame,
  metrics: ["rmse", "psnr", "ssim", "flip"],
};

Deno.test("with no reference, a sweep reports each step's own statistics", async () => {
  const sweep = await lab.sweep(frame, { axes: { gain: axis.range(0, 0.9, 4) }, part: "left" });
  const color = (await frame.linear()).data.subarray(4 * 64 * 8, 4 * 64 * 24).filter((_, i) =>
    i % 4 === 0
  );
  const red = color.reduce((a, b) => a + b) / 256;
  assert(sweep.complete && red > 0.1);
  assert.deepEqual(sweep.table.array("gain"), [0, 0.3, 0.6, 0.9]);
  assertNear(sweep.table.array("red"), [0, 0.3 * red, 0.6 * red, 0.9 * red]);
  assertNear(
    rowsOf(sweep).map(({ pixels, coverage }) => [pixels, coverage]),
    Array(4).fill([256, 1]),
  );
  assertNear(
    (await lab.sweep(frame, { axes: { gain: [1] }, region: { x: 0, y: 0, width: 32, height: 32 } }))
      .table.get("coverage"),
    0.25,
  );
});

Deno.test("each step, which redoes only what it touches, has the bits of a comparison from nothing", async () => {
  const axes = {
    a: gainOf("left", [1, 3]),
    b: gainOf("veil", [2, 1]),
    c: gainOf("right", [1, 0.2]),
  };
  const metrics = ["luminanceRatio", "angle", "deltaE", "rmse", "ssim", "flip"] as const;
  for (const more of [{}, { domain: "display" as const }, { part: "right" }]) {
    const options = { metrics: [...metrics], ...more };
    const rows = rowsOf(await lab.sweep(frame, { axes, reference: frame, ...options }));
    assert(new Set(rows.map(({ rmse }) => rmse)).size >= 4);
    for (const row of rows) {
      const changes = Object.entries(axes).flatMap(([name, one]) => one.change(row[name]!, scene));
      // A comparison of another kind leaves nothing to start from.
      await lab.compare(frame, frame, { metrics: ["psnr"] });
      const alone = await lab.compare(frame, await frame.with(...changes), options);
      assert.deepEqual(metrics.map((name) => row[name]), metrics.map((name) => alone[name]));
    }
  }
});

Deno.test("orbits turn the light and the camera, and a reference may follow the steps", async () => {
  const lit = await lab.sweep(frame, {
    axes: { azimuth: axis.lightOrbit([0, 90, -90]) },
    reference: foreign(await (await frame.with(change.light({ direction: [1, 0, 0] }))).linear()),
    metrics: ["rmse"],
  });
  assert(lit.table.get("rmse", 0) > 0.01);
  assertNear(lit.table.get("rmse", 1), 0, 1e-5);

  const dimmer = await frame.with(change.parameter("gain", 0.5));
  const positions: unknown[] = [];
  const axes = { turn: axis.cameraOrbit([0, 30]) };
  const byFrame = await lab.sweep(frame, {
    axes,
    reference: ({ changes }) => dimmer.with(...changes),
  });
  const byScene = await lab.sweep(frame, {
    axes,
    reference: (
      { index, scene, changes },
    ) => (positions[index] = scene.camera.position, applyChanges(dimmer.scene, ...changes)),
  });
  assertNear(positions, [[0, 0, 1], [0.5, 0, Math.sqrt(0.75)]]);
  assertNear(byFrame.table.array("luminanceRatio"), [2, 2]);
  assert.notEqual(byFrame.table.get("rmse", 0), byFrame.table.get("rmse", 1));
  assert.deepEqual(rowsOf(byScene), rowsOf(byFrame));
});

Deno.test("time plays an animation", async () => {
  const tracks = [{
    node: 0,
    property: "translation",
    interpolation: "LINEAR",
    times: new Float32Array([0, 1]),
    values: new Float32Array([0, 0, 0, 1, 0, 0]),
  }];
  const moving = await lab.render(
    stage([[quad("card")]], { animations: [{ name: "slide", duration: 1, tracks }] }),
  );
  const sweep = await lab.sweep(moving, { axes: { time: axis.time("slide", [0, 0.75, 1]) } });
  assertNear(sweep.table.array("coverage"), [0.25, 0.1875, 0.125]);
});

Deno.test("an invalid step stays in the table with its reason, and spoils no other", async () => {
  const rows = rowsOf(
    await lab.sweep(frame, {
      axes: {
        fieldOfView: {
          values: [200, 90],
          change: (fieldOfView: number) => change.camera({ fieldOfView }),
        },
        divisor: [0, 1],
      },
      reference: frame,
    }),
  );
  assert.deepEqual(rows.map(({ valid, rmse }) => [valid, rmse]), [[false, null], [false, null], [
    false,
    null,
  ], [true, 0]]);
  assert.match(`${rows[0].reason}`, /Cannot change the camera.*180/);
  assert.match(`${rows[2].reason}`, /\d+ fragments or vertices are infinite or NaN/);
});

Deno.test("a mistake that would spoil every step is an error", async () => {
  const other = await frame.with(change.size(32, 32));
  const cases: [SweepOptions, RegExp][] = [
    [{ axes: { gain: [1], gian: [1, 2] } }, /No parameter "gian"/],
    [{ axes: {} }, /at least one axis/],
    [{ axes: { gain: [] } }, /at axes.gain/],
    [{ axes: { gain: [NaN] } }, /at axes.gain/],
    [{ axes: { coverage: gainOf("left", [1]) } }, /Cannot name an axis "coverage"/],
    [{ axes: { gain: [1] }, metrics: ["flip"] }, /need a reference/],
    [{ axes: { gain: [1] }, reference: other }, /32×32 reference/],
    [{ axes: { gain: [1] }, reference: () => undefined as never }, /the reference is not a frame/],
    [
      { axes: { gain: [1] }, reference: await frame.with(change.parameter("divisor", 0)) },
      /the reference: \d+ fragments/,
    ],
    [{ axes: { gain: [1] }, part: "lefty" }, /No part "lefty"/],
    [{ axes: { gain: [1] }, shard: [2, 2] }, /from 0 to n − 1/],
  ];
  for (const [options, cause] of cases) await assert.rejects(lab.sweep(frame, options), cause);
});

Deno.test("a stopped sweep keeps its rows, and resumes from a file that was cut anywhere", () =>
  inTempFolder(async (folder) => {
    const [file, stop] = [`${folder}/new/rows.jsonl`, new AbortController()];
    const whole = rowsOf(await lab.sweep(frame, GRID));
    assert(whole[0].psnr === Infinity && whole[1].reason);
    const stopped = await lab.sweep(frame, {
      ...GRID,
      file,
      signal: stop.signal,
      onProgress: (done) => done > 1 && stop.abort(),
    });
    const kept = stopped.table.numRows();
    assert(!stopped.complete && kept > 1 && stopped.missing.length === 12 - kept);
    assert.match(stopped.notes.join(), /Unfinished: steps \d+–11/);
    assert.deepEqual(rowsOf(stopped), whole.slice(0, kept));

    const text = Deno.readTextFileSync(file);
    for (
      const [length, rows] of [[text.length, kept], [text.length - 1, kept], [
        text.length - 20,
        kept - 1,
      ], [30, 0]]
    ) {
      Deno.writeTextFileSync(file, text.slice(0, length));
      const counts: number[] = [];
      const resumed = await lab.sweep(frame, {
        ...GRID,
        file,
        onProgress: (done) => counts.push(done),
      });
      assert.deepEqual([counts[0], counts.at(-1), resumed.complete, rowsOf(resumed)], [
        rows,
        12,
        true,
        whole,
      ]);
      assert.equal(Deno.readTextFileSync(file).split("\n").length, 14);
      assert.deepEqual(rowsOf(await lab.mergeSweeps([file])), whole);
    }
  }));

Deno.test("a file of another sweep, shard, version or kind is refused and left as it is", () =>
  inTempFolder(async (folder) => {
    const file = `${folder}/rows.jsonl`;
    const options: SweepOptions = { axes: { a: gainOf("left", [1, 2]) }, reference: frame, file };
    await lab.sweep(frame, options);
    const [text, dimmer] = [
      Deno.readTextFileSync(file),
      await frame.with(change.light({ intensity: 0.5 })),
    ];
    const cases: [string, Partial<SweepOptions>, RegExp][] = [
      [text, { axes: { a: gainOf("left", [1, 3]) } }, /another sweep/],
      [text, { axes: { a: gainOf("right", [1, 2]) } }, /another sweep/],
      [text, { reference: dimmer }, /another sweep/],
      [text, { reference: foreign(await dimmer.linear()) }, /another sweep/],
      [text, { part: "left" }, /another sweep/],
      [text, { shard: [1, 2] }, /holds shard 0 of 1/],
      [text.replace('"version":1', '"version":2'), {}, /format version 2/],
      [text.replace('{"step":0', "{"), {}, /line 2 of/],
      ["my notes", {}, /not a sweep's file/],
    ];
    for (const [contents, more, cause] of cases) {
      Deno.writeTextFileSync(file, contents);
      await assert.rejects(lab.sweep(frame, { ...options, ...more }), cause);
      assert.equal(Deno.readTextFileSync(file), contents);
    }
    Deno.writeTextFileSync(file, text);
    await assert.rejects(lab.sweep(dimmer, options), /another sweep/);
  }));

Deno.test("a resume notices that the reference of any one step has changed", () =>
  inTempFolder(async (folder) => {
    const references = [frame, frame, frame];
    const options: SweepOptions = {
      axes: { gain: [1, 2, 3] },
      reference: ({ index }) => references[index],
      file: `${folder}/rows.jsonl`,
    };
    await lab.sweep(frame, options);
    references[1] = await frame.with(change.parameter("gain", 2));
    await assert.rejects(lab.sweep(frame, options), /step 1 was measured on another/);
    const text = Deno.readTextFileSync(options.file!);
    Deno.writeTextFileSync(options.file!, text.replace(/^\{"step":1,.*$/m, ""));
    assert.equal((await lab.sweep(frame, options)).table.get("rmse", 1), 0);
  }));

Deno.test("a file that an editor has saved loses no row", () =>
  inTempFolder(async (folder) => {
    const file = `${folder}/rows.jsonl`;
    const whole = rowsOf(await lab.sweep(frame, { axes: { gain: [1, 2] }, file }));
    const text = Deno.readTextFileSync(file);
    for (const saved of [text.trim(), `${text}\n\n`, `\ufeff${text.replaceAll("\n", "\r\n")}`]) {
      Deno.writeTextFileSync(file, saved);
      assert.deepEqual(rowsOf(await lab.mergeSweeps([file])), whole);
    }
  }));

Deno.test("an interrupt ends a sweep with its finished rows, in a script and in the kernel", () =>
  inTempFolder(async (folder) => {
    const cell = `
      import { axis, change, openLab } from "${import.meta.resolve("../lib/mod.ts")}";
      import { quad, stage } from "${import.meta.resolve("./support/lab.ts")}";
      const lab = await openLab();
      const gain = change.term("cloth.color", "color * gain", { parameters: { gain: 1 } });
      let waves = 0;
      const sweep = await lab.sweep(await lab.render(stage([[quad("card")]]), gain), {
        axes: { gain: axis.range(0, 1, 100000) },
        onProgress: (done) => done > 0 && ++waves === 1 && Deno.kill(Deno.pid, "SIGINT"),
      });`;
    const report = `console.log(sweep.notes[0]);`;
    Deno.writeTextFileSync(`${folder}/script.ts`, cell + report);
    const { stdout } = await new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", "--config", `${import.meta.dirname}/../deno.json`, `${folder}/script.ts`],
    }).output();
    // Deno's own kernel, as other front ends start it.
    await using kernel = new KernelProcess(folder, {
      project: Deno.cwd(),
      env: {},
      onBroadcast() {},
    });
    await kernel.connect();
    const run = (code: string) =>
      kernel.request("shell", messageOfType("execute_request", { code }));
    await run(cell);
    const { content } = await run("throw new Error(sweep.notes[0])");
    for (const said of [new TextDecoder().decode(stdout), String(content.evalue)]) {
      assert.match(said, /Unfinished: steps [1-9]\d*–99999 have not/);
    }
  }));

Deno.test("a plot keeps apart series whose values differ only in a late digit", async () => {
  const sweep = await lab.sweep(frame, { axes: { gain: [1, 2, 3], divisor: [1.00001, 1.00002] } });
  assert.match((await sweep.plot()).svg!, /divisor 1.00001.*divisor 1.00002/s);
});

Deno.test("merged shards equal one run exactly, and what is missing or in conflict is named", () =>
  inTempFolder(async (folder) => {
    const files = [0, 1, 2, 3, 4].map((i) => `${folder}/${i}.jsonl`);
    const shards = await Promise.all(
      files.map((file, i) => lab.sweep(frame, { ...GRID, file, shard: [i, 5] })),
    );
    assert.deepEqual([shards[1].complete, shards[1].table.array("step")], [true, [1, 6, 11]]);
    const [whole, out] = [rowsOf(await lab.sweep(frame, GRID)), `${folder}/all.jsonl`];
    const merged = await lab.mergeSweeps([...files.toReversed()], { out });
    assert.deepEqual([merged.complete, rowsOf(merged)], [true, whole]);
    const counts: number[] = [];
    const onProgress = (done: number) => counts.push(done);
    assert.deepEqual(rowsOf(await lab.sweep(frame, { ...GRID, file: out, onProgress })), whole);
    assert.deepEqual(counts, [12]);
    await assert.rejects(lab.mergeSweeps([...files, files[3]]), /both hold shard 3 of 5/);
    await assert.rejects(merged.sheet(), /Merge with \{ out \}/);

    await assert.rejects(
      lab.mergeSweeps(files.slice(2)),
      /steps 0–1, 5–6, 10–11 are missing, from shards 0–1 of 5/,
    );
    assert.deepEqual((await lab.mergeSweeps(files.slice(1), { allowMissing: true })).missing, [
      0,
      5,
      10,
    ]);
    const other = `${folder}/other.jsonl`;
    Deno.writeTextFileSync(
      other,
      Deno.readTextFileSync(out).replace(/(?<="step":7,"values":\[)[^,]+/, "9"),
    );
    await assert.rejects(
      lab.mergeSweeps([...files, other]),
      /2.jsonl and .*other.jsonl: the rows of steps 7 conflict/,
    );
    Deno.removeSync(other);
    await lab.sweep(frame, { axes: { gain: [1] }, file: other });
    await assert.rejects(lab.mergeSweeps([...files, other]), /different sweeps/);
  }));

Deno.test("further steps of a parameter build no pipeline and no bind group", async () => {
  const run = (count: number) =>
    lab.sweep(frame, { axes: { gain: axis.range(2, 3, count) }, reference: frame });
  await run(3);
  await run(3);
  const before = lab.built;
  assert.equal((await run(31)).table.numRows(), 31);
  assert.deepEqual(lab.built, before);
  // From 32 steps on they are measured together, by shaders of their own.
  await run(32);
  const { pipelines } = lab.built;
  assert.equal((await run(500)).table.numRows(), 500);
  assert.equal(lab.built.pipelines, pipelines);
});

Deno.test("a sweep's sheet and plot say what they leave out, and are exported with its table", () =>
  inTempFolder(async (out) => {
    const sweep = await lab.sweep(frame, {
      ...GRID,
      axes: { gain: axis.range(0.5, 2, 9), divisor: [0, 1] },
      metrics: ["rmse"],
    });
    const [sheet, plot] = [await sweep.sheet(), await sweep.plot()];
    assert.match(sheet.caption, /18 of 18 steps, in sRGB.*scene-linear/);
    assert.match(plot.caption, /^RMSE, by gain.*scene-linear.*Left out: 9 of 18/);
    assert.equal(plot.svg!.match(/<circle/g)!.length, 9);
    const { figures } = await lab.figures("set", { sheet, plot, table: sweep.table }, { out });
    assert.deepEqual(figures.table.frames, { frame: frame.id, reference: frame.id });
    await assert.rejects(sweep.plot({ metric: "flip" }), /No column "flip"/);
  }));
