import { convertTexture, type Material, sliceTexture, type TextureBinding } from "@twinshade/lab";
// @ts-types="@types/three/tsl"
import { normalLocal, positionLocal } from "three/tsl";
// @ts-types="@types/three/webgpu"
import * as THREE from "three/webgpu";
import { memoByIdentity } from "../lib/support/memo.ts";

const SIDES = { back: THREE.FrontSide, front: THREE.BackSide, none: THREE.DoubleSide };

/** The nearest that three.js has built in: a toon material, or an unlit one for a shell or a card. */
export const materialOf: (material: Material) => THREE.Material = memoByIdentity(
  ({ slots, parameters, state, displace }) => {
    const shared = {
      color: new THREE.Color(...(parameters.tint ?? parameters.factor) as number[]),
      opacity: parameters.opacity as number,
      map: textureOf(slots.base),
      transparent: state.alpha === "blend" || state.alpha === "multiply",
      alphaTest: state.alpha === "mask" ? state.cutoff : 0,
      side: SIDES[state.cull],
    };
    if (state.alpha === "multiply") {
      return new THREE.MeshBasicNodeMaterial({
        ...shared,
        blending: THREE.MultiplyBlending,
        premultipliedAlpha: true,
      });
    }
    if (displace) {
      const positionNode = positionLocal.add(normalLocal.mul(parameters.width as number));
      return new THREE.MeshBasicNodeMaterial({ ...shared, positionNode });
    }
    const normalMap = textureOf(slots.normal ?? slots.normals);
    return new THREE.MeshToonNodeMaterial({
      ...shared,
      normalMap,
      aoMap: textureOf(slots.occlusion),
    });
  },
);

/** Null for a slot that only holds a constant, so that three.js skips that lookup. */
function textureOf(binding?: TextureBinding): THREE.Texture | null {
  if (!binding) return null;
  const { levels: [{ width, height, data }], view } = convertTexture(
    sliceTexture(binding.texture, { mips: 1 }),
    "rgba8unorm",
  );
  if (width * height === 1) return null;
  return Object.assign(new THREE.DataTexture(data, width, height), {
    colorSpace: view === "srgb" ? THREE.SRGBColorSpace : THREE.NoColorSpace,
    wrapS: THREE.RepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
  });
}
