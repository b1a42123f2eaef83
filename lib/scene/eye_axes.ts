// The per-eye vectors of a refracting eye, which are found from its mesh.

import { mat3, mat4, vec3 } from "gl-matrix";
import type { Mesh, Model } from "../assets/model.ts";
import { memoByIdentity } from "../support/memo.ts";
import { type Pose, SAVED_POSE, worldsOf } from "./pose.ts";
import { poseOf, type Scene } from "./scene.ts";

/** The pupil's U in the eyeball where U is positive, and in the other. Its V is ½. */
const PUPIL_US = [1.5, -0.5];

/** A pupil on a vertex or an edge may round to just outside every triangle. */
const SLACK = 1e-4;

/** A triangle's vertices, each with its weight. */
type Corners = readonly (readonly [vertex: number, weight: number])[];

interface Pupil {
  readonly part: number;
  readonly corners: Corners;
}

const pupilsIn = memoByIdentity((mesh: Mesh) => PUPIL_US.map((u) => cornersAt(mesh, u, 0.5)));

function cornersAt({ indices, uv0 }: Mesh, u: number, v: number): Corners | undefined {
  for (let first = 0; first < indices.length; first += 3) {
    const vertices = [...indices.subarray(first, first + 3)];
    const areas = vec3.cross(
      [],
      vertices.map((vertex) => uv0[2 * vertex] - u),
      vertices.map((vertex) => uv0[2 * vertex + 1] - v),
    );
    const total = areas[0] + areas[1] + areas[2];
    const corners = vertices.map((vertex, i) => [vertex, areas[i] / total] as const);
    if (total !== 0 && corners.every(([, weight]) => weight > -SLACK)) return corners;
  }
}

/** The matrix that takes a pupil from its mesh to the world. */
function skinAt(model: Model, pose: Pose, { part, corners }: Pupil): mat4 {
  const { skin, node, joints, weights, positions } = model.meshes[part];
  const worlds = worldsOf(model, pose);
  if (skin === undefined) return worlds[node];
  const { joints: nodes, inverseBinds } = model.skins[skin];
  const width = 3 * weights.length / positions.length;
  const sum: mat4 = Array(16).fill(0);
  for (const [vertex, share] of corners) {
    for (let i = vertex * width; i < (vertex + 1) * width; i++) {
      if (!(weights[i] > 0)) continue;
      const bound = mat4.multiply(
        [],
        worlds[nodes[joints[i]]],
        inverseBinds.subarray(16 * joints[i]),
      );
      mat4.multiplyScalarAndAdd(sum, sum, bound, share * weights[i]);
    }
  }
  return sum[15] > 0 ? mat4.multiplyScalar(sum, sum, 1 / sum[15]) : worlds[node];
}

/** Where a pupil is in the saved pose, and how its directions have turned since. */
function placeOf(scene: Scene, pupil: Pupil): { position: vec3; normal: vec3; turn: mat3 } {
  const { model } = scene;
  const [position, normal] = (["positions", "normals"] as const).map((name) =>
    pupil.corners.reduce(
      (sum, [vertex, weight]) =>
        vec3.scaleAndAdd(sum, sum, model.meshes[pupil.part][name].subarray(3 * vertex), weight),
      [0, 0, 0] as vec3,
    )
  );
  const [saved, posed] = [SAVED_POSE, poseOf(scene, pupil.part)].map((pose) =>
    skinAt(model, pose, pupil)
  );
  // A bone that is scaled to nothing has no inverse, and shows nothing either.
  const fromSaved = mat3.invert([], mat3.fromMat4([], saved)) ?? mat3.create();
  return {
    position: vec3.transformMat4(position, position, saved),
    normal: vec3.normalize(
      normal,
      vec3.transformMat3(normal, normal, mat3.transpose([], fromSaved)),
    ),
    turn: mat3.multiply([], mat3.fromMat4([], posed), fromSaved),
  };
}

/**
 * The `eyeAxes` uniform of a part. If it has one eyeball, the other is looked for among the parts
 * that share its material in the model, and then among `readers`.
 */
export function eyeAxesOf(
  scene: Scene,
  part: number,
  readers: readonly number[],
): { value: object; note?: string } {
  const { meshes } = scene.model;
  const own = pupilsIn(meshes[part]);
  const alike = [...meshes.keys()].filter((i) =>
    meshes[i].material === meshes[part].material && !meshes[i].copy
  );
  const places = PUPIL_US.map((_, side) => {
    const owner = [part, ...alike, ...readers].find((i) => pupilsIn(meshes[i])[side]);
    return owner === undefined
      ? undefined
      : placeOf(scene, { part: owner, corners: pupilsIn(meshes[owner])[side]! });
  });
  const [first, second] = places;
  const [forward, lateral] = first && second
    ? [vec3.add([], first.normal, second.normal), vec3.sub([], second.position, first.position)]
    : [(first ?? second)?.normal, [0, 0, 0]];
  const posed = (direction?: vec3): number[] =>
    places.flatMap((place, side) =>
      own[side]
        ? [...vec3.normalize([], vec3.transformMat3([], direction!, place!.turn))]
        : [0, 0, 0]
    );

  const { name } = meshes[part];
  return {
    value: { forward: posed(forward), lateral: posed(lateral) },
    note: !own.some(Boolean)
      ? `The part ${name} has no pupil at UV (1.5, 0.5) or (−0.5, 0.5), so its iris is not refracted.`
      : first && second
      ? undefined
      : `The part ${name} has one eyeball, so its axis is its pupil's normal, and is not turned.`,
  };
}
