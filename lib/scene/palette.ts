// Skinning matrices as a capture holds them: in another engine's axes, units and layout.

import { mat3, mat4, quat, vec3 } from "gl-matrix";
import { z } from "zod";
import { axesRows, checkAxes, WORLD_AXES } from "../assets/cube.ts";
import type { Model, Vec3 } from "../assets/model.ts";
import { checked } from "../support/checked.ts";
import { unknownName } from "../support/names.ts";
import { matrixOf, type Pose, type Transform, transformIn, worldsOf } from "./pose.ts";
import { poseOf, type Scene } from "./scene.ts";

/** By bone name, the matrix that takes a vertex from the bind pose to the world. */
export type Palette = Readonly<Record<string, readonly number[]>>;

/** What an engine's float32 inverse leaves in a last row. More is a translation in the wrong place. */
const LAST_ROW_ROUNDING = 1e-5;

export const PALETTE_SCHEMA = z.record(
  z.string(),
  z.preprocess(
    (matrix) => ArrayBuffer.isView(matrix) ? [...matrix as Float32Array] : matrix,
    z.array(z.number()).refine(
      ({ length }) => length === 12 || length === 16,
      "a matrix is 16 numbers by columns, or 12 as three rows of four",
    ).refine(
      (m) => m.length !== 16 || Math.hypot(m[3], m[7], m[11], m[15] - 1) < LAST_ROW_ROUNDING,
      "its last row is not 0, 0, 0, 1. If its 16 numbers run by rows, give the first 12",
    ),
  ),
).refine((palette) => Object.keys(palette).length > 0, "give at least one bone");

export const CONVENTION_SCHEMA = z.strictObject({
  /** Our signed axes that are the capture's X, Y and Z, such as `+x -z +y` for Z up. */
  axes: z.string().default(WORLD_AXES).transform(checkAxes),
  /** 100 for centimetres. */
  unitsPerMetre: z.number().positive().default(1),
});

/** How a capture's space differs from ours. */
export type Convention = z.infer<typeof CONVENTION_SCHEMA>;

/** How far a matrix may be from a translation, rotation and scale. Five decimals are a usual export. */
const MOST_SHEAR = 1e-3;

/** The matrices to a capture's space from ours, and back. */
function conversions({ axes, unitsPerMetre }: Convention): [mat4, mat4] {
  const rows = axesRows(axes).flatMap((row) => [...row.map((x) => x * unitsPerMetre), 0]);
  const there = mat4.transpose([], [...rows, 0, 0, 0, 1]);
  return [there, mat4.invert([], there)!];
}

function product(...matrices: mat4[]): mat4 {
  return matrices.reduce((left, right) => mat4.multiply([], left, right));
}

/** For each bone, its inverse bind matrix in the first of some meshes' skins that has it. */
function inverseBindsOf(model: Model, meshes: readonly number[]): Map<string, Float32Array> {
  const skins = new Set(meshes.flatMap((mesh) => model.skins[model.meshes[mesh].skin!] ?? []));
  const binds = new Map<string, Float32Array>();
  for (const { joints, inverseBinds } of skins) {
    joints.forEach((node, i) => {
      const { name } = model.nodes[node];
      if (!binds.has(name)) binds.set(name, inverseBinds.subarray(16 * i, 16 * i + 16));
    });
  }
  return binds;
}

/** The palette of the pose that a scene's parts share, as a capture in some convention would hold it. */
export function paletteOf(scene: Scene, convention: Partial<Convention> = {}): Palette {
  const { model } = scene;
  const [there, back] = conversions(checked(CONVENTION_SCHEMA, convention, "read the palette"));
  const binds = inverseBindsOf(model, [...model.meshes.keys()]);
  const worlds = worldsOf(model, poseOf(scene));
  return Object.fromEntries(
    model.nodes.flatMap(({ name }, node) =>
      binds.has(name) ? [[name, [...product(there, worlds[node], binds.get(name)!, back)]]] : []
    ),
  );
}

/** Puts the named bones where a palette has them. Any other keeps its place in its parent. */
export function applyPalette(
  model: Model,
  pose: Pose,
  meshes: readonly number[],
  palette: Palette,
  options: Convention & { readonly rotationsOnly: boolean },
): Pose {
  const [there, back] = conversions(options);
  const binds = inverseBindsOf(model, meshes);
  for (const name of Object.keys(palette)) {
    if (!binds.has(name)) throw unknownName("skinned bone", name, binds.keys());
  }
  const nodes = new Map(Object.entries(pose.nodes));
  const worlds: mat4[] = [];
  for (const node of model.nodes) {
    const parent = worlds[node.parent] ?? mat4.identity([]);
    let transform = transformIn(pose, node);
    if (Object.hasOwn(palette, node.name)) {
      const given = palette[node.name];
      const captured = given.length === 16
        ? given.map((x, i) => i % 4 === 3 ? Number(i === 15) : x)
        : mat4.transpose([], [...given, 0, 0, 0, 1]);
      const [toParent, bind] = [parent, binds.get(node.name)!].map((m) => mat4.invert([], m));
      const found = toParent && bind &&
        decompose(product(toParent, back, captured, there, bind), transform.scale);
      if (!found) {
        throw new RangeError(
          `Cannot apply the matrix of ${node.name}: it is not a translation, a rotation and a scale in its parent. If it has 12 numbers, they must be three rows of four.`,
        );
      }
      transform = options.rotationsOnly ? { ...transform, rotation: found.rotation } : found;
      nodes.set(node.name, transform);
    }
    worlds.push(product(parent, matrixOf(transform)));
  }
  return { ...pose, nodes: Object.fromEntries(nodes) };
}

/** Undefined for a matrix that shears or collapses. */
function decompose(matrix: mat4, usualScale: Vec3): Transform | undefined {
  // A matrix does not say which axes are mirrored, and its rotation depends on the choice.
  const signs = usualScale.map((x) => x < 0 ? -1 : 1);
  const scale = vec3.multiply([], mat4.getScaling([], matrix), signs);
  scale[0] *= Math.sign(mat4.determinant(matrix) * signs[0] * signs[1] * signs[2]);
  const unscaled = mat3.fromMat4([], mat4.scale([], matrix, vec3.inverse([], scale)));
  const transform = {
    translation: mat4.getTranslation([], matrix),
    rotation: quat.normalize([], quat.fromMat3([], unscaled)),
    scale,
  } as unknown as Transform;
  const tolerance = MOST_SHEAR * Math.max(...[...scale].map(Math.abs));
  const fits = [...matrixOf(transform)].every((x, i) => Math.abs(x - matrix[i]) <= tolerance);
  return fits ? transform : undefined;
}
