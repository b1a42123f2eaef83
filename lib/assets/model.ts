import { frozen } from "../support/hash.ts";
import { uniqueNamer } from "../support/names.ts";
import type { Animation } from "./animation.ts";
import type { TextureBinding } from "./binding.ts";

/** A position, a direction or a linear RGB colour. */
export type Vec3 = readonly [number, number, number];
/** x, y, z, w. */
export type Quaternion = readonly [number, number, number, number];

/** A model as plain values, in glTF's conventions: Y up, metres, right-handed. */
export interface Model {
  /** Parents come before their children. */
  readonly nodes: readonly ModelNode[];
  readonly meshes: readonly Mesh[];
  readonly materials: readonly ModelMaterial[];
  readonly skins: readonly Skin[];
  readonly animations: readonly Animation[];
  /** The node that a VRM names as its head. */
  readonly head?: number;
  /** What the file held that is drawn differently or not at all. */
  readonly notes: readonly string[];
}

/** A node of a model's hierarchy, with its saved transform in its parent. */
export interface ModelNode {
  readonly name: string;
  /** −1 for a root. */
  readonly parent: number;
  readonly translation: Vec3;
  readonly rotation: Quaternion;
  readonly scale: Vec3;
}

export interface Skin {
  /** Indices of nodes. */
  readonly joints: readonly number[];
  /** Sixteen numbers for each joint. */
  readonly inverseBinds: Float32Array;
}

/** Vertex data, each a flat list with the same number of entries for every vertex. */
export interface VertexData {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  /** xyz, and the bitangent's sign. */
  readonly tangents: Float32Array;
  readonly uv0: Float32Array;
  readonly uv1: Float32Array;
  /** Linear RGBA. */
  readonly colors: Float32Array;
  /** Indices into the skin's joints, and their weights. Empty on a rigid mesh. */
  readonly joints: Float32Array;
  readonly weights: Float32Array;
}

/** Offsets of three numbers for each vertex. */
export interface MorphTarget {
  readonly name: string;
  readonly weight: number;
  readonly positions?: Float32Array;
  readonly normals?: Float32Array;
  readonly tangents?: Float32Array;
}

/** Triangles that share a material and a node. */
export interface Mesh extends VertexData {
  readonly name: string;
  readonly node: number;
  readonly material: number;
  readonly skin?: number;
  readonly indices: Uint32Array;
  readonly morphs: readonly MorphTarget[];
  /** True if its author gave no tangents, and they were made from its UVs. */
  readonly hasMadeTangents?: boolean;
  /** True if its author gave no second UV set, and the first stands in. */
  readonly lacksUv1?: boolean;
  readonly copy?: MeshCopy;
}

/** What marks an outline shell or a redraw. */
export interface MeshCopy {
  /** The mesh that it is posed and hidden with. */
  readonly of: number;
  /** The name that selects every such copy. */
  readonly kind: string;
  /** Whether it has that mesh's material, and so is selected with it. */
  readonly isAlike: boolean;
}

/** A material as glTF states it. */
export interface ModelMaterial {
  readonly name: string;
  /** True for the one that stands in where a file gives a mesh no material. */
  readonly isDefault?: boolean;
  readonly baseColor: readonly number[];
  readonly metallic: number;
  readonly roughness: number;
  readonly normalScale: number;
  readonly occlusionStrength: number;
  readonly alpha: "opaque" | "mask" | "blend";
  readonly cutoff: number;
  readonly doubleSided: boolean;
  readonly maps: Partial<Readonly<Record<MapName, TextureBinding>>>;
  readonly mtoon?: MToon;
}

/** The maps that a model's material can have, and their views. The last six are MToon's. */
export const MODEL_MAPS = {
  base: "srgb",
  normal: "linear",
  metallicRoughness: "linear",
  occlusion: "linear",
  shade: "srgb",
  shift: "linear",
  emission: "srgb",
  matcap: "srgb",
  rim: "srgb",
  outlineWidth: "linear",
} as const;

export type MapName = keyof typeof MODEL_MAPS;

/** VRM's toon material, in the units of its version 1.0. Colours are linear. */
export interface MToon {
  readonly shadeColor: readonly number[];
  /** Added to n·l, as is the shift map's red times `shiftScale`. */
  readonly shift: number;
  readonly shiftScale: number;
  /** The tones blend over a span of n·l that is 2 (1 − `toony`) wide. */
  readonly toony: number;
  readonly emission: readonly number[];
  readonly matcapColor: readonly number[];
  readonly rimColor: readonly number[];
  readonly rimPower: number;
  readonly rimLift: number;
  readonly rimLighting: number;
  readonly outline?: {
    /** In metres, or as a share of the screen's height. */
    readonly width: number;
    readonly isOnScreen: boolean;
    /** The distance in metres beyond which a width on screen thins out. */
    readonly reach?: number;
    /** The one of the width map that is read. */
    readonly channel: "r" | "g";
    readonly color: readonly number[];
    /** How far the surface's colour multiplies the ink. */
    readonly lighting: number;
  };
}

/** A plain white dielectric. */
const MATERIAL_DEFAULTS: ModelMaterial = {
  name: "default",
  baseColor: [1, 1, 1, 1],
  metallic: 0,
  roughness: 1,
  normalScale: 1,
  occlusionStrength: 1,
  alpha: "opaque",
  cutoff: 0.5,
  doubleSided: false,
  maps: {},
};

const NODE_DEFAULTS: ModelNode = {
  name: "root",
  parent: -1,
  translation: [0, 0, 0],
  rotation: [0, 0, 0, 1],
  scale: [1, 1, 1],
};

/** A model with only what its author gave. */
export interface PartialModel {
  readonly meshes: readonly Mesh[];
  readonly nodes?: readonly Partial<ModelNode>[];
  readonly materials?: readonly Partial<ModelMaterial>[];
  readonly skins?: readonly Skin[];
  readonly animations?: readonly Animation[];
}

/** A model made in code, from copies of its arrays. By default it has one node at the origin and one white material. */
export function modelOf({ meshes, skins, animations, ...rest }: PartialModel): Model {
  return modelKeeping({ ...rest, ...structuredClone({ meshes, skins, animations }) });
}

/** The same, of arrays that nothing else holds, and so need no copy. */
export function modelKeeping(
  { meshes, nodes = [{}], materials = [{}], skins = [], animations = [] }: PartialModel,
): Model {
  if (meshes.length === 0) throw new RangeError("Cannot make a model of no meshes.");
  const misplaced = nodes.find(({ parent = -1 }, index) => parent >= index);
  if (misplaced) {
    throw new RangeError(
      `Cannot make the model: the node ${misplaced.name} comes before its parent.`,
    );
  }
  const stray = meshes.find(({ node, material, skin }) =>
    !nodes[node] || !materials[material] || (skin !== undefined && !skins[skin])
  );
  if (stray) {
    throw new RangeError(
      `Cannot make the model: the node, material or skin of ${stray.name} is missing.`,
    );
  }
  const [meshName, nodeName] = [uniqueNamer(), uniqueNamer()];
  // A mesh's node often shares a bone's name, and it is the bone that a pose means by it.
  const bones = new Set(skins.flatMap(({ joints }) => joints));
  const claims = [...nodes.keys()].sort((a, b) => Number(bones.has(b)) - Number(bones.has(a)));
  const names = new Map(claims.map((i) => [i, nodeName(nodes[i].name ?? NODE_DEFAULTS.name)]));
  return frozen({
    meshes: meshes.map((mesh) => ({ ...mesh, name: meshName(mesh.name) })),
    nodes: nodes.map((node, i) => ({ ...NODE_DEFAULTS, ...node, name: names.get(i)! })),
    materials: materials.map((material) => ({ ...MATERIAL_DEFAULTS, ...material })),
    skins,
    animations,
    notes: [],
  });
}
