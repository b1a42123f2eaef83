import type { FloatImage, Image } from "../assets/image.ts";
import { singleImage, type Texture } from "../assets/texture.ts";
import { displayUniform } from "../scene/display.ts";
import {
  type ShadowSource,
  TARGET_NAMES,
  type TargetName,
  TARGETS,
} from "../scene/drawn_textures.ts";
import { planFrame, sharedPass } from "../scene/frame_plan.ts";
import { type BlendedFragments, type Layers, stackLayers } from "../scene/layers.ts";
import { isBlended } from "../scene/render_state.ts";
import { type Scene, supersampled } from "../scene/scene.ts";
import { hashOf } from "../support/hash.ts";
import { RecentResults } from "../support/memo.ts";
import { wordViews } from "../wgsl/layout.ts";
import type { Batch, Readback } from "./batch.ts";
import type { Gpu } from "./gpu.ts";
import {
  FIRST_TILING,
  joinRegions,
  type Region,
  regionsOf,
  roomierTiling,
  type Tiling,
} from "./regions.ts";
import { COLOR_BYTES, shade, type Shading, store } from "./shading_pass.ts";
import { shadowMap } from "./shared_inputs.ts";
import { drawTargets } from "./targets_pass.ts";
import { drawVisibility, FRAGMENT_WORDS, type Visibility } from "./visibility_pass.ts";

/** One region after the GPU has drawn it, with what was asked of it. */
interface Drawn<T> {
  readonly region: Region;
  readonly fragmentCount: number;
  readonly nonFinite: number;
  readonly read: T;
}

/** Draws scenes. Each method draws only what the GPU no longer holds, and reads back one thing. */
export class Renderer {
  /** The capacity that last sufficed for a model at a size, to save a first attempt that overflows. */
  readonly #capacities = new RecentResults<{ capacity: number }>(256);

  constructor(readonly gpu: Gpu) {}

  /** Draws a scene, and counts the fragments that are not finite. */
  async countNonFinite(scene: Scene): Promise<number> {
    return (await this.#draw(scene, () => {})).reduce((sum, { nonFinite }) => sum + nonFinite, 0);
  }

  /** Scene-linear RGBA at pixel centres. Colour is multiplied by coverage, as in an EXR. */
  async readLinear(scene: Scene): Promise<FloatImage> {
    const drawn = await this.#draw(
      scene,
      (batch, { region }, { colors }) =>
        batch.readBuffer(colors, region.size[0] * region.size[1] * COLOR_BYTES),
    );
    return {
      width: scene.size[0],
      height: scene.size[1],
      data: new Float32Array(joinRegions(scene.size, COLOR_BYTES, pieces(drawn))),
    };
  }

  /** The picture after exposure and the display transform, averaged over `supersample`² samples. */
  async readPicture(scene: Scene, supersample: number): Promise<Image> {
    const [width, height] = scene.size;
    const large = supersampled(scene, supersample);
    const display = displayUniform(scene.display, supersample);
    const drawn = await this.#draw(large, (batch, { region }, { colors }) => {
      const [columns, rows] = region.size.map((side) => side / supersample);
      const picture = batch.scratch(columns * rows * 4);
      const program = sharedPass(scene, "passes::display::present");
      batch.dispatch(
        program,
        [{ region, colors, display, picture }],
        Math.ceil(columns / 8),
        Math.ceil(rows / 8),
      );
      return batch.readBuffer(picture);
    });
    return {
      width,
      height,
      data: new Uint8Array(joinRegions(large.size, 4, pieces(drawn), supersample)),
    };
  }

  async readLayers(scene: Scene): Promise<Layers> {
    const drawn = await this.#draw(scene, (batch, { faces, fragments }) => ({
      faces: batch.readTexture(faces.texture),
      fragments: batch.readBuffer(fragments),
    }));
    const [width, height] = scene.size;
    const blended: BlendedFragments = { pixels: [], faces: [], depths: [] };
    for (const { region: { origin, size }, fragmentCount, read } of drawn) {
      const { u32, f32 } = wordViews(new Uint32Array(read.fragments.bytes, 4));
      for (let at = 0; at < fragmentCount * FRAGMENT_WORDS; at += FRAGMENT_WORDS) {
        blended.pixels.push(
          (origin[1] + Math.floor(u32[at] / size[0])) * width + origin[0] + u32[at] % size[0],
        );
        blended.faces.push(u32[at + 1]);
        blended.depths.push(f32[at + 2]);
      }
    }
    const opaque = joinRegions(
      scene.size,
      4,
      drawn.map(({ region, read }) => ({ region, bytes: read.faces.bytes })),
    );
    return stackLayers(width, height, new Uint32Array(opaque), blended);
  }

  /** The G-buffer of the whole frame. */
  async readTargets(scene: Scene): Promise<Record<TargetName, Texture>> {
    const drawn = await this.#draw(scene, (batch, visibility) => {
      const { textures } = drawTargets(batch, planFrame(scene), visibility);
      const [width, height] = visibility.region.size;
      return TARGET_NAMES.map((name) =>
        batch.readRows(
          { texture: textures[name].texture },
          [width, height],
          4 * TARGETS[name].words * width,
          height,
        )
      );
    });
    const [width, height] = scene.size;
    return Object.fromEntries(TARGET_NAMES.map((name, i) => {
      const { format, words } = TARGETS[name];
      const parts = drawn.map(({ region, read }) => ({ region, bytes: read[i].bytes }));
      const data = new Uint8Array(joinRegions(scene.size, 4 * words, parts));
      return [name, singleImage(format, { width, height, data })];
    })) as Record<TargetName, Texture>;
  }

  /** One of the shadow maps that the scene reads. */
  async readShadowMap(scene: Scene, source: ShadowSource): Promise<Texture> {
    const plan = planFrame(scene);
    const { bytes } = await this.gpu.run((batch) =>
      batch.readTexture(shadowMap(batch, plan, plan.shadows[source]!).texture)
    );
    const side = scene.light.shadowMapSize;
    return singleImage("r32float", { width: side, height: side, data: new Uint8Array(bytes) });
  }

  /** Draws every region, again with more room if blended fragments overflowed. */
  async #draw<T>(
    scene: Scene,
    read: (batch: Batch, visibility: Visibility, shading: Shading) => T,
  ): Promise<Drawn<T>[]> {
    const plan = planFrame(scene);
    const known = this.#capacities.get(
      `${hashOf(scene.model)} ${scene.size}`,
      () => ({ capacity: FIRST_TILING.capacity }),
    );
    const hasBlending = plan.runs.some(({ state }) => isBlended(state));
    let tiling: Tiling = { ...FIRST_TILING, capacity: hasBlending ? known.capacity : 0 };

    for (;;) {
      const drawn = await Promise.all(
        regionsOf(scene.size, tiling).map(async (region): Promise<Drawn<T>> => {
          const { counts, result } = await this.gpu.run((batch) => {
            const visibility = drawVisibility(batch, plan, region);
            const shading = shade(batch, plan, visibility);
            const counts = [
              batch.readBuffer(visibility.fragments, 4),
              ...shading.nonFinite.map((buffer) => batch.readBuffer(buffer)),
            ];
            return {
              counts,
              result: read(batch, visibility, store(batch, scene, region, shading)),
            };
          });
          const [fragmentCount, ...faults] = counts.flatMap((
            { bytes },
          ) => [...new Uint32Array(bytes)]);
          const nonFinite = faults.reduce((sum, count) => sum + count, 0);
          return { region, fragmentCount, nonFinite, read: result };
        }),
      );
      const needed = Math.max(...drawn.map(({ fragmentCount }) => fragmentCount));
      if (needed <= tiling.capacity) return drawn;
      tiling = roomierTiling(tiling, needed);
      known.capacity = Math.max(known.capacity, tiling.capacity);
    }
  }
}

function pieces(drawn: readonly Drawn<Readback>[]): { region: Region; bytes: ArrayBuffer }[] {
  return drawn.map(({ region, read }) => ({ region, bytes: read.bytes }));
}
