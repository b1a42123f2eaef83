import type { Texture } from "../assets/texture.ts";
import { geometryOf } from "../scene/geometry.ts";
import type { Scene } from "../scene/scene.ts";
import { memoByIdentity } from "../support/memo.ts";

/** With their share of the lists, triangles and scratch memory. */
const BYTES = { pixel: 56, vertex: 300, shadowTexel: 4 };
const MOST_BYTES = 2 ** 31;

const textureBytes = memoByIdentity((parts: Scene["parts"]) => {
  const textures = new Set<Texture>();
  for (const slots of new Set(parts.map(({ material }) => material.slots))) {
    for (const { texture } of Object.values(slots)) textures.add(texture);
  }
  return [...textures].flatMap(({ levels }) => levels).reduce(
    (sum, { data }) => sum + data.length,
    0,
  );
});

/** About the GPU memory that holds one frame of a scene, so that a change to it need not start from nothing. */
export function bytesToHold({ size: [width, height], model, light, parts }: Scene): number {
  const drawn = BYTES.pixel * width * height + BYTES.shadowTexel * light.shadowMapSize ** 2;
  return Math.min(
    drawn + BYTES.vertex * geometryOf(model).vertexCount + textureBytes(parts),
    MOST_BYTES,
  );
}
