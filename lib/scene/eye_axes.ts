// The per-eye vectors of a refracting eye, which are found from its mesh.

import { mat3, mat4, quat, vec3 } from "gl-matrix";
import type { Mesh, Model } from "../assets/model.ts";
import { memoByIdentity } from "../support/memo.ts";
import { LAYERED_EYE } from "./families/refracting_eye.ts";
import { morphWeightsIn, type Pose, SAVED_POSE, worldsOf } from "./pose.ts";
import { poseOf, type Scene } from "./scene.ts";

/** The pupil's U in the eyeball where U is positive, and in the other. Its V is ½. */
const PUPIL_US = [1.5, -0.5];

/** As a share of a triangle. A pupil on a vertex or an edge may round to just outside every one. */
const SLACK = 1e-4;

/** A triangle's vertices, each with its weight. */
type Corners = readonly (readonly [vertex: number, weight: number])[];

interface Pupil {
  readonly part: number;
  readonly corners: Corners;
}

const pupilsIn = memoByIdentity((mesh: Mesh) => PUPIL_US.map((u) => pointsAt(mesh, u, 0.5)));

/** Every point of a mesh that has these coordinates, once each. */
function pointsAt({ indices, uv0, positions }: Mesh, u: number, v: number): Corners[] {
  const found: Corners[] = [];
  for (let first = 0; first < indices.length; first += 3) {
    const vertices = [indices[first], indices[first + 1], indices[first + 2]];
    const areas = vec3.cross(
      [],
      vertices.map((vertex) => uv0[2 * vertex] - u),
      vertices.map((vertex) => uv0[2 * vertex + 1] - v),
    );
    const total = areas[0] + areas[1] + areas[2];
    if (total === 0 || !vertices.every((_, i) => areas[i] / total > -SLACK)) continue;
    const corners = vertices.map((vertex, i) => [vertex, areas[i] / total] as const);
    const here = mixed(positions, corners);
    const reach = Math.max(...vertices.map((i) => vec3.distance(here, positions.subarray(3 * i))));
    if (found.every((other) => vec3.distance(here, mixed(positions, other)) > reach)) {
      found.push(corners);
    }
  }
  return found;
}

function mixed(vectors: Float32Array, corners: Corners): vec3 {
  const sum: vec3 = [0, 0, 0];
  for (const [i, weight] of corners) vec3.scaleAndAdd(sum, sum, vectors.subarray(3 * i), weight);
  return sum;
}

/** The matrix that takes a pupil from its mesh to the world, as the pose pass does its vertices. */
function skinAt(model: Model, pose: Pose, { part, corners }: Pupil): mat4 {
  const { skin, node, joints, weights, positions } = model.meshes[part];
  const worlds = worldsOf(model, pose);
  if (skin === undefined) return worlds[node];
  const { joints: nodes, inverseBinds } = model.skins[skin];
  const width = 3 * weights.length / positions.length;
  const sum: mat4 = Array(16).fill(0);
  for (const [vertex, share] of corners) {
    const own = Array.from({ length: width }, (_, i) => vertex * width + i)
      .filter((i) => weights[i] > 0).map((i) => [joints[i], weights[i]]);
    const influences = own.length > 0 ? own : [[0, 1]];
    const total = influences.reduce((all, [, weight]) => all + weight, 0);
    for (const [joint, weight] of influences) {
      const bound = mat4.multiply([], worlds[nodes[joint]], inverseBinds.subarray(16 * joint));
      mat4.multiplyScalarAndAdd(sum, sum, bound, share * weight / total);
    }
  }
  return sum;
}

/** A bone that is scaled to nothing has no inverse, and shows nothing either. */
const inverseOf = (matrix: mat3): mat3 => mat3.invert([], matrix) ?? mat3.create();
const forNormals = (matrix: mat3): mat3 => mat3.transpose([], inverseOf(matrix));
const turned = (direction: vec3, by: mat3): vec3 =>
  vec3.normalize([], vec3.transformMat3([], direction, by));

/** A pupil after a matrix, by default the saved pose's. */
function placeOf(
  model: Model,
  pupil: Pupil,
  matrix = skinAt(model, SAVED_POSE, pupil),
): { position: vec3; normal: vec3; linear: mat3 } {
  const { positions, normals } = model.meshes[pupil.part];
  const linear = mat3.fromMat4([], matrix);
  return {
    position: vec3.transformMat4([], mixed(positions, pupil.corners), matrix),
    normal: turned(mixed(normals, pupil.corners), forNormals(linear)),
    linear,
  };
}

/** What takes a pupil's directions from its mesh to the world: its morphs' turn, then its skin. */
function posedTurn(scene: Scene, pupil: Pupil): mat3 {
  const [{ model }, pose] = [scene, poseOf(scene, pupil.part)];
  const { normals, morphs } = model.meshes[pupil.part];
  const [from, to] = [mixed(normals, pupil.corners), mixed(normals, pupil.corners)];
  morphWeightsIn(model, pose, pupil.part).forEach((weight, i) => {
    const offsets = morphs[i].normals;
    if (offsets) vec3.scaleAndAdd(to, to, mixed(offsets, pupil.corners), weight);
  });
  const morphed = quat.rotationTo([], vec3.normalize(from, from), vec3.normalize(to, to));
  const skin = mat3.fromMat4([], skinAt(model, pose, pupil));
  return mat3.multiply(skin, skin, mat3.fromQuat([], morphed));
}

/** Of a part's pupils on one side, the one that faces most to glTF's front. */
function pupilOf(model: Model, part: number, side: number): Pupil | undefined {
  const facing = (pupil: Pupil): number => placeOf(model, pupil).normal[2];
  return pupilsIn(model.meshes[part])[side].map((corners) => ({ part, corners }))
    .sort((a, b) => facing(b) - facing(a))[0];
}

/** The nearest pupil of the other side, in an eye or in a part with this one's material in the model. */
function partnerOf(
  { model, parts }: Scene,
  pupil: Pupil,
  side: number,
  readers: readonly number[],
): Pupil | undefined {
  const { position } = placeOf(model, pupil);
  const gap = (other: Pupil): number => vec3.distance(position, placeOf(model, other).position);
  return model.meshes.flatMap(({ material, copy }, i) => {
    const isEye = readers.includes(i) || parts[i].material.shade === LAYERED_EYE.shade;
    const isAlike = material === model.meshes[pupil.part].material;
    return (isEye || isAlike) && !copy ? pupilOf(model, i, side) ?? [] : [];
  }).sort((a, b) => gap(a) - gap(b))[0];
}

/** The `eyeAxes` uniform of a part. `readers` are all the parts that have one. */
export function eyeAxesOf(
  scene: Scene,
  part: number,
  readers: readonly number[],
): { value: object; note?: string } {
  const { model } = scene;
  const { name, skin } = model.meshes[part];
  const own = PUPIL_US.map((_, side) => pupilOf(model, part, side));
  const found = own[0] ?? own[1];
  const pupils = own.map((one, side) => one ?? (found && partnerOf(scene, found, side, readers)));
  // The saved pose may have turned each eye its own way, so meshes that share a space are read in it.
  const shareSpace = pupils.every((one) =>
    !one || one.part === part || (skin !== undefined && model.meshes[one.part].skin === skin)
  );
  const places = pupils.map((one) =>
    one && placeOf(model, one, shareSpace ? mat4.create() : undefined)
  );
  const [first, second] = places;
  const isPair = first && second && vec3.dot(first.normal, second.normal) > 0;

  const [forward, lateral] = [Array<number>(6).fill(0), Array<number>(6).fill(0)];
  own.forEach((pupil, side) => {
    if (!pupil) return;
    const { normal, linear } = places[side]!;
    const ahead = isPair ? vec3.normalize([], vec3.add([], first.normal, second.normal)) : normal;
    const across = isPair ? vec3.sub([], second.position, first.position) : vec3.create();
    vec3.scaleAndAdd(across, across, ahead, -vec3.dot(across, ahead));
    const turn = mat3.multiply([], posedTurn(scene, pupil), inverseOf(linear));
    forward.splice(3 * side, 3, ...turned(ahead, forNormals(turn)));
    lateral.splice(3 * side, 3, ...turned(across, turn));
  });

  const notes = [
    !found && "has no pupil at UV (1.5, 0.5) or (−0.5, 0.5), so its iris is not refracted",
    found && !isPair &&
    `has ${first && second ? "pupils a right angle or more apart" : "one eyeball"}, ` +
      "so its axis is its pupil's normal, and is not turned",
    pupilsIn(model.meshes[part]).some(({ length }) => length > 1) &&
    "has a pupil's UV at several points, so the one that faces most to +Z is used",
  ].filter(Boolean).map((note) => `The part ${name} ${note}.`);
  return { value: { forward, lateral }, note: notes.join(" ") || undefined };
}
