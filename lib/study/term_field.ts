import { partOfTriangle, planFrame } from "../scene/frame_plan.ts";
import type { Scene } from "../scene/scene.ts";
import type { Readings } from "./readings.ts";
import { findTerm } from "./term_lookup.ts";

/** One scalar or vector of a term at every pixel, from the front fragment that executed it. */
export interface TermField {
  readonly label: string;
  readonly width: number;
  readonly height: number;
  /** How many numbers each pixel has in `values`. */
  readonly size: number;
  readonly values: Float64Array;
  /** 1 where the term executed. Elsewhere `values` means nothing. */
  readonly executed: Uint8Array;
  /** 1 where any surface is. */
  readonly covered: Uint8Array;
}

/** A term over a whole frame, from the GPU: a field for each scalar or vector in it. */
export async function readTermFields(
  readings: Readings,
  scene: Scene,
  name: string,
): Promise<TermField[]> {
  const plan = planFrame(scene);
  const term = findTerm(plan, name);
  const { width, height, starts, faces } = await readings.layers(scene);
  const pixelCount = width * height;

  const pixelOfLayer = new Uint32Array(faces.length);
  const layersOfPart = scene.parts.map((): number[] => []);
  const covered = new Uint8Array(pixelCount);
  for (let pixel = 0; pixel < pixelCount; pixel++) {
    for (let layer = starts[pixel]; layer < starts[pixel + 1]; layer++) {
      pixelOfLayer[layer] = pixel;
      covered[pixel] = 1;
      layersOfPart[partOfTriangle(plan.geometry, faces[layer] >>> 1)].push(layer);
    }
  }

  const fields = term.leaves.map(({ label, size }) => (
    {
      label,
      width,
      height,
      size,
      values: new Float64Array(pixelCount * size),
      executed: new Uint8Array(pixelCount),
      covered,
    }
  ));
  const frontLayer = new Int32Array(pixelCount).fill(-1);
  await Promise.all(plan.runs.map(async (run) => {
    const readouts = term.readoutsIn(run);
    if (!readouts) return;
    const layers = run.parts.flatMap((part) => layersOfPart[part]);
    const samples = new Float64Array(layers.length * 3);
    layers.forEach((layer, i) => {
      samples[i * 3] = faces[layer];
      samples[i * 3 + 1] = pixelOfLayer[layer] % width + 0.5;
      samples[i * 3 + 2] = Math.floor(pixelOfLayer[layer] / width) + 0.5;
    });
    const found = await readings.readTerms(scene, run, readouts, samples);
    layers.forEach((layer, i) => {
      const pixel = pixelOfLayer[layer];
      if (!found[0].executed[i] || layer < frontLayer[pixel]) return;
      frontLayer[pixel] = layer;
      fields.forEach(({ size, values, executed }, leaf) => {
        executed[pixel] = 1;
        for (let k = 0; k < size; k++) values[pixel * size + k] = found[leaf].values[i * 4 + k];
      });
    });
  }));
  return fields;
}
