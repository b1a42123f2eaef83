// Times reading a mesh CSV and matching its triangles. They have no peer, so this is no row of the task.

import { completeMesh, type Mesh, modelOf } from "@twinshade/lab";
import { decodeMeshCsv, encodeMeshCsv } from "../lib/assets/mesh_csv.ts";
import { Correspondence } from "../lib/study/capture/correspondence.ts";
import { scramble } from "../lib/support/statistics.ts";

/** Cards of two triangles, which take their UVs from `tiles` places in turn. */
function cards(triangles: number, tiles: number): Mesh {
  const random = (i: number, k: number): number => scramble(1, i, k) / 2 ** 32;
  const vertices = 2 * triangles;
  return completeMesh({
    name: "cards",
    positions: new Float32Array(3 * vertices).map((_, i) => random(i, 0)),
    normals: new Float32Array(3 * vertices).map((_, i) => Number(i % 3 === 2)),
    tangents: new Float32Array(4 * vertices).map((_, i) => Number(i % 4 % 3 === 0)),
    uv0: new Float32Array(2 * vertices).map((_, i) =>
      0.9 * random((i >> 3) % tiles, 1 + i % 2) + 0.02 * random(i % (8 * tiles), 3)
    ),
    indices: new Uint32Array(3 * triangles).map((_, i) =>
      4 * Math.floor(i / 6) + [0, 2, 1, 1, 2, 3][i % 6]
    ),
  });
}

function timed<T>(work: () => T): [T, number] {
  const start = performance.now();
  return [work(), Math.round(performance.now() - start)];
}

// Each is timed once, with no index kept, and the first with nothing compiled yet.
console.table(
  [[9000, 4500], [9000, 8], [90_000, 45_000], [900_000, 450_000]].map(([triangles, tiles]) => {
    const mesh = cards(triangles, tiles);
    const text = encodeMeshCsv([...mesh.indices].reverse(), {
      SV_POSITION: (at) => [...mesh.positions.subarray(3 * at, 3 * at + 3), 2],
      NORMAL: (at) => [...mesh.normals.subarray(3 * at, 3 * at + 3)],
      TEXCOORD0: (at) => [mesh.uv0[2 * at], 1 - mesh.uv0[2 * at + 1]],
    });
    const model = modelOf({ meshes: [mesh] });
    const [csv, read] = timed(() => decodeMeshCsv(text, "cards.csv"));
    const [[{ unique, ambiguous }], match] = timed(() => new Correspondence(model, [{ csv }]).rows);
    return { triangles, unique, ambiguous, "read (ms)": read, "match (ms)": match };
  }),
);
