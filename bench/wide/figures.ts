import { aq, change, type Frame, type Lab, Plot, type Sweep, type Table } from "@twinshade/lab";
import { join } from "node:path";
import { compareSets } from "../../lib/figures/check/compare_sets.ts";
import type { Case, Work } from "./case.ts";

const [FULL_HD, ULTRA_HD] = [1920 * 1080, 3840 * 2160];

let count = 0;

/** A value that no earlier input had, so that nothing is found in a cache. */
const unseen = (): number => 1 + ++count / 256;

/** A frame of the sample, of 16:9 and so many pixels. */
async function frameOf(lab: Lab, pixels: number): Promise<Frame> {
  const height = Math.round(Math.sqrt(pixels * 9 / 16));
  return await lab.render(
    await lab.sample(),
    change.size(Math.round(pixels / height), height),
    change.light({ direction: [0.3, unseen(), 1] }),
  );
}

const darkened = (frame: Frame): Promise<Frame> =>
  frame.with(change.parameter("tint", [0.5, 0.5, 0.5], { parts: "coat" }));

/** What the kernel does with a cell's last value. */
function show(value: object): unknown {
  return Reflect.get(value, Symbol.for("Jupyter.display")).call(value);
}

function onFrame(
  name: string,
  prepare: (frame: Frame, lab: Lab, folder: string) => Work | Promise<Work>,
): Case {
  return {
    name,
    unit: "pixels",
    sizes: [FULL_HD, ULTRA_HD],
    prepare: async (size, lab, folder) => prepare(await frameOf(lab, size), lab, folder),
  };
}

function onSweep(name: string, work: (sweep: Sweep) => unknown): Case {
  return {
    name,
    unit: "steps",
    sizes: [1000, 10_000],
    async prepare(size, lab) {
      const values = Array.from({ length: size }, (_, i) => 0.5 + i / size);
      const sweep = await lab.sweep(await frameOf(lab, 128 * 72), {
        axes: { exposure: { values, change: (exposure: number) => change.display({ exposure }) } },
      });
      return () => work(sweep);
    },
  };
}

function tableOf(rows: number): Table {
  const column = <T>(at: (row: number) => T): T[] => Array.from({ length: rows }, (_, i) => at(i));
  const rate = unseen();
  return aq.table({
    point: column((i) => i + 1),
    part: column((i) => ["coat", "hair", "face"][i % 3]),
    x: column((i) => i % 1920),
    y: column((i) => Math.floor(i / 1920)),
    luminance: column((i) => Math.sin(rate * i) ** 2),
    error: column((i) => Math.cos(rate * i) / 10),
    reason: column(() => null),
  });
}

export const CASES: Case[] = [
  onFrame("show a frame", (frame) => () => show(frame)),
  onFrame("notes of a changed frame", async (frame) => {
    const changed = await darkened(frame);
    return () => changed.notes();
  }),
  onFrame("figure with points", async (frame) => {
    const points = await frame.pick({ count: 24 });
    return () => frame.figure({ points });
  }),
  onFrame("picture a term", (frame) => () => frame.term("clothEndpoints.gate")),
  onFrame("gallery of two", async (frame, lab) => {
    const changed = await darkened(frame);
    return () => lab.gallery({ frame, changed });
  }),
  onFrame("an experiment's crops", async (reference, lab) => {
    const baseline = await darkened(reference);
    const points = await reference.pick({ part: "coat", count: 8 });
    const result = await lab.experiment({ reference, baseline, variants: { reference }, points });
    return () => result.crops();
  }),
  onFrame("error map", async (frame, lab) => {
    const comparison = await lab.compare(frame, await darkened(frame), { metrics: ["deltaE"] });
    return () => comparison.map("deltaE");
  }),
  onFrame("save a PNG", (frame, _, folder) => () => frame.save(join(folder, "frame.png"))),
  onFrame("export a picture", async (frame, lab, out) => {
    const figure = await frame.figure();
    return () => lab.figures("set", { figure }, { out });
  }),
  onFrame("check a picture that differs", async (frame, lab, out) => {
    await lab.figures("stored", { frame }, { out });
    await lab.figures("fresh", { frame: darkened(frame) }, { out });
    return () => compareSets([join(out, "stored"), join(out, "fresh")], join(out, "differences"));
  }),
  {
    name: "turntable",
    unit: "frames",
    sizes: [4, 40],
    async prepare(frames, lab) {
      const frame = await frameOf(lab, 360 * 202);
      return () => frame.turntable({ frames });
    },
  },
  onSweep("plot a sweep", (sweep) => sweep.plot()),
  onSweep("a sweep's sheet", (sweep) => sweep.sheet()),
  {
    name: "chart and export dots",
    unit: "dots",
    sizes: [1000, 10_000],
    prepare(size, lab, out) {
      const marks = [Plot.dot(tableOf(size), { x: "luminance", y: "error", stroke: "part" })];
      return () =>
        lab.figures("set", { dots: lab.chart({ title: "Dots", caption: "", marks }) }, { out });
    },
  },
  {
    name: "show a table",
    unit: "rows",
    sizes: [100_000, 1_000_000],
    prepare(size) {
      const table = tableOf(size);
      return () => show(table);
    },
  },
  {
    name: "export a table",
    unit: "rows",
    sizes: [100_000, 1_000_000],
    prepare(size, lab, out) {
      const table = tableOf(size);
      return () => lab.figures("set", { table }, { out });
    },
  },
];
