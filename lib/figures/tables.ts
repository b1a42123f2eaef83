import * as aq from "arquero";
import type { Source } from "../study/source.ts";
import type { ColorDomain } from "./figure.ts";
import { formatNumber, html } from "./markup.ts";

/** An arquero table. */
export type Table = aq.ColumnTable;

/** What a table holds, and the frames that it was measured on. */
export interface TableOrigin {
  readonly caption: string;
  readonly sources: Readonly<Record<string, Source>>;
  /** By default, that of measurements on the sources. */
  readonly domain?: ColorDomain;
}

/** The origin travels as a parameter, which arquero hands on to every table derived from this one. */
const ORIGIN = "twinshadeOrigin";
const ROWS_SHOWN = 120;

export function tableOf(rows: readonly object[], origin?: TableOrigin): Table {
  return aq.from(rows as object[]).params({ [ORIGIN]: origin }) as Table;
}

/** Undefined for a table that the user made. */
export function originOf(table: Table): TableOrigin | undefined {
  return (table.params() as Record<string, TableOrigin> | undefined)?.[ORIGIN];
}

/** A table for reading: four significant digits, and a dash for null. */
export function tableToHtml(table: Table): string {
  const names = table.columnNames();
  const rows = table.objects({ limit: ROWS_SHOWN }) as Record<string, unknown>[];
  const cell = (value: unknown): Element =>
    html(
      "td",
      {},
      value === null || value === undefined
        ? "–"
        : typeof value === "number"
        ? formatNumber(value)
        : String(value),
    );
  const omitted = table.numRows() - rows.length;
  return html(
    "table",
    {},
    html("thead", {}, html("tr", {}, ...names.map((name) => html("th", {}, name)))),
    html(
      "tbody",
      {},
      ...rows.map((row) => html("tr", {}, ...names.map((name) => cell(row[name])))),
    ),
    ...omitted > 0
      ? [
        html(
          "tfoot",
          {},
          html("tr", {}, html("td", { colspan: names.length }, `${omitted} more rows`)),
        ),
      ]
      : [],
  ).outerHTML;
}
