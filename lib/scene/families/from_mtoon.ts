// What each family makes of an MToon material. Only `mtoon` has a place for all of it.

import type { TextureBinding } from "../../assets/binding.ts";
import type { ModelMaterial, MToon } from "../../assets/model.ts";
import { texelsOf } from "../../assets/texture_tools.ts";
import type { Material, Parameter } from "../material.ts";
import { twoToneRamp, WHITE_COLOR } from "./defaults.ts";
import { FAMILIES } from "./mod.ts";

export interface MToonReading {
  readonly slots?: Record<string, TextureBinding | undefined>;
  readonly parameters?: Record<string, Parameter>;
}

/** A map whose colours read as `scale` times themselves plus `offset`. Another texture may not suit that. */
export function scaledColor(
  map: TextureBinding,
  scale: readonly number[],
  offset = 0,
): TextureBinding {
  const colors = (["r", "g", "b"] as const).map((from, i) => ({ from, scale: scale[i], offset }));
  return { ...map, channels: [...colors, "a"], isModelPacked: true };
}

function meanColor({ texture }: TextureBinding = WHITE_COLOR): number[] {
  const { data } = texelsOf(texture, { mip: texture.levels.length - 1 });
  const sums = [0, 0, 0, 0];
  data.forEach((value, i) => sums[i % 4] += value / (data.length / 4));
  return sums;
}

/** The shade colour over the lit one. Where they have different maps, it is that of their means. */
function shadeRatio({ baseColor, maps }: ModelMaterial, { shadeColor }: MToon): number[] {
  const isOneMap = maps.shade?.texture === maps.base?.texture;
  const [lit, shade] = [maps.base, maps.shade].map((map) => meanColor(isOneMap ? undefined : map));
  // A channel that is all but black when lit would give any ratio at all.
  return [0, 1, 2].map((i) => Math.min(shadeColor[i] * shade[i] / (baseColor[i] * lit[i] || 1), 2));
}

/** The default ramp, with its step where MToon's is. It is read at ½ + ½ (n·l − 0.1). */
function shiftedRamp({ shift, toony }: MToon): TextureBinding {
  // A step of less than a texel would only be moved by rounding.
  const [middle, half] = [0.45 - shift / 2, Math.max(1 - toony, 0.01) / 2];
  return twoToneRamp(middle - half, middle + half);
}

function asSkin(family: Material, source: ModelMaterial, mtoon: MToon): MToonReading {
  const lut = scaledColor(family.slots.lut, shadeRatio(source, mtoon));
  return { slots: { lut }, parameters: { shadeStrength: 1, shadeChroma: 1 } };
}

/** What a family takes beyond the maps and factors of glTF itself. */
export function mtoonReading(family: Material, source: ModelMaterial): MToonReading {
  const { mtoon, maps, baseColor } = source;
  if (family.shade === FAMILIES.mtoon.shade && !mtoon) {
    const shadeTint = (family.parameters.shadeTint as number[]).map((x, i) => x * baseColor[i]);
    return { slots: { shade: maps.base }, parameters: { shadeTint } };
  }
  if (!mtoon) return {};
  switch (family.shade) {
    case FAMILIES.mtoon.shade: {
      const { shadeColor, emission, matcapColor, outline: _, ...alike } = mtoon;
      return {
        slots: maps,
        parameters: {
          ...alike,
          shadeTint: shadeColor,
          emissionTint: emission,
          matcapTint: matcapColor,
        },
      };
    }
    case FAMILIES.face.shade:
      return asSkin(family, source, mtoon);
    case FAMILIES.skin.shade: {
      const { slots, parameters } = asSkin(family, source, mtoon);
      return { slots: { ...slots, ramp: shiftedRamp(mtoon) }, parameters };
    }
    case FAMILIES.hair.shade:
      return {
        slots: { ramp: shiftedRamp(mtoon) },
        parameters: { shadeTint: shadeRatio(source, mtoon).map((ratio) => 0.96 * ratio) },
      };
    case FAMILIES.simpleEye.shade:
      return {
        slots: {
          highlight: mtoon.emission.some((channel) => channel > 0)
            ? scaledColor(maps.emission ?? WHITE_COLOR, mtoon.emission)
            : undefined,
        },
        parameters: { shadeTint: shadeRatio(source, mtoon), highlightIntensity: 1 },
      };
    default:
      return {};
  }
}
