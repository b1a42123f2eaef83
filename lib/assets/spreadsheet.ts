// Tables of text, as programs export them and as spreadsheets save them again.

import Papa from "papaparse";
import { Cells } from "./cells.ts";

/** The rows under a header. Cells keep their spaces, but the header's are trimmed. */
export interface Sheet {
  readonly header: readonly string[];
  readonly rows: readonly (readonly string[])[];
  /** Each row's number in the file, counted from 1. */
  readonly lines: readonly number[];
}

/** The same, with cells that are cut from the text only when they are asked for. */
export interface ScannedSheet {
  readonly header: readonly string[];
  readonly cells: Cells;
  /** Those of `cells` that lie under the header, and are not blank. */
  readonly rows: readonly number[];
}

const DELIMITERS = [",", ";", "\t"];
/** Titles and blank rows may come first. */
const ROWS_SEARCHED = 50;
const CHARACTERS_SEARCHED = 2 ** 20;
/** It parts cells whose quotes have been taken off. */
const UNIT_SEPARATOR = "\x1f";

type HeaderTest = (cells: readonly string[]) => boolean;

/** Finds the header among the first rows. `isHeader` sees lower case. Undefined if there is none. */
export function scanSheet(text: string, isHeader: HeaderTest): ScannedSheet | undefined {
  for (const delimiter of DELIMITERS) {
    const opening = parse(text.slice(0, CHARACTERS_SEARCHED), delimiter, ROWS_SEARCHED);
    const first = opening.findIndex((cells) =>
      isHeader(cells.map((cell) => cell.trim().toLowerCase()))
    );
    if (first < 0) continue;
    const cells = text.includes('"') ? unquotedCells(text, delimiter) : new Cells(text, delimiter);
    const rows = [];
    for (let row = first + 1; row < cells.rowCount; row++) if (!cells.isBlank(row)) rows.push(row);
    return { header: opening[first].map((cell) => cell.trim()), cells, rows };
  }
  // A spreadsheet that expects semicolons takes each line for one cell, and may save it in quotes.
  if (!text.startsWith('"')) return undefined;
  return scanSheet(parse(text, ";").map(([line]) => line).join("\n"), isHeader);
}

/** `scanSheet`, with every cell cut out. */
export function parseSheet(text: string, isHeader: HeaderTest): Sheet | undefined {
  const sheet = scanSheet(text, isHeader);
  return sheet && {
    header: sheet.header,
    rows: sheet.rows.map((row) => sheet.cells.row(row)),
    lines: sheet.rows.map((row) => row + 1),
  };
}

function parse(text: string, delimiter: string, preview = 0): string[][] {
  // The parser expects one kind of line end throughout.
  return Papa.parse<string[]>(text.replace(/\r\n?/g, "\n"), { delimiter, preview }).data;
}

function unquotedCells(text: string, delimiter: string): Cells {
  const lines = parse(text, delimiter).map((cells) =>
    cells.join(UNIT_SEPARATOR).replaceAll("\n", " ")
  );
  return new Cells(lines.join("\n"), UNIT_SEPARATOR);
}
