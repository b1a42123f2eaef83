import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { change } from "@twinshade/lab";
import { assertNear, inTempFolder, lab, pixel, quad, stage } from "./support/lab.ts";
import { withDoll } from "./support/material_folder.ts";

const CARD = stage([[quad("card")]]);
const grey = (level: string, name = "shade") =>
  `fn ${name}(surface: Surface) -> vec3f {\n  let level = ${level};\n  return vec3f(level);\n}\n`;
const constant = (value: string) => `fn tone() -> f32 {\n  return ${value};\n}\n`;
const red = async (frame: Parameters<typeof pixel>[0]) => (await pixel(frame, 30, 20))[0];
const staleNotes = async (frame: Parameters<typeof pixel>[0]) =>
  (await frame.notes()).filter((note) => note.includes("earlier version"));

Deno.test("an edited file reaches the next render, and earlier frames stay and say so", () =>
  inTempFolder(async (folder) => {
    const path = `${folder}/my port.wgsl`;
    Deno.writeTextFileSync(path, grey("0.25"));
    const mine = await lab.material(path);
    const [wear, scene] = [change.material(mine), stage([[quad("card"), mine]])];
    const [bare, before] = [await lab.render(CARD), await lab.render(scene)];
    assert.equal(before.scene, scene);
    assert.deepEqual(await staleNotes(before), []);

    Deno.writeTextFileSync(path, grey("0.50"));
    const after = await lab.render(scene);
    assert.equal(await red(after), 0.5);
    assert.equal(await red(await lab.render(CARD, wear)), 0.5);
    assert.equal(await red(await bare.with(change.material(mine))), 0.5);
    assert.deepEqual(await staleNotes(after), []);
    const afresh = await lab.render(stage([[quad("card"), await lab.material(path)]]));
    assert.equal(after.id, afresh.id);

    const doubled = await before.with(change.term("level", "level * 3.0"));
    assert.deepEqual([await red(before), await red(doubled)], [0.25, 0.75]);
    assert.match((await staleNotes(doubled))[0], /my port\.wgsl/);
    assert.equal(await red(await lab.render(doubled.scene)), 1.5);

    const sides = { reference: after, baseline: before, variants: { after } };
    const result = await lab.experiment({ ...sides, points: await after.pick({ count: 4 }) });
    const { baselineError, meanError, identicalInputs, note } = result.of("after");
    assertNear([baselineError, meanError], [0.5, 0]);
    assert.deepEqual([identicalInputs, note], [true, null]);

    Deno.removeSync(path);
    assert.match((await staleNotes(await lab.render(scene)))[0], /my port\.wgsl \(now missing\)/);
  }));

Deno.test("a frame's id does not depend on where its file lies", () =>
  inTempFolder(async (folder) => {
    const ids = [];
    for (const place of ["a", "b"]) {
      Deno.mkdirSync(`${folder}/${place}`);
      Deno.writeTextFileSync(`${folder}/${place}/port.wgsl`, grey("0.25"));
      const mine = await lab.material(`${folder}/${place}/port.wgsl`);
      ids.push((await lab.render(CARD, change.material(mine))).id);
    }
    assert.equal(ids[0], ids[1]);
  }));

Deno.test("an edit may rename the function, and add or remove a coverage", () =>
  inTempFolder(async (folder) => {
    const path = `${folder}/port.wgsl`;
    Deno.writeTextFileSync(path, grey("0.25", "first"));
    const scene = stage([[quad("card"), await lab.material(path, { state: { alpha: "mask" } })]]);
    const none = "fn coverage(surface: Surface) -> f32 { return 0.0; }";
    Deno.writeTextFileSync(path, grey("0.25", "second") + none);
    const hidden = await lab.render(scene);
    assert.equal(await red(hidden), 0);
    Deno.writeTextFileSync(path, grey("0.5", "third"));
    assert.equal(await red(await lab.render(hidden.scene)), 0.5);
  }));

Deno.test("imports from the file's folder follow edits, and a fault names its file and line", () =>
  inTempFolder(async (folder) => {
    Deno.mkdirSync(`${folder}/terms`);
    const write = (file: string, text: string) => Deno.writeTextFileSync(`${folder}/${file}`, text);
    write("port.wgsl", `import package::terms::{ramp::ramp};\n${grey("ramp(surface)")}`);
    write(
      "terms/ramp.wgsl",
      "fn ramp(surface: Surface) -> f32 { return super::base::tone() * luma(vec3f(2.0)); }",
    );
    write("terms/base.wgsl", constant("0.125"));
    const scene = stage([[quad("card"), await lab.material(`${folder}/port.wgsl`)]]);
    const before = await lab.render(scene);
    assertNear(await red(before), 0.25, 1e-4);

    for (const fault of ["0.25 +", "missing", "vec2f(1.0)"]) {
      write("terms/base.wgsl", constant(fault));
      await assert.rejects(lab.render(scene), /at terms\/base\.wgsl:2:/);
      assert.equal((await staleNotes(before)).length, 1);
    }
    write("terms/base.wgsl", constant("0.25"));
    const after = await lab.render(scene);
    assertNear(await red(after), 0.5, 1e-4);
    assert.match((await staleNotes(before))[0], /of terms\/base\.wgsl\./);
    const hashes = await Array.fromAsync([before, after], async (frame) => {
      const { shaders } = await lab.figures("set", { frame }, { out: folder });
      return Object.values(shaders)[0]["terms/base.wgsl"];
    });
    assert.notEqual(hashes[0], hashes[1]);
    assert((await after.checkTwin()).maxError! < 1e-5);

    write("color.wgsl", constant("1.0"));
    write("port.wgsl", grey("package::color::tone()"));
    await assert.rejects(lab.render(scene), /which color\.wgsl port\.wgsl imports/);
  }));

Deno.test("a material file's shader follows edits, keeps to its root, and is saved with its imports", () =>
  withDoll(async (load, folder) => {
    Deno.writeTextFileSync(`${folder}/port.wgsl`, grey("package::base::tone()"));
    Deno.writeTextFileSync(`${folder}/base.wgsl`, constant("0.25"));
    const file = {
      materials: { port: { shader: "port.wgsl" } },
      parts: { wool: { parent: "port" } },
      start: { size: [64, 64] },
    };
    const scene = await load(file);
    const view = change.group(
      "view",
      change.state({ visible: false }, { parts: ["face", "belt"] }),
      change.camera({ position: [0, 0, 1], target: [0, 0, 0], fieldOfView: 90 }),
    );
    Deno.writeTextFileSync(`${folder}/base.wgsl`, constant("0.5"));
    const after = await lab.render(scene, view);
    assert.equal(await red(after), 0.5);
    assert.equal(await red(await after.with(change.material("port"))), 0.5);
    assert.equal(after.id, (await lab.render(await load(file), view)).id);

    const saved = await lab.saveMaterials(after.scene, `${folder}/copy/doll.materials.json`);
    const copy = await lab.material(saved.find((path) => path.endsWith("shader.wgsl"))!);
    assert.equal(await red(await lab.render(CARD, change.material(copy))), 0.5);

    Deno.renameSync(`${folder}/base.wgsl`, `${folder}/../base.wgsl`);
    Deno.symlinkSync(`${folder}/../base.wgsl`, `${folder}/base.wgsl`);
    await assert.rejects(lab.render(scene), /base\.wgsl is outside/);
  }));

Deno.test("edits to a copy of the library reach frames, functions and metrics", () =>
  inTempFolder(async (folder) => {
    const root = new URL("../", import.meta.url);
    for (const name of ["lib", "deno.json", "package.json", "deno.lock", "test/support"]) {
      cpSync(fileURLToPath(new URL(name, root)), `${folder}/${name}`, { recursive: true });
    }
    Deno.writeTextFileSync(
      `${folder}/edit.ts`,
      String.raw`
      import assert from "node:assert/strict";
      import { lab, pixel, quad, stage, UNLIT } from "./test/support/lab.ts";
      function edit(file, from, to) {
        const text = Deno.readTextFileSync("lib/shaders/" + file);
        assert.match(text, from);
        Deno.writeTextFileSync("lib/shaders/" + file, text.replace(from, to));
        return text.slice(0, text.search(from)).split("\n").length;
      }
      const [file, original] = ["cloth/material.wgsl", "lib/shaders/cloth/material.wgsl"];
      const given = { [file]: Deno.readTextFileSync(original) };
      const [scene, pinned] = [{}, given].map((shaders) => stage([[quad("card")]], {}, shaders));
      const red = async (frame) => (await pixel(frame, 30, 20))[0];
      const before = await lab.render(scene, UNLIT);

      const line = edit(file, /return color;/, "return color * oops;");
      await assert.rejects(lab.render(scene), new RegExp("at " + file + ":" + line + ":"));
      edit(file, /oops/, "0.5");
      const after = await lab.render(scene, UNLIT);
      assert.deepEqual([await red(before), await red(after)], [1, 0.5]);
      assert.equal(await red(await lab.render(pinned, UNLIT)), 1);
      assert.match((await before.notes()).join(), /earlier version of cloth\/material/);
      assert.doesNotMatch((await after.notes()).join(), /earlier/);

      const rmse = async () => (await lab.compare(before, after, { metrics: ["rmse"] })).rmse;
      const first = await rmse();
      edit("metrics/tally.wgsl", /gap\) \/ 3.0/, "gap) / 0.75");
      assert(Math.abs(await rmse() / first - 2) < 1e-5);

      const shader = lab.shader();
      const luma = shader.twin("luma")([1, 1, 1]);
      edit("color.wgsl", /(fn luma[^]*?return )/, "$1 2.0 * ");
      assert.equal(shader.twin("luma")([1, 1, 1]), 2 * luma);
      console.log("done");`,
    );
    const { stdout, stderr } = await new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", "edit.ts"],
      cwd: folder,
    }).output();
    const [said, complaints] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
    assert.equal(said.trim(), "done", complaints);
  }));
