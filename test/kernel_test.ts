import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { type Message, messageOfType } from "../lib/notebook/jupyter/channel.ts";
import { Kernel } from "../lib/notebook/jupyter/kernel.ts";
import { runNotebook } from "../lib/notebook/jupyter/runner.ts";
import { ZmtpSocket } from "../lib/notebook/jupyter/zmtp.ts";
import { inTempFolder } from "./support/lab.ts";

function writeNotebook(folder: string, ...sources: string[]): string {
  const cells = sources.map((source) => ({ cell_type: "code", source, metadata: {}, outputs: [] }));
  Deno.writeTextFileSync(`${folder}/test.ipynb`, JSON.stringify({ cells }));
  return `${folder}/test.ipynb`;
}

Deno.test("the runner keeps every output under the cell that made it", () =>
  inTempFolder(async (folder) => {
    const flood =
      `for (let i = 0; i < 20; i++) await Deno.jupyter.display({ "text/plain": i + "z".repeat(500000) }, { raw: true });`;
    const { cells } = await runNotebook(
      writeNotebook(
        folder,
        "const n: number = 6; console.log('a'); console.log('b');",
        flood,
        "n * 7",
      ),
    );
    const [first, second, third] = cells.map(({ outputs }) =>
      outputs as { text: string; data: Record<string, string> }[]
    );
    assert.deepEqual(first.map(({ text }) => text), ["a\nb\n"]);
    assert.deepEqual(second.map(({ data }) => parseInt(data["text/plain"])), [...Array(20).keys()]);
    assert.deepEqual(third.map(({ data }) => data["text/plain"]), ["42"]);
  }));

Deno.test("the runner reports a cell's error, and a kernel that dies", () =>
  inTempFolder(async (folder) => {
    await assert.rejects(
      runNotebook(writeNotebook(folder, "1", "throw new Error('spoiled')")),
      /Code cell 2 of .*test.ipynb failed[^]*spoiled/,
    );
    const wait = "await new Promise((resolve) => setTimeout(resolve, 50));";
    for (
      const [source, cause] of [
        [`setTimeout(() => { throw new Error("late"); }); ${wait}`, /Uncaught Error: late/],
        [`Promise.reject(new Error("stray")); ${wait}`, /Uncaught Error: stray/],
        ["let broken = ;", /Expression expected[^]*let broken = ;[^]*cell:1:14$/],
      ] as const
    ) await assert.rejects(runNotebook(writeNotebook(folder, source)), cause);
    await assert.rejects(
      runNotebook(writeNotebook(folder, "Deno.exit(3)")),
      /Code cell 1[^]*kernel ended with status 3/,
    );
  }));

Deno.test("a cell of an unknown type is refused, and not passed over", () =>
  inTempFolder(async (folder) => {
    const cells = [{ cell_type: "Code", source: "1" }];
    Deno.writeTextFileSync(`${folder}/odd.ipynb`, JSON.stringify({ cells }));
    await assert.rejects(runNotebook(`${folder}/odd.ipynb`), /cells\[0\].cell_type/);
  }));

Deno.test("a notebook outside the project imports the library, and the files beside it", () =>
  inTempFolder(async (folder) => {
    Deno.writeTextFileSync(`${folder}/six.ts`, "export const six = 6;");
    Deno.writeTextFileSync(`${folder}/seven.txt`, "7");
    const { cells: [{ outputs }] } = await runNotebook(writeNotebook(
      folder,
      `import { percent } from "@twinshade/lab"; import { six } from "./six.ts";
      Deno.readTextFile("seven.txt").then((seven) => percent(six * Number(seven) / 100))`,
    ));
    assert.equal(outputs[0].data["text/plain"], '"42.0%"');
  }));

Deno.test("outputs that are larger than a socket's buffer arrive whole", () =>
  inTempFolder(async (folder) => {
    const cell = `({ [Symbol.for("Jupyter.display")]: () => ({ "text/plain": "x".repeat(2e7) }) })`;
    const { cells } = await runNotebook(writeNotebook(folder, cell, cell));
    for (const { outputs } of cells) assert(outputs[0].data["text/plain"] === "x".repeat(2e7));
  }));

Deno.test("a message that is written in the middle of another is told apart, wherever bytes are cut", async () => {
  const framed = (body: string) =>
    Buffer.from(`\x01\x04mark\x00${String.fromCharCode(body.length)}${body}`);
  const [outer, inner] = [framed("the outer one"), framed("inner")];
  for (let at = 6; at < outer.length; at++) {
    const bytes = Buffer.concat([
      Buffer.alloc(64),
      Buffer.of(4, 0),
      outer.subarray(0, at),
      inner,
      outer.subarray(at),
      inner,
    ]);
    for (const size of [1, 3, 100]) {
      const chunks = Array.from(
        { length: Math.ceil(bytes.length / size) },
        (_, i) => bytes.subarray(i * size, (i + 1) * size),
      );
      const connection = {
        setNoDelay() {},
        writable: new WritableStream(),
        readable: ReadableStream.from(chunks),
      };
      const messages = await Array.fromAsync(
        new ZmtpSocket(connection, "SUB").receive(Buffer.from("mark")),
      );
      assert.deepEqual(messages.map(String), ["mark,inner", "mark,the outer one", "mark,inner"]);
    }
  }
});

Deno.test("Stop ends every kind of cell, and the lab then draws the same pixels as before", async () => {
  let outputs: Message[] = [];
  let stopAt: RegExp | undefined;
  await using kernel = await Kernel.start({
    project: Deno.cwd(),
    folder: Deno.cwd(),
    env: { NO_COLOR: "1" },
    onOutput(message) {
      if (message.header.msg_type === "execute_input") return;
      outputs.push(message);
      if (!stopAt?.test(JSON.stringify(message.content))) return;
      stopAt = undefined;
      kernel.stop();
    },
  });
  const run = async (code: string, when?: RegExp) => {
    [outputs, stopAt] = [[], when];
    const { content } = await kernel.execute(messageOfType("execute_request", { code }));
    return [content.status, content.evalue ?? outputs.at(-1)?.content.data?.["text/plain"]];
  };
  await run(`import { axis, change, openLab } from "@twinshade/lab";
    const lab = await openLab();
    const frame = await lab.render(await lab.sample({ size: [48, 48] }));
    const lit = (x: number) => frame.with(change.light({ direction: [x, 1, 1] }));
    const sumOf = async (x: number) => (await (await lit(x)).linear()).data.reduce((a, b) => a + b);`);
  const before = await run("await sumOf(0.5)");
  assert(Number(before[1]) > 100);

  const stopped = ["error", "The cell was stopped."];
  assert.deepEqual(
    await run(
      "const sweep = await lab.sweep(frame, { axes: { turn: axis.lightOrbit(axis.range(0, 90, 1e5)) } })",
      /Sweep: [1-9]\d* of 100000/,
    ),
    stopped,
  );
  assert.deepEqual(outputs.at(-2)!.content.data, {}, "the bar is taken away");
  assert.deepEqual(await run("sweep.table.numRows() > 0"), ["ok", "true"]);
  assert.deepEqual(await run("for (let x = 0; ; x++) console.log('go', (await lit(x)).id)", /go/), [
    "error",
    "Stopped.",
  ]);

  const go = "console.log('go');";
  // The last is broken off in the middle of a batch, after it has claimed its results.
  const inBatch = `const { submit } = GPUQueue.prototype;
    GPUQueue.prototype.submit = () => { GPUQueue.prototype.submit = submit; ${go} while (true); };
    await lit(0.25)`;
  for (
    const code of [
      `${go} while (true);`,
      `await new Promise((wake) => setTimeout(wake, 1)); ${go} while (true);`,
      `${go} while (true) await new Promise((wake) => setTimeout(wake, 20));`,
      `${go} new Promise((wake) => setTimeout(wake, 1e8))`,
      inBatch,
    ]
  ) {
    assert.deepEqual(await run(code, /go/), stopped, code);
    assert.deepEqual(await run("1 + 1"), ["ok", "2"], code);
  }
  const afterBreak = await run("await sumOf(0.25)");
  assert.deepEqual(await run("await sumOf(0.5)"), before);
  assert.deepEqual(
    await run(
      `(await (await (await openLab()).render(frame.scene, change.light({ direction: [0.25, 1, 1] }))).linear()).data.reduce((a, b) => a + b)`,
    ),
    afterBreak,
  );
});
