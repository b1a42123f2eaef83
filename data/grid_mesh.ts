import { vec3 } from "gl-matrix";
import type { PartialMesh } from "@twinshade/lab";

/** A surface over U and V from 0 to 1. Seen from its front, U runs to the right and V down. */
export function gridMesh(
  name: string,
  [columns, rows]: readonly [number, number],
  positionAt: (u: number, v: number) => vec3,
): PartialMesh {
  // One column more on each side gives a closed surface the same normals on both sides of its seam.
  const grid = Array.from(
    { length: rows + 1 },
    (_, j) =>
      Array.from({ length: columns + 3 }, (_, i) => positionAt((i - 1) / columns, j / rows)),
  );
  const at = (i: number, j: number): vec3 => grid[Math.min(Math.max(j, 0), rows)][i + 1];
  const [positions, normals, uv0, indices]: number[][] = [[], [], [], []];
  for (let j = 0; j <= rows; j++) {
    for (let i = 0; i <= columns; i++) {
      const across = vec3.sub([], at(i + 1, j), at(i - 1, j));
      const down = vec3.sub([], at(i, j + 1), at(i, j - 1));
      positions.push(...at(i, j));
      normals.push(...vec3.normalize([], vec3.cross([], down, across)));
      uv0.push(i / columns, j / rows);
      const [here, next] = [j * (columns + 1) + i, (j + 1) * (columns + 1) + i];
      if (i < columns && j < rows) indices.push(here, next, here + 1, here + 1, next, next + 1);
    }
  }
  return {
    name,
    positions: new Float32Array(positions),
    normals: new Float32Array(normals),
    uv0: new Float32Array(uv0),
    indices: new Uint32Array(indices),
  };
}
