import type { Geometry } from "../scene/geometry.ts";
import { memoByIdentity } from "../support/memo.ts";

/** An index buffer in which each triangle's first corner says which triangle it is, as `placeCorner` reads it. */
export interface CornerIndices {
  readonly corners: Uint32Array;
  /** For each vertex, the triangle that starts with it. */
  readonly vertexTriangles: Uint32Array;
}

/** A vertex starts one triangle at most. Any other that starts there has an index past the vertices. */
export const cornerIndicesOf: (geometry: Geometry) => CornerIndices = memoByIdentity(
  ({ vertexCount, bindings: { indices } }) => {
    const corners = indices.slice();
    const vertexTriangles = new Uint32Array(vertexCount);
    for (let at = 0; at < indices.length; at += 3) vertexTriangles[indices[at]] = at / 3;
    for (let at = 0; at < indices.length; at += 3) {
      if (vertexTriangles[indices[at]] !== at / 3) corners[at] = vertexCount + at / 3;
    }
    return { corners, vertexTriangles };
  },
);
