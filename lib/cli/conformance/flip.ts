import { join } from "node:path";
import type { Lab } from "../../notebook/lab.ts";
import { readForeignImage } from "../../study/foreign_image.ts";
import { mismatches } from "./check.ts";

export interface FlipEntry {
  readonly reference: string;
  readonly test: string;
  readonly mode: "LDR" | "HDR";
  readonly ppd: number;
  readonly mean: number;
  readonly max?: number;
  readonly toneMapper?: string;
  readonly startExposure?: number;
  readonly stopExposure?: number;
  readonly exposures?: number;
}

const TOLERANCE = 1e-3;

export async function checkFlip(lab: Lab, folder: string, entry: FlipEntry): Promise<string[]> {
  if ((entry.toneMapper ?? "ACES") !== "ACES") {
    return [`the tone mapper is ${entry.toneMapper}, and ours is ACES`];
  }
  const domain = entry.mode === "HDR" ? "scene-linear" : "display";
  const [reference, test] = await Promise.all(
    [entry.reference, entry.test].map((file) => readForeignImage(join(folder, file), { domain })),
  );
  const { flip, worst, exposures } = await lab.compare(reference, test, {
    metrics: ["flip"],
    pixelsPerDegree: entry.ppd,
  });
  const others = {
    max: worst.flip,
    startExposure: exposures?.start,
    stopExposure: exposures?.stop,
    exposures: exposures?.count,
  };
  return [
    ...mismatches("the mean", flip, entry.mean, TOLERANCE),
    ...Object.entries(others).flatMap(([name, got]) => {
      const want = entry[name as keyof typeof others];
      return want === undefined ? [] : mismatches(name, got, want, TOLERANCE);
    }),
  ];
}
