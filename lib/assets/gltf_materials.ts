import type * as gltf from "@gltf-transform/core";
import { checked } from "../support/checked.ts";
import { RecentResults } from "../support/memo.ts";
import { bindTexture, type Mapping, type TextureBinding } from "./binding.ts";
import { decodeTexture } from "./files/texture_file.ts";
import {
  MATERIAL_JSON_SCHEMA,
  type MaterialJson,
  type TextureJson,
  type WrittenMaterial,
} from "./gltf_material_json.ts";
import { type MapName, MODEL_MAPS, type ModelMaterial, type MToon } from "./model.ts";
import { type Sampler, SAMPLER_DEFAULTS } from "./sampler.ts";
import type { Texture } from "./texture.ts";

const WRAPS: Readonly<Record<number, Sampler["wrapU"]>> = {
  33071: "clamp-to-edge",
  33648: "mirror-repeat",
};
const NEAREST = 9728;
const MIN_FILTERS: Readonly<Record<number, Pick<Sampler, "minFilter" | "mipFilter">>> = {
  9728: { minFilter: "nearest", mipFilter: "none" },
  9729: { minFilter: "linear", mipFilter: "none" },
  9984: { minFilter: "nearest", mipFilter: "nearest" },
  9985: { minFilter: "linear", mipFilter: "nearest" },
  9986: { minFilter: "nearest", mipFilter: "linear" },
};

/** A material, and which of the file's UV sets its meshes must hold as their first and second. */
export interface ReadMaterial {
  /** It waits for its images, which meshes need not. */
  readonly material: Promise<ModelMaterial>;
  readonly uvSets: readonly number[];
  /** Which of those two its normal map is on. */
  readonly tangentUvSet: 0 | 1;
  readonly isMtoon: boolean;
}

/** The name of a material that its file gives none. */
export function unnamedMaterial(index: number): string {
  return `material ${index}`;
}

/** Reads a file's materials. What is not carried over exactly is added to `notes`. */
export function readMaterials(
  { root, json }: { root: gltf.Root; json: gltf.GLTF.IGLTF },
  written: readonly WrittenMaterial[],
  notes: string[],
): ReadMaterial[] {
  const decoded = new RecentResults<Promise<Texture>>(Infinity);

  async function bind(info: TextureJson, map: MapName, uvSet: 0 | 1): Promise<TextureBinding> {
    const { source = -1, sampler = -1 } = json.textures?.[info.index] ?? {};
    const image = root.listTextures()[source];
    if (!image) throw new RangeError(`texture ${info.index} is missing, or has no image`);
    const label = `the image ${image.getURI() || image.getName() || `number ${source}`}`;
    const colorSpace = MODEL_MAPS[map];
    const texture = await decoded.get(
      `${source} ${colorSpace}`,
      () => decodeTexture(image.getImage() ?? new Uint8Array(), { colorSpace }, label),
    );
    return bindTexture(texture, samplerOf(json.samplers?.[sampler]), { uvSet, ...placeOf(info) });
  }

  const all = written.map((one, index) => {
    const name = one.name || unnamedMaterial(index);
    return { name, stated: checked(MATERIAL_JSON_SCHEMA, one, `read ${name}`) };
  });
  return all.map(({ name, stated }) => {
    const used = Object.entries(texturesOf(stated)).filter(([, info]) => info) as [
      MapName,
      TextureJson,
    ][];
    const uvSets = heldUvSets(used.map(([, info]) => uvSetOf(info)));
    const maps = used.flatMap(([map, info]) => {
      const uvSet = uvSets.indexOf(uvSetOf(info));
      if (uvSet >= 0) return bind(info, map, uvSet as 0 | 1).then((bound) => [map, bound]);
      notes.push(`The ${map} map of ${name} is on a third UV set, and is not drawn.`);
      return [];
    });
    const factors = factorsOf(stated, name, notes);
    return {
      material: Promise.all(maps).then((bound) => ({
        name,
        ...factors,
        maps: Object.fromEntries(bound),
      })),
      uvSets,
      tangentUvSet: stated.normalTexture && uvSetOf(stated.normalTexture) === uvSets[1] ? 1 : 0,
      isMtoon: factors.mtoon !== undefined,
    };
  });
}

function texturesOf(stated: MaterialJson): Partial<Record<MapName, TextureJson>> {
  const mtoon = stated.extensions.VRMC_materials_mtoon;
  return {
    base: stated.pbrMetallicRoughness.baseColorTexture,
    normal: stated.normalTexture,
    metallicRoughness: stated.pbrMetallicRoughness.metallicRoughnessTexture,
    occlusion: stated.occlusionTexture,
    ...mtoon && {
      shade: mtoon.shadeMultiplyTexture,
      shift: mtoon.shadingShiftTexture,
      emission: stated.emissiveTexture,
      matcap: mtoon.matcapTexture,
      rim: mtoon.rimMultiplyTexture,
      outlineWidth: mtoon.outlineWidthMultiplyTexture,
    },
  };
}

function factorsOf(
  stated: MaterialJson,
  name: string,
  notes: string[],
): Omit<ModelMaterial, "name" | "maps"> {
  const { pbrMetallicRoughness: pbr, extensions } = stated;
  const mtoon = mtoonOf(stated, name, notes);
  if (!mtoon && stated.emissiveFactor.some((channel) => channel > 0)) {
    notes.push(`The emission of ${name} is not drawn.`);
  }
  // These never read the two factors, which exporters leave at glTF's default of bare metal.
  const isPaint = mtoon !== undefined || extensions.KHR_materials_unlit !== undefined;
  return {
    baseColor: pbr.baseColorFactor,
    metallic: isPaint ? 0 : pbr.metallicFactor,
    roughness: isPaint ? 1 : pbr.roughnessFactor,
    normalScale: stated.normalTexture?.scale ?? 1,
    occlusionStrength: stated.occlusionTexture?.strength ?? 1,
    alpha: stated.alphaMode.toLowerCase() as ModelMaterial["alpha"],
    cutoff: stated.alphaCutoff,
    doubleSided: stated.doubleSided,
    mtoon,
  };
}

function mtoonOf(
  { extensions, emissiveFactor }: MaterialJson,
  name: string,
  notes: string[],
): MToon | undefined {
  const stated = extensions.VRMC_materials_mtoon;
  if (!stated) return undefined;
  const isAnimated = stated.uvAnimationScrollXSpeedFactor || stated.uvAnimationScrollYSpeedFactor ||
    stated.uvAnimationRotationSpeedFactor;
  if (isAnimated) notes.push(`The UV animation of ${name} is drawn at its start.`);
  const { emissiveStrength } = extensions.KHR_materials_emissive_strength;
  const isOutlined = stated.outlineWidthMode !== "none" && stated.outlineWidthFactor > 0;
  return {
    shadeColor: stated.shadeColorFactor,
    shift: stated.shadingShiftFactor,
    shiftScale: stated.shadingShiftTexture?.scale ?? 0,
    toony: stated.shadingToonyFactor,
    emission: emissiveFactor.map((channel) => channel * emissiveStrength),
    matcapColor: stated.matcapFactor,
    rimColor: stated.parametricRimColorFactor,
    rimPower: stated.parametricRimFresnelPowerFactor,
    rimLift: stated.parametricRimLiftFactor,
    rimLighting: stated.rimLightingMixFactor,
    outline: !isOutlined ? undefined : {
      width: stated.outlineWidthFactor,
      isOnScreen: stated.outlineWidthMode === "screenCoordinates",
      reach: stated.legacy?.outlineReach,
      channel: stated.legacy?.outlineChannel ?? "g",
      color: stated.outlineColorFactor,
      lighting: stated.outlineLightingMixFactor,
    },
  };
}

function samplerOf({ wrapS, wrapT, magFilter, minFilter }: gltf.GLTF.ISampler = {}): Sampler {
  return {
    ...SAMPLER_DEFAULTS,
    wrapU: WRAPS[wrapS!] ?? "repeat",
    wrapV: WRAPS[wrapT!] ?? "repeat",
    magFilter: magFilter === NEAREST ? "nearest" : "linear",
    ...MIN_FILTERS[minFilter!],
  };
}

function uvSetOf({ texCoord, extensions }: TextureJson): number {
  return extensions.KHR_texture_transform?.texCoord ?? texCoord;
}

/** A mesh holds two sets: the first two that its maps use. Sets 0 and 1 keep their places. */
function heldUvSets(used: readonly number[]): number[] {
  const kept = [...new Set(used)].slice(0, 2);
  const higher = kept.filter((set) => set > 1);
  return [0, 1].map((set) => kept.includes(set) ? set : higher.shift() ?? set);
}

function placeOf({ extensions: { KHR_texture_transform: stated } }: TextureJson): Partial<Mapping> {
  if (!stated) return {};
  const [cos, sin] = [Math.cos(stated.rotation), Math.sin(stated.rotation)];
  const [u, v] = stated.scale;
  return { transform: [u * cos, -u * sin, v * sin, v * cos, ...stated.offset] };
}
