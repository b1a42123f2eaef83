// A plain table of measured points, as a reference.

import { z } from "zod";
import { numberIn } from "../assets/cells.ts";
import { cite, type CitedFile } from "../assets/color_target.ts";
import type { Model, Vec3 } from "../assets/model.ts";
import { parseSheet, type Sheet } from "../assets/spreadsheet.ts";
import { decodeSrgb } from "../assets/srgb.ts";
import { selectParts } from "../scene/parts.ts";
import type { Scene } from "../scene/scene.ts";
import { checked, messageOf } from "../support/checked.ts";
import { pointsAtUvs } from "./capture/uv_index.ts";
import { checkPoints, partOfPoint, type Point, type Surveyor } from "./points.ts";
import type { Measured, Observation } from "./reference.ts";
import type { Citation } from "./source.ts";

const MEASURED_SCHEMA = z.strictObject({
  /** `srgb` for values from 0 to 1 under the sRGB curve, and nothing else. */
  domain: z.enum(["scene-linear", "srgb"]).default("scene-linear"),
  preExposure: z.number().positive().default(1),
  /** Recorded in manifests. */
  planted: z.boolean().default(false),
});

/** What the numbers in a table of measured points hold. */
export type MeasuredOptions = z.input<typeof MEASURED_SCHEMA>;

/** The ways to say where a point is, and what was measured there. The first whose columns are all there is used. */
const PLACES = [["part", "triangle", "b0", "b1", "b2"], ["x", "y"], ["part", "u", "v"]];
const VALUES = [["r", "g", "b"], ["red", "green", "blue"], ["luminance"]];

function columnsAmong(ways: string[][], header: readonly string[]): string[] | undefined {
  return ways.find((names) => names.every((name) => header.includes(name)));
}

function keyOf({ part, triangle, barycentrics }: Point): string {
  return `${part} ${triangle} ${barycentrics}`;
}

/** Values that were measured elsewhere at points of a frame's surface, as a reference. */
export class MeasuredPoints implements Measured {
  readonly #values: Map<string, Observation>;

  constructor(
    /** The points that the table lists, in its order. */
    readonly points: readonly Point[],
    /** What was measured at each point. */
    readonly values: readonly Observation[],
    /** Where the values came from, for a manifest. */
    readonly citation: Citation,
  ) {
    this.#values = new Map(points.map((point, i) => [keyOf(point), values[i]]));
  }

  /** The measured value at each of some points, or the reason that there is none. */
  observe(_: Scene, points: readonly Point[]): Observation[] {
    return points.map((point) => this.#values.get(keyOf(point)) ?? { reason: "not listed" });
  }
}

/** Reads a CSV file, or rows, whose places are those of one frame. */
export async function readMeasuredPoints(
  surveyor: Surveyor,
  table: string | readonly object[],
  options: MeasuredOptions = {},
): Promise<MeasuredPoints> {
  const { domain, preExposure, planted } = checked(
    MEASURED_SCHEMA,
    options,
    "read measured points",
  );
  const { sheet, file } = typeof table === "string" ? await sheetInFile(table) : sheetOfRows(table);
  const header = sheet?.header.map((name) => name.toLowerCase()) ?? [];
  const [place, measure] = [PLACES, VALUES].map((ways) => columnsAmong(ways, header));
  const refuse = (problem: string): never => {
    throw new RangeError(`Cannot read ${file.name}: ${problem}.`);
  };
  if (!sheet || !place || !measure) {
    const list = (ways: string[][]): string => ways.map((names) => names.join(", ")).join("; or ");
    return refuse(`it needs the columns ${list(PLACES)}. And beside those: ${list(VALUES)}`);
  }
  if (sheet.rows.length === 0) refuse("it has no rows");
  const { scene } = surveyor.twin.plan;
  const named = new Map<string, number[]>();
  const partsOf = (name: string): number[] =>
    named.getOrInsertComputed(name, () => selectParts(scene, name || undefined));
  const atUvs = uvFinder(
    scene.model,
    sheet.rows.map((cells) =>
      place.includes("u")
        ? ["u", "v"].map((name) => numberIn(cells[header.indexOf(name)]?.trim() ?? "") ?? NaN)
        : []
    ),
  );
  const rowsOfPoints = new Map<string, number>();
  const read = sheet.rows.map((cells, row) => {
    const cell = (name: string): string => cells[header.indexOf(name)]?.trim() ?? "";
    const number = (name: string): number => {
      const value = numberIn(cell(name));
      if (value === undefined || (place.includes(name) && Number.isNaN(value))) {
        throw new RangeError(`its ${name} is "${cell(name)}", which is no number`);
      }
      return value;
    };
    try {
      if (cells.slice(header.length).some((extra) => extra.trim())) {
        throw new RangeError(
          "it has more cells than the header, as if commas were its decimal marks too",
        );
      }
      // A spreadsheet's guard on text that starts like a formula.
      const part = cell("part").replace(/^'(?=[=+\-@])/, "");
      const point = pointIn(
        surveyor,
        place,
        part,
        place.filter((name) => name !== "part").map(number),
        partsOf,
        (part) => atUvs(part, row),
      );
      const earlier = rowsOfPoints.get(keyOf(point));
      if (earlier) throw new RangeError(`it is the same point as row ${earlier}`);
      rowsOfPoints.set(keyOf(point), sheet.lines[row]);
      return { point, value: observationOf(measure.map(number), domain, preExposure) };
    } catch (error) {
      return refuse(`in row ${sheet.lines[row]}, ${messageOf(error).replace(/\.$/, "")}`);
    }
  });
  return new MeasuredPoints(read.map(({ point }) => point), read.map(({ value }) => value), {
    files: [file],
    domain: "scene-linear",
    preExposure,
    planted,
  });
}

function observationOf(stored: number[], domain: string, preExposure: number): Observation {
  if (stored.some(Number.isNaN)) return { reason: "without a value" };
  if (domain === "srgb") {
    if (stored.some((value) => value > 1)) {
      throw new RangeError("an sRGB value is over 1. Divide bytes by 255");
    }
    if (stored.includes(1)) return { reason: "clipped" };
  }
  const light = stored.map((value) =>
    (domain === "srgb" ? decodeSrgb(value) : value) / preExposure
  );
  return light.length === 1 ? { luminance: light[0] } : { color: light };
}

/** Finds a row's UV on a part. Each part is searched once, for all the rows. */
function uvFinder(model: Model, uvs: readonly number[][]): (part: number, row: number) => Point[] {
  const byPart = new Map<number, Map<number, Point[]>>();
  return (part, row) =>
    byPart.getOrInsertComputed(part, () => pointsAtUvs(model, part, uvs)).get(row) ?? [];
}

function pointIn(
  surveyor: Surveyor,
  place: readonly string[],
  part: string,
  numbers: number[],
  partsOf: (name: string) => number[],
  atUv: (part: number) => Point[],
): Point {
  const { plan } = surveyor.twin;
  if (place.includes("triangle")) {
    const [triangle, ...weights] = numbers;
    const [point] = checkPoints([{ part, triangle, barycentrics: weights as unknown as Vec3 }]);
    partOfPoint(plan, point);
    return point;
  }
  const parts = partsOf(part);
  if (place.includes("x")) {
    return surveyor.frontPointAt(Math.floor(numbers[0]), Math.floor(numbers[1]), parts);
  }
  const found = parts.flatMap(atUv);
  // Triangles that share an edge both hold a point on it.
  const places = new Set(
    found.map((point) => surveyor.locate(point).map((x) => x.toFixed(2)).join()),
  );
  if (places.size === 1) return found[0];
  throw new RangeError(
    `${part} has the UV (${
      numbers.join(", ")
    }) at ${places.size} places. Give a pixel or a triangle`,
  );
}

async function sheetInFile(path: string): Promise<{ sheet?: Sheet; file: CitedFile }> {
  const bytes = await Deno.readFile(path);
  const isHeader = (cells: readonly string[]): boolean =>
    [PLACES, VALUES].every((ways) => columnsAmong(ways, cells));
  return { sheet: parseSheet(new TextDecoder().decode(bytes), isHeader), file: cite(path, bytes) };
}

function sheetOfRows(given: readonly object[]): { sheet: Sheet; file: CitedFile } {
  const records = checked(z.array(z.record(z.string(), z.unknown())), given, "read measured points")
    .map(({ barycentrics, ...rest }): Record<string, unknown> =>
      Array.isArray(barycentrics)
        ? { ...rest, b0: barycentrics[0], b1: barycentrics[1], b2: barycentrics[2] }
        : rest
    );
  const header = [...new Set(records.flatMap(Object.keys))];
  const rows = records.map((record) => header.map((name) => String(record[name] ?? "")));
  return {
    sheet: { header, rows, lines: rows.map((_, i) => i + 1) },
    file: cite("the table", new TextEncoder().encode(JSON.stringify([header, rows]))),
  };
}
