import { applyChanges, change, completeMesh } from "@twinshade/lab";
import type { Change, Material, Mesh, PartialMesh, Scene } from "@twinshade/lab";
import { stage } from "./lab.ts";

export const radians = (degrees: number): number => degrees * Math.PI / 180;

/** The unit direction that is some degrees from +Z towards +X. */
export function swung(degrees: number): [number, number, number] {
  return [Math.sin(radians(degrees)), 0, Math.cos(radians(degrees))];
}

/** UV for each degree from the pupil. It puts the limbus 24.2° out, as on the published mesh. */
export const UV_PER_DEGREE = 0.164983 / 24.2;

export interface Eyeball {
  /** The pupil's U. */
  readonly u: number;
  readonly x?: number;
  readonly z?: number;
  /** Degrees from +Z towards +X. */
  readonly yaw?: number;
  readonly joint?: number;
  /** U runs to the viewer's left. */
  readonly isMirrored?: boolean;
}

/** The fronts of balls of radius 1, out to 70° from their pupils, which are vertices. */
export function eyeballs(name: string, balls: Eyeball[], more: Partial<PartialMesh> = {}): Mesh {
  const [rings, spokes] = [14, 24];
  const [positions, normals, uv0, joints, indices]: number[][] = [[], [], [], [], []];
  for (const { u, x = 0, z = 0, yaw = 0, joint = 0, isMirrored } of balls) {
    const [sin, , cos] = swung(yaw);
    const first = positions.length / 3;
    const at = (ring: number, spoke: number) => first + ring * spokes + (ring && spoke % spokes);
    for (let ring = 0; ring <= rings; ring++) {
      for (let spoke = 0; spoke < spokes; spoke++) {
        const [[out, , ahead], [up, , right]] = [swung(5 * ring), swung(360 * spoke / spokes)];
        const normal = [cos * out * right + sin * ahead, out * up, cos * ahead - sin * out * right];
        const radius = 5 * ring * UV_PER_DEGREE;
        normals.push(...normal);
        positions.push(x + normal[0], normal[1], z + normal[2]);
        uv0.push(u + (isMirrored ? -radius : radius) * right, 0.5 - radius * up);
        joints.push(joint, 0, 0, 0);
        if (ring === rings) continue;
        indices.push(at(ring, spoke), at(ring + 1, spoke), at(ring + 1, spoke + 1));
        if (ring > 0) indices.push(at(ring, spoke), at(ring + 1, spoke + 1), at(ring, spoke + 1));
      }
    }
  }
  return completeMesh({
    name,
    positions: new Float32Array(positions),
    normals: new Float32Array(normals),
    uv0: new Float32Array(uv0),
    indices: new Uint32Array(indices),
    ...balls[0].joint !== undefined && {
      skin: 0,
      joints: new Float32Array(joints),
      weights: Float32Array.from(joints, (_, i) => Number(i % 4 === 0)),
    },
    ...more,
  });
}

/** A character's, who faces +Z. */
export const LEFT: Eyeball = { u: 1.5, x: 2 };
export const RIGHT: Eyeball = { u: -0.5, x: -2 };

/** A skin whose joints 0 and 1 are at the centres of `LEFT` and `RIGHT`. */
export function eyeBones(left: object = {}): object {
  const shifted = (x: number) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1];
  return {
    nodes: [
      { name: "head" },
      { name: "left eye", parent: 0, translation: [2, 0, 0], ...left },
      { name: "right eye", parent: 0, translation: [-2, 0, 0] },
    ],
    skins: [{ joints: [1, 2], inverseBinds: new Float32Array([...shifted(-2), ...shifted(2)]) }],
  };
}

/** A camera whose middle pixel, (32, 32), shows `target`. There a pixel is 1/32 of a unit. */
export function lookAt(target: number[], degrees = 0, distance = 50): Change {
  const [x, y, z] = target;
  const [right, , back] = swung(degrees);
  return change.camera({
    target: [x, y, z],
    position: [x + distance * right, y, z + distance * back],
    fieldOfView: 2 * Math.atan(32.5 / 32 / distance) / radians(1),
  });
}

/** A stage of 65 pixels each way, so that one lies on the camera's axis. */
export function eyeStage(parts: [Mesh, Material?][], model: object = {}): Scene {
  return applyChanges(stage(parts, model), change.size(65, 65), lookAt([0, 0, 1]));
}

/** Shows both `LEFT` and `RIGHT`, whose pupils are near the pixels (77, 16) and (18, 16). */
export const BOTH_EYES: Change = change.group(
  "both eyes",
  change.size(96, 32),
  lookAt([0, 0, 1], 0, 20),
  change.camera({ fieldOfView: 6.2 }),
);
