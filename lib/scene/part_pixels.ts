// Where some parts show in a frame.

import { memoByIdentity, RecentResults } from "../support/memo.ts";
import type { Geometry } from "./geometry.ts";
import type { Layers } from "./layers.ts";

/** For each triangle, 1 if one of the parts holds it. */
export function trianglesOf({ ranges, bindings }: Geometry, parts: readonly number[]): Uint8Array {
  const isHeld = new Uint8Array(bindings.indices.length / 3);
  for (const part of parts) {
    const { firstTriangle, triangleCount } = ranges[part];
    isHeld.fill(1, firstTriangle, firstTriangle + triangleCount);
  }
  return isHeld;
}

const recent = memoByIdentity((_: Layers) => new RecentResults<Uint32Array>(4));

/** The indices of the pixels where any of the parts is a layer, in reading order. It must not be written to. */
export function pixelsShowing(
  layers: Layers,
  geometry: Geometry,
  parts: readonly number[],
): Uint32Array {
  return recent(layers).get(parts.join(), () => {
    const { starts, faces } = layers;
    const isHeld = trianglesOf(geometry, parts);
    const pixels = new Uint32Array(faces.length);
    let count = 0;
    for (let pixel = 0, at = 0; at < faces.length; pixel++) {
      let shows = 0;
      for (; at < starts[pixel + 1]; at++) shows |= isHeld[faces[at] >> 1];
      if (shows) pixels[count++] = pixel;
    }
    return pixels.slice(0, count);
  });
}
