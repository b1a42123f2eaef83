import { SAMPLER_DEFAULTS } from "../assets/sampler.ts";
import { describeTexture, type Texture } from "../assets/texture.ts";
import { textureOf } from "../assets/texture_tools.ts";
import type { DesignLayer, UvRange } from "../scene/eye_choice.ts";
import { constantMap, ONES } from "../scene/families/defaults.ts";
import { sharedPass } from "../scene/frame_plan.ts";
import type { Scene } from "../scene/scene.ts";
import type { Gpu } from "./gpu.ts";

/** The longer side of the published bake. A smaller range gets as many texels for each tile, at most. */
const [LONGEST, TEXELS_PER_TILE] = [2048, 1024];

/** The published alpha of the source's default. */
const PLAIN_MICROBLEND = constantMap([128, 128, 255, 104], "linear").texture;

/** A stack of layers as one sRGB texture, with roughness in its alpha. */
export async function bakeDesign(
  gpu: Gpu,
  scene: Scene,
  layers: readonly DesignLayer[],
  { lowest, span }: UvRange,
): Promise<Texture> {
  const misfit = layers.flatMap(({ mask, microblend }) => [mask, microblend]).find((one) =>
    one && one.kind !== "2d"
  );
  if (misfit) {
    throw new TypeError(`Cannot bake a layer from ${describeTexture(misfit)}: give a 2d texture.`);
  }
  const [width, height] = span.map((tiles) =>
    Math.min(Math.ceil(tiles * TEXELS_PER_TILE / 64) * 64, LONGEST)
  );
  const { bytes } = await gpu.run((batch) => {
    const [paints, texels] = [16, 4].map((bytes) => batch.scratch(bytes * width * height));
    batch.encoder.clearBuffer(paints);
    const shared = {
      bake: { lowestUV: lowest, span, size: [width, height] },
      layerSampler: SAMPLER_DEFAULTS,
      paints,
      texels,
    };
    for (
      const { color, roughness, opacity, mask, microblend, microblendTile, microblendContrast }
        of layers
    ) {
      batch.dispatch(
        sharedPass(scene, "eye::design::bakeLayer"),
        [shared, {
          layer: {
            paint: [...color, roughness],
            opacity,
            contrast: microblendContrast,
            microblendTile,
          },
          maskMap: mask ?? ONES.texture,
          microblendMap: microblend ?? PLAIN_MICROBLEND,
        }],
        width / 8,
        height / 8,
      );
    }
    return batch.readBuffer(texels);
  });
  return textureOf({ width, height, data: new Uint8Array(bytes) }, { colorSpace: "srgb" });
}
