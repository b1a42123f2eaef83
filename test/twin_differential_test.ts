import assert from "node:assert/strict";
import { assertNear, lab } from "./support/lab.ts";
import { Random } from "./support/random.ts";
import { randomProgram, randomState } from "./support/random_wgsl.ts";

const PROGRAMS = Number(Deno.env.get("DIFFERENTIAL_PROGRAMS") ?? 30);

Deno.test("random programs give the same bits on the GPU and on both twins", async () => {
  for (let seed = 1; seed <= PROGRAMS; seed++) {
    const random = new Random(seed);
    const source = randomProgram(random);
    const states = random.list(48, () => randomState(random));
    const shader = lab.shader(source);
    const onGpu = await shader.gpu("run", states.map((state) => [state]));
    assert(
      onGpu.some((result, i) => JSON.stringify(result) !== JSON.stringify(states[i])),
      `seed ${seed} does nothing`,
    );
    for (const precision of ["float64", "float32"] as const) {
      const twin = shader.twin("run", { precision });
      // JSON takes −0 for 0, which WGSL does not tell apart either.
      states.forEach((state, i) => {
        const [got, want] = [JSON.stringify(twin(state)), JSON.stringify(onGpu[i])];
        assert(
          got === want,
          `seed ${seed}, ${precision}\nin   ${
            JSON.stringify(state)
          }\ntwin ${got}\nGPU  ${want}\n${source}`,
        );
      });
    }
  }
});

/** Each stays well conditioned for components from 0.1 to 0.9. */
const SMOOTH = [
  ..."sin cos tan asin acos atan sinh cosh tanh asinh atanh exp exp2 log log2 sqrt inverseSqrt normalize radians"
    .split(" ").map((name) => `${name}(a)`),
  "acosh(a + 1.5)",
  "degrees(a) / 57",
  "atan2(a - 0.5, b)",
  "pow(a, b)",
  "a / b",
  "(a + 7.0) % (b * 0.01 + 3.0)",
  "smoothstep(vec3f(0.2), vec3f(0.8), a)",
  "mix(a, b, b.x)",
  "reflect(a, normalize(b))",
  "refract(normalize(a), -normalize(b), 0.7)",
  "refract(vec3f(1, 0, 0), vec3f(0, 1, 0), 1.0 + a.x)",
  "faceForward(a, b, vec3f(-1)) + 2 * faceForward(b, a, vec3f(1))",
  "vec3f(length(a), distance(a, b), length(-a.x))",
  "ldexp(a, vec3i(-1, 0, 2))",
  "frexp(a * 9).fract + vec3f(frexp(a * 9).exp)",
  "modf(a * -9).fract + modf(b * 9).whole",
  "quantizeToF16(a)",
  "unpack4x8unorm(pack4x8unorm(a.xyzx)).wzy + unpack4x8snorm(pack4x8snorm(-b.xyzx)).xyz",
  "vec3f(unpack2x16unorm(pack2x16unorm(a.xy)) + unpack2x16snorm(pack2x16snorm(-b.xy)), unpack2x16float(pack2x16float(a.xz)).y)",
  "vec3f(determinant(mat4x4f(a.xyzx, b.zyxx, a.zzxy, b.yxzy)), determinant(mat2x2f(a.xy, b.xy)), bitcast<f32>(bitcast<u32>(a.x) ^ 0x80000000u))",
];

Deno.test("every smooth built-in agrees with the GPU", async () => {
  const random = new Random(1);
  const calls = random.list(
    64,
    () => random.list(2, () => random.list(3, () => random.between(0.1, 0.9))),
  );
  const shader = lab.shader(
    `fn all_(a: vec3f, b: vec3f) -> array<vec3f, ${SMOOTH.length}> { return array(${
      SMOOTH.join(", ")
    }); }`,
  );
  const onGpu = await shader.gpu("all_", calls) as number[][][];
  for (const precision of ["float64", "float32"] as const) {
    const twin = shader.twin("all_", { precision });
    // WGSL allows sin and cos an absolute error of 2⁻¹¹, which is also one step of a half float.
    calls.forEach((args, i) =>
      (twin(...args) as number[][]).forEach((value, k) =>
        assertNear(value, onGpu[i][k], 2 ** -11, SMOOTH[k])
      )
    );
  }
});
