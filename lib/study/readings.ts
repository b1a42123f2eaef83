import type { FloatImage } from "../assets/image.ts";
import type { Texture } from "../assets/texture.ts";
import type { Renderer } from "../render/renderer.ts";
import { planFrame } from "../scene/frame_plan.ts";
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
  readonly #shadowMaps = new RecentResults<Promise<Texture>>(2);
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
      async () =>
        new FrameTwin(planFrame(scene), await this.shadowMap(scene), { precision, sampling }),
    );
  }

  /** It samples exactly, so that every adapter picks the same points. */
  async surveyor(scene: Scene): Promise<Surveyor> {
    return new Surveyor(
      ...await Promise.all([this.twin(scene, { sampling: "exact" }), this.layers(scene)]),
    );
  }

  shadowMap(scene: Scene): Promise<Texture> {
    return this.#shadowMaps.get(
      planFrame(scene).keys.shadow,
      () => this.renderer.readShadowMap(scene),
    );
  }
}
