import type { FloatImage } from "../assets/image.ts";
import type { Texture } from "../assets/texture.ts";
import { readPixels } from "../render/pixel_pass.ts";
import { readTermsOnGpu } from "../render/probe_pass.ts";
import type { Renderer } from "../render/renderer.ts";
import { isShadowSource, TARGET_NAMES, type TargetName } from "../scene/drawn_textures.ts";
import type { Readout, ReadoutValues, Samples } from "../wgsl/readout.ts";
import type { Bindings } from "../wgsl/link.ts";
import { planFrame, type Run } from "../scene/frame_plan.ts";
import type { Layers } from "../scene/layers.ts";
import { type Scene, sceneId } from "../scene/scene.ts";
import { hashOf } from "../support/hash.ts";
import { RecentResults } from "../support/memo.ts";
import type { TwinOptions } from "../twin/twin.ts";
import type { Pixel } from "../twin/pixel_set.ts";
import { VERTEX_BYTES } from "../twin/vertices.ts";
import { FrameTwin } from "../twin/frame_twin.ts";
import { Surveyor } from "./points.ts";

/** The caches weigh their results in these. One that is smaller counts as one. */
const UNIT_BYTES = 8 * 2 ** 20;
/** For each pixel. Layers are taken to have one face on each. */
const BYTES = { linear: 16, layers: 8, shadow: 4, targets: 20 };

function weightOf([width, height]: readonly number[], bytes: number): number {
  return Math.ceil(width * height * bytes / UNIT_BYTES);
}

/** What studies read of scenes. The last few of each kind are kept, fewer if large, and must not be written to. */
export class Readings {
  readonly #linear = new RecentResults<Promise<FloatImage>>(8);
  readonly #pixels = new RecentResults<Promise<Float32Array>>(6);
  readonly #layers = new RecentResults<Promise<Layers>>(4);
  readonly #shadowMaps = new RecentResults<Promise<Texture>>(4);
  readonly #targets = new RecentResults<Promise<Record<TargetName, Texture>>>(10);
  readonly #twins = new RecentResults<Promise<FrameTwin>>(12);

  constructor(readonly renderer: Renderer) {}

  linear(scene: Scene): Promise<FloatImage> {
    const weight = weightOf(scene.size, BYTES.linear);
    return this.#linear.get(sceneId(scene), () => this.renderer.readLinear(scene), weight);
  }

  /** What `linear` has at some pixels, each given once as `y * width + x`. Only they are read back. */
  pixels(scene: Scene, indices: Uint32Array): Promise<Float32Array> {
    return this.#pixels.get(
      sceneId(scene) + hashOf(indices),
      async () => (await readPixels(this.renderer, scene, indices)).colors,
      weightOf([indices.length, 1], BYTES.linear),
    );
  }

  /** The same for any list of pixels, with RGBA for each that is defined. */
  async colorsAt(
    scene: Scene,
    pixels: readonly (Pixel | undefined)[],
  ): Promise<(Float32Array | undefined)[]> {
    const places = new Map<number, number>();
    const starts = pixels.map((pixel) =>
      pixel && places.getOrInsert(pixel[1] * scene.size[0] + pixel[0], 4 * places.size)
    );
    const found = await this.pixels(scene, new Uint32Array(places.keys()));
    return starts.map((at) => at === undefined ? at : found.subarray(at, at + 4));
  }

  layers(scene: Scene): Promise<Layers> {
    // Only a figure asks for these, once, and they are large.
    if (scene.supersample && scene.supersample > 1) return this.renderer.readLayers(scene);
    return this.#layers.get(
      planFrame(scene).keys.visibility,
      () => this.renderer.readLayers(scene),
      weightOf(scene.size, BYTES.layers),
    );
  }

  twin(scene: Scene, options: TwinOptions = {}): Promise<FrameTwin> {
    const { precision = "float64", sampling = this.renderer.gpu.sampling } = options;
    const plan = planFrame(scene), side = scene.light.shadowMapSize;
    // It holds on to its vertices and to what it is lent, after their own caches have let go.
    const weight = weightOf([plan.geometry.vertexCount, 1], VERTEX_BYTES) +
      weightOf([side, side], Object.keys(plan.shadows).length * BYTES.shadow) +
      weightOf(scene.size, plan.hasTargets ? BYTES.targets : 0);
    return this.#twins.get(
      sceneId(scene) + precision + sampling,
      async () => new FrameTwin(plan, await this.lent(scene), { precision, sampling }),
      weight,
    );
  }

  /** The shadow maps and the G-buffer, which a twin takes from the GPU. */
  async lent(scene: Scene): Promise<Bindings> {
    const [shadows, targets] = await Promise.all([
      this.#mapsOf(scene, Object.keys(planFrame(scene).shadows)),
      this.#targetBindings(scene),
    ]);
    return { ...shadows, ...targets };
  }

  /** It samples exactly, so that every adapter picks the same points. */
  async surveyor(scene: Scene): Promise<Surveyor> {
    return new Surveyor(
      ...await Promise.all([this.twin(scene, { sampling: "exact" }), this.layers(scene)]),
    );
  }

  /** A shadow map or a G-buffer target that the scene reads. */
  async drawn(scene: Scene, slot: string): Promise<Texture> {
    const { shadows, keys } = planFrame(scene);
    if (isShadowSource(slot)) {
      return this.#shadowMaps.get(
        shadows[slot]!.key,
        () => this.renderer.readShadowMap(scene, slot),
        weightOf([scene.light.shadowMapSize, scene.light.shadowMapSize], BYTES.shadow),
      );
    }
    const targets = this.#targets.get(
      keys.visibility + keys.targets,
      () => this.renderer.readTargets(scene),
      weightOf(scene.size, BYTES.targets),
    );
    return (await targets)[slot as TargetName];
  }

  /** Reads terms of one run's material on the GPU. */
  async readTerms(
    scene: Scene,
    run: Run,
    readouts: readonly Readout[],
    samples: Samples,
  ): Promise<ReadoutValues[]> {
    const targets = await this.#targetBindings(scene);
    return readTermsOnGpu(this.renderer.gpu, planFrame(scene), run, readouts, samples, targets);
  }

  /** The G-buffer, if there is one, for work that is not cut into regions. */
  async #targetBindings(scene: Scene): Promise<Bindings> {
    return {
      ...await this.#mapsOf(scene, planFrame(scene).hasTargets ? TARGET_NAMES : []),
      targetsOrigin: [0, 0],
    };
  }

  async #mapsOf(scene: Scene, slots: readonly string[]): Promise<Bindings> {
    return Object.fromEntries(
      await Promise.all(slots.map(async (slot) => [`${slot}Map`, await this.drawn(scene, slot)])),
    );
  }
}
