import assert from "node:assert/strict";
import { applyChanges, change, completeMesh, openLab } from "@twinshade/lab";
import {
  assertNear,
  cloth,
  lab,
  pixel,
  quad,
  stage,
  termAt,
  texture,
  UNLIT,
} from "./support/lab.ts";

const flat = (tint: number[], opacity = 1, state = {}) =>
  cloth({ parameters: { tint, opacity }, state });
const glass = (tint: number[], opacity: number) => flat(tint, opacity, { alpha: "blend" });
const covered = ({ data }: { data: Float32Array }) =>
  data.filter((value, i) => i % 4 === 3 && value > 0).length;

Deno.test("a quad covers exactly its pixels, with its UVs the right way up", async () => {
  const frame = await lab.render(stage([[quad("square", { x: 0.25, y: 0.5 })]]));
  assert.equal(covered(await frame.linear()), 32 * 32);
  assertNear(await termAt(frame, 24, 31, "baseColor/sampleMap.uv"), [0.5 / 32, 31.5 / 32]);
  assert.deepEqual(await pixel(frame, 23, 31), [0, 0, 0, 0]);
});

Deno.test("analytic gradients match differences between pixels under perspective", async () => {
  const frame = await lab.render(
    stage([[quad("floor", { half: 0.6 })]]),
    change.size(512, 512),
    change.camera({ position: [0.7, -0.6, 0.6] }),
  );
  const uv = (x: number, y: number) => termAt(frame, x, y, "baseColor/sampleMap.uv");
  for (const [term, stepX, stepY] of [["dx", 1, 0], ["dy", 0, 1]] as const) {
    // Perspective curves the coordinate, so it takes five points to find its slope this finely.
    const [a, b, c, d] = await Promise.all(
      [-2, -1, 1, 2].map((n) => uv(240 + n * stepX, 250 + n * stepY)),
    );
    const slope = [0, 1].map((i) => (a[i] - 8 * b[i] + 8 * c[i] - d[i]) / 12);
    assertNear(await termAt(frame, 240, 250, `baseColor/sampleMap.${term}`), slope, 1e-9);
  }
});

Deno.test("the mip follows the footprint and the bias, and supersampling does not move it", async () => {
  const levels = [128, 64, 32, 16, 8, 4, 2, 1].map((side, mip) => ({
    width: side,
    height: side,
    data: new Uint8Array(side * side * 4).fill(30 * mip),
  }));
  const base = { kind: "2d", layers: 1, format: "rgba8unorm", view: "linear", levels } as const;
  const frame = await lab.render(
    stage([[quad("square"), cloth({ slots: { base } })]]),
    UNLIT,
    change.sampler("base", { mipFilter: "nearest" }),
  );
  assertNear(await termAt(frame, 30, 20, "baseColor/sampleMap.lod"), 2, 1e-5);
  assertNear((await pixel(frame, 30, 20))[0] * 255, 60, 1e-3);
  assertNear(
    (await pixel(await frame.with(change.sampler("base", { bias: -1 })), 30, 20))[0] * 255,
    30,
    1e-3,
  );
  const [plain, smooth] = await Promise.all(
    [1, 4].map((supersample) => frame.picture({ supersample })),
  );
  assert.deepEqual(smooth.data, plain.data);
});

Deno.test("the nearest opaque surface wins, in any order", async () => {
  const parts = [[quad("near", { z: 0.1 }), flat([1, 0, 0])], [
    quad("far"),
    flat([0, 1, 0]),
  ]] as Parameters<typeof stage>[0];
  for (const order of [parts, parts.toReversed()]) {
    assert.deepEqual(await pixel(await lab.render(stage(order), UNLIT), 30, 20), [1, 0, 0, 1]);
  }
});

Deno.test("a back face is culled, or if two-sided is shaded with its normal turned", async () => {
  const behind = await lab.render(
    stage([[quad("sheet")]]),
    change.camera({ position: [0, 0, -1] }),
  );
  assert.equal(covered(await behind.linear()), 0);
  assertNear(
    await termAt(await behind.with(change.state({ cull: "none" })), 30, 20, "cloth.normal"),
    [0, 0, -1],
  );
});

Deno.test("a mirrored node keeps its front face and its normal", async () => {
  const frame = await lab.render(
    stage([[quad("sheet", { x: 0.5 })]]),
    change.pose({ nodes: { root: { scale: [-1, 1, 1] } } }),
  );
  assertNear(await termAt(frame, 10, 20, "cloth.normal"), [0, 0, 1]);
  assert.equal((await frame.checkTwin()).visibilityMismatches, 0);
});

Deno.test("the alpha test cuts holes in the picture and in the shadow", async () => {
  const leaf = cloth({
    slots: { base: texture(2, 1, [255, 0, 0, 255, 255, 0, 0, 0]) },
    state: { alpha: "mask" },
  });
  const scene = stage([[quad("leaf", { z: 0.5, half: 0.125 }), leaf], [
    quad("wall", { half: 1 }),
    flat([0, 0, 1]),
  ]]);
  const frame = await lab.render(scene, change.light({ direction: [0, 1, 1] }));
  assert.deepEqual([(await frame.pointAt(28, 32)).part, (await frame.pointAt(36, 32)).part], [
    "leaf",
    "wall",
  ]);
  assertNear([
    await termAt(frame, 30, 48, "cloth.shadow"),
    await termAt(frame, 34, 48, "cloth.shadow"),
  ], [0, 1]);
  assert.equal((await frame.checkTwin()).visibilityMismatches, 0);
});

Deno.test("a shadow falls where the light says, with a filtered edge and no acne", async () => {
  const scene = stage([[quad("blocker", { x: -0.25, z: 0.25, half: 0.125 })], [
    quad("wall", { half: 1 }),
  ]]);
  const frame = await lab.render(
    scene,
    change.light({ direction: [-2, 0, 1], shadowMapSize: 512 }),
    change.size(256, 256),
  );
  const [{ values }] = await frame.termFields("cloth.shadow");
  const row = [...values.subarray(128 * 256 + 128, 129 * 256)];
  // The shadow spans x from 0.125 to 0.375, which is 16 to 48 pixels right of the middle.
  // The normal offset moves it two pixels towards the light.
  assertNear([row[10], row[17], row[42], row[49]], [1, 0, 0, 1]);
  assert(row.filter((value) => value > 0.02 && value < 0.98).length >= 4);
  assert(values.subarray(0, 90 * 256).every((value) => value > 0.999));
  assertNear(
    await termAt(
      await frame.with(change.state({ castsShadow: false }, { parts: "blocker" })),
      160,
      128,
      "cloth.shadow",
    ),
    1,
  );
});

Deno.test("blended surfaces composite from the back, whatever their order, and can be probed", async () => {
  const frame = await lab.render(
    stage([
      [quad("front", { z: 0.2 }), glass([1, 0, 0], 0.5)],
      [quad("hidden", { z: -0.1 }), glass([9, 9, 9], 0.5)],
      [quad("middle", { z: 0.1 }), glass([0, 1, 0], 0.25)],
      [quad("wall"), flat([0, 0, 1])],
    ]),
    UNLIT,
  );
  assertNear(await pixel(frame, 30, 20), [0.5, 0.125, 0.375, 1]);
  assertNear(await pixel(frame, 12, 20), [0.5, 0, 0, 0.5]);
  const table = await frame.probe(await frame.pick({ part: "middle", count: 1 }), "opacity");
  assertNear([table.get("gpu"), table.get("twin")], [0.25, 0.25]);
  const { visibilityMismatches, maxError } = await frame.checkTwin();
  assertNear([visibilityMismatches, maxError], [0, 0]);
});

Deno.test("no blended fragment is dropped, however many lie at one depth", async () => {
  const sheets = Array.from(
    { length: 40 },
    (_, i) => [quad(`sheet ${i}`, { half: 1 }), glass(i === 39 ? [0, 1, 0] : [1, 0, 0], 0.05)],
  );
  const { data } = await (await lab.render(stage(sheets as Parameters<typeof stage>[0]), UNLIT))
    .linear();
  for (let at = 0; at < data.length; at += 4) {
    assertNear(data.subarray(at, at + 4), [0.95 * (1 - 0.95 ** 39), 0.05, 0, 1 - 0.95 ** 40], 1e-5);
  }
});

Deno.test("morphs apply before skinning, and normals follow a stretched joint", async () => {
  const column = (...entries: number[]) =>
    new Float32Array([...entries, ...entries, ...entries, ...entries]);
  const mesh = quad("arm", { half: 0.25 }, {
    skin: 0,
    normals: column(0.6, 0, 0.8),
    joints: column(0, 1),
    weights: column(1, 3),
    morphs: [{ name: "slide", weight: 0, positions: column(0.25, 0, 0) }],
  });
  const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const rig = {
    nodes: [{ name: "still" }, { name: "moved", parent: 0 }],
    skins: [{ joints: [0, 1], inverseBinds: new Float32Array([...identity, ...identity]) }],
  };
  const pose = change.pose({
    morphs: { slide: 0.5 },
    nodes: { moved: { translation: [0, 0.5, 0], scale: [7 / 3, 1, 1] } },
  });
  const frame = await lab.render(stage([[mesh]], rig), pose);
  // Three quarters of that joint doubles x and lifts by 0.375: x from −0.25 to 0.75, y from 0.125 to 0.625.
  assert.equal(covered(await frame.linear()), 32 * 16);
  assertNear(await termAt(frame, 24, 12, "baseColor/sampleMap.uv"), [0.5 / 32, 0.5 / 16]);
  assertNear(
    await termAt(frame, 24, 12, "cloth.normal"),
    [0.3, 0, 0.8].map((x) => x / Math.hypot(0.3, 0.8)),
  );
});

Deno.test("mirrored UVs tilt a normal map the same way vertically, and the other way across", async () => {
  const bumpy = cloth({ slots: { normal: texture(1, 1, [191, 204, 255, 255]) } });
  const mirrored = quad("mirrored", { x: 0.5 }, {
    uv0: new Float32Array([1, 0, 0, 0, 1, 1, 0, 1]),
  });
  const frame = await lab.render(stage([[quad("plain", { x: -0.5 }), bumpy], [mirrored, bumpy]]));
  const [x, y] = [191 / 127.5 - 1, 0.6];
  assertNear(await termAt(frame, 10, 20, "cloth.normal"), [x, y, Math.sqrt(1 - x * x - y * y)]);
  assertNear(await termAt(frame, 50, 20, "cloth.normal"), [-x, y, Math.sqrt(1 - x * x - y * y)]);
});

Deno.test("geometry that is degenerate, or passes behind the eye, stays finite and matches the twin", async () => {
  const floor = completeMesh({
    name: "floor",
    positions: new Float32Array([-9, -0.3, 9, 9, -0.3, 9, 0, -0.3, -9, 0, 0, 0]),
    normals: new Float32Array(12),
    indices: new Uint32Array([0, 1, 2, 3, 3, 3]),
  });
  const frame = await lab.render(stage([[floor]]), change.light({ direction: [0, 1, 0] }));
  const { coveredPixels, visibilityMismatches } = await frame.checkTwin();
  assert(frame.valid && coveredPixels > 1500);
  assert.equal(visibilityMismatches, 0);
});

Deno.test("a frame too large for one region is seamless", async () => {
  const scene = stage([[quad("veil", { z: 0.01, half: 60 }), glass([0, 0, 1], 0.5)], [
    quad("wall", { half: 70 }),
  ]]);
  const showUv = change.term("cloth.color", "vec3f(surface.uv.xy, 0.0)", { parts: "wall" });
  for (const size of [[2100, 40], [40, 2100]] as const) {
    const frame = await lab.render(scene, UNLIT, showUv, change.size(size[0], size[1]));
    const check = await frame.checkTwin();
    assert.equal(check.coveredPixels, 2100 * 40);
    assert(check.maxError < 1e-5 && check.visibilityMismatches < 50, JSON.stringify(check));
    const [plain, smooth] = await Promise.all(
      [1, 2].map((supersample) => frame.picture({ supersample })),
    );
    assert(plain.data.every((byte, i) => Math.abs(byte - smooth.data[i]) <= 1));
  }
});

Deno.test("exposure and the display transform change the picture and not the light", async () => {
  const scene = stage([[quad("card"), flat([0.25, 1, 4])]]);
  const shown = async (fields: object) => {
    const frame = await lab.render(
      scene,
      UNLIT,
      change.display({ backdrop: [0, 0, 1], ...fields }),
    );
    assert.deepEqual(await pixel(frame, 30, 20), [0.25, 1, 4, 1]);
    const { data } = await frame.picture();
    assert.deepEqual([...data.subarray(0, 4)], [0, 0, 255, 255]);
    return [...data.subarray((20 * 64 + 30) * 4).subarray(0, 3)];
  };
  assert.deepEqual(await shown({ exposure: -1, transform: "clip" }), [99, 188, 255]);
  // The peak of 2 eases to 0.7 + 1.3 · 0.3 / 1.6, and the others keep their ratio to it.
  assert.deepEqual(await shown({ exposure: -1, transform: "shoulder" }), [69, 133, 249]);
});

Deno.test("shading only what a change touches gives what a fresh lab draws, even after eviction", async () => {
  const scene = stage([[quad("veil", { z: 0.1, x: 0.3 }), glass([1, 0, 0], 0.5)], [
    quad("left", { x: -0.5 }),
  ], [quad("right", { x: 0.5 })]]);
  const forgetful = await openLab({ memoryBudget: 0 });
  let frame = await lab.render(scene);
  const first = await forgetful.render(scene);
  const original = await frame.linear();
  for (const part of ["right", "veil", "left"]) {
    frame = await frame.with(change.parameter("tint", [0.2, 0.4, 0.8], { parts: part }));
    await forgetful.render(applyChanges(scene, change.size(8, 8)));
    assert.deepEqual(await frame.linear(), await (await forgetful.render(frame.scene)).linear());
  }
  assert.notDeepEqual(await frame.linear(), original);
  assert.deepEqual(await first.linear(), original);
});

Deno.test("blended colours are never reused across two drawings of the visibility", async () => {
  const scene = applyChanges(
    stage([[quad("a", { z: 0.1 }), glass([1, 0, 0], 0.5)], [
      quad("b", { x: 0.2 }),
      glass([0, 1, 0], 0.5),
    ]]),
    change.size(256, 256),
  );
  const blue = change.parameter("tint", [0, 0, 1], { parts: "b" });
  const expected = await (await lab.render(scene, blue)).linear();
  // These budgets evict the first visibility but keep its shading.
  for (const mebibytes of [8, 8.5, 9]) {
    const tight = await openLab({ memoryBudget: mebibytes * 2 ** 20 });
    const frame = await tight.render(scene);
    await tight.render(scene, change.camera({ fieldOfView: 92 }));
    await frame.linear();
    assert(
      (await (await frame.with(blue)).linear()).data.every((value, i) =>
        value === expected.data[i]
      ),
    );
  }
});

Deno.test("nothing stale is drawn when coverage reads the light, or a mesh's array is reused", async () => {
  const masked = await lab.render(
    stage([[quad("leaf"), flat([1, 1, 1], 1, { alpha: "mask" })]]),
    change.term("opacity", "package::light::light.color.r"),
  );
  assert.deepEqual([
    covered(await masked.linear()),
    covered(await (await masked.with(change.light({ intensity: 0.1 }))).linear()),
  ], [1024, 0]);

  const mesh = quad("card");
  await lab.render(stage([[mesh]]), UNLIT);
  mesh.colors.fill(0.25);
  assertNear((await pixel(await lab.render(stage([[mesh]]), UNLIT), 30, 20))[0], 0.25);
});

Deno.test("frames drawn together do not disturb each other, even if one fails", async () => {
  const scene = stage([[quad("card", { half: 0.3 })]]);
  const broken = lab.render(
    scene,
    change.term("gate", "package::color::luma(vec3f(shadow, shadow))"),
  );
  const frames = [1, 2, 3, 4].map((red) =>
    lab.render(scene, UNLIT, change.parameter("tint", [red, 0, 0]))
  );
  await assert.rejects(broken, /cannot compile/);
  assert.deepEqual(
    await Promise.all(frames.map(async (frame) => (await pixel(await frame, 30, 30))[0])),
    [1, 2, 3, 4],
  );
});
