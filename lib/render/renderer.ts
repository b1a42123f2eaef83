import type { FloatImage, Image } from "../assets/image.ts";
import { singleImage, type Texture } from "../assets/texture.ts";
import {
  type ShadowSource,
  TARGET_NAMES,
  type TargetName,
  TARGETS,
} from "../scene/drawn_textures.ts";
import { planFrame } from "../scene/frame_plan.ts";
import { type BlendedFragments, type Layers, stackLayers } from "../scene/layers.ts";
import { type Scene, supersampled } from "../scene/scene.ts";
import { RecentResults } from "../support/memo.ts";
import { wordViews } from "../wgsl/layout.ts";
import type { Batch, Readback } from "./batch.ts";
import type { Gpu } from "./gpu.ts";
import { type Capacities, type Painted, Painter } from "./painter.ts";
import { joinRegions, type Region } from "./regions.ts";
import { COLOR_BYTES, present } from "./shading_pass.ts";
import { shadowMap } from "./shared_inputs.ts";
import { drawTargets } from "./targets_pass.ts";
import { FRAGMENT_WORDS } from "./visibility_pass.ts";

/** One region after the GPU has drawn it, with what was asked of it. */
interface Drawn<T> {
  readonly region: Region;
  readonly read: T;
}

/** Draws scenes. Each method draws only what the GPU no longer holds, and reads back one thing. */
export class Renderer {
  readonly #capacities: Capacities = new RecentResults(256);

  constructor(readonly gpu: Gpu) {}

  /** Draws a scene, and counts the fragments that are not finite. */
  async countNonFinite(scene: Scene): Promise<number> {
    this.gpu.expectFrames(scene.size[0] * scene.size[1]);
    const { painter } = await this.paint((painter) => this.#drawRegions(painter, scene, () => {}));
    return painter.nonFiniteIn(scene);
  }

  /** Scene-linear RGBA at pixel centres. Colour is multiplied by coverage, as in an EXR. */
  async readLinear(scene: Scene): Promise<FloatImage> {
    const drawn = await this.#draw(
      scene,
      (batch, { region, colors }) =>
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
    const drawn = await this.#draw(
      large,
      (batch, { region, colors }) => batch.readBuffer(present(batch, large, region, colors)),
    );
    return {
      width,
      height,
      data: new Uint8Array(joinRegions(large.size, 4, pieces(drawn), supersample)),
    };
  }

  async readLayers(scene: Scene): Promise<Layers> {
    const { result: drawn } = await this.paint((painter) =>
      Promise.all(
        painter.regionsOf(scene).map((region) =>
          this.gpu.run((batch) => {
            const { faces, fragments } = painter.visibility(batch, scene, region);
            const read = {
              faces: batch.readTexture(faces.texture),
              fragments: batch.readBuffer(fragments),
            };
            return { region, read };
          })
        ),
      )
    );
    const [width, height] = scene.size;
    const blended: BlendedFragments = { pixels: [], faces: [], depths: [] };
    for (const { region: { origin, size }, read } of drawn) {
      const [fragmentCount] = new Uint32Array(read.fragments.bytes, 0, 1);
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

  /** Runs a job that draws, again with more room if blended fragments overflowed. */
  async paint<T>(job: (painter: Painter) => Promise<T>): Promise<{ result: T; painter: Painter }> {
    const painter = new Painter(this.#capacities);
    for (;;) {
      const result = await job(painter);
      if (!painter.makeRoom()) return { result, painter };
    }
  }

  async #draw<T>(scene: Scene, read: (batch: Batch, painted: Painted) => T): Promise<Drawn<T>[]> {
    return (await this.paint((painter) => this.#drawRegions(painter, scene, read))).result;
  }

  #drawRegions<T>(
    painter: Painter,
    scene: Scene,
    read: (batch: Batch, painted: Painted) => T,
  ): Promise<Drawn<T>[]> {
    const draw = (region: Region): Promise<Drawn<T>> =>
      this.gpu.run((batch) => ({ region, read: read(batch, painter.draw(batch, scene, region)) }));
    // Memory that is freed stays in use until the GPU is done with it, and in software it is the process's.
    const regions = painter.regionsOf(scene);
    return this.gpu.isSoftware ? Array.fromAsync(regions, draw) : Promise.all(regions.map(draw));
  }
}

function pieces(drawn: readonly Drawn<Readback>[]): { region: Region; bytes: ArrayBuffer }[] {
  return drawn.map(({ region, read }) => ({ region, bytes: read.bytes }));
}
