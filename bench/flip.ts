import {
  change,
  type CompareOptions,
  type Frame,
  type Lab,
  openLab,
  textureOf,
  writeTexture,
} from "@twinshade/lab";
import { join } from "node:path";
import { type Row, timeRow } from "./row.ts";
import { type Stage, timeLongJobs } from "./stage.ts";

type Side = Parameters<Lab["compare"]>[0];

/** Milliseconds that NVIDIA's FLIP 1.6 took at 1920×1080 on the machines of docs/performance.md. It is not run here. */
const RECORDED = { LDR: { cpu: 388, cuda: 8.0 }, HDR: { cpu: 5825, cuda: 46.5 } };
const OPTIONS: Record<keyof typeof RECORDED, CompareOptions> = {
  LDR: { metrics: ["flip"], domain: "display", supersample: 1 },
  HDR: { metrics: ["flip"], exposures: { start: -4, stop: 10, count: 15 } },
};

/** FLIP between frames that are on the GPU, and between images of noise, where no pixel can be skipped. */
export async function benchFlip(stage: Stage): Promise<Row[]> {
  // There is room for all three frames, so that none is drawn again.
  const lab = await openLab({ memoryBudget: 2 ** 30 });
  const frames = await Promise.all(
    [0, 1, 2].map((roll): Promise<Frame> => lab.render(stage.scene, change.camera({ roll }))),
  );
  const rows: Row[] = [];
  for (const range of ["LDR", "HDR"] as const) {
    const inputs = { frames, noise: await noiseImages(lab, range) };
    for (const [input, [reference, ...tests]] of Object.entries(inputs)) {
      // The tests take turns, since a measurement that repeats the last one is not done again.
      let turn = 0;
      const compare = async (): Promise<void> => {
        const { flip } = await lab.compare(reference, tests[turn++ % 2], OPTIONS[range]);
        if (!(flip! > 0 && flip! < 1)) throw new Error(`FLIP gave ${flip} for images that differ.`);
      };
      const count = !stage.isSoftware ? 32 : range === "LDR" ? 8 : 2;
      const [time] = await timeLongJobs(
        stage,
        { count, few: 2 },
        (count) => Promise.all(Array.from({ length: count }, compare)),
      );
      const { cpu, cuda } = RECORDED[range];
      rows.push(
        timeRow(`${range} FLIP of ${input}, beside NVIDIA's recorded time`, [
          time / count,
          stage.isSoftware ? cpu : cuda,
        ], stage.isSoftware ? 1 : 2),
      );
    }
  }
  return rows;
}

async function noiseImages(lab: Lab, range: keyof typeof RECORDED): Promise<Side[]> {
  const folder = await Deno.makeTempDir();
  const [color, width, height] = [join(folder, "noise.dds"), 1920, 1080];
  const images: Side[] = [];
  while (images.length < 3) {
    const data = new Float32Array(4 * width * height).map(Math.random);
    await writeTexture(color, textureOf({ width, height, data }, { mips: false }));
    images.push(await lab.capture({ color, domain: range === "LDR" ? "display" : "scene-linear" }));
  }
  await Deno.remove(folder, { recursive: true });
  return images;
}
