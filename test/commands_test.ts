import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { NodeIO } from "@gltf-transform/core";

import { encodePng } from "../lib/assets/files/png.ts";
import { directFlip } from "./support/direct_metrics.ts";
import { painted } from "./support/images.ts";
import { quadDocument } from "./support/gltf_file.ts";
import { assertNear, decodePicture, inTempFolder } from "./support/lab.ts";

async function task(cwd: string, ...args: string[]) {
  const config = fileURLToPath(new URL("../deno.json", import.meta.url));
  const command = new Deno.Command(Deno.execPath(), {
    args: ["task", "-q", "--config", config, ...args],
    cwd,
    env: { INIT_CWD: cwd },
  });
  const { code, stdout, stderr } = await command.output();
  return {
    code,
    out: new TextDecoder().decode(stdout).trim(),
    error: new TextDecoder().decode(stderr),
  };
}

Deno.test("conformance passes a right vector, skips an unknown formula, and fails a changed value", () =>
  inTempFolder(async (folder) => {
    const run = (uQ: number) => {
      const vector = {
        in: { normal: [0, 0.6, 0.8], axisE: [0, 1, 0], axisQ: [0, 0, 1] },
        out: { uE: 0.75, uQ },
      };
      Deno.writeTextFileSync(
        `${folder}/vectors.json`,
        JSON.stringify({ "cloth.rampCoordinates": [vector], "other.formula": [vector] }),
      );
      return task(folder, "conformance", ".");
    };
    const [right, wrong] = [await run(0.9), await run(0.9001)];
    assert.deepEqual([right.code, right.out.split("\n").at(-1)], [
      0,
      "1 passed, 0 failed, 1 skipped",
    ]);
    assert.deepEqual([wrong.code, wrong.out.split("\n").at(-1)], [
      1,
      "0 passed, 1 failed, 1 skipped",
    ]);
    assert.match(wrong.out, /FAILED cloth.rampCoordinates\[0\]: uQ on the twin is 0.9, not 0.9001/);
  }));

Deno.test("render writes a picture of the size asked for, beside where it was typed", () =>
  inTempFolder(async (folder) => {
    await new NodeIO().write(`${folder}/my model.glb`, quadDocument().document);
    assert.equal(
      (await task(folder, "render", "my model.glb", "--out", "x.png", "--size", "48x32")).code,
      0,
    );
    const { width, height, data } = await decodePicture(
      Deno.readFileSync(`${folder}/x.png`),
    );
    assert.deepEqual([width, height], [48, 32]);
    assert(data[(16 * 48 + 24) * 4] > data[0] + 100);
  }));

Deno.test("compare takes PNGs as pictures and writes a map, and conformance checks the same FLIP", () =>
  inTempFolder(async (folder) => {
    const [width, height] = [16, 12];
    const images = [0, 1].map((light) => {
      const data = new Uint8Array(4 * width * height).fill(255).map((_, i) =>
        i % 4 === 1 ? 255 * light : 255
      );
      Deno.writeFileSync(`${folder}/${light}.png`, encodePng({ width, height, data }));
      return painted([width, height], () => [1, light, 1]).color.image;
    });
    const mean = directFlip(images, 0, 0, 67);
    const { out } = await task(folder, "compare", "0.png", "1.png", "--json", "--map", "map.png");
    const { flip, rmse, domain } = JSON.parse(out);
    assertNear([flip, rmse], [mean, Math.sqrt(1 / 3)], 1e-4);
    assert.equal(domain, "display");
    const same = await task(folder, "compare", "0.png", "0.png", "--json", "--metrics", "psnr");
    assert.equal(JSON.parse(same.out).psnr, "Infinity");
    assert((await decodePicture(Deno.readFileSync(`${folder}/map.png`))).width > width);

    const entry = { reference: "0.png", test: "1.png", mode: "LDR", ppd: 67, mean };
    Deno.writeTextFileSync(
      `${folder}/expected.json`,
      JSON.stringify({ flip: [entry, { ...entry, mean: mean + 0.002 }] }),
    );
    assert.match(
      (await task(folder, "conformance", ".")).out,
      /FAILED 1.png: the mean[^]*1 passed, 1 failed, 0 skipped$/,
    );
  }));

Deno.test("a command that fails names the cause, with status 1", () =>
  inTempFolder(async (folder) => {
    const cases: [string[], RegExp][] = [
      [["render", "model.glb", "--out", "x.tiff"], /must end in .png, .exr or .dds/],
      [["render", "model.glb", "--out", "x.png", "--size", "big"], /like 1920x1080/],
      [["figures", "cloth"], /No notebook "cloth". Nearest: "cloth-endpoints"/],
      [["compare", "a.png", "b.png", "--map", "a.png"], /not one of the two images/],
      [["conformance", "."], /Cannot find vectors.json/],
    ];
    for (const [args, cause] of cases) {
      const { code, error } = await task(folder, ...args);
      assert.equal(code, 1);
      assert.match(error, cause);
    }
  }));
