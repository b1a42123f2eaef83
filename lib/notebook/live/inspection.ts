// What a live view says of one pixel.

import { markersOf } from "../../figures/frame_figure.ts";
import type { Marker } from "../../figures/location.ts";
import { formatNumber } from "../../figures/markup.ts";
import { planFrame } from "../../scene/frame_plan.ts";
import type { Scene } from "../../scene/scene.ts";
import { tableOfCells } from "../../figures/tables.ts";
import { history, type HistoryRow } from "../../study/history.ts";
import { haveSameMeshes, type Point } from "../../study/points.ts";
import { probe, type ProbeRow } from "../../study/probe.ts";
import type { Readings } from "../../study/readings.ts";
import type { Inspection, RequestOf } from "./protocol.ts";
import type { LiveState } from "./state.ts";

/** Inspects a pixel, and keeps its point if it has one. */
export async function pickPixel(
  readings: Readings,
  state: LiveState,
  { x, y, side }: RequestOf<"pick">,
): Promise<void> {
  const [scene, own] = [state.sceneOf(side), state.sceneOf("B")];
  if (x >= scene.size[0] || y >= scene.size[1]) {
    throw new RangeError(`No pixel (${x}, ${y}): the frame is ${scene.size.join("×")}.`);
  }
  const surveyor = await readings.surveyor(scene);
  const face = surveyor.visibleFaceAt(x, y, [...scene.parts.keys()]);
  state.focus = { side, x, y };
  if (face === undefined) return;
  const point = surveyor.pointAt(face, x, y);
  if (hasPoint(own, scene, point)) state.keep(point, side);
}

/** Side A may be another model, or have other outline shells. */
function hasPoint(scene: Scene, home: Scene, { part }: Point): boolean {
  return haveSameMeshes(scene, home) && scene.parts.some(({ name }) => name === part);
}

/** The kept points that show, on B if that is drawn. */
export async function markersIn(readings: Readings, state: LiveState): Promise<Marker[]> {
  const { points, sides } = state;
  const [scene, own] = [state.sceneOf(sides.at(-1)!), state.sceneOf("B")];
  if (points.length === 0 || !points.every((point) => hasPoint(scene, own, point))) return [];
  return markersOf(await readings.surveyor(scene), points);
}

/** The history and terms of the place in focus. A kept point is followed as the camera moves. */
export async function inspect(
  readings: Readings,
  state: LiveState,
): Promise<Inspection | undefined> {
  const { focus, points, sides } = state;
  if (!focus) return undefined;
  const scene = state.sceneOf(focus.side);
  if ("point" in focus && !hasPoint(scene, state.sceneOf("B"), focus.point)) {
    return { title: "Side A has no such surface", history: [], terms: [] };
  }
  const surveyor = await readings.surveyor(scene);
  const index = "point" in focus ? points.indexOf(focus.point) : undefined;
  const seen = "point" in focus ? surveyor.sight(focus.point) : {
    ...focus,
    face: surveyor.visibleFaceAt(focus.x, focus.y, [...scene.parts.keys()]),
  };
  const name = index === undefined ? "Pixel" : `Point ${index + 1}`;
  const where = sides.includes("A") ? ` of ${focus.side}` : "";
  if (seen.x === undefined) {
    return { title: `${name}${where} is ${seen.reason}`, point: index, history: [], terms: [] };
  }
  const { x, y, face } = seen;
  const point = face === undefined ? undefined : surveyor.pointAt(face, x, y);
  const surface = point ? `${point.part}, triangle ${point.triangle}` : "no surface";
  return {
    title: `${name}${where} at (${x}, ${y}): ${surface}`,
    pixel: [x, y],
    point: index,
    history: (await history(readings, scene, [[x, y]])).map(historyCells),
    terms: point ? await termCells(readings, scene, point, surveyor.partOf(face!)) : [],
  };
}

function numbers(values: readonly (number | null)[]): string {
  return values.map((value) => value === null ? "–" : formatNumber(value)).join(", ");
}

/** Fragment, outcome, its own colour, and the pixel after it. */
function historyCells(row: HistoryRow): string[] {
  const outcome = [row.outcome + (row.byPart === null ? "" : ` by ${row.byPart}`), row.note]
    .filter(Boolean).join("; ");
  if (row.part === null) {
    return ["The GPU's pixel", outcome, "", numbers([row.gpuR, row.gpuG, row.gpuB])];
  }
  return [
    `${row.part} ${row.triangle}${row.pass === "opaque" ? "" : ` (${row.pass})`}`,
    outcome,
    row.r === null ? "–" : numbers([row.r, row.g, row.b]),
    numbers([row.afterR, row.afterG, row.afterB]),
  ];
}

/** Each term outside a loop that executed: its label, the GPU's numbers, the twin's, and its address. */
async function termCells(
  readings: Readings,
  scene: Scene,
  point: Point,
  part: number,
): Promise<string[][]> {
  const { shader } = planFrame(scene).runs.find(({ parts }) => parts.includes(part))!;
  const names = shader.terms.filter(({ loopDepth }) => loopDepth === 0).map(({ address }) =>
    address
  );
  if (names.length === 0) return [];
  const rows = (tableOfCells(await probe(readings, scene, [point], names)).objects() as ProbeRow[])
    .filter(({ gpu, twin }) => gpu !== null || twin !== null);
  return [...Map.groupBy(rows, ({ term }) => term.replace(/\.[xyzw]$/, ""))].map(([label, own]) => [
    label,
    numbers(own.map(({ gpu }) => gpu)),
    numbers(own.map(({ twin }) => twin)),
    // A struct's members and a matrix's columns go by their term's address and more.
    names.find((name) =>
      label === name || [".", "["].some((mark) => label.startsWith(name + mark))
    )!,
  ]);
}
