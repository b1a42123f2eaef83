import assert from "node:assert/strict";
import { change, convertTexture, degreesBetween, type Frame } from "@twinshade/lab";
import { MATERIAL_FILES, MODELS } from "../data/character/files.ts";
import { pieces } from "../data/character/parts.ts";
import { lab } from "./support/lab.ts";

const FOLDER = new URL("../data/sample/", import.meta.url);
const wren = await lab.sample({ size: [240, 240] });
const [eyes, toon, street] = await Promise.all(
  (["eyes", "toon", "probes"] as const).map((look) => lab.sample({ look, size: [160, 160] })),
);
const meshes = wren.model.meshes.filter(({ copy }) => !copy);

async function coveredBy(frame: Frame, term: string): Promise<number> {
  return (await frame.termFields(term))[0].executed.reduce((sum, one) => sum + one, 0);
}

/** The same frame with no filtering and no sRGB decoding, which are all that a sampler approximates. */
function unfiltered(frame: Frame): Promise<Frame> {
  const { parts } = frame.scene;
  const nearest = { magFilter: "nearest", minFilter: "nearest", mipFilter: "nearest" } as const;
  const slots = new Set(parts.flatMap(({ material }) => Object.keys(material.slots)));
  // A GPU may approximate BC5, so those maps are decoded first.
  const decoded = parts.flatMap(({ name, material: { slots: { normal } } }) =>
    normal?.texture.format === "bc5-rg-unorm"
      ? change.texture("normal", convertTexture(normal.texture, "rgba8unorm"), { parts: name })
      : []
  );
  return frame.with(
    ...decoded,
    ...[...slots].flatMap((slot) => [change.sampler(slot, nearest), change.view(slot, "linear")]),
  );
}

Deno.test("the sample is a skinned character of 60,000 to 150,000 triangles, in under 10 MB", () => {
  const triangles = meshes.reduce((sum, { indices }) => sum + indices.length / 3, 0);
  assert(triangles >= 60_000 && triangles <= 150_000, `${triangles}`);
  assert(meshes.every(({ skin }) => skin !== undefined));
  const sizes = [...Deno.readDirSync(FOLDER)].map(({ name }) =>
    Deno.statSync(new URL(name, FOLDER)).size
  );
  assert(sizes.reduce((a, b) => a + b) < 10e6);
  assert.deepEqual(wren.model.notes, []);
  const coat = meshes.find(({ name }) => name === "coat body")!;
  assert.deepEqual(new Set(coat.tangents.filter((_, i) => i % 4 === 3)), new Set([1, -1]));
});

Deno.test("the stored sample has the meshes and the material files that its code builds", () => {
  const rebuild = "Run deno task sample.";
  for (const [file, contents] of Object.entries(MATERIAL_FILES)) {
    assert.deepEqual(JSON.parse(Deno.readTextFileSync(new URL(file, FOLDER))), contents, rebuild);
  }
  const added = Object.values(MODELS).flatMap((addition) => addition?.().pieces ?? []);
  const stored = [wren, eyes, street].flatMap(({ model }) => model.meshes);
  for (const { name, patch } of [...pieces(), ...added]) {
    const { indices, positions, normals } = stored.find((mesh) => mesh.name === name)!;
    assert.equal(indices.length, patch.indices.length, `${name}. ${rebuild}`);
    patch.indices.forEach((index, corner) => {
      const [built, at] = [patch.vertices[index], 3 * indices[corner]];
      assert(Math.abs(built.position[1] / 1000 - positions[at + 1]) < 1e-6, `${name}. ${rebuild}`);
      assert(
        degreesBetween(built.normal, normals.subarray(at)) < 0.01,
        `${name} has no normal at ${corner}`,
      );
    });
  }
});

Deno.test("every rig and camera gives a valid frame, and the headset comes off with its outlines", async () => {
  assert.deepEqual(Object.keys(wren.presets.rigs), ["studio", "outdoor", "night"]);
  const frames = await Promise.all([
    ...Object.keys(wren.presets.rigs).map((name) =>
      lab.render(wren, change.rig(name), change.animation("wave", 0.5))
    ),
    ...Object.keys(wren.presets.cameras).map((name) => lab.render(wren, change.camera(name))),
  ]);
  assert(frames.every(({ valid }) => valid));
  assert.equal(new Set(frames.map(({ id }) => id)).size, frames.length);

  const masked = await lab.render(wren, change.camera("face"), change.animation("raise visor", 0));
  const bare = await masked.with(change.state({ visible: false }, { parts: "headset" }));
  assert.equal(await coveredBy(masked, "matcapEye.color"), 0);
  assert(await coveredBy(bare, "matcapEye.color") > 500);
  const bound = (await bare.resources()).array("part") as string[];
  assert(!bound.some((part) => /visor|earpieces/.test(part)));
  const simple = await bare.with(change.material("simple eye", { parts: "eyes" }));
  assert(
    await coveredBy(simple, "simpleEye.color") > await coveredBy(bare, "simpleEye.color") + 500,
  );
});

Deno.test("the twin shades every covered pixel of the sample, and filtering is all that parts it from the GPU", async () => {
  const frame = await lab.render(wren, change.camera("bust"));
  const filtered = await frame.checkTwin();
  assert(
    filtered.coveredPixels > 20_000 && filtered.visibilityMismatches < 30,
    JSON.stringify(filtered),
  );
  // A sampler may lose 1/255 of a channel.
  assert(filtered.medianError! < 1 / 255, JSON.stringify(filtered));
  const worst = [await frame.pointAt(...filtered.worstPixel!)];
  const gaps = async (gpuLookups: boolean) =>
    Math.max(
      ...(await frame.probe(worst, "color", { gpuLookups })).array("difference").map(Math.abs),
    );
  assert(await gaps(false) > 0.005 && await gaps(true) < 5e-4);

  const exact = await unfiltered(frame);
  for (const precision of ["float64", "float32"] as const) {
    const check = await exact.checkTwin({ precision });
    assert(check.medianError! < 1e-6 && check.p99Error! < 1e-4, JSON.stringify(check));
  }
});

Deno.test("her other models read the same vertices from the buffer that they share", async () => {
  for (const { model } of [eyes, street]) {
    const shared = model.meshes.filter(({ name }) => meshes.some((mesh) => mesh.name === name));
    assert(shared.length > 20 && model.notes.length === 0);
    for (const { name, positions, weights } of shared) {
      const first = meshes.find((mesh) => mesh.name === name)!;
      assert.deepEqual([positions, weights], [first.positions, first.weights], name);
    }
  }
  await assert.rejects(lab.sample({ look: "tone" as "toon" }), /toon/);
});

Deno.test("the twin agrees on every pixel of each other look, and on the toon look's G-buffer", async () => {
  for (const [scene, camera] of [[eyes, "eye"], [toon, "bust"], [street, "street"]] as const) {
    const frame = await lab.render(scene, change.camera(camera));
    assert.deepEqual([frame.faults, frame.fallbacks], [[], []]);
    const check = await (await unfiltered(frame)).checkTwin();
    const { coveredPixels, visibilityMismatches, medianError, p99Error, targets } = check;
    assert(coveredPixels > 10_000 && visibilityMismatches < 30, JSON.stringify(check));
    assert(medianError! < 1e-6 && p99Error! < 1e-4, JSON.stringify(check));
    assert.equal(targets !== null, scene === toon);
    if (targets) assert(targets.p99Steps === 0 && targets.maxSteps! <= 1, JSON.stringify(check));
  }
});

Deno.test("every camera of the street shows her, and damage alone soils no part that has no type map", async () => {
  for (const name of Object.keys(street.presets.cameras)) {
    const frame = await lab.render(street, change.camera(name), change.size(48, 48));
    assert(await coveredBy(frame, "probeLit.color") > 100, name);
  }
  const damage = change.parameter("damage", [1, 1], {
    parts: ["knit", "hair", "face", "armour", "visor"],
  });
  assert.deepEqual(await (await lab.render(toon, damage)).notes(), ["The change alters no pixel."]);
});

Deno.test("a prediction through the G-buffer is within a step of a half-float target", async () => {
  const frame = await lab.render(toon, change.target("rgba16float"));
  const predicted = await frame.predict(await frame.pick({ part: "coat" }));
  const steps = predicted.array("gpuSamplerSteps") as number[];
  assert(steps.every((step) => step > -0.01 && step < 1.01), `${steps}`);
});
