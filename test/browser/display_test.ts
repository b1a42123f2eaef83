import assert from "node:assert/strict";
import { AWKWARD, CELLS, SETUP } from "../support/showcase.ts";
import { inJupyterLab } from "./jupyterlab.ts";

const IMPORT = 'import * as twinshade from "@twinshade/lab";';
const NAMES = Object.keys(CELLS);
/** The cell of a name. Two come before them. */
const at = (name: string) => NAMES.indexOf(name) + 2;

Deno.test("every value shows itself, in a trusted notebook and in one that is not", () => {
  const early = `${IMPORT}\ntwinshade.bakeGradient("light blue")`;
  const cells = [
    early,
    `const folder = ".";${SETUP}`,
    ...Object.values(CELLS).map(([code]) => code),
  ];
  return inJupyterLab(cells, async (notebook) => {
    await notebook.runAll();
    const saved = await notebook.save();
    assert(saved.cells[0].outputs[0].data["image/png"], "a texture shows before a lab is open");
    for (const [name, [, says]] of Object.entries(CELLS)) {
      const { data, evalue } = saved.cells[at(name)].outputs.at(-1) ?? {};
      assert.match([data?.["text/plain"]].flat().join(""), says, `${name}: ${evalue}`);
    }
    assert(Deno.statSync(notebook.path).size < 2e6);

    async function look(folder: string) {
      for (const name of ["result", "group", "ownTable"]) {
        const output = notebook.output(at(name));
        assert((await output.innerText()).includes(AWKWARD), name);
      }
      for (const name of ["texture", "cube", "linear", "fields", "capture", "comparison"]) {
        const image = notebook.output(at(name)).locator("img");
        assert(await image.evaluate((img: HTMLImageElement) => img.naturalWidth) > 100, name);
      }
      const terms = notebook.output(at("terms"));
      const call = terms.getByText("hair.n1/decodeNormal", { exact: true });
      assert(!await call.isVisible());
      await terms.getByText(/^hair, /).click();
      await terms.locator("details[open]").getByText(/in its calls/).click();
      assert(await call.isVisible());

      const screenshots = Deno.env.get("TWINSHADE_SCREENSHOTS");
      if (!screenshots) return;
      await notebook.page.setViewportSize({ width: 1280, height: 1900 });
      for (const theme of ["Dark", "Light"] as const) {
        await notebook.theme(theme);
        const outer = notebook.page.locator(".jp-WindowedPanel-outer:visible");
        for (let page = 0, more = true; more; page++) {
          more = await outer.evaluate((panel, page) => {
            panel.scrollTop = page * panel.clientHeight;
            return (page + 1) * panel.clientHeight < panel.scrollHeight;
          }, page);
          const path = `${screenshots}/displays-${folder}-${page}-${theme.toLowerCase()}.png`;
          await outer.screenshot({ path });
        }
      }
    }
    assert.equal(await notebook.output(at("ownTable")).locator('[style*="sticky"]').count(), 1);
    await look("trusted");

    // Jupyter has not signed this copy, and so cleans its HTML.
    saved.cells[0].source = "// From somebody else.";
    for (const cell of saved.cells) cell.metadata = {};
    await Deno.writeTextFile(
      notebook.path.replace("test.ipynb", "foreign.ipynb"),
      JSON.stringify(saved),
    );
    await notebook.command("docmanager:open", { path: "notebooks/foreign.ipynb" });
    await notebook.cell(0).getByText("From somebody else").waitFor();
    await notebook.output(at("ownTable")).locator("table").waitFor();
    // Only the cleaner takes a sticky position away.
    assert.equal(await notebook.output(at("ownTable")).locator('[style*="sticky"]').count(), 0);
    await look("untrusted");
  });
});

Deno.test("an edited file takes effect in the cell that renders, and a fault is shown there", () => {
  const setup = `${IMPORT}
    const lab = await twinshade.openLab();
    const wear = twinshade.change.material(await lab.material("port.wgsl"), { parts: "coat" });
    const scene = twinshade.applyChanges(await lab.sample({ size: [160, 160] }), wear);
    const before = await lab.render(scene);`;
  return inJupyterLab([], async (notebook, project) => {
    const write = (color: string) =>
      Deno.writeTextFile(
        `${project}/notebooks/port.wgsl`,
        `fn port(surface: Surface) -> vec3f {\n  let color = ${color};\n  return color;\n}\n`,
      );
    await write("vec3f(1.0, 0.0, 0.0)");
    await notebook.run(setup);
    const render = "before.diff(await lab.render(scene))";
    await (await notebook.run(render)).getByText("Nothing differs.").waitFor();
    await write("vec3f(0.0, 1.0 0.0)");
    await (await notebook.run(render)).getByText("at port.wgsl:2:").waitFor();
    await write("vec3f(0.0, 1.0, 0.0)");
    await (await notebook.run(render)).getByText(/^\+ +let color = vec3f\(0\.0, 1/).waitFor();
    const stale = await notebook.run('await before.term("port.color")');
    await stale.getByText("earlier version of port.wgsl").waitFor();
    const broken = '({ ...twinshade.bakeGradient("light blue"), layers: 2 })';
    await (await notebook.run(broken)).getByText("Cannot show the cell's value").waitFor();
    await notebook.page.setViewportSize({ width: 1280, height: 1600 });
    await notebook.screenshots("edited-file");
  });
});
