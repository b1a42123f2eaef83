import assert from "node:assert/strict";
import {
  convertTexture,
  cubeFromPanorama,
  generateMips,
  prefilterCube,
  SAMPLER_DEFAULTS,
  texelsOf,
} from "@twinshade/lab";
import { cubeDirection } from "../lib/assets/cube.ts";
import { assertNear, lab } from "./support/lab.ts";
import { Random } from "./support/random.ts";
import { floatCube, floats, gpuTexel, lookUp, steppedMips, twinTexel } from "./support/textures.ts";

Deno.test("a cube's faces lie as Direct3D has them, and filter across seams and corners", async () => {
  const cube = floatCube(2, (face, x, y) => [face, x, y, 1]);
  const cases = [
    [[1, 0.5, 0.5], [0, 0, 0]],
    [[-1, 0.5, 0.5], [1, 1, 0]],
    [[0.5, 1, 0.5], [2, 1, 1]],
    [[0.5, -1, 0.5], [3, 1, 0]],
    [[0.5, -0.5, 1], [4, 1, 1]],
    [[0.5, -0.5, -1], [5, 0, 1]],
    [[1, 0.5, 1], [2, 0.5, 0]],
  ];
  const rows = await lookUp(cube, {}, [...cases.map(([at]) => ({ at })), { at: [1, 1, 1] }]);
  assert.deepEqual(rows.map(({ face }) => face), ["+X", "-X", "+Y", "-Y", "+Z", "-Z", "+Z", "+Z"]);
  assert.deepEqual(rows.map(({ caveat }) => caveat).slice(5), [
    null,
    "a tie between faces",
    "a tie between faces",
  ]);
  for (const texel of [gpuTexel, twinTexel]) {
    assertNear(rows.slice(0, -1).map(texel), cases.map(([, rgb]) => [...rgb, 1]));
    // A third is no whole number of 256ths.
    assertNear(texel(rows.at(-1)!), [2, 2 / 3, 1 / 3, 1], 4 / 256);
  }
});

Deno.test("the twin and the GPU agree at 100,000 random lookups in a BC6H cube of noise", async () => {
  const random = new Random(7);
  const next = () => random.between(0, 1);
  const noise = floatCube(32, () => [next(), next(), next(), 1]);
  // Independent mips, so that a wrong level is as wrong as a wrong texel.
  const levels = generateMips(noise).levels.map(({ width }) =>
    floatCube(width, () => [next(), next(), next(), 1]).levels[0]
  );
  const cube = convertTexture({ ...noise, levels }, "bc6h-rgb-ufloat");
  for (const mipFilter of ["nearest", "linear"] as const) {
    const lookups = random.list(
      50_000,
      () => ({ at: random.list(3, () => random.between(-1, 1)), lod: random.between(-0.5, 5.5) }),
    );
    const errors = Float64Array.from(
      await lookUp(cube, { mipFilter }, lookups),
      ({ error }) => error,
    ).sort();
    // Hardware returns halves. It may also put a position that is on a step's border on the other step.
    assert(errors[49_000] < 2 ** -11, `${mipFilter}: the 98th percentile is ${errors[49_000]}`);
    assert(errors.at(-1)! < 3 / 256, `${mipFilter}: the largest error is ${errors.at(-1)}`);
  }
});

Deno.test("8-bit weights are whole 256ths that sum to 1, and exact weights are not", async () => {
  const corners = floats(2, 2, (x, y) => [0, 1, 2, 3].map((k) => Number(k === x + 2 * y)));
  const weights = async (sampling: "exact" | "8-bit") =>
    twinTexel(
      (await lab.lookUp(corners, {}, [{ at: [0.25 + 0.3 / 2, 0.25 + 0.6 / 2] }], { sampling }))
        .object(0) as never,
    );
  assertNear(await weights("exact"), [0.28, 0.12, 0.42, 0.18]);
  assert.deepEqual((await weights("8-bit")).map((x) => 256 * x), [71, 31, 108, 46]);
});

Deno.test("gradients choose a cube's mip by how far they move across the face", async () => {
  const shader = lab.shader(`var map: texture_cube<f32>; var mapSampler: sampler;
    fn read(at: vec3f, dx: vec3f) -> f32 { return textureSampleGrad(map, mapSampler, at, dx, vec3f()).x; }`);
  const bindings = {
    map: steppedMips(32, "cube", (mip) => mip),
    mapSampler: { ...SAMPLER_DEFAULTS, mipFilter: "nearest" },
  };
  const calls = [[[0, 0, 1], [0.25, 0, 0]], [[-4, 0, 0], [0, 0.5, 0]], [[0, 1, 0], [0, 0.5, 0]]];
  assertNear(calls.map((args) => shader.twin("read", { bindings })(...args)), [2, 1, 0]);
  assertNear(await shader.gpu("read", calls, { bindings }), [2, 1, 0]);
});

Deno.test("a panorama has +Y at its top, +X in its middle and +Z to the right of that", async () => {
  const panorama = floats(128, 64, (x, y) => {
    const [round, down] = [((x + 0.5) / 128 - 0.5) * 2 * Math.PI, (y + 0.5) / 64 * Math.PI];
    return [Math.sin(down) * Math.cos(round), Math.cos(down), Math.sin(down) * Math.sin(round), 1];
  });
  const world = [2 / 7, -3 / 7, 6 / 7];
  for (const [axes, at] of [["x y z", world], ["(−Y, Z, X)", [3, 6, 2]]] as const) {
    const [row] = await lookUp(cubeFromPanorama(panorama, { size: 16, axes }), {}, [{ at }]);
    assertNear(gpuTexel(row), [...world, 1], 0.01, axes);
  }
  assert.throws(() => cubeFromPanorama(panorama, { axes: "x x z" }), /name x, y and z once each/);
});

Deno.test("a cube of any size is prefiltered, at a power of two", () => {
  const cube = floatCube(12, (face) => [face, 0, 0, 1]);
  assert.deepEqual(
    [prefilterCube(cube), prefilterCube(cube, { size: 4 })].map(({ levels }) => levels[0].width),
    [8, 4],
  );
  assertNear(texelsOf(prefilterCube(cube), { layer: 3 }).data[0], 3);
});

Deno.test("prefiltering equals the plain sum over every texel, at the roughness that the shader means", () => {
  const size = 32;
  const radiance = (face: number, x: number, y: number) =>
    face === 4 && x === 29 && y === 3 ? 4000 : 1 + face / 5;
  const cube = prefilterCube(floatCube(size, (face, x, y) => [radiance(face, x, y), 2, 0, 1]));
  const texels = Array.from({ length: 6 * size * size }, (_, i) => {
    const [face, x, y] = [Math.floor(i / size ** 2), i % size, Math.floor(i / size) % size];
    const point = cubeDirection(face, (x + 0.5) / size, (y + 0.5) / size);
    const length = Math.hypot(...point);
    return { face, x, y, unit: point.map((c) => c / length), angle: length ** -3 };
  });
  assert.equal(texelsOf(cube, { layer: 4 }).data[4 * (3 * size + 29)], 4000);

  const lodAt = (roughness: number) =>
    (lab.shader().twin("clothReflection")([0, 0, 1], [0, 0, 1], roughness, 1) as { lod: number })
      .lod;
  for (const [mip, roughness] of [[2, 0.176777], [3, 0.31498], [4, 0.561231]]) {
    assertNear(lodAt(roughness), mip, 1e-4);
    for (const face of [0, 4]) {
      let [sum, area] = [0, 0];
      // The texels under the mip's top left one.
      for (
        const target of texels.filter((t) =>
          t.face === face && t.x >> mip === 0 && t.y >> mip === 0
        )
      ) {
        let [light, total] = [0, 0];
        for (const { face, x, y, unit, angle } of texels) {
          const cosine = unit[0] * target.unit[0] + unit[1] * target.unit[1] +
            unit[2] * target.unit[2];
          const weight = angle * Math.max(cosine, 0) /
            ((1 + cosine) / 2 * (roughness ** 4 - 1) + 1) ** 2;
          [light, total] = [light + weight * radiance(face, x, y), total + weight];
        }
        [sum, area] = [sum + target.angle * light / total, area + target.angle];
      }
      const [red, green] = texelsOf(cube, { layer: face, mip }).data;
      assertNear([red / (sum / area), green], [1, 2], 0.015, `mip ${mip}, face ${face}`);
    }
  }
});
