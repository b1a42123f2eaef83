import type * as gltf from "@gltf-transform/core";
import type { Transform } from "@gltf-transform/extensions";
import { decodeTexture } from "./files/texture_file.ts";
import { bindTexture, type Mapping, type TextureBinding } from "./binding.ts";
import type { ModelMaterial } from "./model.ts";
import { type Sampler, SAMPLER_DEFAULTS } from "./sampler.ts";
import type { ColorSpace } from "./srgb.ts";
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

/** Reads a document's materials. What is not carried over exactly is added to `notes`. */
export function readMaterials(root: gltf.Root, notes: string[]): Promise<ModelMaterial[]> {
  const textures = {
    srgb: new Map<gltf.Texture, Promise<Texture>>(),
    linear: new Map<gltf.Texture, Promise<Texture>>(),
  };

  async function bind(
    source: gltf.Texture | null,
    info: gltf.TextureInfo | null,
    colorSpace: ColorSpace,
  ): Promise<TextureBinding | undefined> {
    if (!source || !info) return undefined;
    const mapping = mappingOf(info);
    const made = textures[colorSpace];
    if (!made.has(source)) {
      const name = source.getURI() || source.getName() ||
        `number ${root.listTextures().indexOf(source)}`;
      made.set(
        source,
        decodeTexture(source.getImage() ?? new Uint8Array(), { colorSpace }, `the image ${name}`),
      );
    }
    return bindTexture(await made.get(source)!, samplerOf(info), mapping);
  }

  return Promise.all(
    root.listMaterials().map(async (material, index) => {
      const [base, normal, metallicRoughness, occlusion] = await Promise.all([
        bind(material.getBaseColorTexture(), material.getBaseColorTextureInfo(), "srgb"),
        bind(material.getNormalTexture(), material.getNormalTextureInfo(), "linear"),
        bind(
          material.getMetallicRoughnessTexture(),
          material.getMetallicRoughnessTextureInfo(),
          "linear",
        ),
        bind(material.getOcclusionTexture(), material.getOcclusionTextureInfo(), "linear"),
      ]);
      const name = material.getName() || `material ${index}`;
      if (material.getEmissiveFactor().some((channel) => channel > 0)) {
        notes.push(`The emission of ${name}  is not drawn.`);
      }

      return {
        name,
        baseColor: material.getBaseColorFactor(),
        metallic: material.getMetallicFactor(),
        roughness: material.getRoughnessFactor(),
        normalScale: material.getNormalScale(),
        occlusionStrength: material.getOcclusionStrength(),
        alpha: material.getAlphaMode().toLowerCase() as ModelMaterial["alpha"],
        cutoff: material.getAlphaCutoff(),
        doubleSided: material.getDoubleSided(),
        maps: { base, normal, metallicRoughness, occlusion },
      };
    }),
  );
}

function samplerOf(info: gltf.TextureInfo): Sampler {
  return {
    ...SAMPLER_DEFAULTS,
    wrapU: WRAPS[info.getWrapS()] ?? "repeat",
    wrapV: WRAPS[info.getWrapT()] ?? "repeat",
    magFilter: info.getMagFilter() === NEAREST ? "nearest" : "linear",
    ...MIN_FILTERS[info.getMinFilter() ?? 0],
  };
}

function mappingOf(info: gltf.TextureInfo): Partial<Mapping> {
  const extension = info.getExtension<Transform>("KHR_texture_transform");
  const uvSet = extension?.getTexCoord() ?? info.getTexCoord();
  if (uvSet !== 0 && uvSet !== 1) {
    throw new RangeError(`a texture uses UV set ${uvSet}, and only 0 and 1 are read`);
  }
  if (!extension) return { uvSet };
  const [cos, sin] = [Math.cos(extension.getRotation()), Math.sin(extension.getRotation())];
  const [u, v] = extension.getScale();
  return { uvSet, transform: [u * cos, -u * sin, v * sin, v * cos, ...extension.getOffset()] };
}
