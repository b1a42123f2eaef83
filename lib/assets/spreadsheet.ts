// Tables of text, as programs export them and as spreadsheets save them again.

import Papa from "papaparse";

/** The rows under a header. Cells keep their spaces, but the header's are trimmed. */
export interface Sheet {
  readonly header: readonly string[];
  readonly rows: readonly (readonly string[])[];
  /** Each row's number in the file, counted from 1. */
  readonly lines: readonly number[];
}

const DELIMITERS = [",", ";", "\t"];
/** Titles and blank rows may come first. */
const ROWS_SEARCHED = 50;

/** Finds the header among the first rows. `isHeader` sees lower case. Undefined if there is none. */
export function parseSheet(
  text: string,
  isHeader: (cells: readonly string[]) => boolean,
): Sheet | undefined {
  // The parser expects one kind of line end throughout.
  const lines = text.replace(/\r\n?/g, "\n");
  const parse = (delimiter: string, preview = 0): string[][] =>
    Papa.parse<string[]>(lines, { delimiter, preview }).data;
  for (const delimiter of DELIMITERS) {
    const first = parse(delimiter, ROWS_SEARCHED).findIndex((cells) =>
      isHeader(cells.map((cell) => cell.trim().toLowerCase()))
    );
    if (first < 0) continue;
    const all = parse(delimiter);
    const kept = [...all.keys()].filter((i) => i > first && all[i].some((cell) => cell.trim()));
    return {
      header: all[first].map((cell) => cell.trim()),
      rows: kept.map((i) => all[i]),
      lines: kept.map((i) => i + 1),
    };
  }
  // A spreadsheet that expects semicolons takes each line for one cell, and may save it in quotes.
  if (!text.startsWith('"')) return undefined;
  return parseSheet(parse(";").map(([line]) => line).join("\n"), isHeader);
}

const NO_NUMBER = /^(|-+|[-+]?(nan|inf|infinity)|n\/?a|#n\/a|null|none)$/i;

/** A cell's number, with a decimal point or comma. NaN if it says that there is none; undefined for text. */
export function numberIn(cell: string): number | undefined {
  const plain = Number(cell);
  if (plain !== 0 && Number.isFinite(plain)) return plain;
  const text = cell.trim();
  if (NO_NUMBER.test(text)) return NaN;
  const value = Number(text.replace(",", ".").replace("−", "-"));
  return Number.isFinite(value) ? value : undefined;
}
