import assert from "node:assert/strict";
import { inJupyterLab } from "./jupyterlab.ts";

const OPEN = `import { axis, change, openLab } from "@twinshade/lab";
const lab = await openLab();
const frame = await lab.render(await lab.sample({ size: [240, 240] }));
frame`;

Deno.test("Run All keeps every output, in order, under its cell, and ends at an error", () => {
  const large = (text: string) =>
    `{ "text/plain": ${text}, "application/x-filler": "x".repeat(3e5) }`;
  const cells = Array.from(
    { length: 40 },
    (_, i) =>
      `console.log("${i} printed"); Deno.jupyter.display(${large(`"${i} shown"`)}, { raw: true });
    await 0; ({ [Symbol.for("Jupyter.display")]: () => (${large(`"${i} value"`)}) })`,
  );
  const flood = "for (let i = 0; i < 5000; i++) console.log(i);";
  const failing = "console.log('first'); throw new Error('spoiled')";
  return inJupyterLab([...cells, flood, failing, "'not reached'"], async (notebook) => {
    await notebook.runAll();
    const saved = (await notebook.save()).cells.map(({ outputs }) =>
      outputs.map(({ text, data, evalue }) =>
        [text ?? data?.["text/plain"] ?? evalue].flat().join("")
      )
    );
    assert.deepEqual(saved, [
      ...cells.map((_, i) => [`${i} printed\n`, `${i} shown`, `${i} value`]),
      [Array.from({ length: 5000 }, (_, i) => `${i}\n`).join("")],
      ["first\n", "spoiled"],
      [],
    ]);
  });
});

Deno.test("long work shows progress, Stop ends it and the cells after it, and errors stay with their cells", () => {
  const sweep = `const sweep = await lab.sweep(frame, {
  axes: { azimuth: axis.lightOrbit(axis.range(0, 360, 1e5)) },
});`;
  return inJupyterLab([OPEN, sweep, "'not reached'"], async (notebook) => {
    await notebook.start("notebook:run-all-cells");
    await notebook.output(1).getByText(/Sweep: [1-9]\d* of 100000/).waitFor();
    await notebook.screenshots("progress");
    await notebook.stop();
    await notebook.output(1).getByText("The cell was stopped.").waitFor();
    assert.equal(
      await (await notebook.run("sweep.table.numRows() > 0")).innerText().then((text) =>
        /true/.test(text)
      ),
      true,
    );
    assert.equal(await notebook.output(2).innerText(), "");
    assert.equal(await notebook.output(0).locator("img").count(), 1);

    const loop = await notebook.add("await 0; console.log('looping'); while (true) {}");
    await notebook.start("notebook:run-cell");
    await notebook.output(loop).getByText("looping").waitFor();
    await notebook.stop();
    await notebook.output(loop).getByText("The cell was stopped.").waitFor();

    const wrong = `frame.with(change.term("hair.n1/decodeNormal.xy", "packed * true"))`;
    for (const code of [`await ${wrong}`, wrong, `${wrong}; 1`]) {
      const text = await (await notebook.run(code)).innerText();
      assert.match(text, /ShaderError[^]*packed \* true/);
      assert.equal(text.match(/ShaderError/g)!.length, 1);
    }
    assert.match(await (await notebook.run("let x = ;")).innerText(), /Expression expected/);
    assert.match(
      await (await notebook.run("(await frame.pick({ count: 3 })).length")).innerText(),
      /3/,
    );
    await notebook.screenshots("errors");

    assert.match(await (await notebook.run("Deno.exit(3)")).innerText(), /ended with status 3/);
    await notebook.page.getByRole("dialog").getByRole("button").last().click();
    // JupyterLab restarts it, and does not know its state until it is next used.
    await notebook.page.getByText(/Twinshade \| (Unknown|Idle)/).waitFor();
    assert.match(await (await notebook.run("typeof lab")).innerText(), /undefined/);
  });
});
