// The CSV that RenderDoc's mesh viewer exports.

import { evenly } from "../support/statistics.ts";
import { numberIn } from "./cells.ts";
import { type ScannedSheet, scanSheet } from "./spreadsheet.ts";

/** One component of one attribute. */
export interface Column {
  /** As in the header, such as `TEXCOORD0.x`. */
  readonly name: string;
  /** For each vertex. NaN where the file has no number. */
  readonly values: Float64Array;
  /** Its first cell that holds text, if any. */
  readonly fault?: string;
}

export interface MeshCsv {
  readonly name: string;
  readonly vertexCount: number;
  /** For each row in the index buffer's order, its vertex, or `RESTART`. */
  readonly order: Int32Array;
  /** Each attribute's columns, from x. */
  readonly attributes: ReadonlyMap<string, readonly Column[]>;
}

export type Topology = "list" | "strip";

export const RESTART = -1;

/** What this many values show of a column's rounding holds for the rest. */
export const VALUES_TRIED = 300;

const COMPONENT = /^(.+)\.([xyzwrgba])$/i;

/** Reads an export, before or after a spreadsheet has saved it. */
export function decodeMeshCsv(text: string, name: string): MeshCsv {
  const refuse = (problem: string): never => {
    throw new RangeError(`Cannot read ${name}: ${problem}.`);
  };
  const sheet =
    scanSheet(text, (cells) => cells.filter((cell) => COMPONENT.test(cell)).length > 1) ??
      refuse("no row names columns such as TEXCOORD0.x. Give RenderDoc's mesh CSV, in UTF-8");
  const { header, rows, cells } = sheet;
  if (rows.length === 0) refuse("it has no rows");
  const named = [...header.keys()].filter((column) => COMPONENT.test(header[column]));
  const indexColumn = header.findIndex((cell) => cell.toLowerCase() === "idx");

  const columns = named.map((column) => ({
    name: header[column],
    values: new Float64Array(rows.length),
    fault: undefined as string | undefined,
  }));
  const numbers = new Float64Array(header.length);

  /** Only a row that is not all numbers is looked at as text. False for a restart. */
  function checkText(row: number): boolean {
    const texts = cells.row(row);
    if (texts[indexColumn]?.trim() === "--" || /restart/i.test(texts[named[0]])) return false;
    if (texts.length <= named.at(-1)!) refuse(`row ${row + 1} is cut short`);
    if (texts.slice(header.length).some((cell) => cell.trim())) {
      refuse(
        `row ${row + 1} has more cells than the header, as if commas were its decimal marks too`,
      );
    }
    named.forEach((column, k) => {
      if (numberIn(texts[column]) === undefined) {
        columns[k].fault ??= `row ${row + 1} has "${texts[column].trim()}"`;
      }
    });
    return true;
  }

  // IDX need not start at zero. It repeats between meshlets, so the other cells must agree too.
  const vertices = new Map<number | string, number>();
  let vertexCount = 0;
  const order = drawOrder(sheet, refuse).map((row) => {
    const isPlain = cells.readNumbers(row, numbers) === header.length && !numbers.includes(NaN);
    if (!isPlain && !checkText(row)) return RESTART;
    const key = numbers[indexColumn] ?? named.map((column) => numbers[column]).join();
    const known = vertices.get(key);
    if (
      known !== undefined &&
      named.every((column, k) => Object.is(columns[k].values[known], numbers[column]))
    ) return known;
    for (let k = 0; k < named.length; k++) columns[k].values[vertexCount] = numbers[named[k]];
    vertices.set(key, vertexCount);
    return vertexCount++;
  });

  const attributes = new Map<string, Column[]>();
  for (const column of columns) {
    const [, attribute, letter] = column.name.match(COMPONENT)!;
    attributes.getOrInsert(attribute, [])["xyzwrgba".indexOf(letter.toLowerCase()) % 4] = {
      ...column,
      values: column.values.slice(0, vertexCount),
    };
  }
  return { name, vertexCount, order, attributes };
}

/** The rows as they were drawn, should a spreadsheet have sorted them. */
function drawOrder(
  { header, rows, cells }: ScannedSheet,
  refuse: (problem: string) => never,
): Int32Array {
  const column = header.findIndex((cell) => /^(vtx|element)$/i.test(cell));
  const numbers = new Float64Array(column + 1);
  const places = new Float64Array(rows).map((row) =>
    cells.readNumbers(row, numbers, column + 1) > column ? numbers[column] : NaN
  );
  if (
    !places.some(Number.isInteger) ||
    places.every((place, i) => Number.isInteger(place) && place === places[0] + i)
  ) return new Int32Array(rows);
  const stray = places.findIndex((place) => !Number.isInteger(place));
  if (stray >= 0) {
    refuse(`row ${rows[stray] + 1} is no vertex: its ${header[column]} is not a count`);
  }
  const sorted = [...rows.keys()].sort((a, b) => places[a] - places[b]);
  const gap = sorted.find((row, i) => places[row] !== places[sorted[0]] + i);
  if (gap === undefined) return new Int32Array(sorted).map((i) => rows[i]);
  return refuse(
    `${header[column]} skips or repeats at row ${rows[gap] + 1}, so its triangles are not whole`,
  );
}

/** Three vertices for each triangle. The file does not say which topology it has. */
export function trianglesOf({ order }: MeshCsv, topology: Topology): Uint32Array {
  const corners: number[] = [];
  for (let at = 0; at + 2 < order.length; at += topology === "list" ? 3 : 1) {
    const a = order[at], b = order[at + 1], c = order[at + 2];
    const isStitch = topology === "strip" && (a === b || b === c || a === c);
    if (a !== RESTART && b !== RESTART && c !== RESTART && !isStitch) corners.push(a, b, c);
  }
  return Uint32Array.from(corners);
}

/** The last decimal place that some columns were printed to, from the second to the seventh. */
export function lastPlaceOf(columns: readonly Column[]): number {
  const isMultiple = (scale: number) => (value: number): boolean =>
    // Small values are printed with an exponent, and so with more places.
    !(Math.abs(value) >= 1e-3) || Math.abs(value * scale - Math.round(value * scale)) < 1e-3;
  const scale = [1e2, 1e3, 1e4, 1e5, 1e6].find((scale) =>
    columns.every(({ values }) => evenly(values, VALUES_TRIED).every(isMultiple(scale)))
  );
  return 1 / (scale ?? 1e7);
}

/** Rows as RenderDoc writes them on Windows. Each attribute has its components for each vertex. */
export function encodeMeshCsv(
  indices: readonly number[],
  attributes: Readonly<Record<string, (vertex: number) => readonly number[]>>,
): string {
  const readers = Object.entries(attributes);
  const names = readers.flatMap(([name, read]) =>
    read(indices[0]).map((_, k) => `${name}.${"xyzw"[k]}`)
  );
  const cells: string[] = [];
  const rows = indices.map((vertex, row) => {
    cells[vertex] ??= readers.flatMap(([, read]) => read(vertex).map((x) => x.toFixed(5))).join(
      ", ",
    );
    return `${row}, ${vertex}, ${cells[vertex]}\r\n`;
  });
  return `VTX, IDX, ${names.join(", ")}\r\n${rows.join("")}`;
}
