import assert from "node:assert/strict";
import { type Change, change, type DivergenceRow, FAMILIES, type Frame } from "@twinshade/lab";
import { assertNear, cloth, lab, quad, stage, texture, UNLIT } from "./support/lab.ts";
import { Random } from "./support/random.ts";
import { steppedMips } from "./support/textures.ts";

const SOURCE = `
import package::{inputs::parameters, light::light, surface::Surface};

fn halve(x: f32) -> f32 {
  let half = 0.5 * x;
  return half;
}

fn own(surface: Surface) -> vec3f {
  let early = surface.uv.x * 0.1;
  let noise = fract(early * parameters.grain);
  var sum = 0.0;
  for (var i = 0; i < i32(parameters.trips); i++) {
    let head = f32(i) + 1.0;
    for (var j = 0; j < 2; j++) {
      let tap = halve(head + select(0.0, parameters.bump, i == 1 && j == 1));
      sum += tap;
    }
    let tail = head + select(0.0, parameters.lift, i == 0);
  }
  if parameters.extra > 0.0 {
    let bonus = 1.0;
    sum += bonus;
  }
  let late = sum * parameters.gain;
  let color = vec3f(late, noise, early);
  return color * light.color;
}`;
const OWN = {
  shade: "package::own::own",
  slots: {},
  parameters: { grain: 1, trips: 3, bump: 0, lift: 0, extra: 0, gain: 1 },
  state: FAMILIES.cloth.state,
  edits: [],
};
const own = await lab.render(stage([[quad("card"), OWN]], {}, { "own.wgsl": SOURCE }));
const points = await own.pick({ count: 24 });
const set = change.parameter;
const brief = ({ verdict, term }: DivergenceRow) => `${verdict} ${term}`;
const between = async (frame: Frame, ...changes: Change[]) =>
  (await frame.divergence(await frame.with(...changes), points)).rows;
const only = (rows: readonly DivergenceRow[]) => [...new Set(rows.map(brief))].join(" | ");

Deno.test("the first divergence has both values, the input that differs, and the next cause", async () => {
  const found = await own.divergence(
    await own.with(set("gain", 2), change.light({ intensity: 3 })),
    points,
  );
  const [row] = found.rows;
  assert.deepEqual(
    [brief(row), row.value, row.otherValue, row.difference, row.nextCause, row.identicalInputs],
    ["differs own.late", 6, 12, -6, "shade()", true],
  );
  assert.match(row.note!, /inputs that differ: .*parameters\.gain/);
  assertNear(row.pixelError, 30 / 36);
  const [summary, more] = found.summary.objects();
  assert.deepEqual([summary.term, summary.points, summary.share, more], [
    "own.late",
    24,
    1,
    undefined,
  ]);
  assert.equal(summary.note, row.note);
  assert.equal(only((await own.divergence(own, points)).rows), "same null");
});

Deno.test("loops are followed in the order in which they run, and so are terms that ran on one side", async () => {
  assert.equal(only(await between(own, set("bump", 1))), "differs own.tap[1][1]/halve.half");
  assert.equal(only(await between(own, set("bump", 1), set("lift", 1))), "differs own.tail[0]");
  const [fewer] = await between(own, set("trips", 2));
  assert.deepEqual([fewer.term, fewer.value, fewer.otherValue], ["own.head[2]", 3, null]);
  assert.match(fewer.note!, /executed only in this frame/);
  const [more] = await between(own, set("extra", 1));
  assert.deepEqual([more.term, more.value, more.otherValue], ["own.bonus", null, 1]);
});

Deno.test("a term that one shader lacks is no divergence by itself, but is named beside one", async () => {
  const halving = (by: number) =>
    change.function(`fn halve(x: f32) -> f32 { let part = x / ${by}.0; return part; }`);
  assert.equal(only(await between(own, halving(2))), "same null");
  const [row] = await between(own, halving(3));
  assert.equal(row.term, "own.tap[0][0]");
  assert.match(row.note!, /only in this frame: .*halve\.half; only in the other: .*halve\.part/);
  const [edited] = await between(own, change.term("early", "0.5"));
  assert.deepEqual([edited.term, edited.note], ["own.early", "the code differs"]);
});

Deno.test("rounding in an early term hides no later cause, even where it is magnified", async () => {
  const grainy = await own.with(set("grain", 1e6));
  const rounded = change.term("early", "surface.uv.x * tenth", { parameters: { tenth: 0.1 } });
  assert.equal(only(await between(grainy, rounded, set("gain", 1.001))), "differs own.late");
  assert.equal(only(await between(grainy, rounded)), "ill-conditioned own.noise");
  assert.equal(only(await between(own, rounded)), "same null");
  const spoilt = await grainy.twinDivergence(points, {
    twinOf: await grainy.with(set("gain", 1.001)),
  });
  assert.equal(only(spoilt.rows), "wrong own.late");
});

Deno.test("what enters outside any term is named: a return, the surface, visibility, the target", async () => {
  const [lit] = await between(own, change.light({ intensity: 2 }));
  assert.deepEqual([lit.term, lit.note], ["shade()", "inputs that differ: light.color"]);
  const moved = await between(own, change.camera({ position: [0.2, 0, 1] }), set("gain", 2));
  assert.deepEqual([only(moved), moved[0].nextCause, moved[0].identicalInputs], [
    "differs surface",
    "own.late",
    false,
  ]);
  assert.match(moved[0].note!, /visibility was redrawn/);
  const hidden = await own.with(change.state({ visible: false }));
  const [gone] = (await own.divergence(hidden, points)).rows;
  assert.deepEqual([gone.term, gone.note!.split(";")[0]], ["visibility", "hidden in the other"]);
  const [neither] = (await hidden.divergence(hidden, points)).rows;
  assert.deepEqual([neither.verdict, neither.note], [null, "hidden"]);
  assert.equal(only(await between(own, change.target("rgba16float"))), "differs target");
});

Deno.test("a layer in front is searched too", async () => {
  const glass = cloth({
    parameters: { opacity: 0.5, tint: [0.5, 0.5, 0.5] },
    state: { alpha: "blend", castsShadow: false },
  });
  const frame = await lab.render(
    stage([[quad("card")], [quad("glass", { z: 0.1 }), glass]]),
    UNLIT,
  );
  const found = async (edit: Change) =>
    (await between(frame, edit)).map((row) => [row.term, row.layer])[0];
  const parts = { parts: "glass" };
  assert.deepEqual(await found(set("tint", [1, 0, 0], parts)), ["cloth.baseColor", "glass"]);
  assert.deepEqual(await found(change.state({ alpha: "multiply" }, parts)), ["blending", "glass"]);
  assert.deepEqual(await found(change.state({ visible: false }, parts)), ["visibility", "glass"]);
});

Deno.test("a point that the other frame discards diverges in its coverage, whichever is opaque", async () => {
  const solid = await lab.render(stage([[quad("card"), FAMILIES.toon]]));
  const gone = await solid.with(
    change.state({ alpha: "mask" }),
    set("opacity", 0),
    set("clipHighlight", 0),
  );
  for (const [a, b] of [[solid, gone], [gone, solid]]) {
    const [row] = (await a.divergence(b, points)).rows;
    assert.match(brief(row), /^differs toonCoverage\.clip/);
    assert.doesNotMatch(row.note!, /rt\dMap/);
  }
});

Deno.test("bad input to a divergence is refused", async () => {
  await assert.rejects(own.divergence(own.with() as never, points), /not a frame/);
  await assert.rejects(own.divergence(own, []), /at least one point/);
  await assert.rejects(own.twinDivergence(own as never, points as never), /use these points/);
  await assert.rejects(own.twinDivergence(points, { tolerance: -1 }), /tolerance/);
  await assert.rejects(
    own.divergence(await lab.render(stage([[quad("other")]])), points),
    /meshes differ/,
  );
});

Deno.test("the GPU and the twin agree on a stable shader, and a spoilt twin is wrong where it was spoilt", async () => {
  assert.equal(only((await own.twinDivergence(points)).rows), "same null");
  for (
    const [spoil, term] of [
      [set("bump", 0.01), "own.tap[1][1]/halve.half"],
      [set("trips", 1), "own.head[1]"],
      [set("trips", 5), "own.head[3]"],
      [change.light({ intensity: 1.01 }), "shade()"],
    ] as const
  ) {
    const { rows } = await own.twinDivergence(points, { twinOf: await own.with(spoil) });
    assert.equal(only(rows), `wrong ${term}`);
  }
});

Deno.test("a cancellation and a low-roughness GGX are ill-conditioned, and never wrong", async () => {
  const ggx = (sine2: string) =>
    change.function(`fn own(surface: Surface) -> vec3f {
      let half = normalize(vec3f(0.004 * (surface.uv - 0.5).xy, 1.0));
      let a2 = parameters.gain * 1e-6;
      let d = ${sine2} + half.z * half.z * a2;
      let lobe = a2 / (d * d);
      return vec3f(lobe);
    }`);
  const unstable = await own.with(ggx("1.0 - half.z * half.z"));
  const stable = await own.with(ggx("dot(half.xy, half.xy)"));
  const cancelling = await own.with(
    change.term("late", "floor(early * 1e3 + big) - big", { parameters: { big: 1e9 } }),
  );
  for (
    const [{ rows }, term] of [
      [await unstable.twinDivergence(points), "own.lobe"],
      [await cancelling.twinDivergence(points), "own.late"],
      [await stable.divergence(unstable, points), "own.lobe"],
    ] as const
  ) {
    const off = rows.filter(({ verdict }) => verdict !== "same");
    assert.equal(only(off), `ill-conditioned ${term}`);
    assert(off.length > 18 && off.every((row) => row.rounding! > Math.abs(row.difference!) / 8));
  }
  assert.equal(only((await stable.twinDivergence(points)).rows), "same null");
});

Deno.test("a level of 4.5, give or take one last place, is ill-conditioned, and another texture is wrong", async () => {
  const mirror = await lab.render(
    stage([[quad("card")]]),
    change.texture("environment", steppedMips(128, "cube", (mip) => mip % 2 ? 100 : 1)),
    change.term("cloth.color", "reflection"),
    change.term("clothReflection.mip", "level", { parameters: { level: 4.2 } }),
  );
  const rows: DivergenceRow[] = [];
  for (const level of [4.5 - 2 ** -21, 4.5, 4.5 + 2 ** -21]) {
    const frame = await mirror.with(set("level", level));
    for (const sampling of ["8-bit", "lavapipe"] as const) {
      rows.push(...(await frame.twinDivergence(points.slice(0, 2), { sampling })).rows);
    }
  }
  // The two models break the tie in opposite ways, so one of them parts from any adapter.
  const off = rows.filter(({ pixelError }) => pixelError! > 0.01);
  const lookup = "cloth.reflection/environmentReflection.radiance/sampleCube.texel";
  assert.equal(only(off), `ill-conditioned ${lookup}`);
  assert.match(off[0].note!, /on a tie/);
  assert(rows.every(({ verdict }) => verdict !== "wrong"));

  const biased = await mirror.with(change.sampler("environment", { minLod: 5 }));
  assert.equal(
    only((await mirror.twinDivergence(points, { twinOf: biased })).rows),
    `wrong ${lookup}`,
  );
  const grey = await mirror.with(
    change.texture("base", texture(1, 1, [128, 128, 128, 255], "srgb")),
  );
  const undecoded = await grey.twinDivergence(points, {
    twinOf: await grey.with(change.view("base", "linear")),
  });
  assert.equal(only(undecoded.rows), "wrong cloth.baseColor/sampleMap.texel");
});

Deno.test("an outline that a filtered map displaces is not called wrong", async () => {
  const frame = await lab.render(await lab.sample({ look: "toon", size: [96, 96] }));
  const shell = (await frame.history(
    Array.from({ length: 96 * 24 }, (_, i) => [i % 96, Math.floor(i / 96) + 10] as const),
  ))
    .objects().filter(({ part, outcome }) => outcome === "written" && part.endsWith("outline"));
  const { rows } = await frame.twinDivergence(
    await Promise.all(shell.map(({ x, y }) => frame.pointAt(x, y))),
  );
  assert(rows.some(({ verdict }) => verdict === "sampler"));
  assert.deepEqual(rows.filter(({ verdict }) => verdict === "wrong"), []);
});

const PLANTS = Number(Deno.env.get("DIVERGENCE_PLANTS") ?? 2);

for (const [seed, look] of (["stylized", "eyes", "toon", "probes"] as const).entries()) {
  Deno.test(`in the ${look} sample, a random term that is edited is the first divergence`, async () => {
    const random = new Random(seed);
    const frame = await lab.render(await lab.sample({ look, size: [96, 96] }));
    const spread = await frame.pick({ count: 40, seed });
    const reals = frame.terms().objects().filter(({ type }) => /^(f32|vec\d<f32>)$/.test(type));
    for (let planted = 0; planted < PLANTS;) {
      const { term } = random.of(reals), { part } = random.of(spread);
      const edit = change.term(term, `${term.match(/\.(\w+)[^.]*$/)[1]} * 1.01 + 0.003`, {
        parts: part,
      });
      const edited = await frame.with(edit).catch((error) => {
        if (!/^No term|ambiguous/.test(error.message)) throw error;
      });
      if (!edited) continue;
      const { rows } = await frame.divergence(
        edited,
        spread.filter((point) => point.part === part),
      );
      const found = rows.filter(({ verdict }) => verdict !== "same");
      // An edit in a branch that no point takes alters nothing.
      assert(rows.every((row) => row.verdict !== "same" || row.pixelError === 0), term);
      if (found.length === 0) continue;
      assert.equal(only(found).replaceAll(/\[\d+\]/g, "[i]"), `differs ${term}`);
      planted++;
    }
  });
}
