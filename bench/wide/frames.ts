import { axis, change, type Frame, type Lab } from "@twinshade/lab";
import type { Case, Work } from "./case.ts";
import { freshFrame, freshSheet } from "./inputs.ts";

const [FULL_HD, ULTRA_HD] = [1920 * 1080, 3840 * 2160];
const gain = (): number => 0.5 + Math.random();
const tinted = (): ReturnType<typeof change.parameter> =>
  change.parameter("tint", [gain(), 1, 1], { parts: "coat" });

function ofPixels(name: string, job: (frame: Frame, lab: Lab) => Work | Promise<Work>): Case {
  return {
    name,
    unit: "pixels",
    sizes: [FULL_HD, ULTRA_HD],
    prepare: async (pixels, lab) => job(await freshFrame(lab, pixels), lab),
  };
}

function ofSteps(
  name: string,
  sizes: Case["sizes"],
  axisOf: (count: number) => Parameters<Lab["sweep"]>[1]["axes"],
): Case {
  return {
    name,
    unit: "steps",
    sizes,
    async prepare(count, lab) {
      const frame = await freshFrame(lab, 320 * 180);
      return () => lab.sweep(frame, { axes: axisOf(count), reference: frame });
    },
  };
}

const tintsOf = (count: number): Parameters<Lab["sweep"]>[1]["axes"] => ({
  tint: axis.parameter("tint", axis.range(gain(), 2, count).map((x) => [x, 1, 1]), {
    parts: "coat",
  }),
});

export const CASES: Case[] = [
  ofPixels("render", (frame) => () => frame.with(change.camera({ roll: gain() }))),
  {
    name: "render a mesh",
    unit: "triangles",
    sizes: [100_000, 1_000_000],
    async prepare(triangles, lab) {
      const frame = await freshSheet(lab, triangles);
      return () => frame.with(change.camera({ roll: gain() }));
    },
  },
  ofPixels("linear", (frame) => () => frame.linear()),
  ofPixels("picture", (frame) => () => frame.picture()),
  ofPixels("first patch", (frame) => () => frame.patch(tinted())),
  ofPixels("compare, every metric", async (frame, lab) => {
    const test = await frame.with(tinted());
    return () => lab.compare(frame, test);
  }),
  ofPixels(
    "first sweep, 64 tints",
    (frame, lab) => () => lab.sweep(frame, { axes: tintsOf(64), reference: frame }),
  ),
  ofSteps("sweep a tint at 320×180", [1000, 10_000], tintsOf),
  ofSteps(
    "sweep the light at 320×180",
    [10, 100],
    (count) => ({ turn: axis.lightOrbit(axis.range(gain(), 360, count)) }),
  ),
];
