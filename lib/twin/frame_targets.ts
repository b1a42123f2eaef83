import { singleImage, type Texture } from "../assets/texture.ts";
import { targetOrder } from "../scene/draw_order.ts";
import { TARGET_NAMES, TARGETS } from "../scene/drawn_textures.ts";
import { type FramePlan, partOfTriangle, type Run } from "../scene/frame_plan.ts";
import type { Layers } from "../scene/layers.ts";
import type { Bindings } from "../wgsl/link.ts";
import type { Twin } from "./twin.ts";

/** One pixel of the G-buffer: two words of rt0, then one of each other target. */
export type TargetWords = readonly number[];

/** A function that fills one pixel's targets, or gives undefined if nothing writes there. `twinFor` gives a run's functions. */
export function targetsShader(
  { runs, geometry }: FramePlan,
  { width, starts, faces }: Layers,
  twinFor: (run: Run, entry: string) => Twin,
): (pixel: number) => TargetWords | undefined {
  const { surfaces, stamps } = targetOrder(runs);
  const ordered = [...surfaces, ...stamps];
  const [fragment, texel] = [new Float64Array(3), new Float64Array(6)];
  return (pixel) => {
    const centre = [pixel % width + 0.5, Math.floor(pixel / width) + 0.5];
    // A rasteriser would draw the greatest face last.
    const latestFirst = [...faces.subarray(starts[pixel], starts[pixel + 1])].sort((a, b) => b - a);
    const parts = latestFirst.map((face) => partOfTriangle(geometry, face >>> 1));
    let words: TargetWords | undefined;
    for (const run of ordered) {
      const isStamp = run.state.alpha === "stamp";
      const face = latestFirst.find((face, i) =>
        run.parts.includes(parts[i]) &&
        (!isStamp || twinFor(run, "raster::passesAlphaTest")(face, centre))
      );
      if (face === undefined) continue;
      fragment.set([face, ...centre]);
      const own = [...twinFor(run, "targets::texelOf").batch(fragment, texel).subarray(0, 5)];
      const [low, high, ...bytes] = words ?? [0, 0, 0, 0, 0];
      words = isStamp
        ? [low, high, ...twinFor(run, "targets::stamped")(bytes, own.slice(2)) as number[]]
        : own;
    }
    return words;
  };
}

/** What a load from each target gives, in their order. */
export function texelsOfWords(words: TargetWords): number[][] {
  const { buffer } = Uint32Array.from(words);
  const bytes = [8, 12, 16].map((at) =>
    [...new Uint8Array(buffer, at, 4)].map((byte) => byte / 255)
  );
  return [[...new Float16Array(buffer, 0, 4)], ...bytes];
}

/** The maps of a G-buffer, with some pixels replaced. */
export function withTargetWords(
  maps: Bindings,
  pixels: ReadonlyMap<number, TargetWords>,
): Bindings {
  let first = 0;
  return Object.fromEntries(TARGET_NAMES.map((name) => {
    const { format, words: count } = TARGETS[name];
    const { width, height, data: held } = (maps[`${name}Map`] as Texture).levels[0];
    const data = held.slice();
    const words = new Uint32Array(data.buffer);
    for (const [pixel, own] of pixels) words.set(own.slice(first, first + count), count * pixel);
    first += count;
    return [`${name}Map`, singleImage(format, { width, height, data })];
  }));
}
