import assert from "node:assert/strict";
import { change } from "@twinshade/lab";
import type { Frame, Material, Mesh, RenderState } from "@twinshade/lab";
import { assertNear, lab, pixel, quad, stage, termAt } from "./support/lab.ts";
import {
  assertTwinAgrees,
  fieldOf,
  flat,
  FROM_AFAR,
  material,
  paint,
  painted,
} from "./support/materials.ts";
import { Random } from "./support/random.ts";

const [RED, GREEN, BLUE] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
const NOTHING = [0, 0, 0, 0];
const FACTOR = [0.673859537, 0.531917334, 0.567861497];

/** Draws parts in order, and checks the whole frame against the twin. */
async function drawn(...parts: [Mesh, Material][]): Promise<Frame> {
  const frame = await lab.render(stage(parts), FROM_AFAR);
  await assertTwinAgrees(frame, { most: 1e-4 });
  return frame;
}

/** Its diagonal passes through no pixel's centre, so no rasteriser has a tie to break. */
const card = (name: string, z: number, x = 0) => quad(name, { x, y: 1 / 128, z });
const middle = (frame: Frame) => pixel(frame, 30, 30);

Deno.test("culling drops back faces, front faces or neither, under a mirroring bone too", async () => {
  const frame = await drawn([card("card", 0), paint(RED)]);
  for (const [cull, front, back] of [["back", 1, 0], ["front", 0, 1], ["none", 1, 1]] as const) {
    const alphaAfter = async (transform: object) =>
      (await middle(
        await frame.with(change.state({ cull }), change.pose({ nodes: { root: transform } })),
      ))[3];
    const poses = [{}, { turn: [0, 180, 0] }, { scale: [-1, 1, 1] }, { scale: [1, 1, -1] }];
    assert.deepEqual(await Promise.all(poses.map(alphaAfter)), [front, back, front, back], cull);
  }
});

Deno.test("each depth test passes what it names, for opaque and blended parts alike", async () => {
  const cases = {
    nearer: [1, 0, 0],
    nearerOrEqual: [1, 1, 0],
    equal: [0, 1, 0],
    always: [1, 1, 1],
  };
  for (const alpha of ["opaque", "blend"] as const) {
    for (const [depthTest, want] of Object.entries(cases)) {
      const tested = paint(GREEN, { alpha, depthTest } as Partial<RenderState>);
      const frames = await Promise.all(
        [0.1, 0, -0.1].map((z) =>
          drawn([card("first", 0), paint(RED)], [card("second", z), tested])
        ),
      );
      const greens = await Promise.all(frames.map(async (frame) => (await middle(frame))[1]));
      assertNear(greens, want, 1e-6, `${alpha} ${depthTest}`);
    }
  }
});

Deno.test("a part that writes no depth is drawn over by a farther one", async () => {
  const frame = await drawn([card("near", 0.1), paint(RED, { depthWrite: false })], [
    card("far", 0, 0.25),
    paint(GREEN),
  ]);
  assertNear([await middle(frame), await pixel(frame, 18, 30)], [GREEN, 1, RED, 1]);
});

Deno.test("a prepass lets an equal test pass, and keeps only the nearest of a blended part's layers", async () => {
  const primed = { depthTest: "equal", depthPrepass: true } as const;
  const frame = await drawn([card("card", 0), paint(RED, primed)]);
  assertNear(await middle(frame), [RED, 1]);
  assertNear(await middle(await frame.with(change.state({ depthPrepass: false }))), NOTHING);

  const glass = paint(GREEN, { alpha: "blend", ...primed }, 0.5);
  const layers = await drawn([card("wall", -0.2), paint(RED)], [card("far", 0), glass], [
    card("near", 0.1),
    glass,
  ]);
  assertNear(await middle(layers), [0.5, 0.5, 0, 1]);
  const faint = await layers.with(change.parameter("opacity", 0.25, { parts: "near" }));
  // Under the cutoff it primes nothing, so the far layer is the one that is level.
  assertNear(await middle(faint), [0.5, 0.5, 0, 1]);
});

Deno.test("an opacity that is level with the cutoff passes at every pixel", async () => {
  const frame = await drawn([card("card", 0.1), paint(RED, { alpha: "mask", cutoff: 1 })]);
  assert.equal((await frame.checkTwin()).coveredPixels, 32 * 32);
});

Deno.test("a stencil test shows a brow through the fringe, whichever comes first", async () => {
  const fringe: [Mesh, Material] = [
    card("fringe", 0.2),
    paint(RED, { stencil: 6, stencilTest: "notEqual" }),
  ];
  const brow: [Mesh, Material] = [card("brow", 0, 0.5), paint(GREEN, { stencil: 6 })];
  const sides = async (frame: Frame) => [await pixel(frame, 20, 30), await pixel(frame, 40, 30)];
  assertNear(await sides(await drawn(brow, fringe)), [RED, 1, GREEN, 1]);
  const frame = await drawn(fringe, brow);
  assertNear(await sides(frame), [RED, 1, GREEN, 1]);
  const set = (fields: Partial<RenderState>, parts = "fringe") =>
    frame.with(change.state(fields, { parts }));
  assertNear(await sides(await set({ stencilTest: "equal" })), [NOTHING, RED, 1]);
  assertNear(await sides(await set({ stencil: 5 }, "brow")), [RED, 1, RED, 1]);
  assertNear(await sides(await set({ visible: false }, "brow")), [RED, 1, RED, 1]);
});

Deno.test("a stencil test that always passes draws a part among the tested ones, with no value of its own", async () => {
  const shown = async (stencilTest: RenderState["stencilTest"]) =>
    middle(
      await drawn(
        [card("tested", 0), paint(RED, { stencil: 1, stencilTest: "notEqual" })],
        [card("other", 0), paint(GREEN, { stencil: 2, stencilTest })],
        [card("over", 0.1), paint(BLUE, { alpha: "blend", stencil: 2, stencilTest: "equal" }, 0.5)],
      ),
    );
  assertNear(await shown("off"), [0.5, 0, 0.5, 1], 1e-5);
  assertNear(await shown("always"), [...GREEN, 1], 1e-5);
});

Deno.test("a premultiplied layer hides its share and adds its whole colour", async () => {
  for (const opacity of [0, 0.25]) {
    const frame = await drawn(
      [card("back", 0), paint(RED)],
      [
        card("glaze", 0.1, 0.25),
        paint([0, 0.5, 0], { alpha: "premultiplied", castsShadow: false }, opacity),
      ],
    );
    assertNear(await middle(frame), [1 - opacity, 0.5, 0, 1], 1e-5);
    assertNear(await pixel(frame, 52, 30), [0, 0.5, 0, opacity], 1e-5);
    assert.equal((await frame.pointAt(30, 30)).part, "glaze");
  }
});

Deno.test("a shadow card multiplies by the published factor, and adds no coverage or shadow", async () => {
  const frame = await drawn(
    [card("face", 0), material("simpleEye", { parameters: { tint: [0.5, 1, 2] } })],
    [card("card", 0.1, 0.5), material("shadowCard")],
  );
  assertNear(await pixel(frame, 40, 30), [0.5 * FACTOR[0], FACTOR[1], 2 * FACTOR[2], 1]);
  assertNear(await pixel(frame, 56, 30), NOTHING);
  const faded = await frame.with(
    change.texture("shape", flat(0.5, 0, 0, 1)),
    change.parameter("factor", [0, 0.5, 1]),
  );
  assertNear(await pixel(faded, 40, 30), [0.25, 0.75, 2, 1]);
  const confined = await frame.with(
    change.state({ stencil: 1, stencilTest: "equal" }, { parts: "card" }),
  );
  assertNear(await pixel(confined, 40, 30), [0.5, 1, 2, 1]);
  const marked = await confined.with(change.state({ stencil: 1 }, { parts: "face" }));
  assertNear(await pixel(marked, 40, 30), await pixel(frame, 40, 30));
});

Deno.test("a card darkens the transparent layers behind it, and not those before it", async () => {
  const dark = material("shadowCard", { parameters: { factor: [0.5, 0.5, 0.5] } });
  const glass = paint(GREEN, { alpha: "blend" }, 0.5);
  const stack = async (z: number, ...more: [Mesh, Material][]) =>
    await middle(await drawn([card("card", z), dark], [card("glass", 0.2), glass], ...more));
  const wall: [Mesh, Material] = [card("wall", 0), paint(RED)];
  assertNear(await stack(0.3, wall), [0.25, 0.25, 0, 1]);
  assertNear(await stack(0.1, wall), [0.25, 0.5, 0, 1]);
  assertNear(await stack(-0.1, wall), [0.5, 0.5, 0, 1]);
  assertNear(await stack(0.3), [0, 0.25, 0, 0.5]);
});

Deno.test("a card and the surface under it can both be picked, probed and pictured", async () => {
  const frame = await drawn([card("face", 0), paint(BLUE)], [
    card("card", 0.1),
    material("shadowCard"),
  ]);
  assertNear(await termAt(frame, 30, 30, "cardFactor"), FACTOR);
  const beneath = await frame.probe(
    await frame.pick({ part: "face", count: 1 }),
    "simpleEye.color",
  );
  assertNear(beneath.array("gpu"), BLUE);
  assert.equal((await frame.pick({ part: "card", count: 1 }))[0].part, "card");
  assertNear((await fieldOf(frame, "simpleEye.color"))(30, 30), BLUE);
  assertNear((await fieldOf(frame, "cardShape"))(30, 30), [1]);
});

Deno.test("the twin's rasteriser finds the GPU's faces under random mixtures of states", async () => {
  const random = new Random(4);
  const base = painted((u) => [1, 1, 1, u < 0.5 ? 0.2 : 0.8]);
  const start = await lab.render(
    stage([0.1, 0, 0.2, -0.1, 0.3].map((z, i) => [
      card(`${i}`, z, (i - 2) / 8),
      material("simpleEye", {
        slots: { base },
        parameters: { tint: random.list(3, () => random.between(0, 1)) },
      }),
    ])),
    FROM_AFAR,
    change.sampler("base", { wrapU: "clamp-to-edge" }),
  );
  for (let trial = 0; trial < 16; trial++) {
    const states = random.list(4, (): Partial<RenderState> => ({
      alpha: random.of(["opaque", "mask", "blend", "multiply", "premultiplied"]),
      cull: random.of(["back", "back", "back", "front"]),
      depthTest: random.of(["nearer", "nearerOrEqual", "equal", "always"]),
      depthWrite: random.of([true, false]),
      depthPrepass: random.of([true, false]),
      stencil: random.below(2),
      stencilTest: random.of(["off", "off", "equal", "notEqual", "always"]),
    }));
    const frame = await start.with(
      ...states.map((state, i) => change.state(state, { parts: `${i + 1}` })),
    );
    const { visibilityMismatches, maxError } = await frame.checkTwin();
    assert(
      visibilityMismatches === 0 && (maxError ?? 0) < 1e-3,
      `${visibilityMismatches} ${maxError} ${JSON.stringify(states)}`,
    );
  }
});
