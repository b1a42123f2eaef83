import { change } from "@twinshade/lab";
import type { Frame, Vec3 } from "@twinshade/lab";
import { assertNear, lab, pixel, quad, stage, termAt } from "./support/lab.ts";
import { assertTwinAgrees, COORDINATES, flat, material, painted } from "./support/materials.ts";
import { ball, MIRRORED_U } from "./support/shapes.ts";

const EYE = material("matcapEye", { slots: { base: COORDINATES, matcap: COORDINATES } });
const [eye, mirrored] = await Promise.all(
  [{}, MIRRORED_U].map((uvs) =>
    lab.render(stage([[quad("eye", {}, uvs), EYE]]), change.size(65, 65))
  ),
);

/** A term where the card is at `target`, seen from a unit direction. */
async function seen(frame: Frame, term: string, target: Vec3, from: Vec3): Promise<number[]> {
  const position = target.map((x, axis) => x + from[axis]) as unknown as Vec3;
  const moved = await frame.with(change.camera({ position, target }));
  return (await termAt(moved, 32, 32, term, 2e-4)).slice(0, 2);
}

Deno.test("a simple eye is its painted colour, and a highlight that glows without any light", async () => {
  const frame = await lab.render(
    stage([[quad("eye"), material("simpleEye", { slots: { highlight: flat(1, 2, 0, 1) } })]]),
    change.parameter("tint", [0.5, 0.25, 1]),
  );
  assertNear(await pixel(frame, 32, 32), [0.65, 0.55, 1, 1]);
  assertNear(await pixel(await frame.with(change.light({ intensity: 0 })), 32, 32), [
    0.15,
    0.3,
    0,
    1,
  ]);
  const behind = await frame.with(change.light({ direction: [0, 0, -1] }));
  assertNear(await termAt(behind, 32, 32, "simpleEye.diffuse"), [0.33, 0.16, 0.72]);
});

Deno.test("the iris lies under the surface: it is read away from the eye, a quarter as far vertically", async () => {
  const PUPIL = [0, 0, 0] as const;
  assertNear(await seen(eye, "baseColor", PUPIL, [0, 0, 1]), [0.5, 0.5], 1e-4);
  assertNear(await seen(eye, "baseColor", PUPIL, [0.6, 0, 0.8]), [0.494, 0.5], 1e-4);
  assertNear(await seen(eye, "baseColor", PUPIL, [0, 0.6, 0.8]), [0.5, 0.5015], 1e-4);
  assertNear(await seen(mirrored, "baseColor", PUPIL, [0.6, 0, 0.8]), [0.506, 0.5], 1e-4);
  assertNear(await seen(mirrored, "baseColor", PUPIL, [0, 0.6, 0.8]), [0.5, 0.5015], 1e-4);
});

Deno.test("parallax fades to nothing at the iris's rim", async () => {
  const halfway = Math.sqrt(0.15);
  assertNear(await seen(eye, "matcapEye.parallax", [halfway, 0, 0], [0.6, 0, 0.8]), [-0.003, 0]);
  assertNear(await seen(eye, "matcapEye.parallax", [0.4, 0.3, 0], [0.6, 0, 0.8]), [0, 0]);
});

Deno.test("the matcap is read as on a bowl, the same way on a mirrored eye, and turns with the camera", async () => {
  // A tenth from the pupil, the bowl's normal is along (−0.3, 0, √0.96).
  const lean = 0.5 * 0.3 / Math.sqrt(1.05);
  for (const frame of [eye, mirrored]) {
    assertNear(
      await seen(frame, "matcapEye.matcap", [0.1, 0, 0], [0, 0, 1]),
      [0.5 - lean, 0.5],
      1e-4,
    );
    assertNear(
      await seen(frame, "matcapEye.matcap", [0, 0.1, 0], [0, 0, 1]),
      [0.5, 0.5 + lean],
      1e-4,
    );
  }
  // From the right, +Z points to the left of the screen. From above, it points down.
  assertNear(await seen(eye, "matcapUV", [0, 0, 0], [0.6, 0, 0.8]), [0.2, 0.5], 1e-5);
  assertNear(await seen(eye, "matcapUV", [0, 0, 0], [0, 0.6, 0.8]), [0.5, 0.8], 1e-5);
});

Deno.test("the twin agrees with the GPU over both kinds of eye", async () => {
  const slots = { base: COORDINATES, highlight: painted((u, v) => [v, u, 1, 1]) };
  await assertTwinAgrees(
    await lab.render(
      stage([
        [ball("simple", { x: -0.45, radius: 0.4 }), material("simpleEye", { slots })],
        [
          ball("matcap", { x: 0.45, radius: 0.4 }),
          material("matcapEye", { slots: { ...slots, matcap: COORDINATES } }),
        ],
      ]),
      ...["base", "highlight"].map((slot) =>
        change.sampler(slot, { wrapU: "clamp-to-edge", wrapV: "clamp-to-edge" })
      ),
      change.localLight("lamp", { position: [1, 0.3, 1] }),
      change.light({ direction: [-1, 0.5, 0.4] }),
    ),
    { mismatches: 4 },
  );
});
