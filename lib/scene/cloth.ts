import type { ModelMaterial } from "../assets/model.ts";
import { cubeDirection } from "../assets/cube.ts";
import type { Texture } from "../assets/texture.ts";
import { convertTexture, stackTextures, textureOf } from "../assets/texture_tools.ts";
import { frozen } from "../support/hash.ts";
import { bindTexture, constantTexture, type Material, STATE_DEFAULTS } from "./material.ts";

/** Our own ramp: position, then a linear tint and the light-to-dark weight in alpha. */
const RAMP_STOPS = [
  [0.00, 0.62, 0.64, 0.95, 0],
  [0.36, 0.70, 0.68, 0.95, 0],
  [0.49, 0.98, 0.70, 0.66, 0.3],
  [0.66, 0.90, 0.90, 0.90, 1],
  [1.00, 0.90, 0.90, 0.90, 1],
];

function defaultRamp(): Texture {
  const width = 256;
  const data = Uint8Array.from({ length: width * 4 }, (_, i) => {
    const u = ((i >> 2) + 0.5) / width;
    const next = RAMP_STOPS.findIndex(([position]) => position > u);
    const [from, to] = [RAMP_STOPS[next - 1], RAMP_STOPS[next]];
    const t = (u - from[0]) / (to[0] - from[0]);
    return Math.round(255 * (from[1 + i % 4] * (1 - t) + to[1 + i % 4] * t));
  });
  return textureOf({ width, height: 1, data }, { colorSpace: "linear", mips: false });
}

/** Our own plain sky over a dark floor, so smooth that every roughness can read its one mip. */
function defaultEnvironment(): Texture {
  const size = 16;
  const faces = [0, 1, 2, 3, 4, 5].map((face) => {
    const data = new Float32Array(size * size * 4).map((_, i) => {
      const direction = cubeDirection(
        face,
        ((i >> 2) % size + 0.5) / size,
        (Math.floor(i / 4 / size) + 0.5) / size,
      );
      return i % 4 === 3 ? 1 : 1.5 + 1.1 * Math.tanh(2.5 * direction[1] / Math.hypot(...direction));
    });
    return textureOf({ width: size, height: size, data }, { mips: false });
  });
  return convertTexture(stackTextures(faces, "cube"), "rgba16float");
}

const CLAMPED = { wrapU: "clamp-to-edge", wrapV: "clamp-to-edge" } as const;
const WHITE = bindTexture(constantTexture([255, 255, 255, 255]));

/** The cloth material, with the default for each slot and parameter. */
export const CLOTH: Material = frozen({
  shade: "package::cloth::material::cloth",
  coverage: "package::cloth::material::clothCoverage",
  slots: {
    base: WHITE,
    normal: bindTexture(constantTexture([128, 128, 255, 255])),
    packed: bindTexture(constantTexture([0, 255, 255, 0])),
    occlusion: WHITE,
    ramp: bindTexture(defaultRamp(), CLAMPED),
    specularRamp: bindTexture(WHITE.texture, CLAMPED),
    environment: bindTexture(defaultEnvironment(), { mipFilter: "nearest" }),
  },
  parameters: {
    tint: [1, 1, 1],
    opacity: 1,
    normalScale: [1, 1],
    packing: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
    packingOffset: [0, 0, 0, 0],
    occlusionStrength: 1,
    rampRow: 0.5,
  },
  state: STATE_DEFAULTS,
  edits: [],
});

/** A glTF material as cloth. */
export function clothFrom(source: ModelMaterial): Material {
  const {
    base = WHITE,
    normal = CLOTH.slots.normal,
    metallicRoughness = WHITE,
    occlusion = WHITE,
  } = source.maps;
  const { alpha, cutoff, doubleSided, metallic, roughness, normalScale } = source;
  return {
    ...CLOTH,
    slots: { ...CLOTH.slots, base, normal, packed: metallicRoughness, occlusion },
    parameters: {
      ...CLOTH.parameters,
      tint: source.baseColor.slice(0, 3),
      opacity: source.baseColor[3],
      // No byte means exactly flat, so without a map the lookup is scaled away.
      normalScale: source.maps.normal ? [normalScale, normalScale] : [0, 0],
      // glTF keeps roughness in green and metallic in blue.
      packing: [0, 0, 0, 0, 0, 0, 0, -roughness, metallic, 0, 0, 0, 0, 0, 0, 0],
      packingOffset: [0, 1, 1, 1],
      occlusionStrength: source.occlusionStrength,
    },
    state: { ...STATE_DEFAULTS, alpha, cutoff, doubleSided },
  };
}
