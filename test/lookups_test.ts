import assert from "node:assert/strict";
import {
  change,
  type Frame,
  type PointLookupRow,
  readTexture,
  texelsOf,
  textureOf,
} from "@twinshade/lab";
import { requestAdapter } from "../lib/render/adapter.ts";
import { narrowTarget } from "../lib/scene/target.ts";
import { singleImage } from "../lib/assets/texture.ts";
import {
  assertNear,
  cloth,
  inTempFolder,
  lab,
  pixel,
  quad,
  stage,
  texture,
  UNLIT,
} from "./support/lab.ts";
import { Random } from "./support/random.ts";
import { floatCube, lookUp, steppedMips } from "./support/textures.ts";

const CONTRASTING = steppedMips(128, "cube", (mip) => mip % 2 ? 100 : 1);
const mirror = await lab.render(
  stage([[quad("card")]]),
  change.texture("environment", CONTRASTING),
  change.term("cloth.color", "reflection"),
  change.term("clothReflection.mip", "level", { parameters: { level: 4.18422 } }),
);
const centre = [await mirror.pointAt(32, 32)];
const lookupOf = async (frame: Frame, slot = "environment") =>
  (await frame.lookups(centre, slot)).object(0) as PointLookupRow;

Deno.test("a probe gives each lookup's direction, face, level and mip, and both samplers' answers", async () => {
  const row = await lookupOf(mirror);
  assertNear([row.directionX, row.directionY, row.directionZ], [1 / 64, -1 / 64, 1], 1e-3);
  assertNear(row.lod, 4.18422);
  assert.deepEqual(
    [row.slot, row.face, row.mip, row.nextMipShare, row.gpuR, row.twinR, row.caveat],
    ["environment", "+Z", 4, 0, 1, 1, null],
  );
  const blended = await lookupOf(
    await mirror.with(change.sampler("environment", { mipFilter: "linear" })),
  );
  assertNear([blended.gpuR, blended.twinR], Array(2).fill(1 + 99 * 0.18422), 99 / 256);
  assert(blended.error! < 1e-3);
  assert.deepEqual([...(await mirror.lookups(centre)).array("slot")], [
    "base",
    "packed",
    "occlusion",
    "normal",
    "ramp",
    "ramp",
    "specularRamp",
    "environment",
  ]);
  assert.equal(
    (await lookupOf(await mirror.with(change.state({ visible: false })))).reason,
    "hidden",
  );
});

Deno.test("bias, clamps and axes act on the cube's lookup in the frame and in the probe", async () => {
  const [plain] = await pixel(mirror, 32, 32);
  for (
    const [fields, mip] of [[{ bias: -1 }, 3], [{ maxLod: 1 }, 1], [{ minLod: 4.6 }, 5], [{
      bias: 9,
      maxLod: 1000,
    }, 7]] as const
  ) {
    const frame = await mirror.with(change.sampler("environment", fields));
    const row = await lookupOf(frame);
    assert.deepEqual([row.mip, row.gpuR, row.twinR], [mip, 100, 100]);
    assertNear((await pixel(frame, 32, 32))[0] / plain, 100, 1e-3);
  }
  const byFace = floatCube(8, (face) => [face + 1, 0, 0, 1]);
  for (const [axes, face, red] of [["-x z y", "+Y", 3], ["-z x y", "-X", 2]] as const) {
    const frame = await mirror.with(
      change.texture("environment", byFace),
      change.axes("environment", axes),
    );
    assert.equal((await lookupOf(frame)).face, face);
    assertNear((await pixel(frame, 32, 32))[0] / plain, red, 1e-4);
  }
  await assert.rejects(
    mirror.with(change.sampler("environment", { minLod: 3, maxLod: 2 })),
    /over its maxLod/,
  );
  await assert.rejects(
    mirror.with(change.texture("environment", texture(1, 1, [0, 0, 0, 0]))),
    /takes a cube.*cubeFromPanorama/,
  );
  await assert.rejects(mirror.with(change.axes("base", "x y z")), /only a cube has axes/);
});

Deno.test("a level of 4.5, give or take one last place, is ill-conditioned and not wrong", async () => {
  for (const level of [4.5 - 2 ** -21, 4.5, 4.5 + 2 ** -21]) {
    const frame = await mirror.with(change.parameter("level", level));
    assert.match((await lookupOf(frame)).caveat!, /ill-conditioned: a tie between mips/);
    assert.match((await frame.probe(centre, "radiance")).get("caveat", 0), /ill-conditioned/);
    for (const sampling of ["8-bit", "lavapipe"] as const) {
      const check = await frame.checkTwin({ sampling });
      assert.deepEqual([check.illConditionedPixels, check.maxError], [check.coveredPixels, null]);
    }
  }
  const [onTie] = await lookUp(CONTRASTING, { mipFilter: "nearest" }, [{
    at: [0, 0, 1],
    lod: 4.5,
  }]);
  assert.equal(onTie.error, 0, "the adapter's own way of breaking the tie");
  const clear = await (await mirror.with(change.parameter("level", 4.49))).checkTwin();
  assert(clear.illConditionedPixels === 0 && clear.maxError! < 1e-5);
});

Deno.test("a tie that only the GPU's rounding of another map crosses is found too", async () => {
  // Every GPU decodes this block's third step a little off, and the level magnifies that.
  const block = singleImage("bc4-r-unorm", {
    width: 4,
    height: 4,
    data: Uint8Array.fromHex("c800922449922449"),
  });
  const [{ gpuR, twinR }] = await lookUp(block, {}, [{ at: [0.5, 0.5] }]);
  assert.notEqual(gpuR, twinR);
  const lod = `4.5 + 0.2 * (1.0 - properties.roughness - ${(gpuR + twinR) / 2}) / ${gpuR - twinR}`;
  const frame = await mirror.with(
    change.texture("packed", block),
    change.mapping("packed", { channels: [1, 1, 1, "r"] }),
    change.term(
      "environmentReflection.lookup",
      `package::cloth::reflection::ReflectionLookup(lookup.reflected, ${lod}, lookup.weight)`,
    ),
  );
  const check = await frame.checkTwin();
  assert(
    check.illConditionedPixels === check.coveredPixels && check.illConditionedMaxError! > 0.01,
  );
  assert.match((await frame.probe(centre, "radiance")).get("caveat", 0), /tie between mips/);
});

Deno.test("anisotropic filtering keeps the detail of a stretched footprint, and is marked approximate", async () => {
  const stripes = texture(
    16,
    256,
    Array.from({ length: 16 * 256 * 4 }, (_, i) => (i >> 2) % 16 < 8 ? 255 : 0),
  );
  const blurred = await lab.render(
    stage([[quad("card"), cloth({ slots: { base: stripes } })]]),
    UNLIT,
  );
  const sharp = await blurred.with(change.sampler("base", { anisotropy: 16 }));
  assert((await pixel(blurred, 19, 32))[0] < 0.8 && (await pixel(sharp, 19, 32))[0] > 0.99);
  const check = await sharp.checkTwin();
  assert(check.approximatePixels === check.coveredPixels && check.medianError! < 0.01);
  assert.match((await lookupOf(sharp, "base")).caveat!, /approximate/);
  assert.equal((await blurred.checkTwin()).approximatePixels, 0);
  await assert.rejects(
    sharp.with(change.sampler("base", { mipFilter: "nearest" })),
    /anisotropy 16.*all "linear"/,
  );
});

/** What a real render target keeps of a row of colours. */
async function drawnInto(
  format: "rgba16float" | "rg11b10ufloat",
  colors: Float32Array<ArrayBuffer>,
): Promise<Float32Array> {
  const device = await (await requestAdapter()).requestDevice({
    requiredFeatures: ["rg11b10ufloat-renderable"],
  });
  const [width, texelBytes] = [colors.length / 4, format === "rgba16float" ? 8 : 4];
  const module = device.createShaderModule({
    code: `@group(0) @binding(0) var<storage> colors: array<vec4f>;
      @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4f(vec2f(vec2u(i & 1, i >> 1)) * 4 - 1, 0, 1); }
      @fragment fn copy(@builtin(position) at: vec4f) -> @location(0) vec4f { return colors[u32(at.x)]; }`,
  });
  const pipeline = device.createRenderPipeline({
    layout: "auto",
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  });
  const { STORAGE, COPY_DST, MAP_READ } = GPUBufferUsage;
  const source = device.createBuffer({ size: colors.byteLength, usage: STORAGE | COPY_DST });
  const buffer = device.createBuffer({ size: width * texelBytes, usage: MAP_READ | COPY_DST });
  const texture = device.createTexture({
    format,
    size: [width, 1],
    usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
  });
  device.queue.writeBuffer(source, 0, colors);
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: texture.createView(), loadOp: "clear", storeOp: "store" }],
  });
  pass.setPipeline(pipeline);
  pass.setBindGroup(
    0,
    device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: [{ binding: 0, resource: { buffer: source } }],
    }),
  );
  pass.draw(3);
  pass.end();
  encoder.copyTextureToBuffer({ texture }, { buffer }, [width, 1]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const data = new Uint8Array(buffer.getMappedRange().slice());
  device.destroy();
  return texelsOf(singleImage(format, { width, height: 1, data })).data;
}

Deno.test("quantising gives what a real render target keeps, on the GPU and on the twin", async () => {
  const random = new Random(1);
  const colors = random.list(
    512,
    () => random.list(3, () => random.of([1, 1, -1]) * Math.fround(2 ** random.between(-26, 18))),
  );
  const shader = lab.shader();
  for (const format of ["rgba16float", "rg11b10ufloat"] as const) {
    const kept = (await drawnInto(format, Float32Array.from(colors.flatMap((rgb) => [...rgb, 1]))))
      .filter((_, i) => i % 4 < 3);
    const calls = colors.map((rgb) => [rgb, narrowTarget(format)!]);
    assertNear(await shader.gpu("quantise", calls), kept, 0, format);
    assertNear(calls.map((args) => shader.twin("quantise")(...args)), kept, 0, format);
  }
});

Deno.test("a narrow target stores the frame, and differences are counted in its last places", () =>
  inTempFolder(async (folder) => {
    const exact = await lab.render(
      stage([[quad("card"), cloth({ parameters: { tint: [1.03, 0.26, 3.1] } })]]),
      UNLIT,
    );
    const stored = await exact.with(change.target("rg11b10ufloat"));
    assert.deepEqual(await pixel(stored, 32, 32), [1 + 1 / 64, 0.25 + 2 / 256, 3.0625, 1]);
    assertNear(await pixel(exact, 32, 32), [1.03, 0.26, 3.1, 1]);
    assert.equal((await stored.checkTwin()).maxSteps, 0);

    const predicted = await exact.predict(centre, { stored });
    assertNear(predicted.array("gpuSamplerSteps"), [0.92, 0.56, 0.6], 1e-4);
    const dimmer = await exact.with(change.parameter("tint", [1.03, 0.25, 3.1]));
    const result = await lab.experiment({
      reference: stored,
      baseline: dimmer,
      variants: { exact },
      points: centre,
    });
    assertNear(result.table.array("steps"), [-2, 0.92], 1e-4);

    await stored.save(`${folder}/target.dds`);
    const saved = await readTexture(`${folder}/target.dds`);
    assert.equal(saved.format, "rg11b10ufloat");
    assertNear(
      texelsOf(saved).data.subarray(4 * (32 * 64 + 32)).slice(0, 4),
      await pixel(stored, 32, 32),
      0,
    );
    const infinite = textureOf({ width: 1, height: 1, data: Float32Array.of(Infinity, 0, 0, 1) });
    assert(!(await stored.with(change.texture("base", infinite))).valid);
  }));
