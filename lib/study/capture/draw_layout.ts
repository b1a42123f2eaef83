// What a mesh CSV does not say: which columns are which, its topology, and which way V runs.

import {
  type Column,
  lastPlaceOf,
  type MeshCsv,
  RESTART,
  type Topology,
  trianglesOf,
  VALUES_TRIED,
} from "../../assets/mesh_csv.ts";
import { unknownName } from "../../support/names.ts";
import { evenly } from "../../support/statistics.ts";
import { isDegenerate, type Triplet, type UvIndex } from "./uv_index.ts";

/** The model's V from the capture's. */
export const V_CONVENTIONS = {
  same: (v: number): number => v,
  flipped: (v: number): number => 1 - v,
  negated: (v: number): number => -v,
};

export type VConvention = keyof typeof V_CONVENTIONS;

/** One draw call's export, with whatever its user has stated. */
export interface ExportedDraw {
  readonly csv: MeshCsv;
  /** The parts that it may be. By default, any. */
  readonly parts?: readonly number[];
  /** Such as `TEXCOORD0` or `TEXCOORD1.zw`. */
  readonly uv?: string;
  readonly position?: string;
  readonly topology?: Topology;
  readonly tolerance?: number;
}

/** One way to read a draw. */
export class DrawLayout {
  /** How far apart two UVs may be, and still be one. */
  readonly tolerance: number;

  constructor(
    readonly draw: ExportedDraw,
    readonly uv: UvColumns,
    readonly v: VConvention,
    readonly topology: Topology,
    /** Three vertices for each triangle. */
    readonly corners: Uint32Array,
  ) {
    this.tolerance = draw.tolerance ?? uv.tolerance;
  }

  /** A triangle's UVs in the model's convention. */
  uvsOf(triangle: number, into: number[] = []): number[] {
    const { u, v } = this.uv;
    const convert = V_CONVENTIONS[this.v];
    for (let corner = 0; corner < 3; corner++) {
      const vertex = this.corners[3 * triangle + corner];
      into[2 * corner] = u.values[vertex];
      into[2 * corner + 1] = convert(v.values[vertex]);
    }
    return into;
  }

  /** The model's triplets that a triangle matches. Undefined if it is degenerate. */
  find(index: UvIndex, triangle: number, scratch: number[]): Triplet[] | undefined {
    const uvs = this.uvsOf(triangle, scratch);
    if (isDegenerate(uvs, this.tolerance)) return undefined;
    const [found, { parts }] = [index.find(uvs, this.tolerance), this.draw];
    return parts ? found.filter(({ part }) => parts.includes(part)) : found;
  }
}

interface UvColumns {
  readonly name: string;
  readonly u: Column;
  readonly v: Column;
  readonly tolerance: number;
}

/** `score` counts the model's triplets that it finds. */
interface Choice {
  readonly uv: UvColumns;
  readonly topology: Topology;
  readonly score: number;
}

/** Layouts are tried on this many stretches of rows, each of this many. */
const [STRETCHES, STRETCH_ROWS] = [12, 24];

/** Each draw's layout: the one under which most triangles match. All share one V convention. */
export function findLayouts(
  index: UvIndex,
  draws: readonly ExportedDraw[],
  stated?: VConvention,
): DrawLayout[] {
  const conventions = stated ? [stated] : Object.keys(V_CONVENTIONS) as VConvention[];
  const columns = draws.map(uvColumnsOf);
  const trials = conventions.map((v) => {
    const best = draws.map((draw, i) => bestLayout(index, draw, columns[i], v));
    return { v, best, score: best.reduce((sum, { score }) => sum + score, 0) };
  }).sort((a, b) => b.score - a.score);
  const [first, second] = trials;
  if (first.score > 0 && second?.score > 0.95 * first.score) {
    throw new RangeError(
      `Cannot tell which way V runs: the UVs match about as well ${first.v} as ${second.v}. Give v.`,
    );
  }
  return first.best.map(({ uv, topology }, i) =>
    new DrawLayout(draws[i], uv, first.v, topology, trianglesOf(draws[i].csv, topology))
  );
}

function bestLayout(
  index: UvIndex,
  draw: ExportedDraw,
  columns: readonly UvColumns[],
  v: VConvention,
): Choice {
  const { csv } = draw;
  const known = draw.topology ?? (csv.order.includes(RESTART) ? "strip" : undefined);
  const sample = { ...csv, order: sampleRows(csv.order) };
  const bestOf = (pairs: readonly UvColumns[], topology: Topology): Choice => {
    const corners = trianglesOf(sample, topology);
    return pairs.map((uv) => {
      const layout = new DrawLayout(draw, uv, v, topology, corners);
      const [matched, scratch] = [new Set<Triplet>(), [0]];
      for (let triangle = 0; triangle < corners.length / 3; triangle++) {
        const triplet = layout.find(index, triangle, scratch)?.[0];
        if (triplet) matched.add(triplet);
      }
      return { uv, topology, score: matched.size };
    }).reduce((a, b) => b.score > a.score ? b : a);
  };
  const best = bestOf(columns, known ?? "list");
  if (known) return best;
  // A strip read as a list still matches, but only a third of it.
  const asStrip = bestOf([best.uv], "strip");
  return asStrip.score > 1.5 * best.score ? asStrip : best;
}

function sampleRows(order: Int32Array): Int32Array {
  if (order.length <= STRETCHES * STRETCH_ROWS) return order;
  return Int32Array.from(
    Array.from({ length: STRETCHES }, (_, i) => {
      const start = 3 * Math.floor(i * order.length / STRETCHES / 3);
      return [...order.subarray(start, start + STRETCH_ROWS), RESTART, RESTART, RESTART];
    }).flat(),
  );
}

/** Every pair of adjacent columns, or the one that the user named. */
function uvColumnsOf({ csv, uv: wanted }: ExportedDraw): UvColumns[] {
  // Where nothing matches the first pair is reported, so likely names go first.
  const isLikely = (name: string): number => Number(/tex|uv/i.test(name));
  const pairs = [...csv.attributes].sort(([a], [b]) => isLikely(b) - isLikely(a)).flatMap((
    [attribute, columns],
  ) =>
    ["xy", "yz", "zw"].flatMap((letters, k) =>
      columns[k] && columns[k + 1]
        ? { name: `${attribute}.${letters}`, u: columns[k], v: columns[k + 1] }
        : []
    )
  );
  const chosen = pairs.filter(({ name }) =>
    !wanted || [wanted, `${wanted}.xy`].some((one) => one.toLowerCase() === name.toLowerCase())
  );
  if (chosen.length === 0) {
    throw unknownName(
      `pair of columns in ${csv.name} named`,
      wanted ?? "",
      pairs.map(({ name }) => name),
    );
  }
  return chosen.map((pair) => ({ ...pair, tolerance: toleranceOf([pair.u, pair.v]) }));
}

/** One printed place, since both sides may have been rounded, and more if they were half floats. */
function toleranceOf(columns: readonly Column[]): number {
  const FINEST = 1e-5;
  const place = Math.max(lastPlaceOf(columns), FINEST);
  const values = columns.flatMap(({ values }) => evenly(values, VALUES_TRIED)).filter(
    Number.isFinite,
  );
  const areHalves = values.every((value) => Math.abs(Math.f16round(value) - value) <= place);
  const largest = Math.max(1, ...values.map(Math.abs));
  return 1.05 * place + largest * (areHalves ? 2 ** -11 : 2 ** -23);
}

const CLIP_NAME = /sv_position|gl_position/i;

/** The four columns of the clip position. Undefined for an export of the vertex shader's input. */
export function clipColumnsOf({ csv, position }: ExportedDraw): readonly Column[] | undefined {
  const whole = [...csv.attributes].filter(([, columns]) => columns.filter(Boolean).length === 4);
  if (position) {
    const named = whole.find(([name]) => name.toLowerCase() === position.toLowerCase());
    if (named) return named[1];
    throw unknownName(
      `attribute of four components in ${csv.name} named`,
      position,
      whole.map(([name]) => name),
    );
  }
  // RenderDoc puts the position first. An input's w, if it has one, is the same everywhere.
  const [firstName] = csv.attributes.keys();
  const found = whole.find(([name]) => CLIP_NAME.test(name)) ??
    whole.find(([name, [, , , w]]) => name === firstName && new Set(w.values).size > 2);
  return found?.[1];
}
