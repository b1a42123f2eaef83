import { applyChanges, change, completeMesh, sceneOf } from "@twinshade/lab";
import type { Mesh, Outline, PartialMesh, Scene } from "@twinshade/lab";

/** A sphere whose −X half mirrors the other, in its triangles and in its UVs. */
export function ball(
  name: string,
  { x = 0, y = 0, z = 0, radius = 0.5, rings = 12 } = {},
  more: Partial<PartialMesh> = {},
): Mesh {
  const [positions, normals, uv0, indices]: number[][] = [[], [], [], []];
  for (const side of [1, -1]) {
    for (let row = 0; row <= rings; row++) {
      for (let column = 0; column <= rings; column++) {
        const [down, round] = [row, column].map((step) => Math.PI * step / rings);
        const normal = [
          side * Math.sin(down) * Math.sin(round),
          Math.cos(down),
          Math.sin(down) * Math.cos(round),
        ];
        const at = normals.length / 3;
        normals.push(...normal);
        positions.push(...[x, y, z].map((centre, axis) => centre + radius * normal[axis]));
        uv0.push(column / rings, row / rings);
        if (row === rings || column === rings) continue;
        const below = at + rings + 1;
        const upper = row > 0 ? [at, below, at + 1] : [];
        const lower = row < rings - 1 ? [at + 1, below, below + 1] : [];
        indices.push(...side > 0 ? [...upper, ...lower] : [...upper, ...lower].reverse());
      }
    }
  }
  return completeMesh({
    name,
    positions: new Float32Array(positions),
    normals: new Float32Array(normals),
    uv0: new Float32Array(uv0),
    indices: new Uint32Array(indices),
    ...more,
  });
}

/** Flat-shaded triangles on shared corners, so each corner is split among its faces. */
export function facets(name: string, corners: number[][], triangles: number[][]): Mesh {
  return completeMesh({
    name,
    positions: new Float32Array(corners.flat()),
    indices: new Uint32Array(triangles.flat()),
  });
}

/** For `quad`: U runs to the left. */
export const MIRRORED_U = { uv0: new Float32Array([1, 0, 0, 0, 1, 1, 0, 1]) };

/** A stage's scene with shells round some of its parts. */
export function outlined(scene: Scene, ...outlines: Outline[]): Scene {
  const materials = Object.fromEntries(scene.parts.map(({ name, material }) => [name, material]));
  return applyChanges(
    sceneOf(scene.model, { size: scene.size, materials, outlines }),
    change.camera(scene.camera),
    change.light(scene.light),
  );
}
