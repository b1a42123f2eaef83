import {
  applyChanges,
  change,
  type Frame,
  type HistoryRow,
  type Lab,
  type Point,
  type Scene,
  type Table,
} from "@twinshade/lab";
import { quat } from "gl-matrix";
import { quantile } from "../lib/support/statistics.ts";
import { type Row, timeInTurns } from "./row.ts";

const POINTS = 1000;
/** Recorded with RenderDoc 1.24 on lavapipe: debugging one pixel of a toon frame, then its history. */
const RENDERDOC_MS = 171 + 499;

/** Every term and the history of 1,000 points. Each round has a pose and points of its own. */
export async function benchPoints(lab: Lab, start: Scene): Promise<Row> {
  const scene = applyChanges(start, change.size(1920, 1080));
  const { nodes, skins, meshes } = scene.model;
  const { name, rotation } = nodes[skins[0]?.joints[0] ?? meshes[0].node];
  const turned = (radians: number): Scene => {
    const turn = [...quat.rotateY([], rotation, radians)] as [number, number, number, number];
    return applyChanges(scene, change.pose({ nodes: { [name]: { rotation: turn } } }));
  };

  // Picking reads a frame, so the points come from a pose that no round has.
  const unturned = await lab.render(scene);
  const rounds: { frame: Frame; points: Point[]; tables?: [terms: Table, history: Table] }[] = [];
  const [, ours] = await timeInTurns(
    async () => {
      const seed = rounds.length + 1;
      const points = await unturned.pick({ count: POINTS, seed });
      rounds.push({ points, frame: await lab.render(turned(0.002 * seed)) });
    },
    async () => {
      const round = rounds.at(-1)!, { frame, points } = round;
      round.tables = [await frame.probe(points), await frame.history(points)];
    },
  );
  for (const { frame, tables } of rounds) {
    checkTerms(tables![0]);
    checkHistory(tables![1], (await frame.linear()).data);
  }
  const peer = POINTS * RENDERDOC_MS;
  return {
    name: "all terms and history of 1,000 points, beside RenderDoc's recorded baseline (ms)",
    ours,
    peer,
    ratio: peer / ours,
    target: 1000,
  };
}

function checkTerms(table: Table): void {
  const [points, gpu, twin] = ["point", "gpu", "twin"].map((name) =>
    table.array(name) as (number | null)[]
  );
  const errors: number[] = [], measured = new Set<unknown>();
  gpu.forEach((value, row) => {
    if (value === null || twin[row] === null) return;
    errors.push(Math.abs(value - twin[row]) / Math.max(1, Math.abs(value)));
    measured.add(points[row]);
  });
  // The turn hides a few of the points.
  const isWhole = table.numRows() === POINTS * new Set(table.column("term")).size &&
    measured.size > 0.98 * POINTS;
  const error = quantile(errors, 0.95);
  if (isWhole && error < 0.02) return;
  throw new Error(
    `The probe measured ${measured.size} points in ${table.numRows()} rows, and the twin is ${error} from the GPU.`,
  );
}

function checkHistory(table: Table, pixels: Float32Array): void {
  const stored = (table.objects() as HistoryRow[]).filter(({ outcome }) => outcome === "stored");
  const agreeing = stored.filter(({ x, y, gpuG, error }) =>
    gpuG === pixels[4 * (1920 * y! + x!) + 1] && error! < 1e-3
  );
  if (stored.length === POINTS && agreeing.length > 0.98 * POINTS) return;
  throw new Error(`Of ${stored.length} histories, ${agreeing.length} end in the frame's pixel.`);
}
