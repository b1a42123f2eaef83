import type * as gltf from "@gltf-transform/core";
import { MathUtils } from "@gltf-transform/core";
import type { PartialMesh } from "./mesh.ts";

const [TRIANGLES, TRIANGLE_STRIP] = [4, 5];

/** False for points and lines, which have no surface. */
export function hasTriangles(primitive: gltf.Primitive): boolean {
  const corners = primitive.getIndices() ?? primitive.getAttribute("POSITION");
  return primitive.getMode() >= TRIANGLES && primitive.getAttribute("POSITION") !== null &&
    corners!.getCount() >= 3;
}

/** An accessor as floats, `width` for each element. A missing fourth number is 1. */
export function floatsOf(accessor: gltf.Accessor, width = accessor.getElementSize()): Float32Array {
  const [array, size] = [accessor.getArray()!, accessor.getElementSize()];
  if (array instanceof Float32Array && width === size) return array;
  let floats = new Float32Array(array);
  if (accessor.getNormalized()) {
    const type = accessor.getComponentType();
    for (let i = 0; i < floats.length; i++) {
      floats[i] = MathUtils.decodeNormalizedInt(floats[i], type);
    }
  }
  if (width !== size) floats = interleaved([floats], size, width);
  return floats;
}

/** Lists of `size` numbers for each vertex, joined vertex by vertex, and filled out with ones to `width`. */
function interleaved(
  lists: readonly Float32Array[],
  size: number,
  width: number,
): Float32Array<ArrayBuffer> {
  const count = (lists[0]?.length ?? 0) / size;
  const all = new Float32Array(count * width).fill(1);
  lists.forEach((list, place) => {
    for (let vertex = 0; vertex < count; vertex++) {
      for (let k = 0; k < size; k++) {
        all[vertex * width + place * size + k] = list[vertex * size + k];
      }
    }
  });
  return all;
}

/** A primitive of a node's mesh, as a triangle list with two of its UV sets. */
export function readPrimitive(
  primitive: gltf.Primitive,
  node: gltf.Node,
  name: string,
  uvSets: readonly number[] = [0, 1],
): PartialMesh {
  const read = (
    owner: gltf.Primitive | gltf.PrimitiveTarget,
    semantic: string,
    width?: number,
  ): Float32Array | undefined => {
    const accessor = owner.getAttribute(semantic);
    return accessor ? floatsOf(accessor, width) : undefined;
  };
  const positions = read(primitive, "POSITION")!;
  const count = positions.length / 3;
  const interleaveSets = (prefix: string): Float32Array => {
    const sets = primitive.listSemantics().filter((semantic) => semantic.startsWith(prefix)).sort()
      .map((semantic) => read(primitive, semantic)!);
    return sets.length === 1 ? sets[0] : interleaved(sets, 4, 4 * sets.length);
  };
  const weights = node.getWeights().length > 0 ? node.getWeights() : node.getMesh()!.getWeights();

  return {
    name,
    positions,
    normals: read(primitive, "NORMAL"),
    tangents: read(primitive, "TANGENT"),
    uv0: read(primitive, `TEXCOORD_${uvSets[0]}`),
    uv1: read(primitive, `TEXCOORD_${uvSets[1]}`),
    colors: read(primitive, "COLOR_0", 4),
    joints: interleaveSets("JOINTS_"),
    weights: interleaveSets("WEIGHTS_"),
    indices: triangleList(primitive, count),
    morphs: primitive.listTargets().map((target, i) => ({
      name: target.getName() || String(i),
      weight: weights[i] ?? 0,
      positions: read(target, "POSITION"),
      normals: read(target, "NORMAL"),
      tangents: read(target, "TANGENT"),
    })),
  };
}

function triangleList(primitive: gltf.Primitive, vertexCount: number): Uint32Array {
  const stored = primitive.getIndices()?.getArray();
  const order = stored ? new Uint32Array(stored) : new Uint32Array(vertexCount).map((_, i) => i);
  if (primitive.getMode() === TRIANGLES) return order;
  const list = new Uint32Array((order.length - 2) * 3);
  for (let i = 0; i < order.length - 2; i++) {
    const corners = primitive.getMode() === TRIANGLE_STRIP
      ? [i, i + 1 + i % 2, i + 2 - i % 2]
      : [i + 1, i + 2, 0];
    list.set(corners.map((corner) => order[corner]), i * 3);
  }
  return list;
}
