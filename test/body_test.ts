import assert from "node:assert/strict";
import { change, convertTexture } from "@twinshade/lab";
import { singleImage } from "../lib/assets/texture.ts";
import { assertNear, cloth, lab, pixel, quad, stage, termAt, texture } from "./support/lab.ts";
import { Random } from "./support/random.ts";
import { floatCube, floats } from "./support/textures.ts";

const shader = lab.shader();
const Z = [0, 0, 1];

Deno.test("the environment BRDF has the published scale and bias", () => {
  const brdf = shader.twin("environmentBrdf");
  for (
    const [roughness, cosine, scale, bias] of [
      [0, 0, 0.03655, 0.99044],
      [0.5, 0.5, 0.83809, 0.02225],
      [1, 1, 0.32721, 0.00018],
      [0, 1, 1.04165, -0.00465],
    ]
  ) {
    const half = (scale / 2 + bias) * (1 + (1 / (scale + bias) - 1) / 2);
    assertNear(brdf([0, 0.5, 1], roughness, cosine), [bias, half, 1], 2e-5);
  }
});

Deno.test("the specular lobe stops at 20, and its ramp follows the lobe and the dielectric's roughness", () => {
  const lobe = (view: number[], roughness: number, metallic: number, gate: number) =>
    shader.twin("clothSpecular")(Z, view, Z, Z, roughness, metallic, gate) as {
      core: number;
      rampUV: number[];
      carrier: number;
    };
  const headOn = lobe(Z, 0.5, 0.5, 0.5);
  assertNear([headOn.core, headOn.rampUV, headOn.carrier], [
    16 * 0.5 / 2.2501 - 2 ** -14,
    1,
    0.25,
    0.725 * 0.75,
  ]);
  assert.equal(lobe(Z, 0.32, 0, 1).core, 20);
});

Deno.test("diffuse, direct specular and reflection are the published products, and add up to the pixel", async () => {
  const slots = {
    packed: floats(1, 1, () => [1, 1, 1, 0.5]),
    // Red is U and green is V.
    specularRamp: floats(2, 2, (x, y) => [x, y, 0.5, 1]),
    environment: floatCube(1, () => [2, 2, 2, 1]),
  };
  const frame = await lab.render(
    stage([[quad("card"), cloth({ parameters: { tint: [1, 1, 1] } })]]),
    ...Object.entries(slots).map(([slot, map]) => change.texture(slot, map)),
    change.camera({ position: [0, 0, 1000], fieldOfView: 0.1 }),
    change.light({ intensity: 3 }),
  );
  const at = (term: string, of = frame) => termAt(of, 32, 32, term, 1e-3);
  const environment = 1.05 * (1 + 0.725 * 0.287722468 / 1.624386787);
  const highlight = 16 * 0.5 / 2.2501 * 3 * environment / Math.PI;
  assertNear(await at("cloth.specular"), [highlight, 0, highlight / 2], 1e-3);
  assertNear(
    await at("cloth.reflection"),
    [0.849077, 0.895769, 1.150923].map((tint) => 2 * 0.45 * tint),
    1e-5,
  );

  const mixed = await frame.with(change.texture("packed", floats(1, 1, () => [0.4, 1, 0.6, 0.3])));
  const parts = await Promise.all(
    ["diffuse", "specular", "reflection"].map((name) => at(`cloth.${name}`, mixed)),
  );
  assert(parts.flat().every((value) => value > 0.001));
  assertNear(await pixel(mixed, 32, 32), [
    ...[0, 1, 2].map((k) => parts[0][k] + parts[1][k] + parts[2][k]),
    1,
  ], 2e-3);
});

Deno.test("the half vector follows the camera's axis at the light's height", () => {
  assertNear(shader.twin("projectedCameraAxis")([0.6, 0.8, 0], [0, -0.8, 0.6]), [0.6, -0.8, 0]);
});

Deno.test("the environment's response is finite everywhere, and never takes light away", async () => {
  const random = new Random(1);
  const edge = () => random.of([0, 1, random.between(0, 1)]);
  const responses = await shader.gpu(
    "environmentBrdf",
    random.list(2000, () => [[0, 0.04, 1], edge(), edge()]),
  );
  assert((responses.flat() as number[]).every((value) => value > -0.01 && value < 1.05));
  const frame = await lab.render(
    stage([[quad("card"), cloth({ slots: { packed: texture(1, 1, [0, 0, 255, 255]) } })]]),
  );
  assertNear(await termAt(frame, 32, 32, "cloth.reflection"), [0, 0, 0], 0);
});

Deno.test("a BC5 normal's z is rebuilt from −1 to 1: flat at 128 and at a signed 0, and 0 at 255", async () => {
  const unsigned = (byte: number) =>
    convertTexture(texture(4, 4, Array(64).fill(byte)), "bc5-rg-unorm");
  const signed = (x: number, y: number) =>
    singleImage("bc5-rg-snorm", {
      width: 4,
      height: 4,
      data: new Uint8Array(16).with(0, x).with(8, y),
    });
  const cases = [
    [unsigned(128), [1 / 255, 1 / 255, 1]],
    [unsigned(255), [1, 1, 0]],
    [signed(0, 0), [0, 0, 1]],
    [signed(-127, 0), [-1, 0, 0]],
  ] as const;
  for (const [normal, local] of cases) {
    const frame = await lab.render(stage([[quad("card"), cloth({ slots: { normal } })]]));
    assert(frame.valid);
    assertNear(await termAt(frame, 32, 32, "decodeNormal.local"), local, 1e-4);
  }
});
