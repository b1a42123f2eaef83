import assert from "node:assert/strict";
import { change, convertTexture, degreesBetween, type Frame } from "@twinshade/lab";
import { MATERIAL_FILE } from "../data/character/materials.ts";
import { pieces } from "../data/character/parts.ts";
import { lab } from "./support/lab.ts";

const FOLDER = new URL("../data/sample/", import.meta.url);
const wren = await lab.sample({ size: [240, 240] });
const meshes = wren.model.meshes.filter(({ copy }) => !copy);

async function coveredBy(frame: Frame, term: string): Promise<number> {
  return (await frame.termFields(term))[0].executed.reduce((sum, one) => sum + one, 0);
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

Deno.test("the stored sample has the meshes and the material file that its code builds", () => {
  const rebuild = "Run deno task sample.";
  assert.deepEqual(
    JSON.parse(Deno.readTextFileSync(new URL("wren.materials.json", FOLDER))),
    MATERIAL_FILE,
    rebuild,
  );
  for (const { name, patch } of pieces()) {
    const { indices, positions, normals } = meshes.find((mesh) => mesh.name === name)!;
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

  const nearest = { magFilter: "nearest", minFilter: "nearest", mipFilter: "nearest" } as const;
  const slots = new Set(wren.parts.flatMap(({ material }) => Object.keys(material.slots)));
  // A GPU may approximate BC5, so those maps are decoded first.
  const decoded = wren.parts.flatMap(({ name, material: { slots: { normal } } }) =>
    normal?.texture.format === "bc5-rg-unorm"
      ? change.texture("normal", convertTexture(normal.texture, "rgba8unorm"), { parts: name })
      : []
  );
  const unfiltered = await frame.with(
    ...decoded,
    ...[...slots].flatMap((slot) => [change.sampler(slot, nearest), change.view(slot, "linear")]),
  );
  for (const precision of ["float64", "float32"] as const) {
    const check = await unfiltered.checkTwin({ precision });
    assert(check.medianError! < 1e-6 && check.p99Error! < 1e-4, JSON.stringify(check));
  }
});
