import assert from "node:assert/strict";
import { assertNear, lab } from "./support/lab.ts";

const run = (body: string, type: string, x: number, precision?: "float32") =>
  lab.shader(`fn f(x: ${type}) -> ${type} { ${body} }`).twin("f", { precision })(x);

Deno.test("the twin follows WGSL where JavaScript differs", () => {
  assert.deepEqual([0.5, 1.5, 2.5, -2.5].map((x) => run("return round(x);", "f32", x)), [
    0,
    2,
    2,
    -2,
  ]);
  assert.equal(run("return x + 1;", "i32", 2 ** 31 - 1), -(2 ** 31));
  assert.equal(run("return x * x;", "u32", 0xffffffff), 1);
  assert.equal(run("return x % 3;", "i32", -7), -1);
  assert.equal(run("return 9 / x + 100 * (9 % x);", "i32", 0), 9);
  assert.equal(run("return f32(u32(x));", "f32", -3), 0);
  assert.equal(
    run("return f32(7 / 2) + 7.0 / 2 + 0x1p-2f + f32((1 << 40) >> 39);", "f32", 0),
    8.75,
  );
  assert.equal(run("return f32(select(7, 9, x > 0) / 2);", "f32", 1), 4);
  assert.equal(run("return max(x, 2.0);", "f32", NaN), 2);
  assert.equal(run("let y = x; { let y = y + 1; { let x = y * x; return x; } }", "f32", 3), 12);
});

Deno.test("a local is not in scope in its own initialiser", async () => {
  const shader = lab.shader(`
    import package::color::luma;
    const k = 2.0;
    fn f(x: f32) -> f32 { let luma = luma(vec3f(x)); var k: f32 = k * x; { let x = x + k; return x + luma; } }`);
  assertNear([shader.twin("f")(1), await shader.gpu("f", [[1]])], [4, 4]);
});

Deno.test("a signed remainder takes the dividend's sign on every GPU", async () => {
  const shader = lab.shader(`
    const EIGHT = 17 % 9;
    fn f(x: i32, zero: i32) -> vec4i {
      var v = vec2(x, -x);
      v[x%2+1] %= EIGHT;
      return vec4(v%vec2(-5)%3, x % EIGHT, x % zero);
    }`);
  assert.deepEqual([shader.twin("f")(-12, 0), ...await shader.gpu("f", [[-12, 0]])], [[
    -2,
    1,
    -4,
    0,
  ], [-2, 1, -4, 0]]);
});

Deno.test("float32 rounds every step and float64 rounds none", () => {
  assert.equal(run("return (x + 1e-9) - x;", "f32", 1, "float32"), 0);
  assert.equal(run("return (x + 1e-9) - x;", "f32", 1), (1 + 1e-9) - 1);
  assert.equal(run("return x * 0.1f;", "f32", 1), 0.1);
  assert.equal(run("return x * 0.1;", "f32", 3, "float32"), Math.fround(3 * Math.fround(0.1)));
});

Deno.test("the twin and the GPU read a buffer by the same layout", async () => {
  const shader = lab.shader(`
    struct Inner { a: vec3f, b: u32, c: mat3x3f }
    struct Outer { d: f32, e: vec2i, inner: array<Inner, 2> }
    var<uniform> outer: Outer;
    var<storage> tail: array<vec3f>;
    fn f(i: u32) -> vec4f {
      let p = outer.inner[i];
      return vec4f(p.a.z + f32(p.b), p.c[2].y, outer.d + f32(outer.e.y), tail[arrayLength(&tail) - 1u - i].y);
    }`);
  const inner = (k: number) => ({
    a: [1, 2, 3 * k],
    b: 10 * k,
    c: [0, 0, 0, 0, 0, 0, 0, 7 * k, 0],
  });
  const bindings = {
    outer: { d: 0.5, e: [0, -4], inner: [inner(1), inner(2)] },
    tail: [[0, 1, 0], [0, 2, 0], [0, 3, 0]],
  };
  assert.deepEqual(shader.twin("f", { bindings })(1), [26, 14, -3.5, 2]);
  assert.deepEqual(await shader.gpu("f", [[1]], { bindings }), [[26, 14, -3.5, 2]]);
});

Deno.test("the twin refuses what it cannot run, by name and line", () => {
  const refusal = (source: string) => () => lab.shader(source).twin("f");
  assert.throws(
    refusal("var<workgroup> tile: f32;\nfn f() -> f32 {\n  return tile;\n}"),
    /var<workgroup> tile.*\n.*your shader:3:10/,
  );
  assert.throws(
    refusal("fn f() -> f32 {\n  workgroupBarrier();\n  return 1;\n}"),
    /cannot run workgroupBarrier.*\n.*:2:3/,
  );
  assert.throws(
    refusal("fn f(x: f32) -> f32 {\n  return dpdx(x);\n}"),
    /Cannot use dpdx.*surface\.uvDx.*\n.*:2:10/,
  );
  assert.throws(refusal("fn f(x: f32) -> f32 { return f(x); }"), /recursion in f/);
  assert.throws(refusal("fn f(x: ptr<function, f32>) -> f32 { return *x; }"), /not plain data/);
});

Deno.test("the twin stops a loop that never ends", () => {
  assert.throws(
    () => run("\nloop { if x < 0 { break; } }\nreturn x;", "f32", 1),
    /stopped this loop.*\n.*:2:1/,
  );
});

Deno.test("a call with the wrong arguments names the one at fault", () => {
  const luma = lab.shader().twin("luma");
  assert.throws(() => luma([1, 2]), /as color: it must be vec3<f32>/);
  assert.throws(() => luma(), /luma\(color\) with 0 arguments/);
  assert.throws(() => run("return x;", "u32", -1), /it must be u32/);
  assert.throws(() => lab.shader().twin("lumma"), /No function "lumma". Nearest: "luma"/);
});
