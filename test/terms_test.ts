import assert from "node:assert/strict";
import { applyChanges, change, FAMILIES, ShaderError } from "@twinshade/lab";
import { assertNear, lab, pixel, quad, stage, termAt } from "./support/lab.ts";

const SOURCE = `
import package::surface::Surface;
import package::inputs::parameters;
const SCALE = 2.0;
struct Both { sum: f32, flags: vec2<bool> }

// Evidence: a test.
fn decode(packed: f32) -> f32 {
  let xy = packed * SCALE;
  return xy;
}

fn hair(surface: Surface) -> vec3f {
  let n1 = decode(1.0);
  let n2 = decode /* ( */ (parameters.second);
  let both = Both(decode(10.0) + decode(20.0), vec2(true, false));
  let big = vec2(-2147483647i, 16777217i);
  var total = 0.0;
  for (var i = 0; i < 3; i++) {for (var j = 0; j < 2; j++) {
      if i == 1 && j == 0 { continue; }
      let step = decode(f32(10 * i + j));
      total += step;
  }}
  if n1 > 100.0 {
    let rare = 1.0;
    total = rare;
  }
  return vec3f(n1, n2, total);
}`;

const material = {
  shade: "package::own::hair",
  slots: {},
  parameters: { second: 3 },
  state: FAMILIES.cloth.state,
  edits: [],
};
const scene = stage([[quad("hair", { x: -0.5 }), material], [quad("cloth", { x: 0.5 })]], {}, {
  "own.wgsl": SOURCE,
});
const frame = await lab.render(scene);
const hairPixel = async (...changes: Parameters<typeof frame.with>) =>
  (await pixel(await frame.with(...changes), 16, 30)).slice(0, 3);

Deno.test("every let is a term, addressed by its call path, with its provenance", () => {
  const terms = (frame.terms().objects() as { term: string; provenance: string }[]).filter((
    { term },
  ) => term.startsWith("hair"));
  assert.deepEqual(terms.map(({ term }) => term), [
    "hair.n1/decode.xy",
    "hair.n1",
    "hair.n2/decode.xy",
    "hair.n2",
    "hair.both/decode#1.xy",
    "hair.both/decode#2.xy",
    "hair.both",
    "hair.big",
    "hair.step[i][i]/decode.xy",
    "hair.step[i][i]",
    "hair.rare",
  ]);
  assert.deepEqual(terms.slice(0, 2).map(({ provenance }) => provenance), ["evidence", "unstated"]);
});

Deno.test("every term of the cloth material states its provenance", () => {
  const terms = (frame.terms().objects() as { term: string; provenance: string }[]).filter((
    { term },
  ) => term.startsWith("cloth"));
  assert(terms.length > 50);
  assert.deepEqual(terms.filter(({ provenance }) => provenance === "unstated"), []);
});

Deno.test("a probe reads calls, iterations, members and whole integers", async () => {
  assert.deepEqual(await termAt(frame, 16, 30, "n2/decode.xy"), [6]);
  assert.deepEqual(await termAt(frame, 16, 30, "decode#2.xy"), [40]);
  assert.deepEqual(await termAt(frame, 16, 30, "step[2][1]/decode.xy"), [42]);
  assert.deepEqual(await termAt(frame, 16, 30, "step[1][1]"), [22]);
  assert.deepEqual(await termAt(frame, 16, 30, "hair.both"), [60, 1, 0]);
  assert.deepEqual(await termAt(frame, 16, 30, "big"), [-2147483647, 16777217]);
});

Deno.test("a term that did not execute is null, with the reason", async () => {
  const table = await frame.probe([await frame.pointAt(16, 30)], [
    "rare",
    "step[1][0]",
    "step[3][0]",
    "gate",
  ]);
  assert.deepEqual([...table.array("gpu"), ...table.array("twin")], Array(8).fill(null));
  assert.deepEqual(table.array("reason"), [
    ...Array(3).fill("did not execute"),
    "not in this material",
  ]);
});

Deno.test("a change to a term reaches one call path and no other", async () => {
  assert.deepEqual(await hairPixel(), [2, 6, 106]);
  assert.deepEqual(await hairPixel(change.term("n1/decode.xy", "packed + SCALE * 4")), [9, 6, 106]);
  assert.deepEqual(await hairPixel(change.term("step[i][i]/decode.xy", "1 // once each")), [
    2,
    6,
    5,
  ]);
});

Deno.test("changes stack, keep addresses, and can use the old value", async () => {
  const changed = await frame.with(
    change.term("n1/decode.xy", "xy + 1"),
    change.term("n1/decode.xy", "xy * xy"),
    change.term("hair.n1", "-n1"),
  );
  assert.deepEqual(await pixel(changed, 16, 30), [-9, 6, 106, 1]);
  assert.deepEqual(await termAt(changed, 16, 30, "hair.n1/decode.xy"), [9]);
});

Deno.test("a term's old value is computed once, in the term's own type", async () => {
  assert.deepEqual(await hairPixel(change.term("hair.n1", "1"), change.term("hair.n1", "n1 / 2")), [
    0.5,
    6,
    106,
  ]);
  assert.deepEqual(
    await hairPixel(change.term("hair.n1", "n1 * n1"), change.term("n1/decode.xy", "3")),
    [9, 6, 106],
  );
  const cleared = await frame.with(
    change.term("hair.n1", "n1 * n1"),
    change.term("hair.n1", "n1 + 1"),
    change.term("hair.n1", "7"),
  );
  await assert.rejects(cleared.term("n1/decode.xy"), /No term/);
});

Deno.test("replacing a function keeps edits to terms, or refuses to drop them", async () => {
  const edit = change.term("n1/decode.xy", "xy + 1");
  assert.deepEqual(
    await hairPixel(edit, change.function("fn decode(p: f32) -> f32 { let xy = -p; return xy; }")),
    [0, -3, -53],
  );
  await assert.rejects(
    frame.with(edit, change.function("fn decode(p: f32) -> f32 { return p; }")),
    /would remove hair.n1\/decode.xy/,
  );
});

Deno.test("a material that could only draw wrongly is refused", async () => {
  const attempt = async (fields: object, source = SOURCE, file = "own.wgsl") =>
    await lab.render(stage([[quad("hair"), { ...material, ...fields }]], {}, { [file]: source }));
  await assert.rejects(attempt({ state: { cull: "none" } }), /state.alpha/);
  await assert.rejects(
    attempt({ parameters: { target: 1 } }),
    /"target" is not a name that WGSL allows/,
  );
  await assert.rejects(
    attempt({}, SOURCE.replace("const SCALE = 2.0;", "var<uniform> SCALE: f32;")),
    /Nothing binds SCALE[^]*own.wgsl:4/,
  );
  await assert.rejects(
    attempt({}, SOURCE.replace("-> vec3f", "-> vec4f")),
    /hair must have the signature/,
  );
  await assert.rejects(attempt({}, SOURCE, "my-own.wgsl"), /Cannot import my-own.wgsl/);
});

Deno.test("an expression can bring in parameters and call the library", async () => {
  const promoted = change.term(
    "n1/decode.xy",
    "gain * package::color::luma(vec3f(parameters.second))",
    { parameters: { gain: 2 } },
  );
  assertNear(await hairPixel(promoted), [6, 6, 106], 1e-5);
  assertNear(await hairPixel(promoted, change.parameter("gain", 5)), [15, 6, 106], 1e-5);
});

Deno.test("a function is replaced for all its callers", async () => {
  assert.deepEqual(
    await hairPixel(change.function("fn decode(packed: f32) -> f32 { return -packed; }")),
    [-1, -3, -53],
  );
  assert.throws(
    () => applyChanges(scene, change.function("fn decode(packed: vec2f) -> f32 { return 1; }")),
    /have the signature \(f32\) -> f32/,
  );
});

Deno.test("a wrong name suggests the nearest, and an ambiguous one lists its matches", async () => {
  assert.throws(
    () => applyChanges(scene, change.term("clothEndpoints.gaet", "1.0")),
    /Nearest: "cloth.endpoints\/clothEndpoints.gate"/,
  );
  assert.throws(
    () => applyChanges(scene, change.term("decode.xy", "1.0")),
    /ambiguous[^]*hair.n1\/decode.xy[^]*hair.n2\/decode.xy/,
  );
  assert.throws(
    () => applyChanges(scene, change.term("gate", "1.0", { parts: "hair" })),
    /No term "gate"/,
  );
  assert.throws(
    () => applyChanges(scene, change.term("both/decode.xy", "1.0")),
    /ambiguous[^]*#1[^]*#2/,
  );
  assert.throws(() => applyChanges(scene, change.term("step[0][1]", "1.0")), /one iteration only/);
  await assert.rejects(frame.term("blnd"), /Nearest: "cloth.endpoints\/clothEndpoints.blend"/);
  await assert.rejects(frame.term("hair.step"), /an iteration for each \[i\]/);
});

Deno.test("a wrong expression is reported at the user's own text", async () => {
  const cases: [string, RegExp, string][] = [
    ["min(rampE.a, shadw)", /Nothing is named "shadw" here. Nearest: "shadow"/, "1:14"],
    ["1.0 +\n  * ,", /Cannot parse/, "2:"],
    ["min(1.0,", /Cannot parse/, "1:"],
    ["1.0; const more = 2.0", /exactly one expression/, "1:1"],
    ["rampE.rgb", /is f32, but the expression is vec3<f32>/, "1:1"],
    ["0.5 * dot(rampE, diffuse)", /Cannot apply dot to vec4<f32>, vec3<f32>/, "1:7"],
    ["1.0 - fwidth(shadow)", /Cannot use fwidth/, "1:7"],
    ["package::color::luma(shadow)", /luma takes \(vec3<f32>\), but is given \(f32\)/, "1:1"],
    ["package::color::luma(vec3f(shadow, shadow))", /The GPU cannot compile/, "1:1"],
  ];
  for (const [expression, problem, position] of cases) {
    await assert.rejects(frame.with(change.term("gate", expression)), (error: Error) => {
      assert(error instanceof ShaderError, error.stack);
      assert.match(error.message, problem);
      assert(
        error.message.includes(
          `at the expression for cloth.endpoints/clothEndpoints.gate:${position}`,
        ),
        error.message,
      );
      return true;
    });
  }
  assert.deepEqual(await hairPixel(change.parameter("second", 4)), [2, 8, 106]);
});

Deno.test("a fault that only the GPU finds is reported at its file and line", async () => {
  const broken = stage([[quad("hair"), material]], {}, {
    "own.wgsl": SOURCE.replace("total = rare;", "total = vec2f(rare);"),
  });
  await assert.rejects(lab.render(broken), /The GPU cannot compile[^]*at own.wgsl:26:/);
});
