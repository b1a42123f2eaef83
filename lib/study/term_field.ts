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

/** A large frame is read in bands of about this many fragments, each of which takes 100 bytes. */
const BAND_LAYERS = 2 ** 17;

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
  const covered = new Uint8Array(pixelCount);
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
  const reads = plan.runs.flatMap((run) => {
    const readouts = term.readoutsIn(run);
    return readouts ? { run, readouts } : [];
  });

  for (let pixel = 0; pixel < pixelCount;) {
    const firstLayer = starts[pixel];
    const layersOfPart = scene.parts.map((): number[] => []);
    const pixelOfLayer: number[] = [];
    for (; pixel < pixelCount && pixelOfLayer.length < BAND_LAYERS; pixel++) {
      for (let layer = starts[pixel]; layer < starts[pixel + 1]; layer++) {
        covered[pixel] = 1;
        layersOfPart[partOfTriangle(plan.geometry, faces[layer] >>> 1)].push(pixelOfLayer.length);
        pixelOfLayer.push(pixel);
      }
    }
    // Filed under each pixel's first layer.
    const frontLayer = new Int32Array(pixelOfLayer.length);
    await Promise.all(reads.map(async ({ run, readouts }) => {
      const layers = ([] as number[]).concat(...run.parts.map((part) => layersOfPart[part]));
      const samples = new Float64Array(layers.length * 3);
      layers.forEach((layer, i) => {
        samples[i * 3] = faces[firstLayer + layer];
        samples[i * 3 + 1] = pixelOfLayer[layer] % width + 0.5;
        samples[i * 3 + 2] = Math.floor(pixelOfLayer[layer] / width) + 0.5;
      });
      const found = await readings.readTerms(scene, run, readouts, samples);
      layers.forEach((layer, i) => {
        const at = pixelOfLayer[layer];
        if (!found[0].executed[i] || layer < frontLayer[starts[at] - firstLayer]) return;
        frontLayer[starts[at] - firstLayer] = layer;
        fields.forEach(({ size, values, executed }, leaf) => {
          executed[at] = 1;
          for (let k = 0; k < size; k++) values[at * size + k] = found[leaf].values[i * 4 + k];
        });
      });
    }));
  }
  return fields;
}
