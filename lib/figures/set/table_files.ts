// A table as CSV, Markdown and LaTeX.

import { aq } from "../../support/libraries.ts";
import { formatNumber } from "../markup.ts";
import type { Table } from "../tables.ts";
import { escapeLatex, escapeMarkdown, latexNumber } from "./escape.ts";

/** A table for reading: four significant digits, and a dash for null. */
export interface Cells {
  readonly names: readonly string[];
  readonly isNumeric: readonly boolean[];
  readonly rows: readonly (readonly string[])[];
}

const NO_VALUE = "–";
const ROWS_ON_A_PAGE = 36;

/** A table as CSV with every digit. An empty cell is null. */
export function tableToCsv(table: Table): string {
  // A spreadsheet would run text that starts like a formula.
  const asText = (value: unknown): unknown =>
    typeof value === "string" && /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  const columns = table.columnNames().map((name) =>
    [asText(name) as string, table.array(name).map(asText)] as const
  );
  return aq.table(new Map(columns)).toCSV();
}

function cellText(value: unknown): string {
  if (value === null || value === undefined) return NO_VALUE;
  if (typeof value === "number") return formatNumber(value);
  if (typeof value !== "object") return String(value);
  if (value instanceof Date) return value.toISOString();
  return Symbol.iterator in value
    ? Array.from(value as Iterable<unknown>, cellText).join(", ")
    : JSON.stringify(value);
}

export function cellsOf(table: Table): Cells {
  const names = table.columnNames();
  const columns = names.map((name): unknown[] => table.array(name));
  return {
    names,
    isNumeric: columns.map((values) => values.every((value) => typeof (value ?? 0) === "number")),
    rows: Array.from(
      { length: table.numRows() },
      (_, row) => columns.map((values) => cellText(values[row])),
    ),
  };
}

export function tableToMarkdown({ names, isNumeric, rows }: Cells): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |\n`;
  const cell = (text: string, column: number): string =>
    isNumeric[column] ? text : escapeMarkdown(text);
  return line(names.map(escapeMarkdown)) + line(isNumeric.map((is) => is ? "--:" : "---")) +
    rows.map((row) => line(row.map(cell))).join("");
}

/** A float under its caption, reduced if it is wider than the text. A long table takes several. */
export function tableToLatex(
  { names, isNumeric, rows }: Cells,
  caption: string,
  label: string,
): string {
  const line = (cells: readonly string[]): string => `${cells.join(" & ")} \\\\`;
  const cell = (text: string, column: number): string =>
    text === NO_VALUE ? "--" : isNumeric[column] ? latexNumber(text) : escapeLatex(text);
  const count = Math.max(1, Math.ceil(rows.length / ROWS_ON_A_PAGE));
  const floats = Array.from({ length: count }, (_, page) =>
    [
      "\\begin{table}[htbp]",
      "\\centering\\small",
      page === 0
        ? `\\caption{${escapeLatex(caption)}}\\label{${label}}`
        : "\\addtocounter{table}{-1}\\caption[]{Continued.}",
      "\\smallskip",
      "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
      `\\begin{tabular}{${isNumeric.map((is) => is ? "r" : "l").join("")}}`,
      "\\toprule",
      line(names.map(escapeLatex)),
      "\\midrule",
      ...rows.slice(page * ROWS_ON_A_PAGE, (page + 1) * ROWS_ON_A_PAGE)
        .map((row) => line(row.map(cell))),
      "\\bottomrule",
      "\\end{tabular}}",
      "\\end{table}\n",
    ].join("\n"));
  // LaTeX can hold only so many floats that wait for a page.
  return "% Needs the packages booktabs and graphicx.\n" + floats.join("\\clearpage\n");
}
