import {
  aq,
  axis,
  change,
  type Frame,
  type Lab,
  Plot,
  type Scene,
  type Table,
} from "@twinshade/lab";
import { join } from "node:path";
import { compareSets } from "../../lib/figures/check/compare_sets.ts";
import type { Case, Work } from "./case.ts";

const [FULL_HD, ULTRA_HD] = [1920 * 1080, 3840 * 2160];

let sample: Promise<Scene> | undefined;
let count = 0;

/** A value that no earlier input had, so that nothing is found in a cache. */
const unseen = (): number => 1 + ++count / 256;

/** A frame of the sample, of 16:9 and so many pixels. */
async function frameOf(lab: Lab, pixels: number): Promise<Frame> {
  const height = Math.round(Math.sqrt(pixels * 9 / 16));
  return await lab.render(
    await (sample ??= lab.sample()),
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

/** Speaks to a view as its page does: turns the light, and waits for the whole picture. */
async function liveRoundTrip(frame: Frame, lab: Lab): Promise<Work> {
  const view = await lab.live(frame);
  const { origin, host, search } = new URL(view.url!);
  const socket = new WebSocket(`ws://${host}/socket${search}`, { headers: { origin } } as never);
  socket.binaryType = "arraybuffer";
  const nextPicture = (): Promise<void> =>
    new Promise((resolve) =>
      socket.onmessage = ({ data }) => {
        const reply = typeof data === "string" ? JSON.parse(data) : {};
        if (reply.type === "picture" && !reply.isDraft) resolve();
      }
    );
  await nextPicture();
  return async () => {
    socket.send(JSON.stringify({ type: "light", across: 10, up: 0 }));
    await nextPicture();
    await view.close();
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
  onFrame("picture a term", (frame) => () => frame.term("clothEndpoints.gate")),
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
  onFrame("export a frame", (frame, lab, out) => () => lab.figures("set", { frame }, { out })),
  {
    ...onFrame("check a picture that differs", async (frame, lab, out) => {
      await lab.figures("stored", { frame }, { out });
      await lab.figures("fresh", { frame: darkened(frame) }, { out });
      return () => compareSets([join(out, "stored"), join(out, "fresh")], join(out, "differences"));
    }),
    sizes: [640 * 360, FULL_HD],
  },
  onFrame("live view, from a request to its picture", liveRoundTrip),
  {
    name: "turntable",
    unit: "frames",
    sizes: [2, 20],
    async prepare(frames, lab) {
      const frame = await frameOf(lab, 360 * 202);
      return () => frame.turntable({ frames });
    },
  },
  {
    name: "gallery",
    unit: "frames",
    sizes: [2, 20],
    async prepare(length, lab) {
      const frames = await Promise.all(Array.from({ length }, () => frameOf(lab, 480 * 270)));
      return () => lab.gallery(frames.map((frame, i) => [`Frame ${i + 1}`, frame] as const));
    },
  },
  {
    name: "a sweep's plot and sheet",
    unit: "steps",
    sizes: [1000, 10_000],
    async prepare(size, lab) {
      const sweep = await lab.sweep(await frameOf(lab, 64 * 36), {
        axes: { rampRow: axis.parameter("rampRow", axis.range(0, 1, size), { parts: "coat" }) },
      });
      return () => Promise.all([sweep.plot(), sweep.sheet()]);
    },
  },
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
