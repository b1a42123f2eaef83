import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { inJupyterLab, type OpenNotebook } from "./jupyterlab.ts";

const FRAME = "iframe[title='Live view']";
const MARKUP = "<img src=x onerror=alert(1)>";

/** Two unlit cards in 64×64 pixels, and a lit ball between them. */
const CARDS = `import { change } from "@twinshade/lab";
import { cloth, lab, quad, stage } from "${import.meta.resolve("../support/lab.ts")}";
import { ball } from "${import.meta.resolve("../support/shapes.ts")}";
const frame = await lab.render(
  stage([
    [quad("left", { x: -0.65, half: 0.3 }), cloth({ parameters: { tint: [0.8, 0.2, 0.1] } })],
    [quad("${MARKUP}", { x: 0.65, half: 0.3 }), cloth({ parameters: { tint: [0.1, 0.4, 0.6] } })],
    [ball("ball", { radius: 0.25 })],
  ]),
  change.display({ exposure: 0, transform: "clip" }),
  change.term("cloth.color", "baseColor / by", { parameters: { by: 2 }, parts: ["left", "${MARKUP}"] }),
);`;

/** A live view in a notebook, as its user handles it. */
class View {
  readonly root: Locator;
  readonly canvas: Locator;
  readonly page: Page;

  constructor(readonly notebook: OpenNotebook, cell: number) {
    this.page = notebook.page;
    this.root = notebook.output(cell).frameLocator(FRAME).locator("main");
    this.canvas = this.root.getByRole("application");
  }

  get(role: Parameters<Locator["getByRole"]>[0], name: string) {
    return this.root.getByRole(role, { name, exact: true });
  }

  async after(action?: Promise<unknown>) {
    await action;
    await this.root.and(this.root.locator("xpath=self::*[@aria-busy='false']")).waitFor();
  }

  async type(role: "spinbutton" | "combobox", name: string, text: string) {
    await this.get(role, name).fill(text);
    await this.after(this.get(role, name).press("Enter"));
  }

  /** Where a pixel of a fitted 64×64 frame is on the canvas. */
  async place(x: number, y: number) {
    const { width, height } = (await this.canvas.boundingBox())!;
    const scale = Math.floor(Math.min(width, height) / 64);
    return { x: width / 2 + (x - 31.5) * scale, y: height / 2 + (y - 31.5) * scale };
  }

  colorOn({ x, y }: { x: number; y: number }) {
    return this.canvas.evaluate(
      (
        canvas: HTMLCanvasElement,
        [x, y],
      ) => [...canvas.getContext("2d")!.getImageData(x, y, 1, 1).data],
      [x, y],
    );
  }

  async color(x: number, y: number) {
    return (await this.colorOn(await this.place(x, y))).slice(0, 3);
  }

  async drag(target: Locator, by: [number, number], from = [0.5, 0.5]) {
    await target.scrollIntoViewIfNeeded();
    const box = (await target.boundingBox())!;
    const [x, y] = [box.x + box.width * from[0], box.y + box.height * from[1]];
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    await this.page.mouse.move(x + by[0], y + by[1], { steps: 5 });
    await this.after(this.page.mouse.up());
  }

  /** The value of an expression in a new cell. */
  async value(expression: string) {
    const output = await this.notebook.run(`console.log(JSON.stringify(${expression}))`);
    const text = await output.locator("pre").innerText();
    await this.notebook.command("notebook:delete-cell");
    return JSON.parse(text);
  }

  /** Asserts that it shows what a later cell gets as its frame. */
  async assertShowsItsFrame(...pixels: [number, number][]) {
    const wanted = await this.value(
      `await (await view.frame()).picture({ supersample: 1 }).then(({ data }) =>
        ${
        JSON.stringify(pixels)
      }.map(([x, y]) => [...data.subarray(4 * (64 * y + x))].slice(0, 3)))`,
    );
    assert.deepEqual(await Promise.all(pixels.map((pixel) => this.color(...pixel))), wanted);
  }
}

Deno.test("every control of a live view changes its pixels and what later cells read", () =>
  inJupyterLab([CARDS, "const view = await lab.live(frame);"], async (notebook) => {
    await notebook.runAll();
    const view = new View(notebook, 1), { page } = notebook;
    const scene = (path: string) => view.value(`(await view.frame()).scene.${path}`);
    await view.after();
    assert.equal(await notebook.output(1).locator("img:visible").count(), 0);
    // 0.4, 0.1 and 0.05, and twice that, in sRGB.
    const [HALF, WHOLE] = [[170, 89, 63], [231, 124, 89]];
    assert.deepEqual(await view.color(10, 32), HALF);

    // Sliders: one that a change brought in, the exposure, and one from the menus.
    await view.after(view.get("slider", "by").fill("1"));
    assert.deepEqual(await view.color(10, 32), WHOLE);
    await view.type("spinbutton", "exposure, EV", "-1");
    assert.deepEqual(await view.color(10, 32), HALF);
    await view.after(view.get("button", "Restore exposure, EV").click());
    await view.get("combobox", "Parameters of").selectOption("Part: left");
    await view.get("combobox", "Parameter").selectOption("tint");
    await view.after(view.get("button", "Add slider").click());
    await view.after(view.get("slider", "left tint b").press("End"));
    assert.deepEqual(await view.color(10, 32), [231, 124, 255]);
    assert.deepEqual(await scene("parts[0].material.parameters.tint"), [0.8, 0.2, 1]);
    await view.after(view.get("button", "Restore left tint").click());

    // Two sides.
    await view.after(view.get("radio", "Wipe").check());
    assert.deepEqual([await view.color(10, 32), await view.color(54, 32)], [HALF, [89, 170, 203]]);
    await view.root.getByText("A and B differ in: parameter by.").waitFor();
    await view.drag(view.get("slider", "Wipe"), [-(await view.place(26, 0)).x, 0]);
    assert.deepEqual(await view.color(10, 32), WHOLE);
    await view.after(view.get("radio", "A").check());
    assert.deepEqual(await view.color(10, 32), HALF);
    await view.after(view.get("radio", "Flicker").check());
    for (const wanted of [WHOLE, HALF, WHOLE]) {
      for (let tries = 0; String(await view.color(10, 32)) !== String(wanted); tries++) {
        assert(tries < 2000, "it does not flicker");
      }
    }
    await view.after(view.get("radio", "B").check());

    // A click, whose part's name stays text.
    await view.after(view.canvas.click({ position: await view.place(54, 30) }));
    assert.match(await view.root.getByRole("heading").innerText(), /^Point 1 at \(54, 30\): <img/);
    assert.equal(await view.root.locator("img").count(), 0);
    assert.match(await view.get("table", "History").innerText(), /written\s+0.1, 0.4, 0.6/);
    assert.deepEqual(await view.value("view.points"), [
      await view.value("await frame.pointAt(54, 30)"),
    ]);
    await view.get("searchbox", "Filter terms").fill("cloth.color");
    assert.match(
      await view.get("table", "Terms").innerText(),
      /Twin\s+cloth.color\s+0.1, 0.4, 0.6\s+0.1, 0.4, 0.6\s*$/,
    );

    // Terms. The ends of viridis are 68, 1, 84 and 253, 231, 37.
    await view.after(view.get("button", "cloth.color").click());
    await view.root.getByText("Provenance: evidence").waitFor();
    await view.after(view.get("combobox", "Channel").selectOption("cloth.color.x"));
    await view.type("spinbutton", "Low end", "0.1");
    await view.type("spinbutton", "High end", "0.8");
    assert.deepEqual([await view.color(54, 36), await view.color(10, 32)], [[68, 1, 84], [
      253,
      231,
      37,
    ]]);
    await view.after(view.get("button", "Automatic range").click());
    assert.equal(await view.get("spinbutton", "Low end").inputValue(), "0");

    // Errors.
    await view.type("combobox", "Term", "colour");
    assert.match(await view.root.locator(".failure").innerText(), /No term "colour"/);
    assert.deepEqual(await view.colorOn(await view.place(10, 32)), [0, 0, 0, 0]);
    await view.after(view.get("button", "Show the picture").click());
    await view.type("spinbutton", "by", "0");
    await view.root.getByText(/B is invalid/).waitFor();
    assert.deepEqual(await view.color(10, 32), [255, 0, 255]);
    await view.type("spinbutton", "light intensity", "-1");
    await view.root.getByText(/Cannot change the light/).waitFor();
    assert.equal(await view.get("spinbutton", "light intensity").inputValue(), "1");
    await view.after(view.get("button", "Reset").click());
    assert.deepEqual([await view.color(10, 32), await view.value("view.changes")], [HALF, []]);

    // The light and the camera, by pointer and by key. A drag turns 0.4° a pixel.
    await view.get("radio", "Light").check();
    await view.drag(view.canvas, [150, 0]);
    assert.deepEqual(await scene("light.direction"), [0.86603, 0, 0.5]);
    assert((await view.color(37, 32))[0] > (await view.color(26, 32))[0]);
    await view.get("radio", "Orbit").check();
    await view.drag(view.canvas, [-75, 0]);
    // Each of the drag's five steps is rounded to four decimals.
    const [x, y, z] = await scene("camera.position");
    assert(Math.hypot(x - 0.5, y, z - Math.sqrt(0.75)) < 5 * 1e-4);
    await view.canvas.click({ button: "right" });
    await page.mouse.wheel(0, 100);
    await view.after(view.root.getByText("position: [0.555").waitFor());
    await view.after(view.canvas.press("Shift+ArrowUp"));
    assert((await scene("camera.target"))[1] < 0);
    await view.assertShowsItsFrame([30, 30], [36, 33], [16, 30], [52, 30]);
    const code = await view.root.getByLabel("Code", { exact: true }).innerText();
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await view.get("button", "Copy the code").click();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), code);
    await notebook.run(code);
    assert(await view.value("(await frame.with(...changes)).id === (await view.frame()).id"));
    await view.after(view.get("button", "Reset").click());

    // Zoom, by key alone: the left card's first column is x = 2.
    await view.after(view.get("button", "Forget point 1").click());
    await view.get("radio", "Pixels").check();
    await view.canvas.hover({ position: await view.place(13, 32) });
    await view.after(view.get("combobox", "Zoom").selectOption("32"));
    for (const key of ["+", "Shift+ArrowLeft", "ArrowLeft", "Enter"]) {
      await view.after(view.canvas.press(key));
    }
    await view.root.getByText("(2, 32)  0.4, 0.1, 0.05  scene-linear RGB").waitFor();
    assert.deepEqual(await view.value("view.points"), [
      await view.value("await frame.pointAt(2, 32)"),
    ]);
    const [backdrop, before, first] = await Promise.all(
      [1, 127, 128].map((x) => view.colorOn({ x, y: 20 })),
    );
    assert.deepEqual([before, first], [backdrop, [...HALF, 255]]);

    await view.get("button", "Close").click();
    await notebook.output(1).locator("img").waitFor();
    assert.equal(await view.value("view.url ?? view.points.length"), 1);
  }));

const SAMPLE = `import { change, openLab } from "@twinshade/lab";
const lab = await openLab();
const frame = await lab.render(await lab.sample({ size: [480, 480] }), change.camera("bust"));`;

Deno.test("a saved live view has a still and no token, and is live only while its view is", () =>
  inJupyterLab([
    SAMPLE,
    `const view = await lab.live(frame, { sliders: { tint: { parts: "hair" } }, show: "wipe" });`,
  ], async (notebook) => {
    const { page } = notebook;
    await page.setViewportSize({ width: 1280, height: 1500 });
    await notebook.command("application:toggle-left-area");
    await notebook.runAll();
    const view = new View(notebook, 1);
    await view.after();
    const stillIn = (saved: { cells: { outputs: { data: Record<string, string> }[] }[] }) =>
      saved.cells[1].outputs[0].data["image/png"];
    const firstStill = stillIn(await notebook.save());
    await view.after(view.get("slider", "tint r").fill("0.3"));
    await view.after(view.canvas.click({ position: await view.place(40, 26) }));
    await notebook.output(1).getByText("const points").waitFor({ state: "attached" });

    const ink = () => view.root.evaluate((main) => getComputedStyle(main).color);
    await notebook.theme("Dark");
    assert.equal(await ink(), "rgb(232, 234, 238)");
    await notebook.theme("Light");
    assert.equal(await ink(), "rgb(28, 32, 39)");
    await notebook.screenshots("live");
    await view.after(view.get("combobox", "Zoom").selectOption("64"));
    await page.setViewportSize({ width: 480, height: 1800 });
    await view.type("combobox", "Term", "hair.n1");
    assert(
      await view.root.evaluate(() => document.body.scrollWidth <= innerWidth && innerWidth < 480),
    );
    await notebook.screenshots("live-narrow");
    await page.setViewportSize({ width: 1280, height: 1500 });

    const url = await view.value("view.url");
    const tab = await page.context().browser()!.newPage();
    await tab.goto(url);
    await tab.getByRole("heading", { name: /^Point 1 of B/ }).waitFor();
    await tab.close();

    const token = new URL(url).searchParams.get("token")!;
    const saved = await notebook.save();
    assert(!JSON.stringify(saved).includes(token));
    assert.notEqual(stillIn(saved), firstStill);
    assert.match(JSON.stringify(saved), /x.twinshade-view":\["const changes/);

    await page.reload();
    await view.after();
    assert.equal(await view.get("spinbutton", "tint r").inputValue(), "0.3");

    // Another tab has the saved output, and no token.
    await page.evaluate(() => sessionStorage.clear());
    const showsStill = async () => {
      await notebook.output(1).locator("img").waitFor();
      await notebook.output(1).getByText("A still. For the live view").waitFor();
      assert.equal(await page.locator(FRAME).count(), 0);
    };
    await Promise.all([page.waitForResponse(/knock/), page.reload()]);
    await showsStill();

    await page.getByText("Twinshade | Idle").waitFor();
    await notebook.runAll();
    await view.after();
    await notebook.save();
    await page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()");
    await showsStill();
    await Promise.all([
      page.waitForEvent("requestfailed", (request) => request.url().includes("knock")),
      page.reload(),
    ]);
    await showsStill();
    await notebook.screenshots("live-still");

    // An edit from outside breaks the signature, so the notebook is no longer trusted.
    const text = await Deno.readTextFile(notebook.path);
    await Deno.writeTextFile(notebook.path, text.replace("openLab()", "openLab({})"));
    await page.reload();
    await showsStill();
    assert.equal(await notebook.output(1).locator("script").count(), 0);
    assert.doesNotMatch(await notebook.output(1).innerText(), /function/);
  }));

Deno.test("a live view outlives Stop, and a cell that waits for it can be stopped", () =>
  inJupyterLab([CARDS, "const view = await lab.live(frame);"], async (notebook) => {
    await notebook.runAll();
    const view = new View(notebook, 1);
    await view.after();
    for (
      const [work, by, red] of [["await view.closed()", "1", 231], [
        "while (true) {}",
        "2",
        170,
      ]] as const
    ) {
      const cell = await notebook.add(`console.log("begun"); ${work}`);
      await notebook.start("notebook:run-cell");
      await notebook.output(cell).getByText("begun").waitFor();
      await view.get("slider", "by").fill(by);
      await notebook.stop();
      await notebook.output(cell).getByText(/stopped/).first().waitFor();
      await view.after();
      assert.equal((await view.color(10, 32))[0], red);
    }
  }));
