import assert from "node:assert/strict";
import { change, type Frame, type LiveOptions, type LiveView } from "@twinshade/lab";
import { codeOf } from "../lib/notebook/live/code.ts";
import type { Reply } from "../lib/notebook/live/protocol.ts";
import { LiveServer } from "../lib/notebook/live/server.ts";
import { runNotebook } from "../lib/notebook/jupyter/runner.ts";
import { hashOf } from "../lib/support/hash.ts";
import {
  assertNear,
  cloth,
  decodePicture,
  inTempFolder,
  lab,
  pixel,
  quad,
  stage,
  texture,
  UNLIT,
} from "./support/lab.ts";

const GAIN = change.term("cloth.color", "gain * baseColor", { parameters: { gain: 0.5 } });
const scene = stage([
  [quad("left", { x: -0.5, half: 0.4 }), cloth({ parameters: { tint: [0.8, 0.2, 0.1] } })],
  [quad("right", { x: 0.5, half: 0.4 }), cloth({ parameters: { tint: [0.1, 0.4, 0.6] } })],
]);
const lit = await lab.render(scene);
const frame = await lab.render(scene, GAIN);

type Of<T> = Extract<Reply, { type: T }>;

/** Speaks to a view as its page does. */
class Client {
  readonly last = {} as { [T in Reply["type"]]: Of<T> };
  readonly pictures: Of<"picture">[] = [];
  readonly closed: Promise<CloseEvent>;
  readonly socket: WebSocket;
  images: Uint8Array[] = [];
  #sent = 0;
  #wake = () => {};

  constructor(view: LiveView) {
    const { origin, host, search } = new URL(view.url!);
    this.socket = new WebSocket(`ws://${host}/socket${search}`, { headers: { origin } } as never);
    this.socket.binaryType = "arraybuffer";
    this.closed = new Promise((resolve) => this.socket.onclose = resolve);
    const arrived: Uint8Array[] = [];
    this.socket.onmessage = ({ data }) => {
      if (typeof data !== "string") return arrived.push(new Uint8Array(data));
      const reply = JSON.parse(data);
      Object.assign(this.last, { [reply.type]: reply });
      if (reply.type === "picture") this.pictures.push(reply);
      if (["picture", "failure"].includes(reply.type)) this.images = arrived.splice(0);
      this.#wake();
    };
  }

  /** Sends requests, and waits until the view has caught up with them. */
  async ask(...requests: unknown[]) {
    for (const one of requests) {
      this.socket.send(typeof one === "string" ? one : JSON.stringify(one));
      this.#sent++;
    }
    const { last } = this;
    while (last.status?.heard !== this.#sent || last.details?.revision !== last.status.revision) {
      await new Promise<void>((resolve) => this.#wake = resolve);
    }
    return last;
  }

  set(group: string, label: string, value: number, component = 0) {
    const control = this.last.welcome.controls
      .findIndex((one) => one.group === group && one.label.startsWith(label));
    assert(control >= 0, `no control ${group}: ${label}`);
    return { type: "set", control, component, value };
  }

  get sliders() {
    return this.last.status.sliders.map(({ control, values }) => ({
      ...this.last.welcome.controls[control],
      values,
    }));
  }

  async assertShows(...frames: Frame[]) {
    const wanted = await Promise.all(frames.map((one) => one.picture({ supersample: 1 })));
    assert.deepEqual(this.images, wanted.map(({ data }) => data));
  }
}

async function withView(
  start: Frame,
  options: LiveOptions,
  use: (page: Client, view: LiveView) => Promise<void>,
) {
  const view = await lab.live(start, options);
  const page = new Client(view);
  try {
    await page.ask();
    await use(page, view);
  } finally {
    await view.close();
    await page.closed;
  }
}

/** The status of a request with just these headers, which `fetch` would not send. */
async function statusOf(view: LiveView, line: string, headers: Record<string, string>) {
  using connection = await Deno.connect({
    hostname: "127.0.0.1",
    port: Number(new URL(view.url!).port),
  });
  const fields = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`).join("");
  await connection.write(new TextEncoder().encode(`${line} HTTP/1.1\r\n${fields}\r\n`));
  const answer = new Uint8Array(4096);
  await connection.read(answer);
  return Number(new TextDecoder().decode(answer).split(" ")[1]);
}

function evaluate(code: string) {
  const script = `${
    code.replace(" as const", "")
  }; return { changes, points: typeof points === "undefined" ? [] : points }`;
  return new Function("change", script)(change);
}

Deno.test("a live view answers only its own host, token and origin, and serves no file", async () => {
  await using view = await lab.live(frame);
  await using other = await lab.live(frame);
  const { hostname, host, origin, search, port } = new URL(view.url!);
  assert.equal(hostname, "127.0.0.1");
  const upgrade = {
    host,
    connection: "Upgrade",
    upgrade: "websocket",
    "sec-websocket-version": "13",
    "sec-websocket-key": btoa("sixteen letters!"),
  };
  const cases: [string, Record<string, string>, number][] = [
    [`GET /${search}`, { host }, 200],
    [`GET /socket${search}`, { ...upgrade, origin }, 101],
    ["GET /", { host }, 403],
    [`GET /${search.slice(0, -1)}`, { host }, 403],
    [`GET /${new URL(other.url!).search}`, { host }, 403],
    [`GET /${search}`, { host: `rebound.example:${port}` }, 403],
    [`GET /${search}`, { host, origin: "https://site.example" }, 403],
    ["GET /socket", { ...upgrade, origin }, 403],
    [`GET /socket${search}`, upgrade, 403],
    [`GET /socket${search}`, { ...upgrade, origin: "null" }, 403],
    [`GET /socket${search}`, { ...upgrade, origin: new URL(other.url!).origin }, 403],
    [`GET /socket${search}`, { host, origin }, 400],
    [`POST /${search}`, { host }, 405],
    ["POST /knock/another", { host, origin }, 403],
    [`GET /../deno.json${search}`, { host }, 404],
    [`GET /page/style.css${search}`, { host }, 404],
  ];
  for (const [line, headers, status] of cases) {
    assert.equal(await statusOf(view, line, headers), status, `${line} ${JSON.stringify(headers)}`);
  }
  const page = await fetch(view.url!);
  assert.match(
    page.headers.get("content-security-policy")!,
    /^default-src 'none'; script-src 'nonce-/,
  );
  assert(!(await page.text()).includes(search.slice(7)));
  assert(!Deno.inspect(view).includes(search.slice(7)));
});

Deno.test("a local notebook's knock has the address handed over once, and never in the answer", async () => {
  const handed: string[] = [];
  const server = new LiveServer(undefined as never, (url) => handed.push(url));
  const knock = async (origin: string) => {
    const answer = await fetch(`${server.origin}/knock/${server.id}`, {
      method: "POST",
      headers: { origin },
    });
    return [answer.status, await answer.text()];
  };
  try {
    for (const origin of ["https://site.example", "http://localhost.site.example", "null"]) {
      assert.deepEqual(await knock(origin), [403, "Wrong origin."]);
    }
    assert.deepEqual(handed, []);
    for (const origin of ["http://localhost:8888", "http://127.0.0.1:8889"]) {
      assert.deepEqual(await knock(origin), [204, ""]);
    }
    assert.deepEqual(handed, [server.url]);
  } finally {
    await server.close();
  }
});

Deno.test("a view's code gives back each kind of change, or leaves a gap that cannot be applied", async () => {
  const parts = ['a "part"\n*/'];
  const changes = [
    GAIN,
    change.function("fn f() -> f32 {\n  return 1.0;\n}", { parts }),
    change.parameter("tint", [1e-7, -2, 1 / 3], { parts }),
    change.view("base", "linear"),
    change.axes("environment", "-x +z +y"),
    change.mapping("base", { flipGreen: true }),
    change.bone("head"),
    change.material("coat"),
    change.state({ cutoff: 0.25 }),
    change.localLight("kicker", null),
    change.localLight("kicker", { range: 2 }),
    change.rig("night"),
    change.camera("face"),
    change.pose({ morphs: { "left blink": 0.5 } }),
    change.animation("wave", 0.5, { parts }),
    change.target("rgba16float"),
  ];
  assert.equal(hashOf(evaluate(codeOf(changes, [])).changes), hashOf(changes));
  const gap = codeOf([change.texture("base", texture(1, 1, [0, 0, 0, 0]), { parts })], []);
  await assert.rejects(frame.with(...evaluate(gap).changes), /Cannot apply undefined/);
});

Deno.test("a live view refuses bad requests, and they change nothing", () =>
  withView(frame, {}, async (page, view) => {
    const cases: [unknown, RegExp][] = [
      ["{", /JSON/],
      [{ type: "eval", code: "1" }, /Cannot read this/],
      [{ type: "reset", more: 1 }, /more/],
      [{ type: "dolly", factor: 0 }, /factor/],
      ['{"type":"set","control":2,"component":0,"value":1e999}', /value/],
      [{ type: "set", control: 1e6, component: 0, value: 1 }, /No control/],
      [page.set("Scene", "exposure", 1, 1), /No component 1/],
      [page.set("Scene", "light intensity", -1), /Cannot change the light/],
      [{ type: "term", term: { name: "color", range: [1, 0] } }, /must rise/],
      [{ type: "pick", x: 64, y: 0, side: "B" }, /No pixel/],
      [{ type: "forget", point: 0 }, /No point/],
      [{ type: "values", x: 60, y: 0, width: 5, height: 1 }, /outside the frame/],
    ];
    for (const [request, reason] of cases) {
      assert.match((await page.ask(request)).status.refusal!, reason);
    }
    assert.deepEqual([view.changes, view.points, page.pictures.length], [[], [], 1]);
    page.socket.send("x".repeat(5000));
    assert.equal((await page.closed).code, 4000);
  }));

Deno.test("sliders set components by part, and the view's code makes its frame again", () =>
  withView(frame, {}, async (page, view) => {
    assert.deepEqual(page.sliders.map(({ label }) => label), [
      "gain",
      "light direction, degrees",
      "light intensity",
      "exposure, EV",
    ]);
    await page.assertShows(frame);
    await page.ask(
      page.set("All parts", "gain", 1),
      page.set("Part: left", "tint", 0.7, 1),
      page.set("Scene", "exposure", 0),
      { type: "pick", x: 16, y: 32, side: "B" },
    );
    const now = await view.frame();
    assertNear(await pixel(now, 16, 32), [0.8, 0.7, 0.1, 1]);
    assertNear(await pixel(now, 48, 32), [0.1, 0.4, 0.6, 1]);
    assert.equal(now.scene.display.exposure, 0);
    await page.assertShows(now);
    assert.equal(page.last.status.code, view.code);
    const pasted = evaluate(view.code);
    assert.equal((await frame.with(...pasted.changes)).id, now.id);
    assert.deepEqual(pasted.points, view.points);

    // Of two sliders on one parameter, the one that moved last counts.
    await page.ask(page.set("Part: left", "gain", 0.25));
    assertNear((await pixel(await view.frame(), 16, 32))[0], 0.2);
    await page.ask(page.set("All parts", "gain", 0.75));
    assertNear((await pixel(await view.frame(), 16, 32))[0], 0.6);

    await page.ask({ type: "reset" });
    assert.deepEqual([view.changes, view.points.length], [[], 1]);
    await page.assertShows(frame);
  }));

Deno.test("sliders are given by name, by range, or as a fit's parameters are", () =>
  withView(frame, {
    sliders: {
      gain: [0, 3],
      "left tint": { name: "tint", parts: "left", start: [1, 1, 1] },
      bias: { start: 0, range: [-2, 2], change: (bias) => change.sampler("base", { bias }) },
    },
  }, async (page, view) => {
    assert.deepEqual(
      page.sliders.slice(0, 3).map((
        { components, ranges, values },
      ) => [components, ranges[0], values]),
      [[[""], [0, 3], [0.5]], [["r", "g", "b"], [0, 2], [1, 1, 1]], [[""], [-2, 2], [0]]],
    );
    const set = page.set("", "bias", 1.5);
    await page.ask(set);
    const now = await view.frame();
    assertNear(await pixel(now, 16, 32), [0.5, 0.5, 0.5, 1]);
    assert.equal(now.scene.parts[0].material.slots.base.sampler.bias, 1.5);
    assert.equal((await frame.with(...evaluate(view.code).changes)).id, now.id);
    await page.ask({ type: "restore", control: set.control });
    assert.deepEqual(page.sliders[2].values, [0]);
  }));

Deno.test("a live view says what is wrong with its options", async () => {
  const cases: [unknown, RegExp][] = [
    [{ sliders: ["gian"] }, /No parameter "gian". Nearest: "gain"/],
    [{ sliders: "gain" }, /list of names/],
    [{ sliders: { gain: [3, 0] } }, /must rise/],
    [{ sliders: ["tint"] }, /Cannot slide tint: parts differ/],
    [{ sliders: { side: { start: 8, change: (x: number) => change.size(x, x) } } }, /size/],
    [{ against: frame.with(UNLIT) }, /await missing/],
    [{ against: change.size(32, 32) }, /is 32×32, and the frame is 64×64/],
    [{ against: change.parameter("none", 1) }, /No parameter "none"/],
    [{ term: "colour" }, /No term "colour"/],
    [{ points: [{ part: "top", triangle: 0, barycentrics: [1, 0, 0] }] }, /No part "top"/],
    [{ slider: [] }, /"slider"/],
  ];
  for (const [options, error] of cases) {
    await assert.rejects(lab.live(frame, options as LiveOptions), error);
  }
  await assert.rejects(lab.live(scene as never), /give a frame/);
});

Deno.test("orbit, pan, dolly and light move by what is asked, and the latest request wins", () =>
  withView(lit, {}, async (page, view) => {
    const after = async (...requests: object[]) => {
      await page.ask({ type: "reset" }, ...requests);
      return (await view.frame()).scene;
    };
    const orbit = await after({ type: "orbit", across: 90, up: 30 });
    assertNear(orbit.camera.position, [Math.sqrt(0.75), 0.5, 0], 1e-4);
    const { camera } = await after({ type: "pan", across: 0.25, up: -0.5 }, {
      type: "dolly",
      factor: 2,
    });
    assert.deepEqual([camera.position, camera.target], [[0.5, -1, 2], [0.5, -1, 0]]);
    const over = await after({ type: "orbit", across: 0, up: 200 });
    assert(over.camera.position[2] > 0, "it stops short of the pole");

    page.pictures.length = 0;
    const { light } = await after(...Array(60).fill({ type: "light", across: -1, up: 0 }));
    assertNear(light.direction, [-Math.sqrt(0.75), 0, 0.5], 1e-5);
    assert(page.pictures.length < 30, `${page.pictures.length} pictures were drawn`);
    await page.assertShows(await view.frame());
  }));

Deno.test("side A follows the camera and light, and keeps what it differs in", async () => {
  const moves = (page: Client) => [
    { type: "dolly", factor: 2 },
    page.set("Scene", "light intensity", 3),
    page.set("Part: left", "tint", 0.5),
  ];
  const far = change.camera({ position: [0, 0, 2] });
  const tint = change.parameter("tint", [0.5, 0.2, 0.1], { parts: "left" });
  const b = await lit.with(far, change.light({ intensity: 3 }), tint);
  const cases: [LiveOptions, Frame, string[]][] = [
    [{ show: "flicker" }, await lit.with(far, change.light({ intensity: 3 })), ["parameter tint"]],
    [{ against: UNLIT }, await b.with(UNLIT), ["term cloth.color"]],
    [
      { against: change.light({ intensity: 0.5 }) },
      await b.with(change.light({ intensity: 2.5 })),
      [
        "light intensity",
      ],
    ],
    [{ against: frame }, await frame.with(far), ["parameter tint", "term cloth.color"]],
  ];
  for (const [options, a, differences] of cases) {
    await withView(lit, options, async (page) => {
      const { picture } = await page.ask(...moves(page));
      await page.assertShows(a, b);
      assert.deepEqual(picture.differences!.toSorted(), differences);
    });
  }
});

Deno.test("a term has one range for both sides, its provenance, and readable values", () =>
  withView(frame, { show: "wipe", term: "cloth.color" }, async (page) => {
    const { picture, values } = await page.ask(page.set("All parts", "gain", 4.5))
      .then(() => page.ask({ type: "values", x: 0, y: 32, width: 17, height: 1 }));
    assert.deepEqual([picture.legend!.range, picture.legend!.provenance], [[0, 4], "evidence"]);
    assert.deepEqual(values.sides.A![16], ["0.4", "0.1", "0.05"]);
    assert.deepEqual([values.sides.B![16], values.sides.B![0]], [["3.6", "0.9", "0.45"], ["–"]]);
    // 0.4 and 3.6 of 4, in sRGB.
    assert.deepEqual(page.images.map((bytes) => bytes[4 * (32 * 64 + 16)]), [89, 243]);

    const term = { name: "cloth.color", channel: "cloth.color.y", range: [0, 0.5] };
    const { domain, legend } = (await page.ask({ type: "term", term })).picture;
    assert.match(domain, /Scalar.*Clipped above 0.5/);
    assert.deepEqual(
      [...page.images[1].subarray(4 * (32 * 64 + 16)).slice(0, 4)],
      legend!.strip.slice(-4),
    );
  }));

Deno.test("an error takes the picture's place, and an invalid frame says so", async () => {
  const ratio = change.term("cloth.color", "baseColor / by", { parameters: { by: 1 } });
  await withView(await lit.with(ratio), {}, async (page, view) => {
    const { failure } = await page.ask({ type: "term", term: { name: "colour" } });
    assert.match(failure.message, /No term "colour". Nearest/);
    assert.deepEqual(page.images, []);
    const { picture } = await page.ask(
      { type: "term", term: null },
      page.set("All parts", "by", 0),
    );
    assert.match(picture.faults[0], /^B is invalid: \d+ fragments/);
    assert.equal((await view.frame()).valid, false);
    assert.deepEqual((await page.ask({ type: "reset" })).picture.faults, []);
  });
});

Deno.test("a click keeps its point once, and its history and terms follow the view", () =>
  withView(frame, {}, async (page, view) => {
    const pick = (x: number) => ({ type: "pick", x, y: 30, side: "B" });
    const color = () =>
      page.last.details.inspection!.terms.find(([name]) => name === "cloth.color");
    const before = view.points;
    await page.ask(pick(48), pick(16), pick(16));
    assert.deepEqual(view.points, [await frame.pointAt(48, 30), await frame.pointAt(16, 30)]);
    assert.deepEqual(before, []);
    assert.match(page.last.details.inspection!.title, /^Point 2 at \(16, 30\): left/);
    assert.deepEqual(page.last.details.inspection!.history.map(([, outcome]) => outcome), [
      "written",
      "stored",
    ]);
    assert.deepEqual(color()!.slice(1, 3), ["0.4, 0.1, 0.05", "0.4, 0.1, 0.05"]);

    await page.ask(page.set("All parts", "gain", 1), { type: "pan", across: 0.125, up: 0 });
    assert.deepEqual(page.last.details.markers.map(({ x }) => x), [40, 8]);
    assert.deepEqual([page.last.details.inspection!.pixel, color()![1]], [
      [8, 30],
      "0.8, 0.2, 0.1",
    ]);
    const result = await lab.experiment({
      reference: frame,
      baseline: await view.frame(),
      variants: { halved: change.parameter("gain", 0.5) },
      points: view.points,
    });
    assert.equal(result.summary.get("improved", 1), 2);

    await page.ask({ type: "pan", across: 2, up: 0 });
    assert.equal(page.last.details.inspection!.title, "Point 2 is off screen");
    await page.ask(pick(32));
    assert.equal(page.last.details.inspection!.title, "Pixel at (32, 30): no surface");
    await page.ask({ type: "forget", point: 0 });
    assert.deepEqual(view.points.map(({ part }) => part), ["left"]);
  }));

Deno.test("a pixel of another model is inspected, and gives no point", async () => {
  const against = await lab.render(stage([[quad("left", { half: 0.9 })]]));
  await withView(frame, { against }, async (page, view) => {
    const { details } = await page.ask({ type: "pick", x: 16, y: 30, side: "A" });
    assert.match(details.inspection!.title, /^Pixel of A at \(16, 30\): left/);
    assert.deepEqual(view.points, []);
  });
});

Deno.test("eight views stay open, and one that is watched outlasts those that are not", () =>
  withView(frame, {}, async (page, watched) => {
    const views = [await lab.live(frame)];
    const oldest = views[0].url!;
    while (views.length < 10) views.push(await lab.live(frame));
    assert.deepEqual(views.map(({ url }) => url !== undefined), views.map((_, i) => i >= 3));
    await assert.rejects(fetch(oldest));
    assert.equal((await views[0].frame()).id, frame.id);
    await Promise.all(views.map((view) => view.close()));

    await page.ask(page.set("All parts", "gain", 1));
    page.socket.send('{"type":"close"}');
    await watched.closed();
    assert.deepEqual([watched.url, watched.changes.length], [undefined, 1]);
  }));

const SETUP = `
  const { lab, quad, stage } = await import("${import.meta.resolve("./support/lab.ts")}");
  const frame = await lab.render(stage([[quad("card")]]));
  const view = await lab.live(frame, { points: [await frame.pointAt(30, 30)] });`;

Deno.test("a script that leaves a view open ends", async () => {
  const { success, stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["eval", `${SETUP} console.log(view.url);`],
    cwd: import.meta.dirname,
    signal: AbortSignal.timeout(300_000),
  }).output();
  assert(success);
  assert.match(new TextDecoder().decode(stdout), /^http:\/\/127\.0\.0\.1:\d+\/\?token=/);
});

Deno.test("a headless view has no port, and gives the same still each run", () =>
  inTempFolder(async (folder) => {
    const cells = [
      SETUP,
      "[view.url, view.points.length, (await view.frame()).id === frame.id].join()",
    ]
      .map((source) => ({ cell_type: "code", source }));
    await Deno.writeTextFile(`${folder}/live.ipynb`, JSON.stringify({ cells }));
    const run = () => runNotebook(`${folder}/live.ipynb`);
    const [first, second] = [await run(), await run()];
    assert.deepEqual(first, second);
    const [[still, note, ...rest], [facts]] = first.cells.map(({ outputs }) =>
      outputs as { data: Record<string, string> }[]
    );
    const png = Uint8Array.fromBase64([still.data["image/png"]].flat().join(""));
    assert((await decodePicture(png)).height > 64);
    assert.match(String(note.data["text/html"]), /^<div><small>A still\./);
    assert.deepEqual(rest, []);
    assert.match(String(facts.data["text/plain"]), /,1,true/);
  }));
