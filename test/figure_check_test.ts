import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { aq, change, Plot } from "@twinshade/lab";
import { compareSets } from "../lib/figures/check/compare_sets.ts";
import { sideBySide } from "../lib/notebook/jupyter/side_by_side.ts";
import { readShaderLibrary } from "../lib/wgsl/modules.ts";
import { cloth, decodePicture, inTempFolder, lab, quad, stage, texture } from "./support/lab.ts";
import { linkCheckout } from "./support/project.ts";

const grey = (level: number) => texture(1, 1, [level, level, level, 255], "srgb");
const draw = (shaders = {}, base = grey(180), parameters = {}) =>
  lab.render(stage([[quad("card"), cloth({ slots: { base }, parameters })]], {}, shaders));
const frame = await draw();

/** What a check says of two exports, as if on one adapter and as if on two. */
async function verdicts(stored: object[], fresh: object[]) {
  const said = { same: "", other: "", pictures: 0 };
  await inTempFolder(async (folder) => {
    const folders = [`${folder}/a/set`, `${folder}/b/set`] as const;
    const manifest = await lab.figures("set", stored[0], { out: `${folder}/a`, ...stored[1] });
    await lab.figures("set", fresh[0], { out: `${folder}/b`, ...fresh[1] });
    for (const adapter of ["same", "other"]) {
      const { differences, pictures } = await compareSets(folders, `${folder}/differences`);
      said[adapter] = differences.map(({ subject, sentence }) => `${subject}: ${sentence}`).join(
        "\n",
      );
      said.pictures = pictures.length;
      const moved = { ...manifest, adapter: "another" };
      Deno.writeTextFileSync(`${folders[0]}/manifest.json`, JSON.stringify(moved));
    }
  });
  return said;
}

Deno.test("a shader's constant fails on any adapter, and a comment or an unused shader does not", async () => {
  const library = readShaderLibrary();
  const edited = (file: string, from: RegExp, to: string) => {
    assert.match(library[file], from);
    return draw({ [file]: library[file].replace(from, to) });
  };
  const [shoulder, hair] = [/(?<== )0\.7\b/, /(?<== .*)0\.5\b/];
  for (
    const harmless of [
      edited("cloth/material.wgsl", /let /, "// A remark.\n  let   "),
      edited("cloth/material.wgsl", /$/, "fn unused() -> f32 { return 1.0; }"),
      edited("hair/lobes.wgsl", hair, "0.6"),
    ]
  ) {
    assert.notEqual((await harmless).id, frame.id);
    assert.deepEqual(await verdicts([{ frame }], [{ frame: harmless }]), {
      same: "",
      other: "",
      pictures: 0,
    });
  }
  const bright = change.display({ exposure: 1.5 });
  const changed = await (await edited("passes/display.wgsl", shoulder, "0.69")).with(bright);
  const { same, other, pictures } = await verdicts([{ frame: frame.with(bright) }], [{
    frame: changed,
  }]);
  assert.match(same, /passes\/display.wgsl has changed\nframe: frame.png: pixels differ/);
  assert.deepEqual([other, pictures], ["frame: the shader passes/display.wgsl has changed", 1]);
});

Deno.test("a texture or a parameter fails on any adapter, and a measured value only if it is far off", async () => {
  const against = async (fresh, stored = frame) =>
    (await verdicts([{ frame: stored }], [{ frame: fresh }])).other;
  assert.match(await against(draw({}, grey(181))), /^frame: a texture has changed \(base: 1×1/);
  assert.equal(
    await against(draw({}, grey(180), { tint: [1, 1, 0.999] })),
    "frame: a frame's settings have changed",
  );
  const gain = (factor: number) => frame.with(change.term("halved", `${factor} * halved`));
  assert.equal(await against(gain(1.101), await gain(1.1)), "");
  assert.match(await against(gain(1.5), await gain(1.1)), /a change was .*1\.1.*\n.*pixels differ/);
});

Deno.test("tables, plots and numbers are exact on one adapter, and within tolerances on two", async () => {
  const set = (value: number, { varies = [], word = "a", difference = 0 } = {}) => [{
    table: aq.from([{ word, value, difference }]),
    plot: lab.chart({
      title: word,
      caption: `It is ${value}.`,
      y: { domain: [0, 2] },
      marks: [Plot.dot([value], { x: 0, y: (y) => y })],
    }),
  }, { numbers: { n: value }, varies }];
  const near = await verdicts(set(1), set(1.02, { difference: 9 }));
  assert.match(
    near.same,
    /column value[^]*column difference[^]*plot.png[^]*number n: it was 1, and is 1.02/,
  );
  assert.equal(near.other, "");
  const far = await verdicts(set(1), set(1.5));
  assert.match(far.other, /column value[^]*its caption[^]*a mark moved[^]*number n/);
  assert.match(
    (await verdicts(set(1), set(1, { word: "b" }))).other,
    /column word[^]*its words differ/,
  );

  const varies = ["table.value", "plot", "n"];
  const declared = await verdicts(set(1, { varies }), set(1.5, { varies }));
  assert.deepEqual([declared.same, declared.other], [far.same, ""]);
});

Deno.test("an animation's later frame, a lost item and a damaged file are reported", async () => {
  const film = (intensity: number) => lab.animate([frame, frame.with(change.light({ intensity }))]);
  const { other } = await verdicts([{ film: film(2), old: frame }], [{
    film: film(0.1),
    new: frame,
  }]);
  assert.match(other, /film.webp: in frame 2[^]*old: it is no longer exported\nnew: it is new/);

  await inTempFolder(async (out) => {
    const items = { frame, table: aq.from([{ a: 1 }, { a: 2 }]) };
    for (const side of "ab") await lab.figures("set", items, { out: `${out}/${side}` });
    const check = async () =>
      (await compareSets([`${out}/a/set`, `${out}/b/set`], out)).differences;
    const csv = `${out}/a/set/table.csv`;
    Deno.writeTextFileSync(csv, Deno.readTextFileSync(csv).replaceAll("\n", "\r\n"));
    assert.deepEqual(await check(), []);
    Deno.writeTextFileSync(csv, "a\n1\n3\n");
    Deno.removeSync(`${out}/a/set/frame.png`);
    assert.deepEqual((await check()).map(({ subject }) => subject), ["frame.png", "table.csv"]);
  });
});

Deno.test("figures runs a user's notebook in their project, and --check pictures a changed constant", () =>
  inTempFolder(async (folder) => {
    const ours = (file: string) => fileURLToPath(new URL(`../${file}`, import.meta.url));
    await linkCheckout(folder);
    Deno.mkdirSync(`${folder}/drafts`);
    const source = `
      import { change } from "@twinshade/lab";
      import { lab, quad, stage } from "${import.meta.resolve("./support/lab.ts")}";
      const frame = await lab.render(stage([[quad("card")]]), change.material(await lab.material("flat.wgsl")));
      await lab.figures("first", { frame });
      await lab.figures("second", { terms: frame.terms() }, { out: "beside" });
      if (Math.max(...(await frame.linear()).data.filter((_, i) => i % 4 === 0)) > 0.505) throw new Error("too bright");`;
    const notebook = JSON.stringify({ cells: [{ cell_type: "code", source, metadata: {} }] });
    const path = "drafts/My notebook.ipynb";
    Deno.writeTextFileSync(`${folder}/${path}`, notebook);
    const figures = async (level: string, ...args: string[]) => {
      Deno.writeTextFileSync(
        `${folder}/drafts/flat.wgsl`,
        `fn shade(surface: Surface) -> vec3f { return vec3f(${level}); }`,
      );
      const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
        args: [
          "run",
          "-A",
          "-c",
          ours("deno.json"),
          ours("lib/cli/main.ts"),
          "figures",
          path,
          ...args,
        ],
        cwd: folder,
        env: { INIT_CWD: folder, TWINSHADE_FIGURES: "", TMPDIR: folder },
      }).output();
      return { code, text: await new Blob([stdout, stderr]).text() };
    };

    assert.match(
      (await figures("0.5")).text,
      /My notebook: wrote figures\/first, drafts\/beside\/second in/,
    );
    const kept = [path, "figures/first/manifest.json", "drafts/beside/second/manifest.json"];
    const snapshot = () => kept.map((file) => Deno.readTextFileSync(`${folder}/${file}`));
    const before = snapshot();
    assert.match(before[0], /"outputs"/);

    const passed = await figures("0.5 /* half */", "--check");
    assert.deepEqual([passed.code, /2 passed, 0 failed/.test(passed.text)], [0, true], passed.text);
    const failed = await figures("0.51", "--check");
    assert.equal(failed.code, 1);
    assert.match(failed.text, /figures\/first DIFFERS.\n +frame: the shader flat.wgsl has changed/);
    assert.match(failed.text, /too bright[^]*failed\./);
    const [, picture] = failed.text.match(/See (.*)/)!;
    assert((await decodePicture(Deno.readFileSync(picture))).width > 3 * 64);

    await figures("0.4", "--out", "elsewhere");
    assert(existsSync(`${folder}/elsewhere/first/index.html`));
    assert.deepEqual(snapshot(), before);
  }));

Deno.test("a set stays its notebook's, awaited or not, from any folder of the project", () =>
  inTempFolder(async (folder) => {
    await linkCheckout(folder);
    Deno.mkdirSync(`${folder}/notebooks`);
    const write = (name: string, code: string, outputs: object[] = [], after = "") => {
      const source = `import { lab, quad, stage } from "${import.meta.resolve("./support/lab.ts")}";
        const frame = await lab.render(stage([[quad("card")]])); ${code}`;
      const cells = [{ source, outputs }, { source: after, outputs: [] }]
        .map((cell) => ({ cell_type: "code", metadata: {}, ...cell }));
      Deno.writeTextFileSync(`${folder}/notebooks/${name}.ipynb`, JSON.stringify({ cells }));
    };
    const figures = async (...args: string[]) => {
      const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
        args: [
          "run",
          "-A",
          "-c",
          `${folder}/deno.json`,
          import.meta.resolve("../lib/cli/main.ts"),
          "figures",
          ...args,
        ],
        cwd: `${folder}/notebooks`,
        env: { INIT_CWD: "", TWINSHADE_FIGURES: "", TMPDIR: folder },
      }).output();
      return `${await new Blob([stdout, stderr]).text()}status ${code}`;
    };
    const manifest = () =>
      JSON.parse(Deno.readTextFileSync(`${folder}/figures/late/manifest.json`));

    write("first", `lab.figures("late", { frame }); 0`);
    assert.match(await figures("first.ipynb"), /status 0/);
    const stored = manifest();
    assert.equal(stored.notebook, "notebooks/first.ipynb");

    write("copy", `await lab.figures("late", { other: frame })`);
    assert.match(await figures("copy"), /set late: it is from notebooks\/first.ipynb[^]*status 1/);

    write("first", `await lab.figures("renamed", { frame })`);
    assert.match(
      await figures("first", "--check"),
      /first.ipynb no longer draws .*late[^]*status 1/,
    );

    const moved = [{
      output_type: "display_data",
      data: { "text/x.twinshade-view": ["const changes = [4];"] },
    }];
    write(
      "first",
      "const view = await lab.live(frame);",
      moved,
      `await lab.figures("late", { tuned: view.frame() })`,
    );
    assert.match(await figures("first"), /moved by hand[^]*const changes = \[4\];[^]*status 1/);
    assert.deepEqual(manifest(), stored);
    write("first", "const view = await lab.live(frame);", moved);
    assert.match(await figures("first"), /status 0/);
    assert.deepEqual(
      JSON.parse(Deno.readTextFileSync(`${folder}/notebooks/first.ipynb`)).cells[0].outputs,
      moved,
    );
  }));

Deno.test("notebooks run side by side, the longest first, and are reported in order", () =>
  inTempFolder(async (folder) => {
    const paths = [1, 4, 3, 2].map((size) => {
      const cells = [{ cell_type: "code", source: "0".repeat(size) }];
      Deno.writeTextFileSync(`${folder}/${size}`, JSON.stringify({ cells }));
      return `${folder}/${size}`;
    });
    const runAll = async (jobs: number, failing?: string) => {
      const [started, ended] = [[] as string[], [] as string[]];
      let most = 0;
      const outcomes = await Array.fromAsync(sideBySide(paths, jobs, async (path) => {
        const name = path.at(-1)!;
        most = Math.max(most, started.push(name) - ended.length);
        await setImmediate();
        ended.push(name);
        if (name === failing) throw new Error(name);
        return name;
      }));
      const reported = outcomes.map((one) => one.status === "fulfilled" ? one.value : "!");
      return [started.join(""), reported.join(""), most];
    };
    assert.deepEqual(await runAll(1), ["1432", "1432", 1]);
    assert.deepEqual(await runAll(2), ["4321", "1432", 2]);
    assert.deepEqual(await runAll(9), ["4321", "1432", 4]);
    assert.deepEqual(await runAll(2, "4"), ["43", "!3", 2]);
  }));
