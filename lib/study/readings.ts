import type { FloatImage } from "../assets/image.ts";
import type { Texture } from "../assets/texture.ts";
import { readTermsOnGpu } from "../render/probe_pass.ts";
import type { Renderer } from "../render/renderer.ts";
import { isShadowSource, TARGET_NAMES, type TargetName } from "../scene/drawn_textures.ts";
import type { Readout, ReadoutValues, Samples } from "../wgsl/readout.ts";
import type { Bindings } from "../wgsl/link.ts";
import { planFrame, type Run } from "../scene/frame_plan.ts";
import type { Layers } from "../scene/layers.ts";
import { type Scene, sceneId } from "../scene/scene.ts";
import { RecentResults } from "../support/memo.ts";
import type { TwinOptions } from "../twin/twin.ts";
import { FrameTwin } from "../twin/frame_twin.ts";
import { Surveyor } from "./points.ts";

/** What studies read of scenes. The last few of each kind are kept, and must not be written to. */
export class Readings {
  readonly #linear = new RecentResults<Promise<FloatImage>>(6);
  readonly #layers = new RecentResults<Promise<Layers>>(4);
  readonly #shadowMaps = new RecentResults<Promise<Texture>>(3);
  readonly #targets = new RecentResults<Promise<Record<TargetName, Texture>>>(3);
  readonly #twins = new RecentResults<Promise<FrameTwin>>(8);

  constructor(readonly renderer: Renderer) {}

  linear(scene: Scene): Promise<FloatImage> {
    return this.#linear.get(sceneId(scene), () => this.renderer.readLinear(scene));
  }

  layers(scene: Scene): Promise<Layers> {
    return this.#layers.get(
      planFrame(scene).keys.visibility,
      () => this.renderer.readLayers(scene),
    );
  }

  twin(scene: Scene, options: TwinOptions = {}): Promise<FrameTwin> {
    const { precision = "float64", sampling = this.renderer.gpu.sampling } = options;
    return this.#twins.get(
      sceneId(scene) + precision + sampling,
      async () => new FrameTwin(planFrame(scene), await this.lent(scene), { precision, sampling }),
    );
  }

  /** The shadow maps and the G-buffer, which a twin takes from the GPU. */
  async lent(scene: Scene): Promise<Bindings> {
    return {
      ...await this.#mapsOf(scene, Object.keys(planFrame(scene).shadows)),
      ...await this.#targetBindings(scene),
    };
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
      );
    }
    const targets = this.#targets.get(
      keys.visibility + keys.targets,
      () => this.renderer.readTargets(scene),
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
