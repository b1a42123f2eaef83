import { openLab } from "@twinshade/lab";
import { fileURLToPath } from "node:url";
import { loaderEnvironment } from "../lib/render/lavapipe.ts";
import { quantile } from "../lib/support/statistics.ts";
import { type Row, timeRow } from "./row.ts";
import type { StartJob } from "./start_job.ts";
import { sunIn } from "./three_scene.ts";

const SIZE = [1920, 1080] as const;
const ROUNDS = 5;

const beside = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

/**
 * From spawning a fresh process to its holding a model's first 1080p pixels. Both sides read the
 * model's file and its images, and nothing else. The first round warms the driver's and Deno's
 * caches, and gives the pictures that are checked.
 */
export async function benchStart(modelPath: string | undefined): Promise<Row> {
  const job = await jobFor(modelPath ?? beside("../data/sample/wren.gltf"));
  const scripts = ["start_ours.ts", "start_three.ts"];
  const [ourPixels, peerPixels] = await Array.fromAsync(scripts, (script) => pixelsOf(script, job));
  checkAlike(ourPixels, peerPixels);

  const times = scripts.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, script] of scripts.entries()) times[i].push(await run(script, job));
  }
  const [ours, peer] = times.map((samples) => quantile(samples, 0.5));
  return timeRow("process start to first pixels, beside three.js", [ours, peer], 2);
}

async function jobFor(model: string): Promise<StartJob> {
  const lab = await openLab();
  const scene = await lab.load(model, { size: SIZE, guess: false, materialFile: false });
  return { model, size: SIZE, camera: scene.camera, sun: sunIn(scene) };
}

/** The milliseconds from spawning a script to its pixels. */
async function run(script: string, job: StartJob, ...pixelFile: string[]): Promise<number> {
  const args = ["run", "-A", beside(script), JSON.stringify(job), ...pixelFile];
  const start = Date.now();
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args,
    env: loaderEnvironment(),
  }).output();
  if (!success) throw new Error(`${script} failed:\n${new TextDecoder().decode(stderr)}`);
  return Number(new TextDecoder().decode(stdout)) - start;
}

async function pixelsOf(script: string, job: StartJob): Promise<Float32Array> {
  const file = await Deno.makeTempFile();
  try {
    await run(script, job, file);
    return new Float32Array((await Deno.readFile(file)).buffer);
  } finally {
    await Deno.remove(file);
  }
}

/** The shading differs, but the outlines must agree, and so must the hues, which come from the textures. */
function checkAlike(ours: Float32Array, peer: Float32Array): void {
  let [either, both, hueDistance] = [0, 0, 0];
  const hueAt = (pixels: Float32Array, at: number): number[] => {
    const [r, g, b] = pixels.subarray(at, at + 3).map((x) => x + 0.01);
    return [r / (r + g + b), b / (r + g + b)];
  };
  for (let at = 0; at < ours.length; at += 4) {
    either += Number(ours[at + 3] > 0 || peer[at + 3] > 0);
    if (!(ours[at + 3] > 0 && peer[at + 3] > 0)) continue;
    both++;
    const [a, b] = [hueAt(ours, at), hueAt(peer, at)];
    hueDistance += Math.hypot(a[0] - b[0], a[1] - b[1]);
  }
  const [outlines, hues] = [1 - both / either, hueDistance / both];
  if (outlines < 0.01 && hues < 0.05) return;
  throw new Error(
    `The two processes did not draw the same model: their outlines differ by ${outlines}, and their hues by ${hues}.`,
  );
}
