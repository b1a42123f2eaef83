import assert from "node:assert/strict";
import { join } from "node:path";
import {
  applyChanges,
  aq,
  bootstrapMean,
  change,
  completeMesh,
  convertTexture,
  readTexture,
  texelsOf,
  textureOf,
  writeTexture,
} from "@twinshade/lab";
import type { CaptureFiles, Frame } from "@twinshade/lab";
import { encodeSrgb } from "../lib/assets/srgb.ts";
import { captureOf, editMeshes, ELSEWHERE, still } from "./support/capture.ts";
import { assertNear, cloth, inTempFolder, lab, pixel, stage, texture } from "./support/lab.ts";

const frame = await lab.render(still());
const other = await frame.with(ELSEWHERE);
const points = await frame.pick({ count: 150 });

function planted(from: Frame, use: (files: CaptureFiles, folder: string) => Promise<void>) {
  return inTempFolder(async (folder) => use(await from.plant({ folder }), folder));
}

async function rewrite(
  path: string,
  valueAt: (old: Float32Array, x: number, y: number, k: number) => number,
  size?: number[],
) {
  const old = texelsOf(await readTexture(path, { mips: false }));
  const [width, height] = size ?? [old.width, old.height];
  const data = new Float32Array(4 * width * height).map((_, i) =>
    valueAt(old.data, (i >> 2) % width, Math.floor(i / 4 / width), i % 4)
  );
  await writeTexture(path, textureOf({ width, height, data }, { mips: false }));
}

/** The capture must put each point where the frame that it was planted from does, and hide the same ones. */
async function assertCarries(
  files: CaptureFiles,
  pixelOf = (x: number, y: number) => [x, y],
  from = other,
) {
  const found = (await lab.capture(files)).carry(points, frame).objects();
  const wanted = (await frame.carry(points, from)).objects();
  const shown = found.filter(({ visible }) => visible);
  for (const { point, x, y } of shown) {
    const { toX, toY } = wanted[point - 1];
    assertNear([x, y], pixelOf(toX - 0.5, toY - 0.5), 0.501);
  }
  const differing = found.filter(({ visible }, i) => visible !== wanted[i].visible);
  assert(differing.length <= 3, `${differing.length} points differ in visibility`);
  assert(shown.length > 120 && wanted.filter(({ visible }) => !visible).length > 3);
  return found;
}

Deno.test("points are carried into a capture from another camera, with or without its depth", () =>
  planted(other, async (files) => {
    const rows = await assertCarries(files);
    const matchesOn = (
      part: string,
    ) => [...new Set(rows.filter((row) => row.part === part).map(({ match }) => match))];
    assert.deepEqual([matchesOn("sheet"), matchesOn("ball")], [["unique"], ["by position"]]);
    await assertCarries({ ...files, depth: undefined });
  }));

Deno.test("Vulkan's clip Y, OpenGL's depth range and reversed depth are found", async () => {
  await planted(other, async (files) => {
    await editMeshes(files, ([x, y, ...rest]) => [x, -y, ...rest]);
    await assertCarries(files);
    await assertCarries({ ...files, depth: undefined });
    await assert.rejects(assertCarries({ ...files, clipY: "up" }), /depth target does not fit/);
  });
  await planted(other, async (files) => {
    await editMeshes(files, ([x, y, z, w, u, v]) => [x, y, 2 * z - w, w, u, v]);
    await assertCarries(files);
  });
  await planted(other, async (files) => {
    await editMeshes(
      files,
      ([x, y, z, w, u, v]) => [x, y, w - z, w, u, v].map((n, k) => k < 4 ? n / 100 : n),
    );
    await rewrite(files.depth!, (old, x, y) => 1 - old[4 * (y * 140 + x)]);
    await assertCarries(files);
  });
});

Deno.test("a target that is stored upside down gives its own rows, and an upright camera", () =>
  planted(other, async (files) => {
    await editMeshes(files, ([x, y, ...rest]) => [x, -y, ...rest]);
    for (const path of [files.color, files.depth!]) {
      await rewrite(path, (old, x, y, k) => old[4 * ((109 - y) * 140 + x) + k]);
    }
    await assertCarries(files, (x, y) => [x, 109 - y]);
    const capture = await lab.capture(files);
    const { camera } = applyChanges(frame.scene, capture.camera(frame));
    assertNear([camera.position, camera.roll], [other.scene.camera.position, 0], 1e-3);
    assert((await lab.compare(capture, other)).rmse! < 1e-6);
    const cropOf = async (reference: typeof capture) =>
      (await (await lab.experiment({ reference, baseline: other, variants: { other }, points }))
        .crops({ around: [60, 30], size: 40 })).png;
    await planted(
      other,
      async (upright) =>
        assert.deepEqual(await cropOf(capture), await cropOf(await lab.capture(upright))),
    );
  }));

Deno.test("a draw that used part of its target needs its viewport", () =>
  planted(other, async (files) => {
    for (const path of [files.color, files.depth!]) {
      await rewrite(
        path,
        (old, x, y, k) => x >= 8 && x < 148 && y < 110 ? old[4 * (y * 140 + x - 8) + k] : 0,
        [256, 128],
      );
    }
    await assert.rejects(assertCarries(files), /viewport/);
    await assert.rejects(
      assertCarries({ ...files, depth: undefined, clipY: "up" }),
      /Give the draw's viewport/,
    );
    await assertCarries({ ...files, viewport: [8, 0, 140, 110] }, (x, y) => [x + 8, y]);
  }));

Deno.test("depth hides a point behind a draw that was not exported, and half a mirrored mesh is not the other half", () =>
  planted(other, async (files) => {
    const [sheet, ball] = files.meshes as string[];
    const rows = (await lab.capture({ ...files, meshes: sheet })).carry(points, frame).objects();
    const whole = (await lab.capture(files)).carry(points, frame).objects();
    assert(rows.some(({ reason }) => reason === "hidden"));
    rows.forEach(({ part, reason }, i) =>
      assert.equal(reason, part === "ball" ? "on no matching triangle" : whole[i].reason)
    );

    const [header, ...lines] = (await Deno.readTextFile(ball)).trim().split("\r\n");
    const firstHalf = lines.filter((line) =>
      Number(line.split(", ")[1]) <
        frame.scene.model.meshes[0].positions.length / 3 +
          frame.scene.model.meshes[1].positions.length / 6
    );
    await Deno.writeTextFile(
      ball,
      [header, ...firstHalf.map((line, row) => line.replace(/^\d+/, String(row)))].join("\n"),
    );
    const halved = (await lab.capture(files)).carry(points, frame).objects().filter(({ part }) =>
      part === "ball"
    );
    assert.equal(new Set(halved.map(({ match }) => match)).size, 2);
    for (const { triangle, reason } of halved) {
      assert.equal(reason === "on ambiguous UVs", triangle >= 112);
    }
  }));

Deno.test("a point is carried perspective-correctly, and its snap is given in texels", () =>
  inTempFolder(async (folder) => {
    const mesh = completeMesh({
      name: "card",
      positions: new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]),
      uv0: new Float32Array([0, 0, 1, 0, 0, 0.75]),
      indices: new Uint32Array([0, 1, 2]),
    });
    const card = await lab.render(
      stage([[mesh, cloth({ slots: { base: texture(64, 64, new Uint8Array(4 * 64 * 64)) } })]]),
    );
    // On screen the corners are at (0, 100), (100, 100) and (0, 0). The second is three times as far.
    const csv = `VTX, IDX, gl_Position.x, gl_Position.y, gl_Position.z, gl_Position.w, uv.x, uv.y
0, 0, -1, -1, 0.5, 1, 0, 0
1, 1, 3, -3, 2.5, 3, 1, 0
2, 2, -1, 1, 0.5, 1, 0, 0.75`;
    const capture = await captureOf(folder, csv, { clipY: "up" }, 100);
    const [row] = capture.carry(
      [{ part: "card", triangle: 0, barycentrics: [0.45, 0.3, 0.25] }],
      card,
    ).objects();
    // Screen weights are (0.45, 0.9, 0.25) / 1.6, which is (56.25, 84.375). Affine ones would give (30, 75).
    assert.deepEqual([row.x, row.y, row.visible, row.mapSize], [56, 84, true, "64×64"]);
    const overW = [1 - 0.565 - 0.155, 0.565 / 3, 0.155];
    const total = overW[0] + overW[1] + overW[2];
    assertNear(
      row.snapTexels,
      64 * Math.hypot(overW[1] / total - 0.3, 0.75 * (overW[2] / total - 0.25)),
    );
    assert.throws(() => capture.camera(card), /do not all lie in a plane/);
    await assert.rejects(
      async () => (await captureOf(folder, csv)).carry(points, card),
      /Cannot tell which way up/,
    );
    const input = csv.replaceAll("gl_Position", "POSITION").replace("2.5, 3", "2.5, 1");
    await assert.rejects(
      async () => (await captureOf(folder, input)).carry(points, card),
      /seems to be the vertex shader's input/,
    );
  }));

Deno.test("a capture's camera is recovered with its roll and jitter, and then its pixels are the frame's", async () => {
  const rolled = await other.with(change.camera({ roll: 12, shift: [0.03, -0.05] }));
  await planted(rolled, async (files) => {
    const reference = await lab.capture(files);
    const found = reference.camera(frame);
    const aligned = await frame.with(found);
    const { position, fieldOfView, roll, shift } = aligned.scene.camera;
    assertNear([position, fieldOfView, roll, shift, found.residual], [[0.9, 0.4, 2.6], 44, 12, [
      0.03,
      -0.05,
    ], 0], 1e-3);
    const dimmer = await aligned.with(change.light({ intensity: 0.5 }));
    const result = await lab.experiment({
      reference,
      baseline: dimmer,
      variants: { aligned },
      points: await aligned.pick({ count: 40 }),
    });
    assert(result.of("baseline").meanError! > 0.1 && result.of("aligned").meanError! < 1e-4);
    assert.deepEqual([result.of("aligned").points, result.of("baseline").note], [40, null]);
    const nearby = await lab.experiment({
      reference,
      baseline: frame,
      variants: { frame },
      points,
    });
    assert.match(nearby.of("baseline").note!, /nearby samples/);
  });
});

Deno.test("a camera's roll and shift turn and move the picture as stated", async () => {
  const [before] = (await frame.carry(points, frame)).objects();
  const after = async (fields: object) =>
    (await frame.carry(points, await frame.with(change.camera(fields)))).objects()[0];
  const shifted = await after({ shift: [0.5, 0.25] });
  assertNear([shifted.toX, shifted.toY], [before.toX + 32, before.toY - 12], 1e-3);
  // The camera turns anticlockwise, so what was above the middle comes to lie right of it.
  const rolled = await after({ roll: 90 });
  assertNear([rolled.toX - 64, rolled.toY - 48], [48 - before.toY, before.toX - 64], 1e-3);
});

Deno.test("a colour target is read in its stated domain, and clipped or broken pixels are excluded", () =>
  planted(frame, async (files, folder) => {
    const errorsOf = async (changed: Partial<CaptureFiles>) =>
      (await lab.experiment({
        reference: await lab.capture({ ...files, ...changed }),
        baseline: frame,
        variants: { frame },
        points,
      })).of("frame");
    assertNear((await errorsOf({ preExposure: 1 })).meanError, 3, 1e-4);

    const stored = texelsOf(await readTexture(files.color, { mips: false }));
    const dds = join(folder, "color.dds");
    await writeTexture(dds, convertTexture(textureOf(stored, { mips: false }), "rgba16float"));
    assert((await errorsOf({ color: dds })).meanError! < 1e-3);

    const color = join(folder, "color.png");
    const data = Uint8Array.from(
      stored.data,
      (value) => Math.round(255 * encodeSrgb(Math.min(12 * value, 1))),
    );
    await writeTexture(color, textureOf({ ...stored, data }, { colorSpace: "srgb", mips: false }));
    await assert.rejects(errorsOf({ color }), /Give a domain/);
    await assert.rejects(
      errorsOf({ color, domain: "display", preExposure: 1 }),
      /a finished picture/,
    );
    const encoded = await errorsOf({ color, domain: "srgb", preExposure: 3 });
    assert(encoded.meanError! < 0.005 && encoded.points > 20);
    assert(encoded.rows.some(({ reason }) => reason === "clipped in the reference"));

    await rewrite(files.color, () => NaN);
    const broken = await errorsOf({});
    assert.deepEqual([broken.meanError, broken.rows[0].reason], [
      null,
      "not finite in the reference",
    ]);
    await assert.rejects(lab.capture({ ...files, depth: color }), /too coarse/);
  }));

Deno.test("a figure set cites a capture's files, and no path", () =>
  planted(other, async (files, out) => {
    const reference = await lab.capture(files);
    const result = await lab.experiment({
      reference,
      baseline: frame,
      variants: { frame },
      points,
    });
    const manifest = await lab.figures("set", {
      crop: result.crops({ size: 40 }),
      picture: reference.figure(frame, { points }),
      intervals: result.intervals(),
    }, { out });
    const { files: cited, ...rest } = manifest.captures[manifest.figures.crop.frames.reference];
    assert.deepEqual(rest, { domain: "scene-linear", preExposure: 0.25, planted: true });
    assert.deepEqual(
      cited.map(({ name }) => name),
      ["color.exr", "depth.dds", "draw-0.csv", "draw-1.csv"].map((name) => `planted-${name}`),
    );
    assert(!JSON.stringify(manifest).includes(out));
  }));

Deno.test("a table of points is a reference, by triangle, pixel or UV, from rows or a spreadsheet", () =>
  inTempFolder(async (folder) => {
    const some = await frame.pick({ part: "sheet", count: 4 });
    const places = (await frame.carry(some, frame)).objects().map((
      { toX, toY },
    ) => [Math.floor(toX), Math.floor(toY)]);
    const colors = await Promise.all(places.map(([x, y]) => pixel(frame, x, y)));
    const uvs = (await frame.probe(some, "cloth.baseColor/sampleMap.uv")).array("twin");
    const light = (i: number) => ({
      R: 2 * colors[i][0],
      G: 2 * colors[i][1],
      B: 2 * colors[i][2],
    });
    const path = join(folder, "points.csv");
    const lines = places.map((place, i) =>
      [...place, ...Object.values(light(i))].join(";").replaceAll(".", ",")
    );
    await Deno.writeTextFile(
      path,
      `\ufeffMeasured on Tuesday\r\n\r\nX;Y;Red;Green;Blue\r\n${lines.join("\r\n")}\r\n`,
    );
    for (
      const table of [
        path,
        some.map((point, i) => ({ ...point, ...light(i) })),
        aq.from(
          some.map((_, i) => ({ part: "sheet", u: uvs[2 * i], v: uvs[2 * i + 1], ...light(i) })),
        ),
      ]
    ) {
      const reference = await frame.measured(table, { preExposure: 2 });
      const { meanError, points } =
        (await lab.experiment({ reference, baseline: frame, variants: { frame } })).of("frame");
      assertNear([meanError, points], [0, 4]);
    }
    const gappy = await frame.measured(
      places.map(([x, y], i) => ({ x, y, luminance: [1, null, 0, "NaN"][i] })),
    );
    const { rows } =
      (await lab.experiment({ reference: gappy, baseline: frame, variants: { frame } })).of(
        "frame",
      );
    assert.deepEqual(rows.map(({ reason }) => reason), [
      null,
      "without a value in the reference",
      "the reference has no luminance",
      "without a value in the reference",
    ]);

    const [x, y] = places[0];
    await assert.rejects(frame.measured([{ x, y }]), /it needs the columns/);
    await assert.rejects(
      frame.measured([{ x: 0, y: 95, luminance: 1 }]),
      /in row 1, No surface is at pixel/,
    );
    await assert.rejects(
      frame.measured([{ x, y, luminance: "bright" }]),
      /its luminance is "bright"/,
    );
    await assert.rejects(
      frame.measured([{ x, y, luminance: 1 }, { x, y, luminance: 2 }]),
      /same point as row 1/,
    );
    await assert.rejects(
      frame.measured([{ x, y, luminance: 128 }], { domain: "srgb" }),
      /Divide bytes by 255/,
    );
    await assert.rejects(
      frame.measured([{ part: "ball", u: 0.3, v: 0.45, luminance: 1 }]),
      /at 2 places/,
    );
  }));

Deno.test("a bootstrap interval has the width that theory gives, repeats, and skips nulls", () => {
  const values = Array.from({ length: 400 }, (_, i) => i % 2);
  const { mean, low, high } = bootstrapMean(values);
  assertNear([mean, low, high], [0.5, 0.5 - 1.96 * 0.025, 0.5 + 1.96 * 0.025], 0.005);
  assert.deepEqual(bootstrapMean([null, ...values]), bootstrapMean(values));
  assertNear(bootstrapMean(values, { level: 0.5 }).high, 0.5 + 0.674 * 0.025, 0.004);
  assert.deepEqual(bootstrapMean([3, null]), { count: 1, mean: 3, low: null, high: null });
  assert.throws(() => bootstrapMean([1, NaN]), /Cannot bootstrap/);
});

Deno.test("a draw whose every triangle has a mirrored twin still gives its camera, whichever way it winds or clip Y points", () =>
  inTempFolder(async (folder) => {
    const onBall = await frame.pick({ part: "ball", count: 20 });
    const wanted = (await frame.carry(onBall, other)).objects();
    for (const [isReversed, sign] of [[false, 1], [true, 1], [false, -1], [true, -1]] as const) {
      const files = await other.plant({ folder, part: "ball" });
      await editMeshes(files, ([x, y, ...rest]) => [x, sign * y, ...rest]);
      const [path] = files.meshes as string[];
      const [header, ...rows] = (await Deno.readTextFile(path)).split("\n");
      if (isReversed) rows.reverse();
      const renumbered = rows.map((line, row) => line.replace(/^\d+/, String(row)));
      await Deno.writeTextFile(path, [header, ...renumbered].join("\n"));
      const capture = await lab.capture(files);
      assert.equal(capture.correspondence(frame).get("unique"), 0);
      const { camera } = applyChanges(frame.scene, capture.camera(frame));
      assertNear(camera.position, other.scene.camera.position, 1e-3);
      const shown = capture.carry(onBall, frame).objects().filter(({ visible }) => visible);
      assert(shown.length > 12);
      for (const { point, x } of shown) assertNear(x, wanted[point - 1].toX - 0.5, 0.501);
    }
  }));

Deno.test("a comparison refuses a capture whose meshes show another camera", () =>
  planted(other, async (files) => {
    const turned = await other.with(change.camera({ position: [0.6, 0.4, 2.6] }));
    await assert.rejects(
      lab.compare(await lab.capture(files), turned),
      /camera moves the model by \d/,
    );
    assert((await lab.compare(await lab.capture({ ...files, meshes: [] }), turned)).rmse! > 0.01);
  }));

Deno.test("a blended draw alone is placed by the colour's edges, and never by a depth that it did not write", () =>
  inTempFolder(async (folder) => {
    const glass = await other.with(
      change.state({ alpha: "blend" }, { parts: "ball" }),
      change.parameter("opacity", 0.8),
    );
    const files = await glass.plant({ folder, part: "ball" });
    const onBall = await glass.pick({ part: "ball", count: 10 });
    const carried = async (given: CaptureFiles) => (await lab.capture(given)).carry(onBall, glass);
    await assert.rejects(carried(files), /If they are blended or hidden/);
    const rows = (await glass.carry(onBall, glass)).array("toY").map(Math.floor);
    assert.deepEqual((await carried({ ...files, depth: undefined })).array("y"), rows);
  }));

Deno.test("a camera's residual shows a mirrored mesh that is posed apart from the unique triangles", () =>
  planted(other, async (files) => {
    const [, ball] = files.meshes as string[];
    await editMeshes(
      { ...files, meshes: [ball] },
      ([x, y, z, w, u, v]) => [x + 0.1 * w, y, z, w, u, v],
    );
    assert(
      (await lab.capture({ ...files, depth: undefined, clipY: "up" })).camera(frame).residual > 1,
    );
  }));

Deno.test("a displaced part gives the camera that drew it, and its displacement is not fitted", async () => {
  const swollen = await lab.material(
    `
    fn shade(surface: Surface) -> vec3f { return abs(surface.normal); }
    fn displace(surface: Surface) -> vec3f { return surface.position + parameters.swell * surface.normal; }`,
    { parameters: { swell: 0.1 } },
  );
  const [port, game] = await Promise.all(
    [frame, other].map((one) => one.with(change.material(swollen, { parts: "sheet" }))),
  );
  await assert.rejects(
    lab.fit({ reference: game, baseline: port, parameters: ["swell"] }),
    /would leave their pixels/,
  );
  await planted(game, async (files) => {
    const camera = (await lab.capture(files)).camera(port);
    assertNear([applyChanges(port.scene, camera).camera.position, camera.residual], [
      other.scene.camera.position,
      0,
    ], 1e-3);
  });
});
