import { change } from "@twinshade/lab";
import { assertNear, cloth, lab, quad, stage, termAt, texture } from "./support/lab.ts";
import { Random } from "./support/random.ts";

const shader = lab.shader();
const luma = shader.twin("luma");
const endpoints = (...args: Parameters<typeof luma>) =>
  shader.twin("clothEndpoints")(...args) as { color: number[]; gate: number; blend: number };
const ramp = (alpha: number) => [0.9, 0.9, 0.9, alpha];

Deno.test("packed channels give F0 = 0.04·G for a dielectric, and the base colour for a metal", () => {
  const properties = (packed: number[]) =>
    Object.values(shader.twin("clothProperties")([0.8, 0.4, 0.2], packed));
  assertNear(properties([0, 0.5, 1, 0.25]), [[0.4, 0.2, 0.1], [0.02, 0.02, 0.02], 0, 0.75]);
  assertNear(properties([1, 0.5, 1, 1]), [[0, 0, 0], [0.8, 0.4, 0.2], 1, 0]);
});

Deno.test("the two ramp lookups follow their own axes", () => {
  assertNear(shader.twin("clothRampCoordinates")([0, 0.6, 0.8], [0, 1, 0], [0, 0, 1]), [0.75, 0.9]);
});

Deno.test("ramp alpha, occlusion and shadow each close the gate, and choose an endpoint", () => {
  const grey = [0.5, 0.5, 0.5];
  assertNear(endpoints(grey, ramp(1), ramp(1), 1, 1).color[0], 0.96);
  assertNear(endpoints(grey, ramp(0), ramp(1), 1, 1).color[0], 0.216);
  assertNear(endpoints(grey, ramp(1), ramp(1), 0, 1).color[0], 0.216);
  assertNear(endpoints(grey, ramp(1), ramp(1), 1, 0).color[0], 0.216);
  assertNear(endpoints(grey, ramp(0), ramp(1), 1, 0).color[0], 0.1404);
  assertNear(endpoints(grey, ramp(0.1), ramp(0.5), 0.8, 0.5).blend, 0.3);
  const [red, green] = endpoints([1, 0, 0], ramp(0), ramp(0), 1, 0).color;
  assertNear([red - green, green], [1.2 * 0.2808, -0.2 * 0.2808 * 0.2126729]);
});

Deno.test("ramp chroma keeps luminance, until its ratio reaches 1.5", () => {
  const chroma = shader.twin("rampChroma");
  const random = new Random(5);
  for (let i = 0; i < 100; i++) {
    const [base, tint] = [0.1, 0.5].map((low) => random.list(3, () => random.between(low, 1)));
    assertNear(luma(chroma(base, tint)), luma(base), 1e-12);
  }
  assertNear(chroma([1, 1, 1], [0, 0, 1]), [0, 0, 1.5]);
  assertNear(chroma([1, 1, 1], [1, 0.5, 1]), [1, 0.75, 1].map((x) => x / (1 - 0.25 * 0.7151522)));
});

Deno.test("the environment term grows upwards and loses its tint in the light", () => {
  const environment = shader.twin("clothEnvironment");
  const factor = (carrier: number) => 1.05 * (1.624386787 + 0.287722468 * carrier) / 1.624386787;
  assertNear(environment([0, 1, 0], 1), Array(3).fill(factor(2)));
  assertNear(
    environment([0, -1, 0], 0),
    [0.849077106, 0.895768583, 1.150923014].map((tint) => factor(0.5 * tint)),
  );
});

Deno.test("the diffuse term is its endpoint times the environment and the light", async () => {
  const material = cloth({
    slots: { packed: texture(1, 1, [0, 255, 51, 0]) },
    parameters: { tint: [0.5, 0.5, 0.5] },
  });
  const frame = await lab.render(
    stage([[quad("card"), material]]),
    change.light({ color: [1, 0.5, 0], intensity: 2 }),
  );
  assertNear(await termAt(frame, 30, 20, "gate"), 0.2);
  const [red, green] = await termAt(frame, 30, 20, "cloth.environment");
  const chosen = 0.25 * (0.8 * 0.432 + 0.2 * 1.92);
  assertNear(
    await termAt(frame, 30, 20, "cloth.diffuse"),
    [2 * chosen * red, chosen * green, 0],
    1e-5,
  );
});
