import { bindTexture } from "../../assets/binding.ts";
import { cubeDirection } from "../../assets/cube.ts";
import type { Texture } from "../../assets/texture.ts";
import { convertTexture, stackTextures, textureOf } from "../../assets/texture_tools.ts";
import { frozen } from "../../support/hash.ts";
import type { Material } from "../material.ts";
import { STATE_DEFAULTS } from "../render_state.ts";
import {
  BASE_COVERAGE,
  BASE_PARAMETERS,
  CLAMPED,
  constantMap,
  FLAT_NORMALS,
  ONES,
  rampOf,
  WHITE_COLOR,
} from "./defaults.ts";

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

/** Cloth and armour. */
export const CLOTH: Material = frozen({
  shade: "package::cloth::material::cloth",
  coverage: BASE_COVERAGE,
  slots: {
    base: WHITE_COLOR,
    normal: FLAT_NORMALS,
    packed: constantMap([0, 255, 255, 0], "linear"),
    occlusion: ONES,
    ramp: rampOf([
      [0.00, 0.62, 0.64, 0.95, 0],
      [0.36, 0.70, 0.68, 0.95, 0],
      [0.49, 0.98, 0.70, 0.66, 0.3],
      [0.66, 0.90, 0.90, 0.90, 1],
      [1.00, 0.90, 0.90, 0.90, 1],
    ]),
    specularRamp: bindTexture(ONES.texture, CLAMPED),
    environment: bindTexture(defaultEnvironment(), { mipFilter: "nearest" }),
  },
  parameters: {
    ...BASE_PARAMETERS,
    normalScale: 1,
    occlusionStrength: 1,
    rampRow: 0.5,
    rimTint: [1, 1, 1],
  },
  state: STATE_DEFAULTS,
  edits: [],
});
