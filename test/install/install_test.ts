// The package as a new user meets it. This needs npm's registry and Chromium, and builds the package twice, so it
// has a task of its own.

import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { run } from "../../packaging/run.ts";
import { copySources } from "../../packaging/sources.ts";
import { withJupyterLab } from "../browser/jupyterlab.ts";
import { decodePicture, inTempFolder } from "../support/lab.ts";

const ROOT = join(import.meta.dirname!, "../..");
const PACKAGE = "node_modules/@twinshade/lab";
const STARTER = "notebooks/starter.ipynb";

const filesIn = (folder: string) => readdirSync(folder, { recursive: true, encoding: "utf8" });

/** An empty folder, on a machine that has neither Deno nor its cache. */
async function newProject(scratch: string) {
  const [folder, bin] = [join(scratch, "my project"), join(scratch, "bin")];
  for (const path of [folder, bin]) await Deno.mkdir(path);
  const programs = Deno.env.get("PATH")!.split(delimiter).filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((name) => [name, join(folder, name)] as const));
  for (const [name, path] of new Map(programs.reverse())) {
    if (name !== "deno") await Deno.symlink(path, join(bin, name));
  }
  const env = { PATH: bin, DENO_DIR: join(scratch, "deno"), NO_COLOR: "1" };
  const start = (line: string, cwd = ".") =>
    new Deno.Command("sh", {
      args: ["-c", `exec ${line} 2>&1`],
      cwd: join(folder, cwd),
      env,
      stdin: "null",
      stdout: "piped",
    }).spawn();
  return {
    start,
    path: (name: string) => join(folder, name),
    read: (name: string) => Deno.readTextFileSync(join(folder, name)),
    write: (name: string, text: string) => Deno.writeTextFileSync(join(folder, name), text),
    /** Runs a command line, checks its status, and gives what it printed. */
    async type(line: string, { status = 0, cwd = "." } = {}) {
      const { code, stdout } = await start(line, cwd).output();
      const printed = new TextDecoder().decode(stdout);
      assert.equal(code, status, `${line}\n${printed}`);
      return printed;
    },
  };
}

type Project = Awaited<ReturnType<typeof newProject>>;

async function runStarter({ type, read, path }: Project) {
  await type("npx twinshade init");
  await type("npx twinshade figures");
  assert(read(STARTER).includes("image/"), "the notebook has its outputs");
  assert(existsSync(path("figures/starter/manifest.json")));
  const plot = await decodePicture(await Deno.readFile(path("figures/starter/errors.png")));
  assert(new Set(plot.data).size > 100, "the plot is drawn");
}

Deno.test("the tarball, installed in an empty folder", (t) =>
  inTempFolder(async (scratch) => {
    const tarball = (await run(ROOT, Deno.execPath(), "task", "pack", "--out", scratch)).trim();
    const project = await newProject(scratch);
    const { type, read, write, path, start } = project;
    await type(`npm install --prefix . "${tarball}"`);

    await t.step("holds every asset, and nothing of the checkout or of its development", () => {
      const wanted = [
        ...filesIn(join(ROOT, "lib")).map((file) => `dist/${file.replace(/\.ts$/, ".js")}`),
        ...["data/sample", "docs"].flatMap((folder) =>
          filesIn(join(ROOT, folder)).map((file) => `${folder}/${file}`)
        ),
        "LICENSE",
      ];
      assert.deepEqual(wanted.filter((file) => !existsSync(path(`${PACKAGE}/${file}`))), []);
      for (const file of filesIn(path(PACKAGE)).filter((file) => /^dist.*\.[jt]s$/.test(file))) {
        const text = read(`${PACKAGE}/${file}`);
        assert.doesNotMatch(text, /["'`]\.\.?\/\S+\.ts["'`]/, `${file} names a source file`);
        assert(!text.includes("twinshade-pack-"), `${file} names the folder that it was built in`);
      }
      for (const name of ["three", "wgsl_reflect", "playwright-core", "typescript"]) {
        assert(!existsSync(path(`node_modules/${name}`)), name);
      }
    });

    await t.step("makes a starter notebook that exports its figures", () => runStarter(project));

    await t.step("opens JupyterLab, in which the starter runs", async () => {
      await Deno.remove(path("figures"), { recursive: true });
      const command = [path("node_modules/.bin/twinshade")];
      await withJupyterLab(command, path("."), STARTER, async (notebook) => {
        await notebook.runAll();
        await notebook.screenshots("starter");
      });
      assert(existsSync(path("figures/starter/manifest.json")));
    });

    await t.step("keeps the user's files when it is started again", async () => {
      write(".gitignore", "mine\n");
      const before = read(STARTER);
      assert.match(await type("npx twinshade init"), /Kept notebooks\/starter.ipynb/);
      assert.deepEqual([read(STARTER), read(".gitignore")], [before, "mine\n"]);
    });

    await t.step("starts no project where cells could not import it", async () => {
      const line = `"${path("node_modules/.bin/twinshade")}" init`;
      assert.match(await type(line, { cwd: "..", status: 1 }), /npm install/);
      assert(!existsSync(path("../notebooks")));
    });

    await t.step("renders and compares, by paths from the folder that it is typed in", async () => {
      const model = `../${PACKAGE}/data/sample/wren.gltf`;
      for (const rig of ["studio", "night"]) {
        await type(`npx twinshade render ${model} --size 48x48 --rig ${rig} --out ${rig}.exr`, {
          cwd: "notebooks",
        });
      }
      const line = "npx twinshade compare notebooks/studio.exr notebooks/night.exr --json";
      assert(JSON.parse(await type(line)).flip > 0.1);
    });

    await t.step("has the commands of the checkout", async () => {
      const help = await run(ROOT, Deno.execPath(), "run", "-A", "lib/cli/main.ts", "--help");
      assert.equal(await type("npx twinshade --help"), help);
    });

    await t.step("passes on a failure's status, and a signal", async () => {
      assert.match(await type("npx twinshade compare no.png no.png", { status: 1 }), /no\.png/);
      await run(path("."), "mkfifo", "pipe.png");
      for (const signal of ["SIGINT", "SIGTERM"] as const) {
        const command = start("node_modules/.bin/twinshade compare pipe.png pipe.png");
        // This opens once Deno is reading the pipe, which then waits for ever.
        using pipe = await Deno.open(path("pipe.png"), { write: true });
        command.kill(signal);
        assert.equal((await command.output()).signal, signal);
        await assert.rejects(pipe.write(Uint8Array.of(0)), Deno.errors.BrokenPipe);
      }
    });

    await t.step("gives scripts its types", async () => {
      const script = (fieldOfView: string) => `
        import { aq, type Camera, change, openLab } from "@twinshade/lab";
        const lab = await openLab();
        const lens: Partial<Camera> = { fieldOfView: ${fieldOfView} };
        const frame = await lab.render(await lab.sample({ size: [16, 16] }), change.camera(lens));
        console.log(frame.valid, aq.from([{ x: 0 }]).numRows());`;
      write("right.ts", script("20"));
      assert.match(await type("npx deno run --check -A right.ts"), /^true 1$/m);
      write("wrong.ts", script('"wide"'));
      assert.match(await type("npx deno check wrong.ts", { status: 1 }), /TS2322.*'number/);
    });

    await t.step("passes the tests of file formats, which load WebAssembly", async () => {
      cpSync(join(ROOT, "test"), path("test"), { recursive: true });
      for (const file of filesIn(path("test")).filter((file) => file.endsWith(".ts"))) {
        const text = read(`test/${file}`);
        write(`test/${file}`, text.replace(/\.\.\/lib\/(.+)\.ts"/g, `../${PACKAGE}/dist/$1.js"`));
      }
      await type("npx deno test -A --no-check test/gltf_test.ts test/texture_files_test.ts");
    });
  }));

Deno.test("a git repository, installed in an empty folder, runs the starter notebook", () =>
  inTempFolder(async (scratch) => {
    // npm takes neither a space nor an accent in a git URL.
    const repository = await Deno.makeTempDir({ dir: dirname(scratch) });
    try {
      copySources(repository);
      for (const file of ["deno.json", "deno.lock", ".gitignore"]) {
        cpSync(join(ROOT, file), join(repository, file));
      }
      const author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
      await run(repository, "git", "init");
      await run(repository, "git", "add", ".");
      await run(repository, "git", ...author, "commit", "--no-gpg-sign", "-m", "Add the sources");

      const project = await newProject(scratch);
      await project.type(`npm install --prefix . git+${pathToFileURL(repository)}`);
      assert.equal(JSON.parse(project.read(`${PACKAGE}/package.json`)).version, manifest.version);
      await runStarter(project);

      // As npm leaves it where scripts are not allowed.
      await Deno.remove(project.path(`${PACKAGE}/dist`), { recursive: true });
      assert.match(await project.type("npx twinshade init", { status: 1 }), /--ignore-scripts/);
    } finally {
      await Deno.remove(repository, { recursive: true });
    }
  }));
