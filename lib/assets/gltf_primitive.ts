import type * as gltf from "@gltf-transform/core";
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
  const array = accessor.getArray();
  if (array instanceof Float32Array && width === accessor.getElementSize()) return array;
  const floats = new Float32Array(accessor.getCount() * width);
  const element = Array<number>(width).fill(1);
  for (let i = 0; i < accessor.getCount(); i++) {
    floats.set(accessor.getElement(i, element), i * width);
  }
  return floats;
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
    const width = sets.length * 4;
    return new Float32Array(count * width)
      .map((_, i) => sets[i % width >> 2][Math.floor(i / width) * 4 + i % 4]);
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
  const order = stored ? Uint32Array.from(stored) : new Uint32Array(vertexCount).map((_, i) => i);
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
