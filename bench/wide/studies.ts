import {
  change,
  compareTextures,
  type Frame,
  type Lab,
  type Point,
  textureOf,
} from "@twinshade/lab";
import { scramble } from "../../lib/support/statistics.ts";
import type { Case, Work } from "./case.ts";
import { freshFrame, freshSheet } from "./inputs.ts";

const TERM = "clothEndpoints.gate";

function faulty(frame: Frame): Promise<Frame> {
  return frame.with(change.parameter("normalScale", 1.3, { parts: "armour" }));
}

type Study = (frame: Frame, points: Point[], lab: Lab) => Work | Promise<Work>;

/** A study of some points of a 1080p frame, whose visibility has been read in picking them. */
function ofPoints(name: string, usual: number, study: Study): Case {
  return {
    name,
    unit: "points",
    sizes: [usual, 10 * usual],
    async prepare(count, lab) {
      const frame = await freshFrame(lab);
      return study(frame, await frame.pick({ count }), lab);
    },
  };
}

function ofPixels(
  name: string,
  sizes: Case["sizes"],
  study: (frame: Frame, folder: string) => unknown,
): Case {
  return {
    name,
    unit: "pixels",
    sizes,
    async prepare(pixels, lab, folder) {
      const frame = await freshFrame(lab, pixels);
      return () => study(frame, folder);
    },
  };
}

function ofTriangles(
  name: string,
  usual: number,
  study: (frame: Frame, lab: Lab, folder: string) => Work | Promise<Work>,
): Case {
  return {
    name,
    unit: "triangles",
    sizes: [usual, 10 * usual],
    prepare: async (triangles, lab, folder) => study(await freshSheet(lab, triangles), lab, folder),
  };
}

/** 720p and 4K. */
const FRAMES = [1280 * 720, 3840 * 2160] as const;

export const CASES: Case[] = [
  {
    name: "pick",
    unit: "points",
    sizes: [10_000, 100_000],
    async prepare(count, lab) {
      const frame = await freshFrame(lab);
      return () => frame.pick({ count });
    },
  },
  ofPoints("probe, all terms", 1000, (frame, points) => () => frame.probe(points)),
  ofPoints("probe, one term", 1000, (frame, points) => () => frame.probe(points, TERM)),
  ofPoints("lookups", 1000, (frame, points) => () => frame.lookups(points)),
  ofPoints("predict", 1000, (frame, points) => () => frame.predict(points)),
  ofPoints("history", 1000, (frame, points) => () => frame.history(points)),
  ofPoints("twinDivergence", 100, (frame, points) => () => frame.twinDivergence(points)),
  ofPoints("carry", 5000, async (frame, points, lab) => {
    const other = await freshFrame(lab);
    return () => frame.carry(points, other);
  }),
  ofPoints("experiment", 5000, async (reference, points, lab) => {
    const baseline = await faulty(reference);
    return () => lab.experiment({ reference, baseline, variants: { mended: reference }, points });
  }),
  ofPoints("factorial of two changes", 1000, async (reference, points, lab) => {
    const baseline = await faulty(reference);
    const changes = {
      scale: change.parameter("normalScale", 1, { parts: "armour" }),
      green: change.mapping("normal", { flipGreen: false }, { parts: "armour" }),
    };
    return () => lab.factorial({ reference, baseline, changes, points });
  }),
  ofPoints("fit", 1000, async (reference, points, lab) => {
    const baseline = await faulty(reference);
    const parameters = { normalScale: { parts: "armour" } };
    return () => lab.fit({ reference, baseline, parameters, points });
  }),
  {
    name: "diagnose one material",
    unit: "points on each part",
    sizes: [48, 480],
    async prepare(count, lab) {
      const reference = await freshFrame(lab, 960 * 540), baseline = await faulty(reference);
      return () => lab.diagnose({ reference, baseline, part: "armour", count });
    },
  },
  ofPixels(
    "pointAt",
    FRAMES,
    (frame) => frame.pointAt(frame.scene.size[0] >> 1, frame.scene.size[1] >> 1),
  ),
  ofPixels("termFields", FRAMES, (frame) => frame.termFields(TERM)),
  ofPixels("checkTwin", [640 * 360, 1920 * 1080], (frame) => frame.checkTwin()),
  ofTriangles("pick, probe and history", 100_000, (frame) => async () => {
    const points = await frame.pick({ count: 1000 });
    await frame.probe(points);
    await frame.history(points);
  }),
  ofTriangles("drift", 100_000, async (frame) => {
    const other = await frame.with(change.camera({ position: [0.4, 0.5, 3] }));
    return () => frame.drift(other);
  }),
  ofTriangles("measured, 1,000 UVs", 100_000, (frame) => {
    const rows = Array.from({ length: 1000 }, (_, i) => {
      const [u, v] = [0, 1].map((axis) => scramble(1, i, axis) / 2 ** 32);
      return { part: "sheet", u, v, luminance: 1 };
    });
    return () => frame.measured(rows);
  }),
  ofTriangles("plant", 10_000, (frame, _, folder) => () => frame.plant({ folder })),
  ofTriangles("capture, match and carry", 10_000, async (frame, lab, folder) => {
    const [files, points] = [await frame.plant({ folder }), await frame.pick({ count: 1000 })];
    return async () => (await lab.capture(files)).carry(points, frame);
  }),
  {
    name: "compareTextures",
    unit: "texels",
    sizes: [640 ** 2, 2048 ** 2],
    prepare(texels) {
      const side = Math.sqrt(texels), seed = Math.floor(Math.random() * 2 ** 30);
      const data = new Uint8Array(4 * texels).map((_, i) => scramble(seed, i, 0));
      const [first, second] = [data, data.map((byte, i) => i % 4 === 1 ? 255 - byte : byte)]
        .map((data) =>
          textureOf({ width: side, height: side, data }, { mips: false, colorSpace: "linear" })
        );
      return () => compareTextures(first, second);
    },
  },
];
