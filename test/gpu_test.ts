import assert from "node:assert/strict";
import { applyChanges, change } from "@twinshade/lab";
import { Gpu } from "../lib/render/gpu.ts";
import { installers } from "../lib/render/lavapipe.ts";
import { Renderer } from "../lib/render/renderer.ts";
import { inTempFolder, quad, stage } from "./support/lab.ts";

const scene = stage([[quad("card")]]);

Deno.test("a parameter, texture view or light never recompiles", async () => {
  const renderer = new Renderer(await Gpu.open());
  const promoted = applyChanges(
    scene,
    change.term("lit", "gain * diffuse", { parameters: { gain: 1.92 } }),
  );
  const before = await renderer.readLinear(promoted);
  const { compiled } = renderer.gpu.pipelines;
  const after = await renderer.readLinear(
    applyChanges(
      promoted,
      change.parameter("gain", 1),
      change.view("base", "srgb"),
      change.light({ intensity: 3 }),
    ),
  );
  assert.notDeepEqual(after, before);
  assert.equal(renderer.gpu.pipelines.compiled, compiled);
});

Deno.test("GPU memory stays within its budget over many frames", async () => {
  const memoryBudget = 2 ** 21;
  const renderer = new Renderer(await Gpu.open({ memoryBudget }));
  await Promise.all(
    Array.from(
      { length: 60 },
      (_, i) =>
        renderer.countNonFinite(applyChanges(scene, change.light({ direction: [i, 1, 9] }))),
    ),
  );
  assert(renderer.gpu.cache.bytes > memoryBudget / 2 && renderer.gpu.cache.bytes <= memoryBudget);
});

Deno.test("lavapipe comes from a conda tool before apt, and from apt only for root", () =>
  inTempFolder(async (folder) => {
    for (const tool of ["apt-get", "conda", "micromamba"]) {
      await Deno.writeTextFile(`${folder}/${tool}`, "");
    }
    const offered = (isRoot: boolean, path: string) =>
      installers(isRoot, path).map(({ description }) => description.split(" ")[1]);
    assert.deepEqual(offered(true, folder), ["micromamba", "conda", "apt-get"]);
    assert.deepEqual(offered(false, folder), ["micromamba", "conda"]);
    assert.deepEqual(offered(true, `${folder}/empty`), []);
  }));
