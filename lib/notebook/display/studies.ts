// What studies found.

import { outputOf } from "../../figures/figure.ts";
import { html } from "../../figures/markup.ts";
import type { Manifest } from "../../figures/set/manifest.ts";
import type { Metric } from "../../study/comparison.ts";
import type { MeasuredPoints } from "../../study/measured_points.ts";
import type { Point } from "../../study/points.ts";
import type { Verification } from "../../study/resources.ts";
import type { TextureComparison } from "../../study/texture_comparison.ts";
import type { TwinCheck } from "../../study/twin_check.ts";
import type { Comparison } from "../comparison.ts";
import type { Diagnosis, Factorial, Fit } from "../findings.ts";
import { type Blocks, heading, paragraph, titled } from "./blocks.ts";
import { captioned, facts, rowGrid } from "./table.ts";
import { counted, numberText, shareText } from "./values.ts";

const SUSPECTS_SHOWN = 8;
const MAP_WIDTH = 960;

export function factorialBlocks({ notes, shares }: Factorial): Blocks {
  return [...notes.map(paragraph), ...captioned(shares)];
}

/** The table's caption has the warnings. */
export function fitBlocks({ errorBefore, errorAfter, table }: Fit): Blocks {
  const summary = `The mean error goes from ${shareText(errorBefore)} to ${shareText(errorAfter)}.`;
  return [heading(summary), ...captioned(table)];
}

export function diagnosisBlocks({ verdict, notes, table }: Diagnosis): Blocks {
  return [heading(verdict), ...notes.map(paragraph), ...captioned(table, SUSPECTS_SHOWN)];
}

/** The table, over the map of its last metric. */
export async function comparisonBlocks(comparison: Comparison): Promise<Blocks> {
  const { table } = comparison;
  const metric = table.get("metric", table.numRows() - 1) as Metric;
  const { png, caption } = await comparison.map(metric, { width: MAP_WIDTH });
  const element = html("img", {
    src: `data:image/png;base64,${await outputOf(png)}`,
    alt: caption,
  });
  return [...captioned(table), { element, text: caption }];
}

export function twinCheckBlocks(check: TwinCheck): Blocks {
  const { coveredPixels, medianError, maxError } = check;
  const errors = medianError === null
    ? "no pixel is well conditioned"
    : `the median error is ${numberText(medianError)}, and the largest ${numberText(maxError!)}`;
  const { targets, ...rest } = check;
  return [
    heading("Twin check", `: over ${counted(coveredPixels, "pixel")}, ${errors}.`),
    paragraph("An error is |gpu − twin| / max(1, |twin|), in scene-linear light."),
    facts(rest),
    ...targets ? [heading("targets", ": the G-buffer"), facts(targets)] : [],
  ];
}

export function textureComparisonBlocks(found: TextureComparison | Verification): Blocks {
  const title = !("verified" in found) ? "Textures" : found.verified ? "Verified" : "Not verified";
  return [heading(title, `: ${found.relation}`), facts(found)];
}

/** Numbered from 1, as tables and pictures number them. */
export function pointBlocks(points: readonly Point[]): Blocks {
  return [heading(counted(points.length, "point")), rowGrid(numbered(points))];
}

function numbered(points: readonly Point[]): object[] {
  return points.map((point, i) => ({ point: i + 1, ...point }));
}

export function measuredLine({ points, citation: { planted, files } }: MeasuredPoints): string {
  const from = files.map(({ name }) => name).join(", ");
  return `${planted ? "Planted" : "Measured"} points: ${points.length}, from ${from}`;
}

export function measuredBlocks(measured: MeasuredPoints): Blocks {
  const rows = numbered(measured.points).map((point, i) => {
    const { color, luminance, reason } = measured.values[i];
    return { ...point, color: color && Array.from(color), luminance, reason };
  });
  return [titled(measuredLine(measured)), paragraph("Values are scene-linear."), rowGrid(rows)];
}

export function manifestLine({ name, figures, adapter }: Manifest): string {
  return `Figure set: ${name}, ${counted(Object.keys(figures).length, "item")}, made on ${adapter}`;
}

export function manifestBlocks(manifest: Manifest): Blocks {
  const rows = Object.entries(manifest.figures).map(([id, { files, caption }]) => (
    { id, files: Object.keys(files), caption }
  ));
  const hasNumbers = Object.keys(manifest.numbers).length > 0;
  const notes = Object.entries(manifest.figures).flatMap(([id, { note }]) =>
    note ? paragraph(`${id}: ${note}`) : []
  );
  return [
    titled(manifestLine(manifest)),
    ...notes,
    rowGrid(rows),
    hasNumbers && facts(manifest.numbers),
  ];
}
