import { formatNumber, html } from "../../figures/markup.ts";
import type { Table } from "../../figures/tables.ts";

const ROWS_SHOWN = 120;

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
